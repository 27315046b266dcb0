/* An online Newton step from one value a round. It has a matrix of its own, which it factors,
 * samples from, solves with and projects in. */
#include <adabco/plugin.h>

static const double SHRINK = 0.8, RIDGE = 20, GROWTH = 0.02, STEP = 0.5;

typedef struct {
    size_t dim;
    double *entries, *x, *y, *gradient;
    AdabcoMatrix matrix;
    AdabcoMetric *metric;
    double delta, previous;
} Newton;

static AdabcoStatus create(AdabcoContext *context, void *state, const AdabcoConstants *constants,
                           AdabcoGeometry *geometry, AdabcoReport *reported) {
    (void)constants, (void)geometry;
    Newton *self = state;
    const size_t dim = self->dim = context->body->dim;
    self->entries = adabco_doubles(context, dim * dim);
    self->x = adabco_doubles(context, dim);
    self->y = adabco_doubles(context, dim);
    self->gradient = adabco_doubles(context, dim);
    ADABCO_TRY(adabco_allocated(context));
    memcpy(self->x, context->body->center, dim * sizeof *self->x);
    self->matrix = (AdabcoMatrix){.scale = 1, .identity = RIDGE, .dense = self->entries};
    self->previous = NAN;
    reported->delta = 0;
    return adabco_metric_create(context, &self->matrix, 1, NULL, &self->metric);
}

static AdabcoStatus ask(AdabcoContext *context, void *state, uint64_t round,
                        const AdabcoConstants *constants, AdabcoQuery *query) {
    (void)constants;
    Newton *self = state;
    ADABCO_TRY(adabco_metric_factor(context, self->metric, &self->matrix, 1));
    ADABCO_TRY(adabco_metric_draw(context, self->metric, round));
    self->delta = fmin(1, 0.99 * adabco_metric_chord(context, self->metric, self->x));
    adabco_metric_step(self->metric, self->x, self->delta, self->y);
    query->x = self->x;
    query->y = self->y;
    return ADABCO_OK;
}

static AdabcoStatus tell(AdabcoContext *context, void *state, const double *feedback) {
    Newton *self = state;
    const size_t dim = self->dim;
    const double change = isnan(self->previous) ? 0 : *feedback - self->previous;
    self->previous = *feedback;
    adabco_scale(dim, (double)context->body->intrinsic_dim * change / self->delta,
                 adabco_metric_dual(self->metric), self->gradient);
    for (size_t i = 0; i < dim; i++) {
        double *row = self->entries + i * dim;
        adabco_add_scaled(dim, row, GROWTH * self->gradient[i], self->gradient, row);
    }
    ADABCO_TRY(adabco_metric_factor(context, self->metric, &self->matrix, 1));
    adabco_metric_solve(context, self->metric, self->gradient, self->gradient);
    adabco_add_scaled(dim, self->x, -STEP, self->gradient, self->x);
    return adabco_project_in_norm(context, &self->matrix, SHRINK, self->x);
}

static AdabcoStatus report(AdabcoContext *context, void *state, AdabcoReport *result) {
    (void)context;
    result->delta = ((const Newton *)state)->delta;
    return ADABCO_OK;
}

static void visit(void *state, AdabcoSnapshot *snapshot) {
    Newton *self = state;
    adabco_keep(snapshot, self->entries, self->dim * self->dim * sizeof(double));
    adabco_keep(snapshot, self->x, self->dim * sizeof(double));
    ADABCO_KEEP(snapshot, self->previous);
}

static const AdabcoAlgorithm newton = {
    .module = {"own-newton", "an algorithm for tests", NULL, sizeof(Newton), .visit = visit},
    .create = create,
    .ask = ask,
    .tell = tell,
    .report = report};

static const AdabcoAlgorithm *const algorithms[] = {&newton, NULL};

ADABCO_PLUGIN(.algorithms = algorithms);
