/* The symmetric matrices of trace zero, each stored as its order^2 entries. */
#ifndef LINALG_KRONECKER_HULL_H
#define LINALG_KRONECKER_HULL_H

#include "linalg/hull.h"

AdabcoStatus symmetric_hull_create(AdabcoContext *context, size_t order, const Hull **hull);

/* Its order, or 0 for a hull of another kind. */
size_t symmetric_hull_order(const Hull *hull);

/* out = (matrix + matrix') / 2. `out` may be `matrix`. */
void symmetrize(size_t order, const double *matrix, double *out);

/* In place: copies the upper triangle to the lower, and subtracts a multiple of I. */
void mirror_upper_triangle(size_t order, double *matrix);
void remove_trace(size_t order, double *matrix);

#endif
