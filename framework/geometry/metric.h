/* The framework's side of <adabco/metric.h>: a factor, and the directions drawn from it. */
#ifndef GEOMETRY_METRIC_H
#define GEOMETRY_METRIC_H

#include "linalg/factor.h"

#include <adabco/metric.h>

typedef struct {
    uint64_t block_start, block_length;
    uint64_t factor_round, last_life; /* the rounds that the previous factor served */
    uint64_t drawn_until;             /* the index after the latest draw's */
    uint64_t chosen_length;           /* of the next block; 0 to judge by the factor's life */
    uint64_t factorizations;          /* unless they are cheap */
} MetricCounts;

/* A metric that is the sum of weights[i] a_i a_i' over `rows`, plus `rest`, in which the weights of
 * some rows have just changed. `weights` and `rest` must last until the next change. */
typedef struct {
    size_t count;
    const uint32_t *indices;
    const double *changes, *weights;
    const AdabcoMatrix *rest;
} RowChanges;

/* A diagonal block that has a metric of its own. That draws for itself, with no normalisation. */
typedef struct {
    AdabcoMetric *metric;
    size_t first; /* of its coordinates */
    double share; /* the whole u is this multiple of the part's there */
} MetricPart;

/* An addition of the draw that waits to share a pass with another, until the draw ends or x is
 * about to change. There is none if x is NULL. */
typedef struct {
    const double *x, *origin;
    Addition addition;
} Postponed;

/* Directions do not depend on feedback, so a factor that will serve many rounds makes a block of
 * them at once, by matrix products. */
struct AdabcoMetric {
    Factor *factor;
    AdabcoDirections directions;
    double longest_draw; /* no u is longer */
    AdabcoRandom random;
    uint64_t round; /* set by a leader, and 0 otherwise */

    /* The draw: F u, F^-T u and each a_i . F u. The first two are NULL until they are asked for,
     * if the factor holds the draw itself; the last is NULL without `rows`. */
    bool drawn;
    const double *step, *dual, *products;

    Postponed postponed;

    const AdabcoRows *rows;
    RowChanges latest; /* since the factorisation; its `weights` are NULL if there were none */
    size_t capacity;
    double *steps, *duals, *block_products, *spare;
    double *spectrum;

    MetricPart *parts; /* NULL unless the draw is joined from theirs */
    size_t part_count;

    double seconds; /* in the factorisations that are counted */
    MetricCounts kept;
};

/* Adds what the context's body and the options, which may be NULL, ask of the factor. */
FactorRequest metric_request(const AdabcoContext *context, FactorRequest request,
                             const AdabcoMetricOptions *options);

/* For the sum of terms like `request`'s, on the context's body. It factors nothing. */
AdabcoStatus metric_create(AdabcoContext *context, FactorRequest request,
                           const AdabcoMetricOptions *options, AdabcoMetric **metric);

/* From now on draws come in blocks, with their products by `rows` unless that is NULL. */
AdabcoStatus metric_use_blocks(AdabcoContext *context, AdabcoMetric *metric,
                               const AdabcoRows *rows);

/* For a factor with `update`. Returns false if the metric must be factored again instead. */
bool metric_update_rows(const AdabcoContext *context, AdabcoMetric *metric,
                        const RowChanges *changes);

/* Carries out the postponed addition, if there is one. */
void metric_settle(AdabcoMetric *metric);

/* Whether the block has no further draws. */
bool metric_block_is_spent(const AdabcoMetric *metric);

/* To be called when the factor is changed other than by adabco_metric_factor. */
void metric_discard_draws(AdabcoMetric *metric);

/* After a restore, once the factor is as it was: makes the block again. */
AdabcoStatus metric_reload_block(AdabcoContext *context, AdabcoMetric *metric);

/* The eigenvalues of A^(-1/2), largest first, or NULL if the factor does not have them. */
const double *metric_spectrum(AdabcoMetric *metric);

#endif
