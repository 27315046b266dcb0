#include "polytope_sample.h"

#include <string.h>

enum { BURN_IN = 8, BATCH = 256 };

/* A flight's mean duration, at a speed of one standard deviation in each coordinate. */
static const double FLIGHT = 2;

/* Keeps the Hessian finite at a far tilt, where one point has all the weight. */
static const double RIDGE = 1e-9;

static double *chain_points(const SampledMoments *sample, size_t chain) {
    return sample->points + block_means_offset(&sample->means, chain) * sample->means.n;
}

static void to_polytope(const SampledMoments *sample, double *point) {
    const size_t n = sample->means.n;
    dense_times_lower(DENSE_LEFT, DENSE_PLAIN, sample->root, n, 1, point);
    adabco_add_scaled(n, point, 1, sample->origin, point);
}

static void run_chain(SampledMoments *sample, size_t chain) {
    Sampler *sampler = &sample->sampler;
    const size_t n = sample->means.n;
    double *point = sampler->ends + chain * n, *points = chain_points(sample, chain);
    adabco_add_scaled(n, sampler->starts + chain * n, -1, sample->origin, point);
    dense_over_lower(DENSE_LEFT, DENSE_PLAIN, sample->root, n, 1, point);
    const uint64_t position = sampler_position(sampler, chain);
    for (size_t k = 0; k < BURN_IN + block_means_size(&sample->means, chain); k++) {
        adabco_normals(&sampler->random, position + k * n, n, sample->velocity);
        const double duration = FLIGHT * (0.5 + adabco_uniform(&sampler->random, position + k));
        billiard_fly(&sample->billiard, sample->velocity, duration, point);
        for (size_t j = 0; k >= BURN_IN && j < n; j++) {
            points[k - BURN_IN + j * sample->means.block_capacity] = point[j];
        }
    }
    to_polytope(sample, point);
}

static void set_force(SampledMoments *sample, const double *tilt, double anchor_weight) {
    const size_t n = sample->means.n;
    adabco_add_scaled(n, tilt, anchor_weight, sample->sampler.anchor, sample->force);
    dense_times_lower(DENSE_LEFT, DENSE_TRANSPOSED, sample->root, n, 1, sample->force);
}

static void weigh(const AdabcoContext *context, void *owner, const double *tilt) {
    SampledMoments *sample = owner;
    BlockMeans *means = &sample->means;
    const size_t n = means->n;
    set_force(sample, tilt, -1);
    for (size_t chain = means->first; chain < means->end; chain++) {
        dense_apply(DENSE_PLAIN, block_means_size(means, chain), n, chain_points(sample, chain),
                    means->block_capacity, sample->force,
                    means->weights + block_means_offset(means, chain));
    }
    block_means_weigh(context, means);
    for (size_t chain = means->first; chain < means->end; chain++) {
        dense_apply(DENSE_TRANSPOSED, block_means_size(means, chain), n,
                    chain_points(sample, chain), means->block_capacity,
                    means->weights + block_means_offset(means, chain), means->vectors + chain * n);
    }
    block_means_mean(context, means, sample->local_mean);
    memcpy(sample->mean, sample->local_mean, n * sizeof(double));
    to_polytope(sample, sample->mean);
    set_force(sample, tilt, 0);
    sample->sampler.rise = adabco_dot(n, sample->force, sample->local_mean) - means->log_total +
                           log((double)means->terms);
    sample->sampler.overlap = means->efficiency;
    sample->has_covariance = false;
}

/* The untilted mean of a symmetric body is its centre. The sample's misses that by about 1% of the
 * body's length, which on a long body is many times its width, so the sample is moved there. */
static void center_sample(const AdabcoContext *context, SampledMoments *sample) {
    const BlockMeans *means = &sample->means;
    weigh(context, sample, sample->sampler.anchor);
    dense_over_lower(DENSE_LEFT, DENSE_PLAIN, sample->root, means->n, 1, sample->mean);
    for (size_t chain = means->first; chain < means->end; chain++) {
        for (size_t j = 0; j < means->n; j++) {
            double *column = chain_points(sample, chain) + j * means->block_capacity;
            for (size_t k = 0; k < block_means_size(means, chain); k++) {
                column[k] -= sample->mean[j];
            }
        }
    }
}

static AdabcoStatus draw(AdabcoContext *context, void *owner) {
    SampledMoments *sample = owner;
    const size_t n = sample->polytope->n, m = sample->polytope->m;
    memcpy(sample->rows, sample->polytope->rows, m * n * sizeof(double));
    dense_apply(DENSE_PLAIN, m, n, sample->rows, m, sample->origin, sample->slacks);
    for (size_t i = 0; i < m; i++) {
        sample->slacks[i] = 1 - sample->slacks[i];
    }
    dense_times_lower(DENSE_RIGHT, DENSE_PLAIN, sample->root, m, n, sample->rows);
    set_force(sample, sample->sampler.anchor, 0);
    billiard_set(&sample->billiard, sample->rows, sample->slacks, sample->force);
    for (size_t chain = sample->means.first; chain < sample->means.end; chain++) {
        run_chain(sample, chain);
    }
    if (sample->symmetric && adabco_norm(n, sample->sampler.anchor) == 0) {
        center_sample(context, sample);
    }
    return ADABCO_OK;
}

