/* The moments of exp(tilt . z) on a polytope, from a sample of points. The sampler's points are
 * tilts. The sample is drawn and stored in coordinates w, with z = origin + root w, in which the
 * previous sample had mean 0 and covariance I. */
#ifndef ENTROPIC_POLYTOPE_SAMPLE_H
#define ENTROPIC_POLYTOPE_SAMPLE_H

#include "../polytope/sampler.h"
#include "polytope_billiard.h"

typedef struct {
    const Polytope *polytope;
    bool symmetric;
    BlockMeans means;
    Sampler sampler;
    Billiard billiard;
    double *origin, *root; /* root is a lower triangle */
    double *points;        /* for each chain, block_capacity x n */

    double *mean, *local_mean; /* in z and in w */
    bool has_covariance;
    double *rows, *slacks, *force, *velocity, *deviations;
} SampledMoments;

AdabcoStatus sampled_moments_create(AdabcoContext *context, const Polytope *polytope, size_t size,
                                    SampledMoments *sample);

/* Writes F with F F' the inverse of the covariance. */
AdabcoStatus sampled_moments_factor(AdabcoContext *context, SampledMoments *sample, double *factor);

/* The relative error of that inverse in its worst direction. */
AdabcoStatus sampled_moments_error(AdabcoContext *context, SampledMoments *sample, double *error);

void sampled_moments_visit(SampledMoments *sample, AdabcoSnapshot *snapshot);

#endif
