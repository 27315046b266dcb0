/* A polytope as its author wrote it. */
#ifndef IO_POLYTOPES_CONSTRAINTS_H
#define IO_POLYTOPES_CONSTRAINTS_H

#include "core/row_source.h"

#include <adabco/context.h>

enum { MAX_POLYTOPE_DIM = 100000, MAX_POLYTOPE_ROWS = 100000000 };

/* The rows a_i . x <= b_i, or a_i . x = b_i where `equal`. All numbers are finite. */
typedef struct {
    const char *origin; /* the file or keys, for messages */
    size_t dim, count;
    double entries; /* about how many numbers the rows take to store */
    RowSource *read_row;
    void *source;
    const double *bounds;
    const bool *equal; /* may be NULL */

    const double *center;    /* the analytic centre, if it is known */
    const double *objective; /* may be NULL */
    double objective_offset;
    const char *unbounded_advice; /* may be NULL */
    const char *remark;           /* on how the file was read; may be NULL */
} Constraints;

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