/* Points less their mean, times the roots of their weights. */
ADABCO_KERNEL static void find_deviations(const SampledMoments *sample, const double *points,
                                          const double *weights, size_t count) {
    double roots[BATCH];
#pragma omp simd
    for (size_t k = 0; k < count; k++) {
        roots[k] = sqrt(weights[k]);
    }
    for (size_t j = 0; j < sample->means.n; j++) {
        const double *restrict column = points + j * sample->means.block_capacity;
        double *restrict out = sample->deviations + j * count;
        const double mean = sample->local_mean[j];
#pragma omp simd
        for (size_t k = 0; k < count; k++) {
            out[k] = roots[k] * (column[k] - mean);
        }
    }
}

static AdabcoStatus find_covariance(AdabcoContext *context, SampledMoments *sample) {
    if (sample->has_covariance) {
        return ADABCO_OK;
    }
    BlockMeans *means = &sample->means;
    const size_t n = means->n;
    for (size_t chain = means->first; chain < means->end; chain++) {
        double *part = means->matrices + chain * n * n;
        memset(part, 0, n * n * sizeof *part);
        const size_t size = block_means_size(means, chain);
        for (size_t done = 0; done < size; done += BATCH) {
            const size_t count = size - done < BATCH ? size - done : BATCH;
            find_deviations(sample, chain_points(sample, chain) + done,
                            means->weights + block_means_offset(means, chain) + done, count);
            dense_add_square(DENSE_TRANSPOSED, n, count, sample->deviations, count, part);
        }
    }
    ADABCO_TRY(block_means_factor(context, means, RIDGE));
    sample->has_covariance = true;
    return ADABCO_OK;
}

static AdabcoStatus adapt(AdabcoContext *context, void *owner) {
    SampledMoments *sample = owner;
    const size_t n = sample->means.n;
    ADABCO_TRY(find_covariance(context, sample));
    memcpy(sample->origin, sample->mean, n * sizeof(double));
    dense_times_lower(DENSE_RIGHT, DENSE_PLAIN, sample->means.root, n, n, sample->root);
    return ADABCO_OK;
}

AdabcoStatus sampled_moments_create(AdabcoContext *context, const Polytope *polytope, size_t size,
                                    SampledMoments *sample) {
    static const SamplerOperations operations = {.draw = draw, .weigh = weigh, .adapt = adapt};
    const size_t n = polytope->n, m = polytope->m;
    sample->polytope = polytope;
    sample->symmetric = polytope_is_symmetric(polytope);
    sample->sampler =
        (Sampler){.operations = &operations, .owner = sample, .means = &sample->means, .length = n};
    ADABCO_TRY(block_means_create(context, n, SAMPLER_CHAINS, size, &sample->means));
    ADABCO_TRY(sampler_create(context, &sample->sampler));
    sample->origin = adabco_doubles(context, n);
    sample->root = adabco_doubles(context, n * n);
    sample->points = adabco_doubles(context, sample->means.capacity * n);
    sample->mean = adabco_doubles(context, n);
    sample->local_mean = adabco_doubles(context, n);
    sample->rows = adabco_doubles(context, m * n);
    sample->slacks = adabco_doubles(context, m);
    sample->force = adabco_doubles(context, n);
    sample->velocity = adabco_doubles(context, n);
    sample->deviations = adabco_doubles(context, BATCH * n);
    ADABCO_TRY(billiard_create(context, n, m, &sample->billiard));
    for (size_t j = 0; j < n; j++) {
        sample->root[j + j * n] = 1;
    }
    return ADABCO_OK;
}

AdabcoStatus sampled_moments_factor(AdabcoContext *context, SampledMoments *sample,
                                    double *factor) {
    const size_t n = sample->means.n;
    ADABCO_TRY(find_covariance(context, sample));
    memset(factor, 0, n * n * sizeof *factor);
    for (size_t j = 0; j < n; j++) {
        factor[j + j * n] = 1;
    }
    dense_over_lower(DENSE_LEFT, DENSE_TRANSPOSED, sample->means.root, n, n, factor);
    dense_over_lower(DENSE_LEFT, DENSE_TRANSPOSED, sample->root, n, n, factor);
    return ADABCO_OK;
}

AdabcoStatus sampled_moments_error(AdabcoContext *context, SampledMoments *sample, double *error) {
    ADABCO_TRY(find_covariance(context, sample));
    *error = block_means_error(&sample->means);
    return ADABCO_OK;
}

void sampled_moments_visit(SampledMoments *sample, AdabcoSnapshot *snapshot) {
    const size_t n = sample->means.n;
    sampler_visit(&sample->sampler, snapshot);
    adabco_keep(snapshot, sample->origin, n * sizeof(double));
    adabco_keep(snapshot, sample->root, n * n * sizeof(double));
}
