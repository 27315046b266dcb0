/* A matrix that is handed over a row at a time. */
#ifndef CORE_ROW_SOURCE_H
#define CORE_ROW_SOURCE_H

#include <stddef.h>

/* Writes the nonzero entries of a row, with increasing columns, and returns their number. Both
 * arrays have room for a whole row. A rank asks only for its own rows, perhaps more than once. */
typedef size_t RowSource(void *source, size_t row, size_t *columns, double *values);

/* A RowSource's answer for sign * a dense row, which may be `values` itself. */
static inline size_t compress_row(size_t dim, const double *row, double sign, size_t *columns,
                                  double *values) {
    size_t count = 0;
    for (size_t j = 0; j < dim; j++) {
        if (row[j] != 0) {
            columns[count] = j;
            values[count++] = sign * row[j];
        }
    }
    return count;
}

#endif
