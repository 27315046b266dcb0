#include "geometry/reuse/reuse.h"

/* The Newton decrement at which the minimiser is near enough, as a share of delta. */
static const double TOLERANCE = 0.02;

/* The tracker's error, likewise: so much for each root dimension, up to a limit. */
static const double TRACKING_RATE = 0.03, TRACKING_SHARE = 0.25;

/* A delta above 1 allows a larger error still, up to so much for each root dimension. */
static const double CHORD_TRACKING_RATE = 0.06;

/* Where rounding allows no less, this decrement will do: the certificate pays for it. */
static const double COARSEST = 0.6;

/* An anchor bounds the true decrement only while the metric keeps this share of the anchor's. */
static const double LEAST_CERTIFYING = 0.1;

enum { MOST_RENEWALS = 20, MOST_CORRECTIONS = 30 };

/* The trace of a dense matrix would cost as much after each update as a renewal does. */
static bool can_refresh(const Factor *factor, const AdabcoLeaderOptions *options) {
    const AdabcoMatrix *traced = options->metric.traced;
    return factor->operations->update && !factor->needs_spectrum &&
           (!traced || adabco_matrix_is_structured(traced));
}

/* The search for the first minimiser factored the metric at its start, and then did not move. */
static bool is_factored_at_center(const AdabcoContext *context, const Objective *objective) {
    return !objective->tilt &&
           adabco_squared_distance(objective->dim, objective->x, context->body->center) == 0;
}

AdabcoStatus reuse_create(AdabcoContext *context, Objective *objective, double drift,
                          const AdabcoLeaderOptions *options, Reuse **reuse) {
    const bool uses_chord = options->uses_chord;
    Reuse *self = *reuse = adabco_allocate(context, 1, sizeof *self);
    ADABCO_TRY(adabco_allocated(context));
    self->objective = objective;
    self->drift = drift;
    ADABCO_TRY(anchor_create(context, objective, !uses_chord, &self->anchor));
    self->curvature_limit = pow(drift, 0.6);
    self->shift_limit = pow(drift, 0.25);
    const double root = sqrt((double)context->body->intrinsic_dim);
    self->largest_error = fmax(TRACKING_SHARE, uses_chord ? CHORD_TRACKING_RATE * root : 0);
    if (objective->barrier->traits.logarithmic && objective->method == METHOD_PRIMAL &&
        objective->curvature.form <= CURVATURE_FIXED) {
        ADABCO_TRY(tracker_create(context, &self->anchor, &self->tracker));
    }
    /* A chord keeps the plays inside whatever the factor, and Newton's method bears an older one
     * than the tracker does. */
    objective->long_moves = uses_chord && !self->tracker && !objective->barrier->traits.approximate;
    self->metric_limit = objective->long_moves ? pow(drift, 4) : drift * drift;
    if (self->tracker && uses_chord && can_refresh(objective->metric->factor, options)) {
        ADABCO_TRY(refresh_create(context, &self->anchor, &self->refresh));
        self->pacing = pacing_start(drift);
        objective->metric->kept.chosen_length = 1;
        if (is_factored_at_center(context, objective)) {
            ADABCO_TRY(anchor_renew(context, &self->anchor, objective, 0, 0));
        }
    }
    return metric_use_blocks(context, objective->metric,
                             self->tracker || uses_chord ? self->anchor.facets.rows : NULL);
}

/* Makes the iterate the anchor. */
static AdabcoStatus renew(AdabcoContext *context, Reuse *self, double eta) {
    if (self->tracker) { /* it moves the iterate without telling the barrier */
        ADABCO_TRY(objective_reload(context, self->objective));
    }
    if (self->refresh) {
        refresh_restart(self->refresh, self->objective->metric->round);
    }
    ADABCO_TRY(objective_factor(context, self->objective, eta));
    return anchor_renew(context, &self->anchor, self->objective, eta, self->solved_scale);
}

/* Curvature grows steadily and in every direction, so a factor that lagged as far as the drift
 * allows would always explore too widely. It is held to a tighter limit. */
