#include "core/column.h"

#include <string.h>

bool column_name_is_valid(const char *name) {
    const size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_");
    return name[0] >= 'a' && name[0] <= 'z' && !name[length] && length < ADABCO_COLUMN_NAME_SIZE;
}

const AdabcoColumn *column_find(const AdabcoContext *context, const char *name) {
    for (size_t k = 0; k < context->column_count; k++) {
        if (strcmp(context->columns[k].name, name) == 0) {
            return &context->columns[k];
        }
    }
    return NULL;
}

AdabcoStatus adabco_record(AdabcoContext *context, const char *name, const char *description,
                           const double *value) {
    if (!name || !description || !value) {
        return adabco_reject(context, "a column needs a name, a description and a value");
    }
    if (!column_name_is_valid(name)) {
        return adabco_reject(context,
                             "the column `%s` needs a name of at most %d lower-case letters, "
                             "digits and underscores, starting with a letter",
                             name, ADABCO_COLUMN_NAME_SIZE - 1);
    }
    if (strlen(description) >= ADABCO_COLUMN_TEXT_SIZE) {
        return adabco_reject(context, "the description of the column `%s` is longer than %d bytes",
                             name, ADABCO_COLUMN_TEXT_SIZE - 1);
    }
    if (column_find(context, name)) {
        return adabco_reject(context, "the column `%s` is declared twice", name);
    }
    if (context->column_count == ADABCO_MOST_COLUMNS) {
        return adabco_reject(context,
                             "the column `%s` is one too many; a run's modules may have %d", name,
                             ADABCO_MOST_COLUMNS);
    }
    if (!context->columns) {
        context->columns = adabco_allocate(context, ADABCO_MOST_COLUMNS, sizeof(AdabcoColumn));
        ADABCO_TRY(adabco_allocated(context));
    }
    context->columns[context->column_count++] = (AdabcoColumn){name, description, value};
    return ADABCO_OK;
}
