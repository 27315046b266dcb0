/* Means over replicates, and their 95% intervals by Student's t. */
#ifndef ANALYSIS_STATISTICS_H
#define ANALYSIS_STATISTICS_H

#include <stddef.h>

/* Start it zeroed. */
typedef struct {
    size_t count;
    double mean, spread; /* the root of the sum of squared deviations */
} Moments;

/* The mean is NaN without samples, and the interval with fewer than two. */
typedef struct {
    double mean, low, high;
} Estimate;

extern const Estimate NO_ESTIMATE;

void moments_add(Moments *moments, double sample);
Moments moments_of(size_t count, const double *values);

/* How many standard errors a 95% interval reaches to each side, for a mean of `count` samples. */
double interval_factor(size_t count);

/* For many moments of one size, which share their interval_factor. */
Estimate moments_estimate_with(const Moments *moments, double factor);
Estimate moments_estimate(const Moments *moments);

/* For qsort, on doubles or on structures that start with one. */
int compare_numbers(const void *first, const void *second);

/* The median, and the quantiles `tail` and 1 - `tail`, interpolated linearly. It sorts the values.
 */
Estimate quantile_estimate(size_t count, double *values, double tail);

/* A draw is a seed and a replicate. Runs of one draw share their random numbers. */
typedef struct {
    size_t count;
    const size_t *draws; /* increasing */
    const double *values;
} Samples;

/* First minus second, over the draws that both have. */
Moments paired_differences(const Samples *first, const Samples *second);

/* The ratio of two means. */
Estimate ratio_estimate(const Samples *numerator, const Samples *denominator);

/* A mean that enters a fit. The caller sets the first two fields. */
typedef struct {
    double x;
    Samples samples;
    double mean, derivative;
    size_t used;
} Term;

/* The least-squares slope of log mean against log x. NaN unless two x differ and every x and mean
 * is positive. */
Estimate fit_exponent(size_t count, Term *terms);

#endif
