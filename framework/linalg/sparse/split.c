#include "linalg/sparse/split.h"

/* A column is split if it is this long, and if its products outnumber all the entries tenfold. */
enum { LEAST_SPLIT = 256, PIECE = 64, EXCESS = 10 };

typedef struct {
    size_t length;
    size_t copy, filled; /* the copy that takes the next entry, and the entries that it has */
} Column;

static bool is_long(const SparseMatrix *matrix, const Column *column) {
    const double length = (double)column->length;
    return length >= LEAST_SPLIT && length * length > EXCESS * (double)matrix->entries;
}

AdabcoStatus split_columns(AdabcoContext *context, const SparseMatrix *given, SparseMatrix *split,
                           uint32_t **origins) {
    const size_t most_copies = given->entries / PIECE;
    Column *columns = adabco_allocate(context, given->width, sizeof *columns);
    size_t *previous = adabco_allocate(context, most_copies, sizeof *previous);
    *origins = adabco_allocate(context, given->width + most_copies, sizeof **origins);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t j = 0; j < given->width; j++) {
        columns[j].copy = (*origins)[j] = (uint32_t)j;
    }
    for (size_t k = 0; k < given->entries; k++) {
        columns[given->columns[k]].length++;
    }
    *split = (SparseMatrix){.width = given->width};
    for (size_t i = 0; i < given->height; i++) {
        for (size_t k = given->starts[i]; k < given->starts[i + 1]; k++) {
            Column *column = &columns[given->columns[k]];
            if (column->filled++ == PIECE && is_long(given, column)) {
                (*origins)[split->width] = given->columns[k];
                previous[split->width - given->width] = column->copy;
                column->copy = split->width++;
                column->filled = 1;
            }
            sparse_add_entry(context, split, column->copy, given->values[k]);
        }
        sparse_end_row(context, split);
    }
    for (size_t copy = given->width; copy < split->width; copy++) {
        sparse_add_entry(context, split, previous[copy - given->width], 1);
        sparse_add_entry(context, split, copy, -1);
        sparse_end_row(context, split);
    }
    adabco_release(context, columns);
    adabco_release(context, previous);
    return adabco_allocated(context);
}
