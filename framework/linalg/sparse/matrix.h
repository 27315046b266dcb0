/* Sparse matrices in compressed rows, held whole by every rank. */
#ifndef LINALG_SPARSE_MATRIX_H
#define LINALG_SPARSE_MATRIX_H

#include <adabco/context.h>

/* Row i has the entries from starts[i] to starts[i + 1], with increasing columns. Start it as
 * {.width = ...}. */
typedef struct {
    size_t height, width;
    size_t *starts;
    uint32_t *columns;
    double *values;

    size_t entries; /* with those of a row that is not yet ended */
    size_t row_capacity, entry_capacity;
} SparseMatrix;

/* A matrix is built by adding the entries of a row and then ending it. Without memory these do
 * nothing, so one adabco_allocated covers many calls. */
void sparse_add_entry(AdabcoContext *context, SparseMatrix *matrix, size_t column, double value);
void sparse_end_row(AdabcoContext *context, SparseMatrix *matrix);

/* Adds all the entries of another matrix's row. */
void sparse_add_entries(AdabcoContext *context, SparseMatrix *matrix, const SparseMatrix *source,
                        size_t row);

void sparse_release(AdabcoContext *context, SparseMatrix *matrix);

static inline size_t sparse_row_length(const SparseMatrix *matrix, size_t row) {
    return matrix->starts[row + 1] - matrix->starts[row];
}

/* As a RowSource. */
size_t sparse_read_row(const SparseMatrix *matrix, size_t row, size_t *columns, double *values);

AdabcoStatus sparse_transpose(AdabcoContext *context, const SparseMatrix *matrix,
                              SparseMatrix *transposed);

/* A unit for each variable: with its columns multiplied by these, and its rows scaled suitably,
 * the matrix has entries near 1 in size. */
AdabcoStatus sparse_column_units(AdabcoContext *context, const SparseMatrix *matrix, double *units);

/* An array with room for `needed` elements, which is `array` itself or replaces it with the same
 * contents. Without memory it is `array`, and *capacity stays too small. */
void *grow_array(AdabcoContext *context, void *array, size_t *capacity, size_t needed, size_t size);

/* The equations rows z = sides. `sizes` are those of the terms that each side was computed from,
 * which set the scale of its rounding error. Both are NULL where all sides are zero. */
typedef struct {
    SparseMatrix rows;
    double *sides, *sizes;
    const double *value_sizes; /* NULL, or the same for the values of fixed variables */
} Equations;

#endif
