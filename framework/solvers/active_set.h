/* Independent facets that hold with equality, with a QR factorisation of their unit normals that is
 * updated as they come and go. */
#ifndef SOLVERS_ACTIVE_SET_H
#define SOLVERS_ACTIVE_SET_H

#include <adabco/context.h>

typedef struct {
    size_t dim, capacity;
    size_t count;
    size_t updates; /* since it was last empty; rounding errors grow with them */
    size_t *facets;
    double *q; /* orthonormal vectors, one after another */
    double *r; /* upper triangular, by columns of `capacity` entries */

    double *multipliers;
    double *components; /* along q, of a vector of the caller's choice */
} ActiveSet;

AdabcoStatus active_set_create(AdabcoContext *context, size_t dim, size_t capacity, ActiveSet *set);
void active_set_visit(ActiveSet *set, AdabcoSnapshot *snapshot);

/* along = Q' vector, and vector += weight * Q along. */
void active_set_measure(const ActiveSet *set, const double *vector, double *along);
void active_set_combine(const ActiveSet *set, double weight, const double *along, double *vector);

/* x = R^-1 x, and x = R^-T x. */
void active_set_solve(const ActiveSet *set, double *x);
void active_set_solve_transposed(const ActiveSet *set, double *x);

/* Adds the facet whose normal is Q along + rest, where `rest` is orthogonal to Q. */
void active_set_add(ActiveSet *set, size_t facet, const double *along, const double *rest,
                    double multiplier);

/* Removes a facet and its multiplier. The components turn with Q. */
void active_set_drop(ActiveSet *set, size_t position);

#endif
