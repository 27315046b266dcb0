/* This project's variant of AdaBCO: mirror descent with the barrier and a ridge, whose step and
 * radius are set from the feedback alone. docs/algorithms.md states the rule in full. */
#include "../compare.h"
#include "radius_control.h"
#include "safeguard.h"
#include "step_control.h"

/* The least weights of the latest round in the running means. They rise with the rate a, since the
 * loss at the iterate then changes faster. */
static const double BASELINE_WEIGHT = 0.1, VARIANCE_WEIGHT = 0.05;

/* The barrier's pull is gathered until it shrinks the dual point by this share, since a shrink
 * costs a solve. */
static const double LEAST_SHRINK = 0.02;

/* The share of its way from x_1, and of its radius, that a retreat leaves. */
static const double RETREAT = 0.25;

/* The least radius, in units of the least safe distance to the boundary. */
static const double LEAST_RADIUS = 1e3;

typedef struct {
    AdabcoParts parts;
    AdabcoMirror *mirror;
    AdabcoExplorer *explorer;
    AdabcoRandom random;
    AdabcoMatrix shape;
    bool linear;    /* exploring is free, so there is no shape, ridge or radius to choose */
    bool quadratic; /* its cost is declared, so every round explores */
    double n, nu;
    double *first; /* x_1, followed by two vectors of work space */
    StepControl step;
    double step_limited_share;

    /* Of the round. */
    enum { EXPLORE, PROBE, PLAY_FIRST } play;
    uint64_t round;
    double delta, reach;
    double cost; /* of exploring, as far as it is known */

    struct {
        AdabcoEstimator estimator;
        RadiusControl radius;
        Safeguard safeguard;
        double probe;             /* the last round's feedback if it was a probe, else NaN */
        double unit, unit_rounds; /* the running mean of the size of Fu, since the ridge changed */
        double size;              /* of a typical play, lately */
        double shrink;            /* gathered so far */
        double keep;              /* the share of the dual point that the next step keeps */
        bool reshaped;            /* the next step changes the ridge */
        double eta, played_radius, step_limited;
        uint64_t clamped;
    } kept;
} Auto;

static AdabcoStatus create(AdabcoContext *context, void *state, const AdabcoConstants *constants,
                           AdabcoGeometry *geometry, AdabcoReport *reported) {
    Auto *self = state;
    if (self->parts.baseline == ADABCO_BASELINE_NONE) {
        return adabco_reject(context, "algorithm.baseline: adabco-auto sets its step and radius "
                                      "from the residuals, so give mean or previous");
    }
    self->linear = adabco_is_linear(constants);
    self->quadratic = adabco_is_quadratic(constants);
    if (!self->linear) {
        ADABCO_TRY(radius_control_create(context, constants, &self->kept.radius, &self->shape));
    }
    const AdabcoLeaderOptions options = {.uses_chord = self->parts.reach == ADABCO_REACH_BODY};
    ADABCO_TRY(adabco_mirror_create(context, geometry, self->linear ? NULL : &self->shape, &options,
                                    &self->mirror));
    ADABCO_TRY(adabco_explorer_create(
        context, geometry, adabco_mirror_leader(self->mirror), constants, &self->parts,
        (AdabcoExplorerOptions){.rule = adabco_best_bias_rule(constants)}, &self->explorer));
    ADABCO_TRY(step_control_create(context, &self->step, self->mirror));
    if (!self->quadratic) {
        self->first = adabco_doubles(context, 3 * context->body->dim);
        ADABCO_TRY(adabco_allocated(context));
        adabco_scale(context->body->dim, 1, adabco_mirror_minimizer(self->mirror), self->first);
    }
    adabco_random_start(&self->random, context->seed, context->replicate, "probes");
    self->n = (double)context->body->intrinsic_dim;
    self->nu = adabco_geometry_nu(geometry);
    self->kept.estimator = adabco_estimator_start(self->parts.baseline);
    self->kept.unit = self->kept.keep = 1;
    self->kept.probe = NAN;
    reported->eta = reported->delta = 0;
    reported->bound = adabco_explorer_is_certified(self->explorer) ? 0 : NAN;
    return adabco_record_step_limited(context, &self->step_limited_share);
}

