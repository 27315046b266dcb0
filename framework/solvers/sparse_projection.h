/* Euclidean projection onto a sparse polytope of equalities and bounds on single variables. */
#ifndef SOLVERS_SPARSE_PROJECTION_H
#define SOLVERS_SPARSE_PROJECTION_H

#include "solvers/polytope.h"

/* Remembers the multipliers of its last answer. */
typedef struct SparseProjection SparseProjection;

bool sparse_projection_applies(const Polytope *polytope);
AdabcoStatus sparse_projection_create(AdabcoContext *context, const Polytope *polytope,
                                      SparseProjection **projection);
void sparse_projection_visit(SparseProjection *projection, AdabcoSnapshot *snapshot);

/* Sets x to the projection of `target`. Both are offsets from the centre within the hull. Returns
 * false if the interior-point method must be used instead. */
bool sparse_projection_solve(SparseProjection *projection, const double *target, double *x);

#endif
