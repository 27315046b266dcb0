/* The objective is eta linear . x + c x'Mx / 2 - tilt . x - sum log s_i, for the slacks s = b - A
 * x. Beside x the tracker keeps a feasible point of the dual problem: multipliers z and a vector e
 * with
 *
 *     A'z - tilt + eta linear + M (c x + e) = 0.
 *
 * The anchor's metric is A'WA + c0 M, so adding it times a step to `linear` is made good by taking
 * W A step from z and c0 step from e. The duality gap, sum (s z - 1 - log s z) + e'Me / 2c, then
 * bounds the iterate's error with no product by A. When it grows, one true residual corrects it. */
#include "geometry/reuse/tracker.h"

#include "linalg/rows.h"

#include <string.h>

/* A move that takes a slack below this share of the anchor's is not trusted. */
static const double LEAST_RATIO = 0.2;

/* Nor is one that takes a product s z below this. */
static const double LEAST_PRODUCT = 0.5;

/* Rounding errors in s and z add up, so they are recomputed at least this often. */
enum { CORRECTION_INTERVAL = 512 };

struct Tracker {
    Anchor *anchor;
    size_t dim, count;
    double *multipliers, *mismatch; /* z and e */

    /* A correction solves for its step and, after it, for the `outward` one: the anchor's inverse
     * times grad R - tilt, which is the way that x goes when eta grows. */
    double *steps, *outward;
    double *products, *outward_products;
    double *null_multipliers; /* z with A'z - tilt = null_weight M outward */

    struct {
        double error; /* the root of |s z - 1|^2 + e'Me / c */
        double least_product, null_weight;
        uint64_t rounds_left; /* rounds left before a correction is due; 0 if z is not feasible */
    } kept;
};

AdabcoStatus tracker_create(AdabcoContext *context, Anchor *anchor, Tracker **tracker) {
    const size_t dim = anchor->objective.dim, count = anchor->facets.count;
    Tracker *self = adabco_allocate(context, 1, sizeof *self);
    double *vectors = adabco_doubles(context, 3 * dim),
           *facets = adabco_doubles(context, 4 * count);
    ADABCO_TRY(adabco_allocated(context));
    *self = (Tracker){.anchor = anchor,
                      .dim = dim,
                      .count = count,
                      .steps = vectors,
                      .outward = vectors + dim,
                      .mismatch = vectors + 2 * dim,
                      .products = facets,
                      .outward_products = facets + count,
                      .multipliers = facets + 2 * count,
                      .null_multipliers = facets + 3 * count};
    *tracker = self;
    return ADABCO_OK;
}

/* `weight` times the anchor's metric times `step`, with each facet's a_i . step. */
typedef struct {
    double weight;
    const double *step, *products;
} Estimate;

/* x falls by gain (weight step + shrink outward), while eta linear gains the estimate and loses
 * the share `shrink` of what it was. */
typedef struct {
    Estimate estimate;
    double shrink, gain;
} Move;

/* Returns |s z - 1|^2, or infinity if the move went too far. */
ADABCO_KERNEL static double move_slacks(Tracker *self, Move move) {
    double *slacks = self->anchor->slacks, *multipliers = self->multipliers;
    const double *inverses = self->anchor->inverse_slacks;
    const double *inverse_lengths = self->anchor->inverse_lengths;
    const double *products = move.estimate.products, *outward = self->outward_products;
    const double *null = self->null_multipliers;
    const double weight = move.estimate.weight, shrink = move.shrink, gain = move.gain;
    const size_t count = self->count;
    double least = 1, greatest = 1, radius = 1, squares = 0, least_product = 1;
#pragma omp simd reduction(min : least, radius, least_product) reduction(max : greatest) reduction(+ : squares)
    for (size_t i = 0; i < count; i++) {
        const double push = weight * products[i];
        const double slack = slacks[i] + gain * (push + shrink * outward[i]);
        const double multiplier =
            multipliers[i] + shrink * (null[i] - multipliers[i]) - push * inverses[i] * inverses[i];
        const double ratio = slack * inverses[i], limit = slack * inverse_lengths[i];
        slacks[i] = slack;
        multipliers[i] = multiplier;
        squares += (slack * multiplier - 1) * (slack * multiplier - 1);
        least_product = slack * multiplier < least_product ? slack * multiplier : least_product;
        least = ratio < least ? ratio : least;
        greatest = ratio > greatest ? ratio : greatest;
        radius = limit < radius ? limit : radius;
    }
    anchor_measure_slacks(self->anchor, (Range){least, greatest}, radius);
    self->kept.least_product = least_product;
    return least >= LEAST_RATIO && squares < INFINITY ? squares : INFINITY;
}

