/* The logarithm of a sum, over bases v, of c_v / (the product of v's slacks). With every basis and
 * c_v = |det A_v| that is the universal barrier. With the terms as weights and S_v the sum of
 * a_i / slack_i over v, its gradient is E S_v and its Hessian E sum a_i a_i' / slack_i^2 + Cov S_v.
 */
#ifndef UNIVERSAL_POLYTOPE_SUM_H
#define UNIVERSAL_POLYTOPE_SUM_H

#include "../polytope/block_means.h"
#include "../polytope/polytope.h"

typedef struct {
    Polytope *polytope;
    BlockMeans means;

    /* A term lists its basis or, where those are fewer, the rows outside it. */
    bool lists_others;
    size_t width;
    RowIndex *lists;
    double *log_coefficients;

    const double *slacks;
    double *logs;     /* m numbers */
    double *presence; /* m for each block: the weight of its terms that hold the row */
    bool has_gradient, has_hessian;
    double *gradient, *factor; /* in z; the Hessian is factor factor' */

    size_t stride;
    double *framed, *listed_mean, *deviations, *scaled_rows;
} BasisSum;

AdabcoStatus basis_sum_create(AdabcoContext *context, Polytope *polytope, size_t blocks,
                              size_t terms, BasisSum *sum);

/* Stores a basis at a place in this rank's arrays. */
void basis_sum_set(BasisSum *sum, size_t place, const RowIndex *basis, double log_coefficient);

/* Leaves the value in means.log_total. Slacks count as fractions of `units`, and must stay as they
 * are until the next call. */
void basis_sum_weigh(const AdabcoContext *context, BasisSum *sum, const double *slacks,
                     const double *units);

void basis_sum_find_gradient(const AdabcoContext *context, BasisSum *sum);
AdabcoStatus basis_sum_find_hessian(AdabcoContext *context, BasisSum *sum);

#endif
