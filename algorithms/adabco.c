/* AdaBCO (Mohri and Yang): eta follows the running sum of alpha_t, by their Lemma 7, and delta
 * balances the round's bias against its variance. docs/algorithms.md has the formulas. */
#include "engine.h"

enum { SCHEDULE_CORRECTED, SCHEDULE_PRINTED };

/* A measured scale may be 0, and y must still differ from x. */
static const double LEAST_MEASURED_DELTA = 1e-6;

typedef struct {
    Engine engine;
    int schedule;
    double beta;
    double printed_bound, step_limited_share;

    struct {
        double alpha_sum;
        double weight_squares; /* the sum of the estimates' squared local lengths */
        double step_limited;
    } kept;
} Adabco;

static bool is_measured(const Adabco *self) {
    return self->engine.parts.scale == ADABCO_SCALE_MEASURED;
}

static AdabcoStatus start(AdabcoContext *context, Adabco *self, const AdabcoConstants *constants,
                          AdabcoGeometry *geometry, AdabcoBiasRule rule, AdabcoReport *reported) {
    Engine *engine = &self->engine;
    const bool printed = self->schedule == SCHEDULE_PRINTED;
    if (printed && is_measured(self)) {
        return adabco_reject(context, "algorithm.schedule: printed needs scale: worst-case");
    }
    if (!is_measured(self) &&
        !(constants->declared & ADABCO_LOSS_BOUND && constants->loss_bound > 0)) {
        return adabco_reject(context, "algorithm.scale: worst-case needs a loss that declares a "
                                      "positive loss_bound");
    }
    const unsigned uses = ADABCO_USE_CURVATURE | (printed ? ADABCO_USE_SPECTRUM : 0);
    ADABCO_TRY(engine_start(context, engine, geometry, constants, uses, rule, reported));
    self->beta = is_measured(self) ? adabco_geometry_nu(geometry) : engine->beta;
    engine->kept.eta =
        is_measured(self) ? 0 : ADABCO_DELTA_MAX / (4 * engine->n * constants->loss_bound);
    if (printed) {
        ADABCO_TRY(adabco_record(context, "printed_bound",
                                 "the regret bound of Theorem 3 as printed", &self->printed_bound));
    }
    return adabco_record_step_limited(context, &self->step_limited_share);
}

static AdabcoStatus create_smooth(AdabcoContext *context, void *state,
                                  const AdabcoConstants *constants, AdabcoGeometry *geometry,
                                  AdabcoReport *reported) {
    return start(context, state, constants, geometry, ADABCO_BIAS_SMOOTH, reported);
}

static AdabcoStatus create_lipschitz(AdabcoContext *context, void *state,
                                     const AdabcoConstants *constants, AdabcoGeometry *geometry,
                                     AdabcoReport *reported) {
    return start(context, state, constants, geometry, ADABCO_BIAS_LIPSCHITZ, reported);
}

static AdabcoStatus create_measured(AdabcoContext *context, void *state,
                                    const AdabcoConstants *constants, AdabcoGeometry *geometry,
                                    AdabcoReport *reported) {
    const AdabcoBiasRule rule = adabco_best_bias_rule(constants);
    if (rule == ADABCO_BIAS_UNKNOWN) {
        return adabco_reject(context,
                             "algorithm.kind: adabco-measured needs a loss that declares "
                             "its smoothness or a lipschitz constant; adabco-auto needs neither");
    }
    return start(context, state, constants, geometry, rule, reported);
}

/* Adds alpha_t, for feedback of size `size` / n. Returns the price p for which delta* is a root of
 * eta size^2 / p. */
static double add_alpha(Adabco *self, const AdabcoConstants *constants, double size) {
    const Engine *engine = &self->engine;
    if (engine->rule == ADABCO_BIAS_SMOOTH) {
        self->kept.alpha_sum += 2 * size * sqrt(engine->price);
    } else if (self->schedule == SCHEDULE_PRINTED) {
        const double root_trace = adabco_metric_root_trace(adabco_leader_metric(engine->leader));
        self->kept.alpha_sum +=
            2 * cbrt(2 * size * engine->loss_bound * constants->lipschitz * root_trace);
        return constants->lipschitz * sqrt(root_trace / engine->n) / 2;
    } else {
        const double root = cbrt(engine->price * size);
        self->kept.alpha_sum += 3 * root * root;
    }
    return engine->price;
}

/* Lemma 7's eta. It is infinite while every price has been 0, and the limits then decide. */
static double lemma_step(const Adabco *self) {
    const bool smooth = self->engine.rule == ADABCO_BIAS_SMOOTH;
    const double ratio = self->beta / self->kept.alpha_sum;
    const double root = smooth ? cbrt(ratio) : sqrt(sqrt(ratio));
    return root * root * (smooth ? 1 : root);
}

static double balanced_radius(const Engine *engine, double size, double price) {
    if (engine->kept.eta == 0 || price == 0) {
        return INFINITY;
    }
    const double balance = engine->kept.eta * size * size / price;
    return engine->rule == ADABCO_BIAS_SMOOTH ? sqrt(sqrt(balance)) : cbrt(balance);
}

