/* Loops over the entries of a diagonal matrix, shared among the run's threads. */
#ifndef LINALG_STRUCTURED_ENTRIES_H
#define LINALG_STRUCTURED_ENTRIES_H

#include <stddef.h>

/* roots = (shift + scale diagonal)^(-1/2). Returns the sum of their squares, which is not finite
 * unless every entry is positive. */
double inverse_roots(size_t dim, double shift, double scale, const double *diagonal, double *roots);

void multiply_entries(size_t dim, const double *a, const double *b, double *out);

/* The sum of a_i b_i roots_i^2, with `weights` as a further factor unless it is NULL. */
double weighted_dot(size_t dim, const double *roots, const double *weights, const double *a,
                    const double *b);

#endif
