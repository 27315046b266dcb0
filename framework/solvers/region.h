/* The normals of a polytope's facets within its affine hull, and their Gram matrices
 * H = sum of weights[i] a_i a_i'. */
#ifndef SOLVERS_REGION_H
#define SOLVERS_REGION_H

#include "linalg/factor.h"
#include "linalg/rows.h"

typedef struct {
    size_t dim, count;
    const AdabcoRows *rows;
    const Hull *hull;
} Region;

typedef struct {
    Region region;
    Factor *factor;
    double *weights; /* the caller's to set */
    double ridge;    /* the share of the diagonal that gram_factor_with_ridge adds */
    bool refined;    /* the caller's to set, where H is too ill conditioned for one factorisation */
    double *diagonal, *row, *products;
} Gram;

/* With `spectrum`, the factor has its eigenvalues and eigenvectors. */
AdabcoStatus gram_create(AdabcoContext *context, Region region, bool spectrum, Gram *gram);

/* weights[i] = 1 / slacks[i]^2, which gives the Hessian of the log barrier. */
void gram_weigh_slacks(Gram *gram, const double *slacks);

AdabcoStatus gram_factor(AdabcoContext *context, Gram *gram);

/* Factors H + extra, adding to the diagonal if rounding leaves it singular. That damps the
 * directions in which an accurate solve would only magnify noise. `extra` may be NULL. */
AdabcoStatus gram_factor_with_ridge(AdabcoContext *context, Gram *gram, const AdabcoMatrix *extra);

/* x = H^-1 x */
void gram_solve(const AdabcoContext *context, const Gram *gram, double *x);

/* Estimates the factor's relative error in its weakest direction. It is large where H is singular
 * and only rounding let it be factored. */
double gram_error(const AdabcoContext *context, Gram *gram);

/* The largest of 0 and sign * numerators[i] / denominators[i]. */
double largest_ratio(size_t count, double sign, const double *numerators,
                     const double *denominators);

/* For qsort: smallest first. */
int compare_reals(const void *a, const void *b);

#endif
