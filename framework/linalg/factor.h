/* A factored metric: a symmetric matrix A that is positive definite on the directions of an affine
 * hull, with a root F of its inverse there, F F' = A^-1. All vectors have dim entries, and results
 * lie within the hull's directions. Every rank makes the same calls and gets the same bits. */
#ifndef LINALG_FACTOR_H
#define LINALG_FACTOR_H

#include "linalg/hull.h"

#include <adabco/matrix.h>

typedef enum { FACTOR_AUTO, FACTOR_STRUCTURED, FACTOR_EIGEN, FACTOR_CHOLESKY } FactorKind;

typedef struct Factor Factor;

typedef struct {
    /* A = the sum of the terms, which may change afterwards. Fails if A is not finite and positive
     * definite. */
    AdabcoStatus (*compute)(AdabcoContext *context, Factor *factor, const AdabcoMatrix *terms,
                            size_t count);

    /* x = A^-1 b. `x` may be `b`. */
    void (*solve)(const AdabcoContext *context, Factor *factor, const double *b, double *x);

    /* tr(F' H F), with NULL for H = I. */
    AdabcoStatus (*trace)(AdabcoContext *context, Factor *factor, const AdabcoMatrix *matrix,
                          double *trace);

    /* `steps` holds `count` vectors of standard normals on entry. Each gives a uniform unit vector
     * u of the hull's dimension, and is replaced by F u; `duals` receives F^-T u = A F u. For
     * FACTOR_EIGEN, F is the symmetric root, which does not depend on the process grid. */
    AdabcoStatus (*sample)(AdabcoContext *context, Factor *factor, size_t count, double *steps,
                           double *duals);

    /* Where the eigenvalues are known, else NULL: those of A^(-1/2), largest first, and for the
     * unit eigenvector v of a given index, A^(-1/2) v and A^(1/2) v. */
    void (*spectrum)(const Factor *factor, double *eigenvalues);
    void (*axis)(const AdabcoContext *context, Factor *factor, size_t index, double *step,
                 double *dual);

    /* Dense factors only: lengths[i] = |F' a_i|, for every row. */
    AdabcoStatus (*row_lengths)(AdabcoContext *context, Factor *factor, const AdabcoRows *rows,
                                double *lengths);

    /* Dense factors only: `solve` in place for `count` vectors, one after another. */
    void (*solve_block)(const AdabcoContext *context, Factor *factor, size_t count,
                        double *vectors);

    /* FACTOR_EIGEN only: makes the metric what `compute` was given plus `amount` times I. Returns
     * false, and changes nothing, if cancellation would cost too much accuracy. */
    bool (*shift)(Factor *factor, double amount);
} FactorOperations;

/* The first member of each implementation. */
struct Factor {
    const FactorOperations *operations;
    FactorKind kind;
    size_t dim;
    const Hull *hull;

    /* Set by an owner that checks its own results: a dense Cholesky `compute` then gives a nearby
     * matrix's factor where it would have failed for want of accuracy. */
    bool best_effort;

    /* Set by an owner that regularises for itself: a dense `compute` then decomposes once, with no
     * test or refinement, and fails at a pivot that is not positive. */
    bool unchecked;
};

/* Diagonal plus low rank, with a positive diagonal and at most a few equalities: O(dim) work for a
 * fixed rank. Its memory, which may grow in `compute`, is that of the context given here. */
AdabcoStatus structured_factor_create(AdabcoContext *context, size_t dim, const Hull *hull,
                                      Factor **factor);

/* FACTOR_EIGEN or FACTOR_CHOLESKY: LAPACK on one rank, ScaLAPACK on more. */
AdabcoStatus dense_factor_create(AdabcoContext *context, FactorKind kind, size_t dim,
                                 const Hull *hull, Factor **factor);

/* The peak memory of a dense factor on each of `ranks` ranks. */
double dense_factor_bytes(FactorKind kind, size_t dim, int ranks);

/* Refuses a dense factor whose sizes would overflow the libraries' integers on `ranks` ranks. */
AdabcoStatus dense_factor_check(AdabcoContext *context, FactorKind kind, size_t n, int ranks);

#endif