/* Leaves x alone, and the error infinite, if the move went too far. */
static AdabcoStatus take(AdabcoContext *context, Tracker *self, Objective *objective,
                         Estimate estimate, double shrink) {
    const Anchor *anchor = self->anchor;
    const size_t dim = self->dim;
    AdabcoMatrix unit = objective->curvature.total;
    const double weight = objective->eta * unit.scale;
    /* The curvature has changed since the anchor, which scales the metric by this on average. */
    const double gain = 1 / fmax(1 + (weight - anchor->kept.weight) * anchor->mean_share, 0.5);
    const double squares = move_slacks(self, (Move){estimate, shrink, gain});
    self->kept.error = sqrt(squares);
    if (squares == INFINITY) {
        return ADABCO_OK;
    }
    adabco_scale(dim, -gain * estimate.weight, estimate.step, objective->step);
    adabco_add_scaled(dim, objective->step, -gain * shrink, self->outward, objective->step);
    adabco_add_scaled(dim, objective->x, 1, objective->step, objective->x);
    if (weight > 0) {
        double *e = self->mismatch;
        adabco_scale(dim, 1 - shrink, e, e);
        adabco_add_scaled(dim, e, (gain * weight - anchor->kept.weight) * estimate.weight,
                          estimate.step, e);
        adabco_add_scaled(dim, e, (gain * weight - self->kept.null_weight) * shrink, self->outward,
                          e);
        unit.scale = 1 / weight;
        ADABCO_TRY(adabco_matrix_apply(context, &unit, dim, e, objective->work));
        self->kept.error = sqrt(squares + fabs(adabco_dot(dim, e, objective->work)));
    }
    return ADABCO_OK;
}

/* It starts again from z = 1 / s. */
AdabcoStatus tracker_correct(AdabcoContext *context, Tracker *tracker, Objective *objective) {
    Tracker *self = tracker;
    const Anchor *anchor = self->anchor;
    const size_t dim = self->dim;
    ADABCO_TRY(anchor_find_slacks(context, anchor, objective->x, anchor->slacks));
    for (size_t i = 0; i < self->count; i++) {
        self->multipliers[i] = 1 / anchor->slacks[i];
    }
    memset(self->mismatch, 0, dim * sizeof *self->mismatch);
    adabco_rows_combine(context, anchor->facets.rows, self->multipliers, self->outward);
    if (objective->tilt) {
        adabco_add_scaled(dim, self->outward, -1, objective->tilt, self->outward);
    }
    ADABCO_TRY(
        adabco_matrix_apply(context, &objective->curvature.total, dim, objective->x, self->steps));
    adabco_add_scaled(dim, self->steps, 1, objective->linear, self->steps);
    adabco_add_scaled(dim, self->outward, objective->eta, self->steps, self->steps);
    factor_solve_block(context, objective->metric->factor, 2, self->steps);
    rows_apply_block(context, anchor->facets.rows, 2, self->steps, self->products);
    for (size_t i = 0; i < self->count; i++) {
        const double inverse = anchor->inverse_slacks[i];
        self->null_multipliers[i] =
            self->multipliers[i] - self->outward_products[i] * inverse * inverse;
    }
    self->kept.null_weight = anchor->kept.weight;
    self->kept.rounds_left = CORRECTION_INTERVAL;
    return take(context, self, objective, (Estimate){1, self->steps, self->products}, 0);
}

AdabcoStatus tracker_follow(AdabcoContext *context, Tracker *tracker, Objective *objective,
                            const double *along, double eta) {
    if (!(eta > 0)) {
        tracker->kept.rounds_left = 0;
        return ADABCO_OK;
    }
    const double shrink = 1 - eta / objective->eta;
    objective->eta = eta;
    if (along && tracker->kept.rounds_left > 0) {
        const AdabcoMetric *metric = objective->metric;
        const Estimate estimate = {*along * eta, metric->step, metric->products};
        ADABCO_TRY(take(context, tracker, objective, estimate, shrink));
        if (--tracker->kept.rounds_left > 0) {
            return ADABCO_OK;
        }
    }
    tracker->kept.error = INFINITY;
    return ADABCO_OK;
}

double tracker_error(const Tracker *tracker) {
    return tracker->kept.error;
}

bool tracker_is_within(const Tracker *tracker, double tolerance) {
    return tracker->kept.error <= tolerance && tracker->kept.least_product >= LEAST_PRODUCT;
}

/* p - 1 - log p <= (p - 1)^2 / (2 min(p, 1)), and no product s z is below either of these. */
double tracker_gap(const Tracker *tracker) {
    const double error = tracker->kept.error;
    return error * error / (2 * fmax(1 - error, LEAST_PRODUCT));
}

void tracker_visit(Tracker *tracker, AdabcoSnapshot *snapshot) {
    ADABCO_KEEP(snapshot, tracker->kept);
    double *vectors[] = {tracker->mismatch, tracker->outward};
    double *facets[] = {tracker->multipliers, tracker->outward_products, tracker->null_multipliers};
    for (size_t k = 0; k < sizeof vectors / sizeof *vectors; k++) {
        adabco_keep(snapshot, vectors[k], tracker->dim * sizeof(double));
    }
    for (size_t k = 0; k < sizeof facets / sizeof *facets; k++) {
        adabco_keep(snapshot, facets[k], tracker->count * sizeof(double));
    }
}
