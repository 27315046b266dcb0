/* The barrier methods that AdaBCO descends from, with constant eta and delta. */
#include "engine.h"

typedef struct {
    Engine engine;
    double step, radius;
    double curvature; /* Q_t is this multiple of I, whatever the round declares */
} Fixed;

static AdabcoConstants with_curvature(const Fixed *self, const AdabcoConstants *constants) {
    AdabcoConstants used = *constants;
    used.declared |= ADABCO_CURVATURE;
    used.varying &= ~(unsigned)ADABCO_CURVATURE;
    used.strong_convexity = self->curvature;
    used.curvature_matrix = NULL;
    return used;
}

/* Fills in what the job left open, from a radius and the step rate * delta / (n C). As in AdaBCO,
 * the defaults keep each move below 1/4 in the local norm. */
static AdabcoStatus settle(AdabcoContext *context, Fixed *self, const AdabcoConstants *constants,
                           double radius, double rate) {
    if (isnan(self->step) &&
        !(constants->declared & ADABCO_LOSS_BOUND && constants->loss_bound > 0)) {
        return adabco_reject(context, "algorithm.step: needed, since the loss declares no positive "
                                      "bound from which to derive it");
    }
    const double size = self->engine.n * constants->loss_bound;
    if (isnan(self->radius)) {
        radius = lesser(radius, ADABCO_DELTA_MAX);
        if (isnan(self->step)) {
            self->step = lesser(rate * radius, ADABCO_DELTA_MAX / 4) / size;
        }
        self->radius = lesser(ADABCO_DELTA_MAX, greater(radius, 4 * self->step * size));
    } else if (isnan(self->step)) {
        self->step = lesser(rate, 0.25) * self->radius / size;
    }
    self->engine.kept.eta = self->step;
    return ADABCO_OK;
}

/* Regret is at most 2 eta T (n C / delta)^2 + beta / eta. Along eigenvectors the estimate is
 * unbiased for linear losses only, so others have no certificate. */
static AdabcoStatus create_scrible(AdabcoContext *context, void *state,
                                   const AdabcoConstants *constants, AdabcoGeometry *geometry,
                                   AdabcoReport *reported) {
    Fixed *self = state;
    const bool linear = adabco_is_linear(constants);
    ADABCO_TRY(engine_start(context, &self->engine, geometry, constants, ADABCO_USE_AXES,
                            linear ? ADABCO_BIAS_SMOOTH : ADABCO_BIAS_UNKNOWN, reported));
    return settle(context, self, constants, ADABCO_DELTA_MAX,
                  sqrt(self->engine.beta / (2 * (double)context->rounds)));
}

static AdabcoStatus create_saha_tewari(AdabcoContext *context, void *state,
                                       const AdabcoConstants *constants, AdabcoGeometry *geometry,
                                       AdabcoReport *reported) {
    Fixed *self = state;
    double diameter = 0;
    ADABCO_TRY(adabco_body_diameter(context, &diameter));
    ADABCO_TRY(
        engine_start(context, &self->engine, geometry, constants, 0, ADABCO_BIAS_SMOOTH, reported));
    const double rate = sqrt(2 * self->engine.beta / (double)context->rounds);
    const double size = self->engine.n * constants->loss_bound;
    return settle(context, self, constants,
                  cbrt(size * rate / (constants->smoothness * diameter * diameter)), rate);
}

/* Round t's bias is at most H / (eta sigma t), which adds (2 H / sigma) log T to beta. */
static AdabcoStatus create_hazan_levy(AdabcoContext *context, void *state,
                                      const AdabcoConstants *constants, AdabcoGeometry *geometry,
                                      AdabcoReport *reported) {
    Fixed *self = state;
    self->curvature = constants->strong_convexity;
    if (self->curvature == 0) {
        return adabco_reject(context, "algorithm.kind: hazan-levy needs a loss that is strongly "
                                      "convex in every round");
    }
    const AdabcoConstants used = with_curvature(self, constants);
    ADABCO_TRY(engine_start(context, &self->engine, geometry, &used, ADABCO_USE_CURVATURE,
                            ADABCO_BIAS_SMOOTH, reported));
    const double widening =
        1 + 2 * constants->smoothness / (self->curvature * adabco_geometry_nu(geometry));
    return settle(context, self, constants, ADABCO_DELTA_MAX,
                  sqrt(widening * self->engine.beta / (2 * (double)context->rounds)));
}

static AdabcoStatus ask(AdabcoContext *context, void *state, uint64_t round,
                        const AdabcoConstants *constants, AdabcoQuery *query) {
    Fixed *self = state;
    const AdabcoConstants used = with_curvature(self, constants);
    ADABCO_TRY(engine_prepare(context, &self->engine, round, &used));
    return engine_play(context, &self->engine, round, &used, self->radius, 0, query);
}

/* Without its first two entries, this is the table of scrible. */
static const AdabcoParameter parameters[] = {
    ADABCO_DIRECTIONS_KEY(Engine, "sphere"),
    ADABCO_REACH_KEY(Engine, "dikin"),
    ADABCO_BASELINE_KEY(Engine, "none"),
    {"step", ADABCO_REAL, offsetof(Fixed, step), "auto", "(0, inf)", NULL,
     "eta; by default the value from the algorithm's regret bound"},
    {"radius", ADABCO_REAL, offsetof(Fixed, radius), "auto", "(0, 0.99]", NULL,
     "delta, as a share of the Dikin ellipsoid; by default from the regret bound"},
    ADABCO_STEP_FACTOR_KEY(Engine),
    ADABCO_RADIUS_FACTOR_KEY(Engine),
    {0}};

#define FIXED_SCHEDULE(kind, table, description)                                                   \
    .module = {.name = (kind),                                                                     \
               .summary = (description),                                                           \
               .parameters = (table),                                                              \
               .state_size = sizeof(Fixed),                                                        \
               .visit = engine_visit},                                                             \
    .uses_barrier = true, .ask = ask, .tell = engine_tell, .report = engine_report

const AdabcoAlgorithm scrible_algorithm = {
    FIXED_SCHEDULE("scrible", parameters + 2,
                   "Abernethy, Hazan and Rakhlin's method for linear losses"),
    .create = create_scrible};

const AdabcoAlgorithm saha_tewari_algorithm = {
    FIXED_SCHEDULE("saha-tewari", parameters, "Saha and Tewari's method for smooth losses"),
    .needs = ADABCO_SMOOTHNESS, .create = create_saha_tewari};

const AdabcoAlgorithm hazan_levy_algorithm = {
    FIXED_SCHEDULE("hazan-levy", parameters,
                   "Hazan and Levy's method for smooth, strongly convex losses"),
    .needs = ADABCO_SMOOTHNESS | ADABCO_CURVATURE, .create = create_hazan_levy};
