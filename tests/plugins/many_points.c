/* Mirror descent on the mean of several central differences, along signs, as far as the chord. */
#include <adabco/plugin.h>

typedef struct {
    uint64_t pairs;
    double step;
    AdabcoMirror *mirror;
    AdabcoLeader *leader;
    AdabcoCertificate *certificate;
    double *points, *duals, *gradient;
} Pairs;

static AdabcoStatus create(AdabcoContext *context, void *state, const AdabcoConstants *constants,
                           AdabcoGeometry *geometry, AdabcoReport *reported) {
    (void)constants;
    Pairs *self = state;
    const AdabcoLeaderOptions options = {.metric.directions = ADABCO_SIGNS, .uses_chord = true};
    ADABCO_TRY(adabco_mirror_create(context, geometry, NULL, &options, &self->mirror));
    ADABCO_TRY(adabco_certificate_create(context, geometry, &self->certificate));
    self->leader = adabco_mirror_leader(self->mirror);
    self->points = adabco_doubles(context, 2 * self->pairs * context->body->dim);
    self->duals = adabco_doubles(context, self->pairs * context->body->dim);
    self->gradient = adabco_doubles(context, context->body->dim);
    reported->bound = 0;
    return adabco_allocated(context);
}

static AdabcoStatus ask(AdabcoContext *context, void *state, uint64_t round,
                        const AdabcoConstants *constants, AdabcoQuery *query) {
    (void)constants;
    Pairs *self = state;
    const size_t dim = context->body->dim;
    AdabcoMetric *metric = adabco_leader_metric(self->leader);
    ADABCO_TRY(adabco_mirror_prepare(context, self->mirror, round, 0));
    for (size_t k = 0; k < self->pairs; k++) {
        ADABCO_TRY(adabco_metric_draw(context, metric, self->pairs * round + k));
        const double delta = fmin(10, 0.5 * adabco_leader_chord(context, self->leader));
        for (size_t side = 0; side < 2; side++) {
            const double *y = adabco_leader_play(self->leader, side ? -delta : delta);
            memcpy(self->points + (2 * k + side) * dim, y, dim * sizeof *y);
        }
        const double weight = (double)context->body->intrinsic_dim / (2 * delta);
        adabco_scale(dim, weight / (double)self->pairs, adabco_metric_dual(metric),
                     self->duals + k * dim);
    }
    *query = (AdabcoQuery){
        .x = adabco_leader_point(self->leader), .y = self->points, .count = 2 * self->pairs};
    return ADABCO_OK;
}

static AdabcoStatus tell(AdabcoContext *context, void *state, const double *feedback) {
    Pairs *self = state;
    const size_t dim = context->body->dim;
    memset(self->gradient, 0, dim * sizeof *self->gradient);
    for (size_t k = 0; k < self->pairs; k++) {
        adabco_add_scaled(dim, self->gradient, feedback[2 * k] - feedback[2 * k + 1],
                          self->duals + k * dim, self->gradient);
    }
    adabco_certificate_add_gradient(self->certificate, self->gradient,
                                    adabco_leader_point(self->leader), 0);
    return adabco_mirror_update_gradient(context, self->mirror, self->gradient, self->step, 1);
}

/* A certificate for linear losses only, which have no bias. */
static AdabcoStatus report(AdabcoContext *context, void *state, AdabcoReport *result) {
    Pairs *self = state;
    return adabco_certificate_estimated_regret(context, self->certificate,
                                               adabco_leader_point(self->leader), &result->bound);
}

static const AdabcoParameter parameters[] = {
    {"pairs", ADABCO_COUNT, offsetof(Pairs, pairs), "3", "[1, 1000]", NULL, "of points a round"},
    {"step", ADABCO_REAL, offsetof(Pairs, step), "0.1", "(0, inf)", NULL, "eta"},
    {0}};

static const AdabcoAlgorithm pairs = {
    .module = {"pairs", "an algorithm for tests", parameters, sizeof(Pairs), .stateless = true},
    .feedback = ADABCO_MANY_VALUES,
    .uses_barrier = true,
    .create = create,
    .ask = ask,
    .tell = tell,
    .report = report};

static const AdabcoAlgorithm *const algorithms[] = {&pairs, NULL};

ADABCO_PLUGIN(.algorithms = algorithms);