/* Returns the chance of exploring. A round that does not is drawn at random, so the others can
 * stand for it in the certificate. */
static double choose_play(Auto *self, uint64_t round) {
    self->play = EXPLORE;
    if (self->quadratic || self->step.kept.steps == 0 || !(self->kept.estimator.variance > 0) ||
        !isnan(self->kept.probe)) {
        return 1;
    }
    const double first = safeguard_chance(&self->kept.safeguard);
    const double idle = first + radius_control_probe_chance(&self->kept.radius, self->kept.size,
                                                            self->step.kept.excess);
    const double draw = adabco_uniform(&self->random, round);
    self->play = draw < first ? PLAY_FIRST : draw < idle ? PROBE : EXPLORE;
    return 1 - idle;
}

/* The first round only measures the body, and plays as near x_1 as rounding allows. */
static double choose_radius(Auto *self) {
    self->reach = adabco_explorer_max_radius(self->explorer);
    const double size = self->kept.radius.size;
    const double own = self->linear ? self->reach
                       : size == 0  ? LEAST_RADIUS * self->step.resolution * self->reach
                                    : sqrt(size / self->kept.unit);
    const double wanted = self->parts.radius_factor * own;
    self->kept.clamped += wanted >= self->reach;
    return lesser(wanted, self->reach);
}

/* The size of the direction played, and its cost. Both are the same for u and -u, so taking the
 * cost from the feedback leaves the estimate unbiased. */
static AdabcoStatus measure_play(AdabcoContext *context, Auto *self,
                                 const AdabcoConstants *constants) {
    RadiusControl *radius = &self->kept.radius;
    const double squared_radius = self->kept.played_radius * self->kept.played_radius;
    double unit = 0;
    ADABCO_TRY(adabco_explorer_form(context, self->explorer, &self->shape, &unit));
    if (unit > 0) {
        self->kept.unit +=
            mean_weight(++self->kept.unit_rounds, VARIANCE_WEIGHT) * (unit - self->kept.unit);
    }
    self->cost = radius->curvature * squared_radius * unit;
    if (!self->quadratic || unit == 0) {
        return ADABCO_OK;
    }
    const AdabcoMatrix *hessian = constants->smoothness_matrix;
    double form = 0;
    ADABCO_TRY(adabco_explorer_form(context, self->explorer, hessian, &form));
    form *= (hessian ? 1 : constants->smoothness) / 2;
    self->cost = squared_radius * form;
    radius->curvature += mean_weight(self->kept.estimator.rounds + 1, VARIANCE_WEIGHT) *
                         (form / unit - radius->curvature);
    return ADABCO_OK;
}

static AdabcoStatus ask(AdabcoContext *context, void *state, uint64_t round,
                        const AdabcoConstants *constants, AdabcoQuery *query) {
    Auto *self = state;
    const double chance = choose_play(self, round);
    self->round = round;
    if (self->play != EXPLORE) {
        query->x = adabco_leader_point(adabco_mirror_leader(self->mirror));
        query->y = self->play == PLAY_FIRST ? self->first : query->x;
        adabco_explorer_pay_distance(context, self->explorer, constants, query->y);
        return ADABCO_OK;
    }
    ADABCO_TRY(adabco_mirror_prepare(context, self->mirror, round, self->kept.radius.ridge));
    if (round == 1) {
        ADABCO_TRY(adabco_explorer_pay_round(context, self->explorer, constants));
    }
    self->delta = choose_radius(self);
    ADABCO_TRY(adabco_explorer_play(context, self->explorer, round, constants, self->delta, chance,
                                    query));
    self->kept.played_radius = adabco_explorer_radius(self->explorer);
    return self->linear ? ADABCO_OK : measure_play(context, self, constants);
}

