/* The hull of many sparse equalities. Flattening is one sparse solve. */
#ifndef LINALG_SPARSE_HULL_H
#define LINALG_SPARSE_HULL_H

#include "linalg/hull.h"
#include "linalg/sparse/null_space.h"

typedef struct {
    Hull base;
    Equations equations; /* independent, and without the fixed variables */
    const bool *fixed;
    NullSpace euclidean;

    /* The orthonormal basis is dense, so it is made only if hull_reduce or hull_expand is called.
     * If memory does not allow it, their results are NaN. */
    const Hull **basis;
} SparseHull;

/* It keeps the arrays of both arguments, and the context. */
AdabcoStatus sparse_hull_create(AdabcoContext *context, const SparseMatrix *rows, const bool *fixed,
                                const SparseHull **hull);

/* NULL for a hull of another kind. */
const SparseHull *sparse_hull_of(const Hull *hull);

#endif
