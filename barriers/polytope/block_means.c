#include "block_means.h"

#include <string.h>

AdabcoStatus block_means_create(AdabcoContext *context, size_t n, size_t blocks, size_t terms,
                                BlockMeans *means) {
    const size_t rank = (size_t)context->rank, ranks = (size_t)context->ranks;
    *means = (BlockMeans){.n = n,
                          .blocks = blocks,
                          .first = blocks * rank / ranks,
                          .end = blocks * (rank + 1) / ranks,
                          .terms = terms,
                          .block_capacity = (terms / blocks + 8) / 8 * 8};
    /* The same on every rank, so that all agree on whether it fits. */
    means->capacity = (blocks + ranks - 1) / ranks * means->block_capacity;
    means->weights = adabco_doubles(context, means->capacity);
    means->vectors = adabco_doubles(context, blocks * n);
    means->matrices = adabco_doubles(context, blocks * n * n);
    means->root = adabco_doubles(context, n * n);
    means->work = adabco_doubles(context, (n + 4) * n);
    return adabco_allocated(context);
}

void block_means_share(const AdabcoContext *context, const BlockMeans *means, size_t length,
                       double *parts) {
    memset(parts, 0, means->first * length * sizeof *parts);
    memset(parts + means->end * length, 0, (means->blocks - means->end) * length * sizeof *parts);
    adabco_sum_over_ranks(context, parts, means->blocks * length);
}

typedef enum { PEAK, SUM, SQUARES, STATISTICS } Statistic;

/* Replaces log weights by weights relative to the largest. */
ADABCO_KERNEL static void exponentiate(size_t count, double *restrict weights,
                                       double *restrict statistics) {
    double peak = -INFINITY, sum = 0, squares = 0;
#pragma omp simd reduction(max : peak)
    for (size_t i = 0; i < count; i++) {
        peak = weights[i] > peak ? weights[i] : peak;
    }
#pragma omp simd reduction(+ : sum, squares)
    for (size_t i = 0; i < count; i++) {
        const double exponent = weights[i] - peak;
        weights[i] = exp(exponent < -200 ? -200 : exponent); /* subnormal numbers are slow */
        sum += weights[i];
        squares += weights[i] * weights[i];
    }
    statistics[PEAK] = peak;
    statistics[SUM] = sum;
    statistics[SQUARES] = squares;
}

void block_means_weigh(const AdabcoContext *context, BlockMeans *means) {
    double statistics[MOST_BLOCKS * STATISTICS], scales[MOST_BLOCKS];
    for (size_t b = means->first; b < means->end; b++) {
        exponentiate(block_means_size(means, b), means->weights + block_means_offset(means, b),
                     statistics + b * STATISTICS);
    }
    block_means_share(context, means, STATISTICS, statistics);
    double peak = -INFINITY, sum = 0, squares = 0;
    for (size_t b = 0; b < means->blocks; b++) {
        peak = fmax(peak, statistics[b * STATISTICS + PEAK]);
    }
    for (size_t b = 0; b < means->blocks; b++) {
        scales[b] = exp(fmax(statistics[b * STATISTICS + PEAK] - peak, -200));
        sum += scales[b] * statistics[b * STATISTICS + SUM];
        squares += scales[b] * scales[b] * statistics[b * STATISTICS + SQUARES];
    }
    for (size_t b = 0; b < means->blocks; b++) {
        means->shares[b] = scales[b] * statistics[b * STATISTICS + SUM] / sum;
        if (b >= means->first && b < means->end) {
            double *weights = means->weights + block_means_offset(means, b);
            adabco_scale(block_means_size(means, b), scales[b] / sum, weights, weights);
        }
    }
    means->log_total = peak + log(sum);
    means->efficiency = sum * sum / squares / (double)means->terms;
}

static void add_parts(const BlockMeans *means, size_t length, const double *parts, double *sum) {
    memcpy(sum, parts, length * sizeof *sum);
    for (size_t b = 1; b < means->blocks; b++) {
        adabco_add_scaled(length, sum, 1, parts + b * length, sum);
    }
}

void block_means_mean(const AdabcoContext *context, BlockMeans *means, double *mean) {
    block_means_share(context, means, means->n, means->vectors);
    add_parts(means, means->n, means->vectors, mean);
}

AdabcoStatus block_means_factor(AdabcoContext *context, BlockMeans *means, double ridge) {
    const size_t n = means->n;
    block_means_share(context, means, n * n, means->matrices);
    add_parts(means, n * n, means->matrices, means->root);
    for (size_t j = 0; j < n; j++) {
        means->root[j + j * n] += ridge;
    }
    if (!dense_cholesky(n, means->root)) {
        return adabco_fail(context, "the barrier's Hessian is not positive definite: the point is "
                                    "too near the boundary");
    }
    return ADABCO_OK;
}

/* The sum of the blocks' deviations from the mean, with half of their signs flipped, has about the
 * law of the mean's own error. The signs are rows of a Hadamard matrix. */
static double half_difference(BlockMeans *means, unsigned pattern) {
    const size_t n = means->n;
    double *difference = means->work;
    memset(difference, 0, n * n * sizeof *difference);
    double share = 0;
    for (unsigned b = 0; b < means->blocks; b++) {
        const double sign = __builtin_parity(b & pattern) ? -1 : 1;
        adabco_add_scaled(n * n, difference, sign, means->matrices + b * n * n, difference);
        share += sign * means->shares[b];
    }
    dense_mirror(n, difference);
    dense_over_lower(DENSE_LEFT, DENSE_PLAIN, means->root, n, n, difference);
    dense_over_lower(DENSE_RIGHT, DENSE_TRANSPOSED, means->root, n, n, difference);
    for (size_t j = 0; j < n; j++) {
        difference[j + j * n] -= share;
    }
    return dense_spectral_norm(n, difference, means->work + n * n);
}

double block_means_error(BlockMeans *means) {
    double squares = 0, count = 0;
    for (unsigned pattern = 1; pattern < means->blocks; pattern *= 2) {
        squares += pow(half_difference(means, pattern), 2);
        count++;
    }
    return sqrt(squares / count);
}
