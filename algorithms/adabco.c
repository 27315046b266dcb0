/* AdaBCO (Mohri and Yang): eta follows the running sum of alpha_t, by their Lemma 7, and delta
 * balances the round's bias against its variance. docs/algorithms.md has the formulas. */
#include "engine.h"

enum { SCHEDULE_CORRECTED, SCHEDULE_PRINTED };

typedef struct {
    Engine engine;
    int schedule;
    double alpha_sum, printed_bound;
} Adabco;

static AdabcoStatus start(AdabcoContext *context, Adabco *self, const AdabcoConstants *constants,
                          AdabcoGeometry *geometry, BiasRule rule, AdabcoReport *reported) {
    const bool printed = self->schedule == SCHEDULE_PRINTED;
    const unsigned uses = ADABCO_USE_CURVATURE | (printed ? ADABCO_USE_SPECTRUM : 0);
    ADABCO_TRY(engine_start(context, &self->engine, geometry, constants, uses, rule, reported));
    self->engine.kept.eta = DELTA_MAX / (4 * self->engine.n * constants->loss_bound);
    return printed ? adabco_record(context, "printed_bound",
                                   "the regret bound of Theorem 3 as printed", &self->printed_bound)
                   : ADABCO_OK;
}

static AdabcoStatus create_smooth(AdabcoContext *context, void *state,
                                  const AdabcoConstants *constants, AdabcoGeometry *geometry,
                                  AdabcoReport *reported) {
    return start(context, state, constants, geometry, BIAS_SMOOTH, reported);
}

static AdabcoStatus create_lipschitz(AdabcoContext *context, void *state,
                                     const AdabcoConstants *constants, AdabcoGeometry *geometry,
                                     AdabcoReport *reported) {
    return start(context, state, constants, geometry, BIAS_LIPSCHITZ, reported);
}

static AdabcoStatus ask(AdabcoContext *context, void *state, uint64_t round,
                        const AdabcoConstants *constants, AdabcoQuery *query) {
    Adabco *self = state;
    Engine *engine = &self->engine;
    ADABCO_TRY(engine_prepare(context, engine, round, constants));
    const double size = engine->n * engine->loss_bound;
    const bool smooth = engine->rule == BIAS_SMOOTH;
    double price = engine->spread; /* delta* is a root of eta (n C)^2 / price */
    if (smooth) {
        self->alpha_sum += 2 * size * sqrt(price);
    } else if (self->schedule == SCHEDULE_PRINTED) {
        const double root_trace = adabco_geometry_root_trace(engine->geometry);
        price = constants->lipschitz * sqrt(root_trace / engine->n) / 2;
        self->alpha_sum +=
            2 * cbrt(2 * size * engine->loss_bound * constants->lipschitz * root_trace);
    } else {
        const double root = cbrt(price * size);
        self->alpha_sum += 3 * root * root;
    }

    /* A price of 0 makes both quotients infinite, and the clamps then decide. */
    const double ratio = engine->beta / self->alpha_sum;
    const double root = smooth ? cbrt(ratio) : sqrt(sqrt(ratio));
    const double previous = engine->kept.eta;
    const double anytime = DELTA_MAX / size * sqrt(engine->beta / (2 * (double)round));
    engine->kept.eta = lesser(lesser(previous, anytime), root * root * (smooth ? 1 : root));
    const double balance = engine->kept.eta * size * size / price;
    return engine_play(context, engine, smooth ? sqrt(sqrt(balance)) : cbrt(balance),
                       4 * previous * size, query);
}

static AdabcoStatus report(AdabcoContext *context, void *state, AdabcoReport *result) {
    Adabco *self = state;
    if (self->schedule == SCHEDULE_PRINTED) { /* Theorem 3 sums alpha_t / 2^(4/3) */
        self->printed_bound = 2.5 * pow(self->engine.beta, 0.25) * pow(self->alpha_sum, 0.75);
    }
    return engine_report(context, state, result);
}

static void visit(void *state, AdabcoSnapshot *snapshot) {
    engine_visit(state, snapshot);
    ADABCO_KEEP(snapshot, ((Adabco *)state)->alpha_sum);
}

static const char *const schedules[] = {"corrected", "printed", NULL};

static const AdabcoParameter lipschitz_parameters[] = {
    {"schedule", ADABCO_CHOICE, offsetof(Adabco, schedule), "corrected", NULL, schedules,
     "printed takes Theorem 3's quantities as the paper prints them, for comparison"},
    {0}};

const AdabcoAlgorithm smooth_algorithm = {
    .module = {.name = "adabco-smooth",
               .summary = "AdaBCO for smooth losses, adapting to each round's smoothness matrix",
               .state_size = sizeof(Adabco),
               .visit = visit},
    .needs = ADABCO_LOSS_BOUND | ADABCO_SMOOTHNESS,
    .uses_barrier = true,
    .create = create_smooth,
    .ask = ask,
    .tell = engine_tell,
    .report = report};

const AdabcoAlgorithm lipschitz_algorithm = {
    .module = {.name = "adabco-lipschitz",
               .summary =
                   "AdaBCO for any convex losses, adapting to each round's Lipschitz constant",
               .parameters = lipschitz_parameters,
               .state_size = sizeof(Adabco),
               .visit = visit},
    .needs = ADABCO_LOSS_BOUND | ADABCO_LIPSCHITZ,
    .uses_barrier = true,
    .create = create_lipschitz,
    .ask = ask,
    .tell = engine_tell,
    .report = report};