static AdabcoStatus follow_curvature(AdabcoContext *context, Reuse *self, double eta,
                                     bool *serves) {
    const Objective *objective = self->objective;
    ADABCO_TRY(anchor_measure_curvature(context, &self->anchor, objective));
    const bool shifts =
        anchor_can_shift(&self->anchor) && !(self->refresh && refresh_has_begun(self->refresh));
    *serves = anchor_curvature_drift(&self->anchor, objective, eta) <=
              (shifts ? self->shift_limit : self->curvature_limit);
    if (*serves || !shifts) {
        return ADABCO_OK;
    }
    metric_discard_draws(objective->metric);
    return anchor_shift(context, &self->anchor, eta * objective->curvature.total.scale,
                        self->drift * self->drift, serves);
}

static bool is_within(const Reuse *self, double eta, double limit) {
    const Range drift = anchor_drift(&self->anchor, self->objective, eta);
    return drift.least * limit >= 1 && drift.greatest <= limit;
}

AdabcoStatus reuse_prepare(AdabcoContext *context, Reuse *reuse, double eta, double *max_radius) {
    bool serves = false;
    if (reuse->anchor.kept.exists) {
        ADABCO_TRY(follow_curvature(context, reuse, eta, &serves));
    }
    if (serves) {
        serves = reuse->refresh ? pacing_follow(context, &reuse->pacing, reuse->refresh,
                                                &reuse->anchor, reuse->objective, eta)
                                : is_within(reuse, eta, reuse->metric_limit);
    }
    if (!serves) {
        ADABCO_TRY(renew(context, reuse, eta));
    }
    *max_radius = anchor_max_radius(&reuse->anchor);
    return ADABCO_OK;
}

ADABCO_KERNEL double reuse_chord(const Reuse *reuse) {
    const double *slacks = reuse->anchor.slacks, *products = reuse->objective->metric->products;
    const size_t count = reuse->anchor.facets.count;
    double steepest = 0;
#pragma omp simd reduction(max : steepest)
    for (size_t i = 0; i < count; i++) {
        const double rate = fabs(products[i]) / slacks[i];
        steepest = rate > steepest ? rate : steepest;
    }
    return 1 / steepest;
}

/* Ends with the decrement measured in the anchor's metric, and that metric near enough to vouch
 * for it. Newton's method may take the factor away, and a new sample changes the barrier. */
static AdabcoStatus solve(AdabcoContext *context, Reuse *self, double eta, double delta) {
    Objective *objective = self->objective;
    const uint64_t *factorizations = &objective->metric->kept.factorizations;
    for (int renewals = 0; renewals < MOST_RENEWALS; renewals++) {
        const uint64_t changes = *factorizations + objective->redraws;
        ADABCO_TRY(objective_minimize(context, objective, eta, TOLERANCE * fmin(delta, 1)));
        const bool needs_no_bound =
            objective->method == METHOD_DIRECT || objective->barrier->traits.approximate;
        if (*factorizations + objective->redraws == changes) {
            ADABCO_TRY(anchor_measure_point(context, &self->anchor, objective));
            if (needs_no_bound ||
                anchor_drift(&self->anchor, objective, eta).least >= LEAST_CERTIFYING) {
                return ADABCO_OK;
            }
        }
        ADABCO_TRY(renew(context, self, eta));
        if (needs_no_bound) {
            return ADABCO_OK;
        }
        ADABCO_TRY(objective_measure(context, objective));
        if (objective->decrement <= TOLERANCE || objective->at_resolution) {
            return ADABCO_OK;
        }
    }
    return objective->decrement <= COARSEST
               ? ADABCO_OK
               : adabco_fail(context, "rounding error keeps the iterate from the leader");
}

static AdabcoStatus refresh_closely(AdabcoContext *context, Reuse *self) {
    const Objective *objective = self->objective;
    ADABCO_TRY(anchor_find_slacks(context, &self->anchor, objective->x, self->anchor.slacks));
    return refresh_rows(context, self->refresh, self->pacing.close, objective->metric->round)
               ? ADABCO_OK
               : renew(context, self, objective->eta);
}

/* When a correction gains too little the anchor is refreshed or renewed, which makes the next a
 * Newton step. When that is too long as well, Newton's method with a line search takes over. */
