#include "engine.h"

AdabcoStatus engine_start(AdabcoContext *context, Engine *engine, AdabcoGeometry *geometry,
                          const AdabcoConstants *constants, unsigned uses, AdabcoBiasRule rule,
                          AdabcoReport *reported) {
    AdabcoParts *parts = &engine->parts;
    /* An unused dense H must not force a dense factor. */
    const AdabcoLeaderOptions options = {
        .metric = {.directions = uses & ADABCO_USE_AXES ? ADABCO_AXES : ADABCO_SPHERE,
                   .traced = rule == ADABCO_BIAS_SMOOTH ? constants->smoothness_matrix : NULL,
                   .spectrum = uses & ADABCO_USE_SPECTRUM},
        .curvature = uses & ADABCO_USE_CURVATURE ? constants : NULL,
        .uses_chord = parts->reach == ADABCO_REACH_BODY};
    ADABCO_TRY(adabco_leader_create(context, geometry, &options, &engine->leader));
    engine->published = parts->baseline == ADABCO_BASELINE_NONE &&
                        parts->scale == ADABCO_SCALE_WORST_CASE &&
                        parts->reach == ADABCO_REACH_DIKIN;
    const bool unbounded = engine->published && !(constants->declared & ADABCO_LOSS_BOUND);
    engine->rule = unbounded ? ADABCO_BIAS_UNKNOWN : rule;
    ADABCO_TRY(adabco_explorer_create(context, geometry, engine->leader, constants, parts,
                                      (AdabcoExplorerOptions){engine->rule, engine->published},
                                      &engine->explorer));
    engine->n = (double)context->body->intrinsic_dim;
    engine->beta = adabco_geometry_nu(geometry) * log(greater((double)context->rounds, 3));
    engine->loss_bound = constants->loss_bound;
    engine->kept.estimator = adabco_estimator_start(parts->baseline);
    reported->eta = reported->delta = 0;
    reported->bound = adabco_explorer_is_certified(engine->explorer) ? 0 : NAN;
    return ADABCO_OK;
}

static double step(const Engine *engine) {
    return engine->parts.step_factor * engine->kept.eta;
}

AdabcoStatus engine_prepare(AdabcoContext *context, Engine *engine, uint64_t round,
                            const AdabcoConstants *constants) {
    ADABCO_TRY(adabco_leader_prepare(context, engine->leader, round, step(engine), constants));
    return adabco_explorer_price(context, engine->explorer, constants, &engine->price);
}

AdabcoStatus engine_play(AdabcoContext *context, Engine *engine, uint64_t round,
                         const AdabcoConstants *constants, double wanted, double least,
                         AdabcoQuery *query) {
    const double factor = engine->parts.radius_factor;
    const double own = lesser(greater(wanted, least), adabco_explorer_max_radius(engine->explorer));
    if (round == 1 && engine->parts.baseline != ADABCO_BASELINE_NONE) {
        ADABCO_TRY(adabco_explorer_pay_round(context, engine->explorer, constants));
    }
    ADABCO_TRY(
        adabco_explorer_play(context, engine->explorer, round, constants, factor * own, 1, query));
    engine->kept.radius = adabco_explorer_radius(engine->explorer);
    engine->kept.clamped += engine->kept.radius != factor * wanted;
    return ADABCO_OK;
}

double engine_estimate(Engine *engine, double feedback) {
    return adabco_explorer_estimate(engine->explorer,
                                    adabco_estimator_residual(&engine->kept.estimator, feedback));
}

AdabcoStatus engine_update(AdabcoContext *context, const Engine *engine, double weight) {
    return adabco_leader_update(context, engine->leader, weight, step(engine));
}

AdabcoStatus engine_tell(AdabcoContext *context, void *state, const double *feedback) {
    return engine_update(context, state, engine_estimate(state, *feedback));
}

AdabcoStatus engine_report(AdabcoContext *context, void *state, AdabcoReport *report) {
    const Engine *engine = state;
    report->eta = step(engine);
    report->delta = engine->kept.radius;
    report->clamped = engine->kept.clamped;
    ADABCO_TRY(adabco_explorer_bound(context, engine->explorer, &report->bound));
    if (engine->published && adabco_explorer_is_certified(engine->explorer)) {
        double regret = 0;
        ADABCO_TRY(adabco_leader_estimated_regret(context, engine->leader, &regret));
        report->bound =
            regret + (report->bound + engine->beta / step(engine) + 2 * engine->loss_bound);
    }
    return ADABCO_OK;
}

void engine_visit(void *state, AdabcoSnapshot *snapshot) {
    Engine *engine = state;
    ADABCO_KEEP(snapshot, engine->kept);
    adabco_explorer_visit(engine->explorer, snapshot);
}
