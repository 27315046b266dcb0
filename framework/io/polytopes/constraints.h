/* A polytope as its author wrote it. */
#ifndef IO_POLYTOPES_CONSTRAINTS_H
#define IO_POLYTOPES_CONSTRAINTS_H

#include "core/row_source.h"

#include <adabco/context.h>

enum { MAX_POLYTOPE_DIM = 10000000, MAX_POLYTOPE_ROWS = 100000000 };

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

/* Like a RowSource. A row of extreme size is scaled, with its bound, by a power of two. */
size_t constraints_read(const Constraints *constraints, size_t row, size_t *columns, double *values,
                        double *bound);

/* Adds a row for each finite limit on a variable, or one equality where the two are equal. Either
 * array may be NULL, and neither is kept. */
AdabcoStatus constraints_add_limits(AdabcoContext *context, const double *lower,
                                    const double *upper, Constraints *constraints);

#endif
