/* This project's variant of AdaBCO. It keeps the balance between bias and variance that sets delta,
 * with the measured variance for the worst case, and finds its step from the path that it takes. */
#include "pace.h"
#include "residuals.h"

#include <float.h>

/* Rounds that only measure the variance. */
enum { FIRST_ROUNDS = 4, SLOPE_ROUNDS = 16 };

static const double LEAST_DELTA = 1e-6;
static const double MOST_RESTRAINT = 0.5;
static const double HOPEFUL = 0.7;
static const double SMOOTH_DELTA = 0.85; /* of delta* */
static const double UNKNOWN_SLOPE = 0.3; /* of the slope that the first residuals show */

typedef struct {
    Engine engine;
    Pace pace;
    AdabcoMirror *mirror;
    AdabcoCertificate *certificate;
    double sigma; /* the round's strong convexity */
    AdabcoMatrix shape;
    bool shaped; /* by the loss's curvature matrix */
    struct {
        Residuals residuals;
        double spread; /* the recent mean of c_t */
        double slope;  /* stands in for a Lipschitz constant that is not declared */
        double slope_rounds;
        double restraint; /* a factor on delta */
        double curvature; /* the total strong convexity, relative to the shape */
    } kept;
} Auto;

/* The loss's curvature matrix where it has a fixed one, scaled to norm 1, and otherwise I. */
static const AdabcoMatrix *choose_shape(Auto *self, const AdabcoConstants *constants) {
    const bool smooth = constants->declared & ADABCO_SMOOTHNESS;
    const AdabcoMatrix *matrix = constants->curvature_matrix;
    if (smooth && constants->smoothness == 0) {
        return NULL;
    }
    self->shape = (AdabcoMatrix){.scale = 1, .identity = 1, .fixed = true};
    if (smooth && constants->declared & ADABCO_CURVATURE && matrix && matrix->scale > 0 &&
        (matrix->fixed || !(constants->varying & ADABCO_CURVATURE))) {
        self->shape = *matrix;
        self->shape.scale /= constants->smoothness;
        self->shape.fixed = self->shaped = true;
    }
    return &self->shape;
}

static AdabcoStatus create(AdabcoContext *context, void *state, const AdabcoConstants *constants,
                           AdabcoGeometry *geometry, AdabcoReport *reported) {
    Auto *self = state;
    const AdabcoMatrix *shape = choose_shape(self, constants);
    const AdabcoLeaderOptions options = {.metric.traced = constants->smoothness_matrix};
    ADABCO_TRY(adabco_mirror_create(context, geometry, shape, &options, &self->mirror));
    ADABCO_TRY(adabco_certificate_create(context, geometry, &self->certificate));
    engine_attach(context, &self->engine, geometry, engine_best_rule(constants), reported);
    self->kept.restraint = 1;
    if (!(constants->declared & (ADABCO_LIPSCHITZ | ADABCO_LOSS_BOUND))) {
        self->engine.certified = false; /* nothing limits the first round */
        reported->bound = NAN;
    }
    return pace_start(context, &self->pace, &self->engine, self->mirror, shape);
}

/* delta*, at which the bias equals eta times the estimate's variance. */
static double balance(const Auto *self, double spread) {
    const double n = self->engine.n;
    const double ratio = self->pace.kept.step * n * n * self->kept.residuals.variance / spread;
    if (!(self->pace.kept.step > 0 && spread > 0)) {
        return INFINITY;
    }
    return self->pace.smooth ? sqrt(sqrt(ratio)) : cbrt(ratio);
}

/* The first round has no forecast and so no estimate: the certificate pays its worst case. */
static AdabcoStatus pay_first_round(AdabcoContext *context, Engine *engine,
                                    const AdabcoConstants *constants, double sigma) {
    double far = 0;
    ADABCO_TRY(adabco_body_farthest(context, adabco_geometry_point(engine->geometry), &far));
    engine->kept.bias += constants->declared & ADABCO_LIPSCHITZ
                             ? constants->lipschitz * far
                             : 2 * constants->loss_bound + sigma * far * far / 2;
    return ADABCO_OK;
}

