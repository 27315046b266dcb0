/* Follow the regularised leader. Round t gives a gradient estimate g_t and a curvature Q_t, and so
 * the estimated loss
 *
 *     l_t(x) = g_t . x + (x - x_t)' Q_t (x - x_t) / 2.
 *
 * With the run's barrier R and a step eta, the next iterate and its local metric are
 *
 *     x_{t+1} = argmin l_1(x) + ... + l_t(x) + R(x) / eta,    A = Hess R(x) + eta (Q_1 + ... +
 * Q_t).
 *
 * R is shifted so that its minimum is 0. With a starting point, a linear term moves the minimum
 * there. A round is
 *
 *     adabco_leader_prepare     readies the metric
 *     adabco_metric_draw        draws u; then the direction, the dual and the chord are known
 *     adabco_leader_play        gives y = x_t + delta F u
 *     adabco_leader_update      adds l_t and moves
 *
 * An algorithm may make any number of leaders. The framework saves them in checkpoints. */
#ifndef ADABCO_LEADER_H
#define ADABCO_LEADER_H

#include <adabco/constants.h>
#include <adabco/metric.h>

ADABCO_BEGIN_C

/* The job's barrier and its `geometry` keys, which an algorithm's `create` is given. */
typedef struct AdabcoGeometry AdabcoGeometry;

typedef struct AdabcoLeader AdabcoLeader;

/* Zero is a good default for each. */
typedef struct {
    AdabcoMetricOptions metric;
    const AdabcoConstants *curvature; /* the run's constants, to use their Q_t; else Q_t = 0 */
    const double *start;              /* x_1, inside K; else the job's `start`, else argmin R */

    /* The chord will limit delta. Then max_radius is a cautious bound, which saves measuring every
     * facet against a dense factor, and lets that factor be updated a few rows at a time. */
    bool uses_chord;
} AdabcoLeaderOptions;

/* Chooses the factor and finds x_1. Call it from `create`. `options` may be NULL. */
AdabcoStatus adabco_leader_create(AdabcoContext *context, AdabcoGeometry *geometry,
                                  const AdabcoLeaderOptions *options, AdabcoLeader **leader);

/* x_t. An update may move it to another address. */
const double *adabco_leader_point(const AdabcoLeader *leader);

/* A, or a matrix within a factor geometry.drift^2 of it; with `uses_chord`, geometry.drift^4. */
AdabcoMetric *adabco_leader_metric(AdabcoLeader *leader);

/* Begins a round, counted from 1: adds the Q_t of `constants`, which may be NULL for none, and
 * readies the metric with the step `eta`. A round that only plays x_t may skip all these calls. */
AdabcoStatus adabco_leader_prepare(AdabcoContext *context, AdabcoLeader *leader, uint64_t round,
                                   double eta, const AdabcoConstants *constants);

/* x_t + delta F u is in K for every u that can be drawn, if delta is below this. At most 1. */
double adabco_leader_max_radius(const AdabcoLeader *leader);

/* adabco_metric_chord at x_t, for the u that was drawn: often about sqrt(n) times max_radius. On a
 * polytope it costs one pass over the slacks. */
double adabco_leader_chord(const AdabcoContext *context, AdabcoLeader *leader);

/* y = x_t + delta F u, valid until the next call. The caller keeps |delta| below max_radius or the
 * chord. It also sets how accurately the update solves for x_{t+1}. */
const double *adabco_leader_play(AdabcoLeader *leader, double delta);

/* Ends the round with g_t = weight F^-T u. The iterate moves by about eta * weight * F u, and
 * always stays inside K. An eta of 0, allowed until the first positive one, stays at x_1. */
AdabcoStatus adabco_leader_update(AdabcoContext *context, AdabcoLeader *leader, double weight,
                                  double eta);

/* The same for any g_t, such as another learner's estimate, or NULL for 0. It needs no draw. */
AdabcoStatus adabco_leader_update_gradient(AdabcoContext *context, AdabcoLeader *leader,
                                           const double *gradient, double eta);

/* R(x_t). */
AdabcoStatus adabco_leader_barrier_value(AdabcoContext *context, AdabcoLeader *leader,
                                         double *value);

/* A bound E such that, for every w in K,
 *
 *     l_1(x_1) + ... + l_t(x_t) - l_1(w) - ... - l_t(w) <= E + (R(w) - R(x_1)) / eta,
 *
 * where R is the barrier itself, without a starting point's linear term. It is NaN for a sampled
 * barrier or while eta is 0, and changes nothing that later rounds depend on. */
AdabcoStatus adabco_leader_estimated_regret(AdabcoContext *context, AdabcoLeader *leader,
                                            double *bound);

ADABCO_END_C

#endif
