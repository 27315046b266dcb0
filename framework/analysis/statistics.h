/* Means over replicates, and their 95% intervals by Student's t. */
#ifndef ANALYSIS_STATISTICS_H
#define ANALYSIS_STATISTICS_H

#include <stddef.h>

/* Start it zeroed. */
typedef struct {
    size_t count;
    double mean, squares; /* the sum of squared deviations */
} Moments;

/* The mean is NaN without samples, and the interval with fewer than two. */
typedef struct {
    double mean, low, high;
} Estimate;

void moments_add(Moments *moments, double sample);

/* How many standard errors a 95% interval reaches to each side, for a mean of `count` samples. */
double interval_factor(size_t count);

/* For many moments of one size, which share their interval_factor. */
Estimate moments_estimate_with(const Moments *moments, double factor);
Estimate moments_estimate(const Moments *moments);

typedef struct {
    double rounds, mean;
    const double *samples; /* by replicate */
} Horizon;

/* The least-squares slope of log mean against log rounds. NaN unless two horizons differ and every
 * mean is positive. */
Estimate fit_exponent(size_t count, const Horizon *horizons, size_t replicates);

#endif
