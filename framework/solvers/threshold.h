/* The step that projections onto a simplex and an l1 ball share. */
#ifndef SOLVERS_THRESHOLD_H
#define SOLVERS_THRESHOLD_H

#include <stdbool.h>
#include <stddef.h>

/* A level, as a depth below the highest value, so that huge values lose no digits of the total. */
typedef struct {
    double top, depth;
} Threshold;

/* The level at which the parts of the values (or of their `magnitudes`) above it sum to total > 0.
 */
Threshold threshold_find(size_t count, const double *values, bool magnitudes, double total);

static inline double threshold_excess(Threshold threshold, double value) {
    const double excess = (value - threshold.top) + threshold.depth;
    return excess < 0 ? 0 : excess;
}

/* Finds the tau at which the sizes max(0, s_i - tau / weight_i) have the given sum, and writes them
 * to x. s_i is x_i, or else |x_i|, whose sign is kept. Each pass drops the coordinates that reach
 * 0, as Michelot's method does. */
void threshold_weighted(size_t dim, const double *weights, bool signed_sizes, double total,
                        double *x);

#endif
