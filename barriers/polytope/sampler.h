/* When and where a sampled barrier draws. A sample comes from Markov chains at an anchor, and is
 * reweighted to serve points nearby. A point is any vector on which the log weights depend: a tilt,
 * or the slacks.
 *
 * A sample that no longer serves gives way to a small pilot sample, and only a pilot that serves a
 * settled point gives way to a full one. So a long journey costs little. A sample is a function of
 * what sampler_visit and the owner keep, and is drawn again after a checkpoint is restored. */
#ifndef POLYTOPE_SAMPLER_H
#define POLYTOPE_SAMPLER_H

#include "block_means.h"

enum { SAMPLER_CHAINS = MOST_BLOCKS };

typedef struct {
    /* Runs this rank's chains at the anchor, from `starts`, and writes their `ends`. */
    AdabcoStatus (*draw)(AdabcoContext *context, void *owner);

    /* Weighs the sample for a point, and sets the sampler's `rise` and `overlap`. */
    void (*weigh)(const AdabcoContext *context, void *owner, const double *point);

    /* Optional: learns from the sample, as last weighed, before it is replaced. */
    AdabcoStatus (*adapt)(AdabcoContext *context, void *owner);
} SamplerOperations;

typedef struct {
    const SamplerOperations *operations;
    void *owner;
    BlockMeans *means;
    size_t length; /* of a point */
    size_t pilot_size, full_size;

    uint64_t draws;
    double *anchor, anchor_value;
    double *starts, *ends; /* n numbers for each chain */
    bool drawn;

    double rise;    /* the barrier's value less anchor_value */
    double overlap; /* the effective sample size as a fraction, or less if that would mislead */

    double *point, *waypoint;
    AdabcoRandom random;
} Sampler;

/* Needs the first four fields. The anchor and starts are zero until the owner sets them. */
AdabcoStatus sampler_create(AdabcoContext *context, Sampler *sampler);

/* Weighs the sample for sampler->point. */
AdabcoStatus sampler_load(AdabcoContext *context, Sampler *sampler);

AdabcoStatus sampler_resample(AdabcoContext *context, Sampler *sampler, bool settled,
                              bool *changed);
void sampler_visit(Sampler *sampler, AdabcoSnapshot *snapshot);

/* The first of the 2^32 random numbers that belong to a chain in the present draw. */
static inline uint64_t sampler_position(const Sampler *sampler, size_t chain) {
    return (sampler->draws * SAMPLER_CHAINS + chain) << 32;
}

#endif
