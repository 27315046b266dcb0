/* A table from a user's file as a matrix spread over the ranks. */
#include "linalg/rows.h"

#include <adabco/data.h>

static size_t list_row(void *source, size_t row, size_t *columns, double *values) {
    const AdabcoDataRow entries = adabco_data_row(source, row);
    size_t count = 0;
    for (size_t k = 0; k < entries.count; k++) {
        if (entries.values[k] != 0) {
            columns[count] = entries.indices ? entries.indices[k] : k;
            values[count++] = entries.values[k];
        }
    }
    return count;
}

AdabcoStatus adabco_data_matrix(AdabcoContext *context, const AdabcoData *data, size_t count,
                                AdabcoRows **matrix) {
    AdabcoData source = *data;
    return rows_create(context, count, data->columns, list_row, &source, matrix);
}
