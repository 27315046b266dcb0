/* Rounds that share a costly factor for as long as the metric stays within `drift` of it. */
#ifndef GEOMETRY_REUSE_REUSE_H
#define GEOMETRY_REUSE_REUSE_H

#include "geometry/reuse/pacing.h"
#include "geometry/reuse/tracker.h"

typedef struct {
    Objective *objective;
    Anchor anchor;
    Tracker *tracker; /* NULL where the minimiser is found by calls to the barrier */
    Refresh *refresh; /* NULL where the factor is only ever renewed whole */
    Pacing pacing;    /* of `refresh` */

    double drift;
    double metric_limit;                 /* on anchor_drift, where there is no `refresh` */
    double curvature_limit, shift_limit; /* on anchor_curvature_drift */
    double largest_error;                /* of the tracker */
    double solved_scale;                 /* of the curvature, at the latest solve */
} Reuse;

/* The objective must be at its first minimiser. The options are the leader's. */
AdabcoStatus reuse_create(AdabcoContext *context, Objective *objective, double drift,
                          const AdabcoLeaderOptions *options, Reuse **reuse);

/* Renews the factor if it no longer serves, once the round's curvature has been added. */
AdabcoStatus reuse_prepare(AdabcoContext *context, Reuse *reuse, double eta, double *max_radius);

/* The two-sided chord along the draw, if the metric has its products. */
double reuse_chord(const Reuse *reuse);

/* Moves near the minimiser, once the objective holds the round's estimate. That is `*along` times
 * the draw's dual, or anything if `along` is NULL. The error allowed grows with delta. */
AdabcoStatus reuse_follow(AdabcoContext *context, Reuse *reuse, const double *along, double eta,
                          double delta);

/* R at the iterate, and a bound on how far the objective there is above its minimum. */
AdabcoStatus reuse_barrier_value(AdabcoContext *context, const Reuse *reuse, double *value);
double reuse_gap(const Reuse *reuse);

/* The iterate less the minimiser, where a move may stop well short of it; else NULL. */
const double *reuse_lag(const Reuse *reuse);

/* After a restore, reuse_reload computes the same factor again. It loads the anchor's point. */
void reuse_visit(Reuse *reuse, AdabcoSnapshot *snapshot);
AdabcoStatus reuse_reload(AdabcoContext *context, Reuse *reuse);

#endif
