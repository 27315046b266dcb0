/* Leaders with different steps share one query, at their weighted mean. The weights follow Hedge on
 * the estimated linear losses. */
#include <adabco/plugin.h>

enum { LEADERS = 3 };
static const double STEPS[LEADERS] = {0.002, 0.02, 0.2}, HEDGE_RATE = 0.05;

typedef struct {
    AdabcoLeader *leaders[LEADERS];
    double *x, *y, *gradient;
    double delta;
    struct {
        double losses[LEADERS], previous;
    } kept;
} Ensemble;

static AdabcoStatus create(AdabcoContext *context, void *state, const AdabcoConstants *constants,
                           AdabcoGeometry *geometry, AdabcoReport *reported) {
    (void)constants;
    Ensemble *self = state;
    for (size_t k = 0; k < LEADERS; k++) {
        ADABCO_TRY(adabco_leader_create(context, geometry, NULL, &self->leaders[k]));
    }
    self->x = adabco_doubles(context, context->body->dim);
    self->y = adabco_doubles(context, context->body->dim);
    self->gradient = adabco_doubles(context, context->body->dim);
    self->kept.previous = NAN;
    reported->delta = 0;
    return adabco_allocated(context);
}

static void mix(Ensemble *self, size_t dim) {
    const double *losses = self->kept.losses;
    memset(self->x, 0, dim * sizeof *self->x);
    for (size_t k = 0; k < LEADERS; k++) {
        double total = 0;
        for (size_t j = 0; j < LEADERS; j++) {
            total += exp(HEDGE_RATE * (losses[k] - losses[j]));
        }
        adabco_add_scaled(dim, self->x, 1 / total, adabco_leader_point(self->leaders[k]), self->x);
    }
}

static AdabcoStatus ask(AdabcoContext *context, void *state, uint64_t round,
                        const AdabcoConstants *constants, AdabcoQuery *query) {
    (void)constants;
    Ensemble *self = state;
    for (size_t k = 0; k < LEADERS; k++) {
        ADABCO_TRY(adabco_leader_prepare(context, self->leaders[k], round, STEPS[k], NULL));
    }
    mix(self, context->body->dim);
    AdabcoMetric *metric = adabco_leader_metric(self->leaders[LEADERS - 1]);
    ADABCO_TRY(adabco_metric_draw(context, metric, round));
    self->delta = fmin(0.5, 0.99 * adabco_metric_chord(context, metric, self->x));
    adabco_metric_step(metric, self->x, self->delta, self->y);
    query->x = self->x;
    query->y = self->y;
    return ADABCO_OK;
}

static AdabcoStatus tell(AdabcoContext *context, void *state, const double *feedback) {
    Ensemble *self = state;
    const size_t dim = context->body->dim;
    const double change = isnan(self->kept.previous) ? 0 : *feedback - self->kept.previous;
    self->kept.previous = *feedback;
    adabco_scale(dim, (double)context->body->intrinsic_dim * change / self->delta,
                 adabco_metric_dual(adabco_leader_metric(self->leaders[LEADERS - 1])),
                 self->gradient);
    for (size_t k = 0; k < LEADERS; k++) {
        AdabcoLeader *leader = self->leaders[k];
        self->kept.losses[k] += adabco_dot(dim, self->gradient, adabco_leader_point(leader));
        ADABCO_TRY(adabco_leader_update_gradient(context, leader, self->gradient, STEPS[k]));
    }
    return ADABCO_OK;
}

static AdabcoStatus report(AdabcoContext *context, void *state, AdabcoReport *result) {
    (void)context;
    result->delta = ((const Ensemble *)state)->delta;
    return ADABCO_OK;
}

static void visit(void *state, AdabcoSnapshot *snapshot) {
    ADABCO_KEEP(snapshot, ((Ensemble *)state)->kept);
}

static const AdabcoAlgorithm ensemble = {
    .module = {"ensemble", "an algorithm for tests", NULL, sizeof(Ensemble), .visit = visit},
    .uses_barrier = true,
    .create = create,
    .ask = ask,
    .tell = tell,
    .report = report};

static const AdabcoAlgorithm *const algorithms[] = {&ensemble, NULL};

ADABCO_PLUGIN(.algorithms = algorithms);