/* Returns the estimate's weight. The baseline forecasts the feedback less the cost of exploring. */
static double estimate(Auto *self, double feedback) {
    AdabcoEstimator *estimator = &self->kept.estimator;
    const double rate = self->step.kept.rate, value = feedback - self->cost;
    const double variance = estimator->variance;
    estimator->baseline_weight = lesser(BASELINE_WEIGHT + rate * sqrt(self->n), 1);
    estimator->variance_weight = lesser(VARIANCE_WEIGHT + rate, 0.5);
    const double residual = adabco_estimator_residual(estimator, value);
    if (!self->quadratic) {
        safeguard_observe(&self->kept.safeguard, value);
    }

    /* A probe is compared with the next round, and not with the baseline, whose error is related to
     * V when the noise is skewed. */
    if (!isnan(self->kept.probe)) {
        estimator->baseline -=
            self->kept.size * radius_control_probe(&self->kept.radius, self->kept.size,
                                                   value - self->kept.probe, 2 * variance);
        self->kept.probe = NAN;
    }
    return adabco_explorer_estimate(self->explorer, residual);
}

/* Changes to the mirror map wait for a review, so that they are not mistaken for moves. */
static void revise_map(Auto *self) {
    if (self->kept.shrink > LEAST_SHRINK) {
        self->kept.keep = exp(-lesser(self->kept.shrink, 0.5));
        self->kept.shrink = 0;
    }
    if (self->kept.radius.size > 0 &&
        radius_control_reshape(&self->kept.radius, &self->kept.unit)) {
        self->kept.reshaped = true;
        self->kept.unit_rounds = 0;
        adabco_explorer_forget_chords(self->explorer);
    }
}

/* A step draws the iterate towards x_1 where the ridge holds it, and a shrink where the barrier
 * does. */
static AdabcoStatus retreat(AdabcoContext *context, Auto *self) {
    RadiusControl *radius = &self->kept.radius;
    const size_t dim = context->body->dim;
    double *offset = self->first + dim, *pull = offset + dim;
    adabco_add_scaled(dim, adabco_mirror_minimizer(self->mirror), -1, self->first, offset);
    ADABCO_TRY(adabco_matrix_apply(context, &self->shape, dim, offset, pull));
    ADABCO_TRY(adabco_mirror_prepare(context, self->mirror, self->round, radius->ridge));
    ADABCO_TRY(adabco_mirror_update_gradient(context, self->mirror, pull,
                                             (1 - RETREAT) * radius->ridge, RETREAT));
    radius->ridge *= RETREAT;
    radius->size = greater(RETREAT * RETREAT * radius->size, radius->least_size);
    self->kept.unit /= RETREAT;
    self->kept.estimator.baseline = self->kept.safeguard.first_level;
    self->kept.estimator.variance *= RETREAT;
    step_control_restart(&self->step, self->mirror);
    revise_map(self);
    return ADABCO_OK;
}

/* `eta` is the step that the rule wanted, before any limit, and `move` its typical length. */
static void adapt(Auto *self, double eta, double move) {
    RadiusControl *radius = &self->kept.radius;
    const double rate = self->step.kept.rate, unit = self->kept.unit;
    const double most = self->reach / self->parts.radius_factor;
    self->kept.size = self->delta * self->delta * unit;
    if (radius->size > 0) {
        radius_control_update(radius, &(RadiusEvidence){.played = self->kept.size,
                                                        .most = most * most * unit,
                                                        .excess = self->step.kept.excess,
                                                        .variance = self->kept.estimator.variance,
                                                        .rate = rate,
                                                        .steps = self->step.kept.steps});
    }
    if (self->kept.reshaped || self->kept.keep < 1) {
        step_control_mark(&self->step, self->mirror);
        self->kept.reshaped = false;
        self->kept.keep = 1;
        return;
    }
    const bool trusts = self->linear || self->delta >= self->reach;
    const Step step = {
        .eta = eta, .move = move, .unit = unit, .trust = trusts ? 1 : radius_control_trust(radius)};
    if (step_control_review(&self->step, self->mirror, &step)) {
        revise_map(self);
    }
}

/* Where the body holds the radius down, the iterate's error may be this many times delta: as far as
 * the radius would have gone, and no further than the body's typical extent in the local norm. */
