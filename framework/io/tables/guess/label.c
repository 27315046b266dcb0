/* The label is the one column with a conventional name, or else the only one that it could be. */
#include "io/tables/cell.h"

#include <math.h>

enum { MOST_CLASSES = 10 };

AdabcoStatus find_label(AdabcoContext *context, const AdabcoDataSource *source, Columns *columns) {
    size_t named = 0, found = 0, label = 0;
    for (size_t j = 0; columns->names && j < columns->count; j++) {
        named += columns->roles[j] == ROLE_VALUE && cell_is(columns->names[j], LABEL_NAMES);
    }
    const size_t first = column_with(columns, ROLE_VALUE);
    const char *list = NULL;
    for (size_t j = first; j < columns->count; j++) {
        if (columns->roles[j] != ROLE_VALUE ||
            (named && !cell_is(columns->names[j], LABEL_NAMES))) {
            continue;
        }
        double classes[MOST_CLASSES + 1];
        size_t count = 0;
        for (size_t i = 0; source->two_classes && i < columns->rows && count <= MOST_CLASSES; i++) {
            size_t k = 0;
            for (classes[count] = columns->cell(columns->table, i, j);
                 k < count && classes[k] != classes[count];) {
                k++;
            }
            count += k == count && !isnan(classes[k]);
        }
        /* A few classes at either end may be the label too, of a file that this loss cannot use. */
        const bool rival = count > 2 && count <= MOST_CLASSES && 2 * count <= columns->rows &&
                           (j == first || j + 1 == columns->count);
        if (named == 1 || !source->two_classes || count == 2 || rival) {
            list = extend_list(context, list, column_name(context, columns, label = j));
            found++;
        }
    }
    if (found != 1) {
        return adabco_reject(
            context, "%s: %s%s; give its name or number in loss.label", source->file,
            list ? "the label could be any of " : "no column has two classes to be the label",
            list ? list : "");
    }
    columns->roles[label] = ROLE_LABEL;
    return ADABCO_OK;
}