static AdabcoStatus ask(AdabcoContext *context, void *state, uint64_t round,
                        const AdabcoConstants *constants, AdabcoQuery *query) {
    Auto *self = state;
    Engine *engine = &self->engine;
    Pace *pace = &self->pace;
    const double sigma = constants->declared & ADABCO_CURVATURE ? constants->strong_convexity : 0;
    self->sigma = sigma;
    ADABCO_TRY(adabco_mirror_prepare(context, self->mirror, round, pace->kept.ridge));
    const double max_radius = adabco_leader_max_radius(adabco_mirror_leader(self->mirror));
    ADABCO_TRY(engine_price(context, engine, constants, max_radius));
    if (engine->certified && self->kept.residuals.count == 0) {
        ADABCO_TRY(pay_first_round(context, engine, constants, sigma));
    }
    if (pace->kept.reshaped) {
        double widening = 0;
        ADABCO_TRY(pace_rescale(context, pace, &widening));
        self->kept.spread *= pace->smooth ? widening : sqrt(widening);
    }
    const bool shaped = self->shaped && constants->curvature_matrix;
    self->kept.curvature += shaped ? constants->curvature_matrix->scale / self->shape.scale : sigma;
    const double spread = engine->rule == BIAS_UNKNOWN ? self->kept.spread : engine->spread;
    const double wanted = (pace->smooth ? SMOOTH_DELTA : 1) * balance(self, spread);
    return engine_play(context, engine,
                       self->kept.restraint < 1
                           ? self->kept.restraint * lesser(wanted, engine->delta_limit)
                           : wanted,
                       LEAST_DELTA, query);
}

/* The first residuals show the loss's slope. Noise overstates it, and later, at smaller radii,
 * would overstate it more, so it is measured once. */
static double estimated_spread(Auto *self, const Bearings *bearings) {
    const double root_width = sqrt(self->pace.kept.width);
    if (self->kept.slope_rounds < SLOPE_ROUNDS) {
        const double shown = bearings->estimate / (sqrt(self->engine.n) * root_width);
        self->kept.slope += (shown - self->kept.slope) / ++self->kept.slope_rounds;
    }
    return UNKNOWN_SLOPE * self->kept.slope * root_width;
}

/* Under noise so strong that the whole run cannot mend the error, exploring is mostly waste. */
static double restraint(const AdabcoContext *context, const Bearings *bearings, double step) {
    const double reach =
        sqrt((double)context->rounds) * step * bearings->estimate / bearings->error;
    return lesser(1, greater(MOST_RESTRAINT, sqrt(reach / HOPEFUL)));
}

static AdabcoStatus tell(AdabcoContext *context, void *state, const double *feedback) {
    Auto *self = state;
    Engine *engine = &self->engine;
    Residuals *residuals = &self->kept.residuals;
    const double gain = engine->n / engine->kept.delta;
    const double weight = gain * residuals_take(residuals, *feedback);
    AdabcoLeader *leader = adabco_mirror_leader(self->mirror);
    adabco_certificate_add(self->certificate, adabco_leader_metric(leader),
                           adabco_leader_point(leader), weight, self->sigma);
    Bearings bearings = {.round = residuals->count, .estimate = gain * sqrt(residuals->variance)};
    self->kept.spread += residuals->weight * (engine->spread - self->kept.spread);
    /* The first points may coincide, or circle the optimum, and their residuals be mere rounding.
     * Another radius then breaks the tie. */
    const double rounding = self->pace.kept.step > 0 ? 0 : 16 * DBL_EPSILON * fabs(*feedback);
    if (bearings.round <= FIRST_ROUNDS || !(bearings.estimate > gain * rounding)) {
        if (bearings.round > FIRST_ROUNDS && self->pace.shape) {
            self->kept.restraint = MOST_RESTRAINT;
        }
        return adabco_mirror_update(context, self->mirror, weight, 0, 1);
    }
    if (engine->rule == BIAS_UNKNOWN) {
        self->kept.spread = estimated_spread(self, &bearings);
    }
    bearings.spread = self->kept.spread;
    const double step = engine->kept.eta = pace_step(&self->pace, &bearings, fabs(weight));
    const double keep = self->pace.kept.keep;
    self->pace.kept.keep = 1;
    self->pace.kept.ridge *= keep;
    ADABCO_TRY(adabco_mirror_update(context, self->mirror, weight, step, keep));
    bearings.error = balance(self, bearings.spread);
    if (self->pace.kept.rounds == 0 && self->pace.shape) {
        self->kept.restraint = restraint(context, &bearings, step);
    }
    return pace_review(context, &self->pace, &bearings, step * fabs(weight), self->kept.curvature);
}

static AdabcoStatus report(AdabcoContext *context, void *state, AdabcoReport *result) {
    const Auto *self = state;
    const Engine *engine = &self->engine;
    engine_describe(engine, result);
    if (engine->certified) {
        ADABCO_TRY(adabco_certificate_estimated_regret(
            context, self->certificate, adabco_geometry_point(engine->geometry), &result->bound));
        result->bound += engine->kept.bias;
    }
    return ADABCO_OK;
}

static void visit(void *state, AdabcoSnapshot *snapshot) {
    Auto *self = state;
    engine_visit(state, snapshot);
    ADABCO_KEEP(snapshot, self->kept);
    pace_visit(&self->pace, snapshot);
}

const AdabcoAlgorithm auto_algorithm = {
    .module = {.name = "adabco-auto",
               .summary = "this project's variant of AdaBCO, which tunes itself to the feedback",
               .state_size = sizeof(Auto),
               .visit = visit},
    .uses_barrier = true,
    .create = create,
    .ask = ask,
    .tell = tell,
    .report = report};