static double error_ratio(const Auto *self) {
    if (self->delta < self->reach) {
        return 1;
    }
    const double extent = sqrt(lesser(self->nu, self->n) / 2) / self->delta;
    const double excess = self->n * sqrt(self->step.kept.rate * self->kept.estimator.variance) / 2;
    const double wanted =
        self->linear ? INFINITY
                     : radius_control_shortfall(
                           &self->kept.radius, self->delta * self->delta * self->kept.unit, excess);
    return greater(1, lesser(wanted, extent));
}

static AdabcoStatus descend(AdabcoContext *context, Auto *self, double weight) {
    const double variance = self->kept.estimator.variance;
    const double ratio = error_ratio(self);
    const bool capped = step_control_begin(&self->step, ratio * ratio * variance);
    const double move = self->parts.step_factor * ratio * self->delta * sqrt(self->step.kept.rate);
    const double eta = move * self->delta / (self->n * sqrt(variance));
    const double longest = adabco_explorer_chord(self->explorer) / (2 * fabs(weight));
    self->kept.eta = lesser(eta, longest);
    self->kept.step_limited += capped || longest < eta;

    /* Adding floor R / nu to the loss holds the iterate back from the boundary, at that cost. */
    self->kept.shrink += eta * step_control_floor(&self->step) / self->nu;
    self->kept.radius.ridge *= self->kept.keep;
    ADABCO_TRY(
        adabco_mirror_update(context, self->mirror, weight, self->kept.eta, self->kept.keep));
    adapt(self, eta, move);
    return ADABCO_OK;
}

static AdabcoStatus tell(AdabcoContext *context, void *state, const double *feedback) {
    Auto *self = state;
    const AdabcoEstimator *estimator = &self->kept.estimator;
    if (self->play == PROBE) {
        self->kept.probe = *feedback;
        return ADABCO_OK;
    }
    if (self->play == PLAY_FIRST) {
        return safeguard_compare(&self->kept.safeguard, *feedback, estimator->baseline)
                   ? retreat(context, self)
                   : ADABCO_OK;
    }
    const double weight = estimate(self, *feedback);
    if (!self->linear && self->kept.radius.size == 0 && self->kept.unit_rounds > 0) {
        radius_control_begin(&self->kept.radius, adabco_explorer_max_radius(self->explorer),
                             self->kept.unit, LEAST_RADIUS * self->step.resolution);
        revise_map(self);
    }
    return estimator->residuals >= 2 && estimator->variance > 0
               ? descend(context, self, weight)
               : adabco_mirror_update(context, self->mirror, weight, 0, 1);
}

static AdabcoStatus report(AdabcoContext *context, void *state, AdabcoReport *result) {
    Auto *self = state;
    self->step_limited_share = self->kept.step_limited / (double)self->round;
    result->eta = self->kept.eta;
    result->delta = self->kept.played_radius;
    result->clamped = self->kept.clamped;
    return adabco_explorer_bound(context, self->explorer, &result->bound);
}

static void visit(void *state, AdabcoSnapshot *snapshot) {
    Auto *self = state;
    ADABCO_KEEP(snapshot, self->kept);
    adabco_explorer_visit(self->explorer, snapshot);
    step_control_visit(&self->step, snapshot);
}

static const AdabcoParameter parameters[] = {
    ADABCO_BASELINE_KEY(Auto, "mean"),   ADABCO_REACH_KEY(Auto, "body"),
    ADABCO_DIRECTIONS_KEY(Auto, "auto"), ADABCO_STEP_FACTOR_KEY(Auto),
    ADABCO_RADIUS_FACTOR_KEY(Auto),      {0}};

const AdabcoAlgorithm auto_algorithm = {
    .module = {.name = "adabco-auto",
               .summary = "this project's variant of AdaBCO, which tunes itself to the feedback",
               .parameters = parameters,
               .state_size = sizeof(Auto),
               .visit = visit,
               .revision = 1},
    .uses_barrier = true,
    .create = create,
    .ask = ask,
    .tell = tell,
    .report = report,
    .anytime = true};
