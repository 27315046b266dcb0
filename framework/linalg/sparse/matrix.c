#include "linalg/sparse/matrix.h"

#include <math.h>
#include <string.h>

enum { EQUILIBRATION_PASSES = 8 };

void *grow_array(AdabcoContext *context, void *array, size_t *capacity, size_t needed,
                 size_t size) {
    if (needed <= *capacity || context->out_of_memory) {
        return array;
    }
    const size_t count = needed + needed / 2 + 16;
    void *larger = adabco_allocate(context, count, size);
    if (!larger) {
        return array;
    }
    if (array) {
        memcpy(larger, array, *capacity * size);
    }
    adabco_release(context, array);
    *capacity = count;
    return larger;
}

void sparse_add_entry(AdabcoContext *context, SparseMatrix *matrix, size_t column, double value) {
    const size_t needed = matrix->entries + 1;
    size_t capacity = matrix->entry_capacity;
    matrix->columns = grow_array(context, matrix->columns, &capacity, needed, sizeof(uint32_t));
    matrix->values =
        grow_array(context, matrix->values, &matrix->entry_capacity, needed, sizeof(double));
    if (needed <= matrix->entry_capacity) {
        matrix->columns[matrix->entries] = (uint32_t)column;
        matrix->values[matrix->entries++] = value;
    }
}

void sparse_end_row(AdabcoContext *context, SparseMatrix *matrix) {
    const size_t needed = matrix->height + 2;
    matrix->starts =
        grow_array(context, matrix->starts, &matrix->row_capacity, needed, sizeof(size_t));
    if (needed <= matrix->row_capacity) {
        matrix->starts[++matrix->height] = matrix->entries;
    }
}

void sparse_add_entries(AdabcoContext *context, SparseMatrix *matrix, const SparseMatrix *source,
                        size_t row) {
    for (size_t k = source->starts[row]; k < source->starts[row + 1]; k++) {
        sparse_add_entry(context, matrix, source->columns[k], source->values[k]);
    }
}

size_t sparse_read_row(const SparseMatrix *matrix, size_t row, size_t *columns, double *values) {
    const size_t start = matrix->starts[row], length = sparse_row_length(matrix, row);
    for (size_t k = 0; k < length; k++) {
        columns[k] = matrix->columns[start + k];
        values[k] = matrix->values[start + k];
    }
    return length;
}

void sparse_release(AdabcoContext *context, SparseMatrix *matrix) {
    adabco_release(context, matrix->starts);
    adabco_release(context, matrix->columns);
    adabco_release(context, matrix->values);
    *matrix = (SparseMatrix){.width = matrix->width};
}

/* A counting sort, in which starts[j + 1] moves from the start of row j to its end. */
AdabcoStatus sparse_transpose(AdabcoContext *context, const SparseMatrix *matrix,
                              SparseMatrix *transposed) {
    size_t *starts = adabco_allocate(context, matrix->width + 2, sizeof *starts);
    *transposed =
        (SparseMatrix){.height = matrix->width,
                       .width = matrix->height,
                       .starts = starts,
                       .columns = adabco_allocate(context, matrix->entries, sizeof(uint32_t)),
                       .values = adabco_doubles(context, matrix->entries),
                       .entries = matrix->entries};
    ADABCO_TRY(adabco_allocated(context));
    for (size_t k = 0; k < matrix->entries; k++) {
        starts[matrix->columns[k] + 2]++;
    }
    for (size_t j = 2; j <= matrix->width; j++) {
        starts[j] += starts[j - 1];
    }
    for (size_t i = 0; i < matrix->height; i++) {
        for (size_t k = matrix->starts[i]; k < matrix->starts[i + 1]; k++) {
            const size_t place = starts[matrix->columns[k] + 1]++;
            transposed->columns[place] = (uint32_t)i;
            transposed->values[place] = matrix->values[k];
        }
    }
    return ADABCO_OK;
}

/* Geometric scaling: rows and columns are in turn divided by the geometric mean of their largest
 * and smallest entries. */
AdabcoStatus sparse_column_units(AdabcoContext *context, const SparseMatrix *matrix,
                                 double *units) {
    double *least = adabco_doubles(context, 2 * matrix->width);
    ADABCO_TRY(adabco_allocated(context));
    double *most = least + matrix->width;
    for (size_t j = 0; j < matrix->width; j++) {
        units[j] = 1;
    }
    for (int pass = 0; pass < EQUILIBRATION_PASSES; pass++) {
        memset(least, 0, 2 * matrix->width * sizeof *least);
        for (size_t i = 0; i < matrix->height; i++) {
            double low = INFINITY, high = 0;
            for (size_t k = matrix->starts[i]; k < matrix->starts[i + 1]; k++) {
                const double size = fabs(matrix->values[k]) * units[matrix->columns[k]];
                low = size < low ? size : low;
                high = size > high ? size : high;
            }
            const double scale = 1 / (sqrt(low) * sqrt(high));
            for (size_t k = matrix->starts[i]; k < matrix->starts[i + 1]; k++) {
                const size_t j = matrix->columns[k];
                const double size = fabs(matrix->values[k]) * scale;
                least[j] = most[j] == 0 || size < least[j] ? size : least[j];
                most[j] = size > most[j] ? size : most[j];
            }
        }
        for (size_t j = 0; j < matrix->width; j++) {
            units[j] = most[j] > 0 ? 1 / (sqrt(least[j]) * sqrt(most[j])) : 1;
        }
    }
    adabco_release(context, least);
    return ADABCO_OK;
}
