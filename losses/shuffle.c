#include "shuffle.h"

#include <string.h>

AdabcoStatus shuffle_rows(AdabcoContext *context, AdabcoData *data) {
    const size_t rows = data->rows;
    const size_t entries = data->starts ? data->starts[rows] : rows * data->columns;
    AdabcoData mixed = *data;
    size_t *order = adabco_allocate(context, rows, sizeof *order);
    mixed.values = adabco_doubles(context, entries);
    mixed.labels = data->labels ? adabco_doubles(context, rows) : NULL;
    mixed.lines = data->lines ? adabco_allocate(context, rows, sizeof *mixed.lines) : NULL;
    mixed.starts = data->starts ? adabco_allocate(context, rows + 1, sizeof *mixed.starts) : NULL;
    mixed.indices = data->starts ? adabco_allocate(context, entries, sizeof *mixed.indices) : NULL;
    ADABCO_TRY(adabco_allocated(context));
    AdabcoRandom random;
    adabco_random_start(&random, context->seed, context->replicate, "loss rows");
    for (size_t i = 0; i < rows; i++) { /* Fisher and Yates */
        const size_t other = (size_t)(adabco_uniform(&random, i) * (double)(i + 1));
        order[i] = order[other];
        order[other] = i;
    }
    for (size_t i = 0, next = 0; i < rows; i++) {
        const AdabcoDataRow row = adabco_data_row(data, order[i]);
        memcpy(mixed.values + next, row.values, row.count * sizeof *row.values);
        if (mixed.starts) {
            memcpy(mixed.indices + next, row.indices, row.count * sizeof *row.indices);
            mixed.starts[i + 1] = next + row.count;
        }
        if (mixed.labels) {
            mixed.labels[i] = data->labels[order[i]];
        }
        if (mixed.lines) {
            mixed.lines[i] = data->lines[order[i]];
        }
        next += row.count;
    }
    adabco_release(context, order);
    adabco_release(context, data->values);
    adabco_release(context, data->indices);
    *data = mixed;
    return ADABCO_OK;
}
