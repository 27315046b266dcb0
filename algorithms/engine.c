#include "engine.h"

BiasRule engine_best_rule(const AdabcoConstants *constants) {
    if (constants->declared & ADABCO_SMOOTHNESS) {
        return BIAS_SMOOTH;
    }
    return constants->declared & ADABCO_LIPSCHITZ ? BIAS_LIPSCHITZ : BIAS_UNKNOWN;
}

void engine_attach(const AdabcoContext *context, Engine *engine, AdabcoGeometry *geometry,
                   BiasRule rule, AdabcoReport *reported) {
    engine->geometry = geometry;
    engine->rule = rule;
    engine->n = (double)context->body->intrinsic_dim;
    engine->beta = adabco_geometry_nu(geometry) * log(greater((double)context->rounds, 3));
    engine->certified = rule != BIAS_UNKNOWN && adabco_geometry_is_exact(geometry);
    reported->eta = reported->delta = 0;
    reported->bound = engine->certified ? 0 : NAN;
}

AdabcoStatus engine_start(AdabcoContext *context, Engine *engine, AdabcoGeometry *geometry,
                          const AdabcoConstants *constants, unsigned uses, BiasRule rule,
                          AdabcoReport *reported) {
    AdabcoConstants used = *constants;
    if (rule != BIAS_SMOOTH) { /* an unused dense H must not force a dense factor */
        used.smoothness_matrix = NULL;
    }
    ADABCO_TRY(adabco_geometry_start(context, geometry, uses, &used));
    engine->loss_bound = constants->loss_bound;
    engine_attach(context, engine, geometry,
                  constants->declared & ADABCO_LOSS_BOUND ? rule : BIAS_UNKNOWN, reported);
    return ADABCO_OK;
}

AdabcoStatus engine_price(AdabcoContext *context, Engine *engine, const AdabcoConstants *constants,
                          double max_radius) {
    engine->delta_limit = DELTA_MAX * max_radius;
    const AdabcoMatrix *matrix = engine->rule == BIAS_SMOOTH ? constants->smoothness_matrix : NULL;
    const double multiple = engine->rule == BIAS_UNKNOWN     ? 0
                            : engine->rule == BIAS_LIPSCHITZ ? constants->lipschitz
                            : matrix                         ? 1
                                                             : constants->smoothness;
    double trace = 0;
    if (multiple > 0) {
        ADABCO_TRY(adabco_geometry_trace(context, engine->geometry, matrix, &trace));
    }
    const double mean = trace / engine->n;
    engine->spread = multiple * (engine->rule == BIAS_LIPSCHITZ ? sqrt(mean) : mean);
    if (!(engine->spread >= 0 && engine->spread < INFINITY)) {
        return adabco_fail(context, "the smoothness matrix has trace %g in the local norm", trace);
    }
    return ADABCO_OK;
}

AdabcoStatus engine_prepare(AdabcoContext *context, Engine *engine, uint64_t round,
                            const AdabcoConstants *constants) {
    double max_radius = 0;
    ADABCO_TRY(adabco_geometry_prepare(context, engine->geometry, round, engine->kept.eta,
                                       constants, &max_radius));
    return engine_price(context, engine, constants, max_radius);
}

AdabcoStatus engine_play(AdabcoContext *context, Engine *engine, double wanted, double least,
                         AdabcoQuery *query) {
    const double delta = lesser(engine->delta_limit, greater(wanted, least));
    engine->kept.delta = delta;
    engine->kept.clamped += delta != wanted;
    engine->kept.bias += engine->spread * delta * (engine->rule == BIAS_SMOOTH ? delta : 2);
    query->x = adabco_geometry_point(engine->geometry);
    return adabco_geometry_play(context, engine->geometry, delta, &query->y);
}

AdabcoStatus engine_tell(AdabcoContext *context, void *state, const double *feedback) {
    const Engine *engine = state;
    return adabco_geometry_update(context, engine->geometry,
                                  engine->n * *feedback / engine->kept.delta, engine->kept.eta);
}

void engine_describe(const Engine *engine, AdabcoReport *report) {
    report->eta = engine->kept.eta;
    report->delta = engine->kept.delta;
    report->clamped = engine->kept.clamped;
}

AdabcoStatus engine_report(AdabcoContext *context, void *state, AdabcoReport *report) {
    const Engine *engine = state;
    engine_describe(engine, report);
    if (engine->certified) {
        ADABCO_TRY(adabco_leader_estimated_regret(context, adabco_geometry_leader(engine->geometry),
                                                  &report->bound));
        report->bound +=
            engine->kept.bias + engine->beta / engine->kept.eta + 2 * engine->loss_bound;
    }
    return ADABCO_OK;
}

void engine_visit(void *state, AdabcoSnapshot *snapshot) {
    ADABCO_KEEP(snapshot, ((Engine *)state)->kept);
}