static AdabcoStatus converge(AdabcoContext *context, Reuse *self, double tolerance) {
    Objective *objective = self->objective;
    bool fresh = false, solved = false;
    double best = INFINITY; /* a gain on the latest error alone may be part of a cycle */
    for (int corrections = 0; corrections < MOST_CORRECTIONS; corrections++) {
        ADABCO_TRY(tracker_correct(context, self->tracker, objective));
        const double error = tracker_error(self->tracker);
        if (tracker_is_within(self->tracker,
                              solved ? fmax(tolerance, TRACKING_SHARE) : tolerance)) {
            return ADABCO_OK;
        }
        const bool slow = !(error < best / 2);
        best = fmin(best, error);
        solved = slow && fresh;
        fresh = slow;
        if (solved) {
            ADABCO_TRY(objective_reload(context, objective));
            ADABCO_TRY(objective_minimize(context, objective, objective->eta,
                                          fmin(tolerance, TRACKING_SHARE)));
        }
        if (slow) {
            ADABCO_TRY(self->refresh && !solved ? refresh_closely(context, self)
                                                : renew(context, self, objective->eta));
        }
    }
    return adabco_fail(context, "rounding error keeps the iterate from the leader");
}

AdabcoStatus reuse_follow(AdabcoContext *context, Reuse *reuse, const double *along, double eta,
                          double delta) {
    if (!reuse->tracker) {
        reuse->solved_scale = reuse->objective->curvature.total.scale;
        return eta > 0 ? solve(context, reuse, eta, delta) : ADABCO_OK;
    }
    const double root = sqrt((double)context->body->intrinsic_dim);
    const double tolerance =
        fmin(reuse->largest_error, delta * fmin(TRACKING_SHARE, TRACKING_RATE * root));
    if (along) {
        pacing_observe(&reuse->pacing, *along * eta / root);
    }
    ADABCO_TRY(tracker_follow(context, reuse->tracker, reuse->objective, along, eta));
    return eta > 0 && !tracker_is_within(reuse->tracker, tolerance)
               ? converge(context, reuse, tolerance)
               : ADABCO_OK;
}

AdabcoStatus reuse_barrier_value(AdabcoContext *context, const Reuse *reuse, double *value) {
    const Barrier *barrier = reuse->objective->barrier;
    if (!reuse->tracker || !reuse->anchor.kept.exists) {
        return barrier->type->value(context, barrier->state, value);
    }
    *value = -adabco_sum_logs(reuse->anchor.facets.count, reuse->anchor.slacks);
    return ADABCO_OK;
}

/* A self-concordant function is within its squared Newton decrement of its minimum. */
double reuse_gap(const Reuse *reuse) {
    const Objective *objective = reuse->objective;
    if (reuse->tracker) {
        return tracker_gap(reuse->tracker);
    }
    if (objective->method == METHOD_DIRECT) {
        return 0;
    }
    return objective->decrement * objective->decrement /
           anchor_drift(&reuse->anchor, objective, objective->eta).least;
}

const double *reuse_lag(const Reuse *reuse) {
    const bool newton = !reuse->tracker && reuse->objective->method != METHOD_DIRECT;
    return newton ? reuse->objective->step : NULL;
}

void reuse_visit(Reuse *reuse, AdabcoSnapshot *snapshot) {
    ADABCO_KEEP(snapshot, reuse->solved_scale);
    ADABCO_KEEP(snapshot, reuse->pacing.squared_move);
    anchor_visit(&reuse->anchor, snapshot);
    if (reuse->tracker) {
        tracker_visit(reuse->tracker, snapshot);
    }
    if (reuse->refresh) {
        refresh_visit(reuse->refresh, snapshot);
    }
    if (reuse_lag(reuse)) {
        adabco_keep(snapshot, reuse->objective->step, reuse->objective->dim * sizeof(double));
    }
}

AdabcoStatus reuse_reload(AdabcoContext *context, Reuse *reuse) {
    AdabcoMetric *metric = reuse->objective->metric;
    const MetricCounts counts = metric->kept;
    ADABCO_TRY(anchor_reload(context, &reuse->anchor));
    if (reuse->refresh) {
        ADABCO_TRY(refresh_reload(context, reuse->refresh));
    }
    metric->kept = counts;
    return metric_reload_block(context, metric);
}