static AdabcoStatus ask(AdabcoContext *context, void *state, uint64_t round,
                        const AdabcoConstants *constants, AdabcoQuery *query) {
    Adabco *self = state;
    Engine *engine = &self->engine;
    ADABCO_TRY(engine_prepare(context, engine, round, constants));
    const double size = engine->n * (is_measured(self) ? sqrt(engine->kept.estimator.variance)
                                                       : engine->loss_bound);
    const double price = add_alpha(self, constants, size);
    double least = LEAST_MEASURED_DELTA;
    if (!is_measured(self)) {
        const double anytime = ADABCO_DELTA_MAX / size * sqrt(self->beta / (2 * (double)round));
        const double wanted = lemma_step(self);
        least = 4 * engine->kept.eta * size;
        engine->kept.eta = lesser(lesser(engine->kept.eta, anytime), wanted);
        self->kept.step_limited += engine->kept.eta < wanted;
    }
    return engine_play(context, engine, round, constants, balanced_radius(engine, size, price),
                       least, query);
}

/* A measured eta is set once the estimate's length is known, and is 0 until one is positive. */
static void measure_step(Adabco *self, double length) {
    Engine *engine = &self->engine;
    self->kept.weight_squares += length * length;
    if (self->kept.weight_squares == 0) {
        return;
    }
    const double wanted =
        lesser(lemma_step(self), sqrt(self->beta / (2 * self->kept.weight_squares)));
    const double previous = engine->kept.eta > 0 ? engine->kept.eta : INFINITY;
    const double longest = adabco_explorer_chord(engine->explorer) / (2 * length);
    engine->kept.eta = lesser(lesser(previous, longest), wanted);
    self->kept.step_limited += engine->kept.eta < wanted;
}

static AdabcoStatus tell(AdabcoContext *context, void *state, const double *feedback) {
    Adabco *self = state;
    const double weight = engine_estimate(&self->engine, *feedback);
    if (is_measured(self)) {
        measure_step(self, fabs(weight));
    }
    return engine_update(context, &self->engine, weight);
}

static AdabcoStatus report(AdabcoContext *context, void *state, AdabcoReport *result) {
    Adabco *self = state;
    if (self->schedule == SCHEDULE_PRINTED) { /* Theorem 3 sums alpha_t / 2^(4/3) */
        self->printed_bound = 2.5 * pow(self->beta, 0.25) * pow(self->kept.alpha_sum, 0.75);
    }
    self->step_limited_share = self->kept.step_limited / self->engine.kept.estimator.rounds;
    return engine_report(context, state, result);
}

static void visit(void *state, AdabcoSnapshot *snapshot) {
    engine_visit(state, snapshot);
    ADABCO_KEEP(snapshot, ((Adabco *)state)->kept);
}

static const char *const schedules[] = {"corrected", "printed", NULL};

#define PART_KEYS(baseline, scale, reach)                                                          \
    ADABCO_BASELINE_KEY(Engine, baseline), ADABCO_SCALE_KEY(Engine, scale),                        \
        ADABCO_REACH_KEY(Engine, reach), ADABCO_DIRECTIONS_KEY(Engine, "sphere"),                  \
        ADABCO_STEP_FACTOR_KEY(Engine), ADABCO_RADIUS_FACTOR_KEY(Engine)

/* Without its first entry, this is the table of adabco-smooth. */
static const AdabcoParameter published_parameters[] = {
    {"schedule", ADABCO_CHOICE, offsetof(Adabco, schedule), "corrected", NULL, schedules,
     "printed takes Theorem 3's quantities as the paper prints them, for comparison"},
    PART_KEYS("none", "worst-case", "dikin"),
    {0}};

static const AdabcoParameter measured_parameters[] = {PART_KEYS("mean", "measured", "body"), {0}};

#define ADABCO(kind, table, description)                                                           \
    .module = {.name = (kind),                                                                     \
               .summary = (description),                                                           \
               .parameters = (table),                                                              \
               .state_size = sizeof(Adabco),                                                       \
               .visit = visit},                                                                    \
    .uses_barrier = true, .ask = ask, .tell = tell, .report = report

const AdabcoAlgorithm smooth_algorithm = {
    ADABCO("adabco-smooth", published_parameters + 1,
           "AdaBCO for smooth losses, adapting to each round's smoothness matrix"),
    .needs = ADABCO_LOSS_BOUND | ADABCO_SMOOTHNESS, .create = create_smooth};

const AdabcoAlgorithm lipschitz_algorithm = {
    ADABCO("adabco-lipschitz", published_parameters,
           "AdaBCO for any convex losses, adapting to each round's Lipschitz constant"),
    .needs = ADABCO_LOSS_BOUND | ADABCO_LIPSCHITZ, .create = create_lipschitz};

const AdabcoAlgorithm measured_algorithm = {
    ADABCO("adabco-measured", measured_parameters,
           "AdaBCO's schedule with a baseline, the feedback's measured size and the body's reach"),
    .create = create_measured};
