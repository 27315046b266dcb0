/* Parameter-free bandit gradient descent (Zhao, Wang, Zhang and Zhou), for moving optima. Experts
 * descend with steps that double from one to the next. The iterate is their mean, with weights that
 * follow Hedge on the estimated linear losses. The printed constants are those of the authors'
 * library, PyNOL. */
#include "common.h"

/* The practical schedule, with S the sum of the estimates' squared lengths:
 * eta_1 = LEAST_STEP R / sqrt(S), and Hedge's rate is HEDGE_RATE / (R sqrt(S)). */
static const double LEAST_STEP = 0.25, HEDGE_RATE = 4;

enum { MOST_EXPERTS = 34 }; /* for 2^64 rounds */

typedef struct {
    AdabcoParts parts;
    int schedule;
    double step, radius, bound, hedge_factor;

    bool two_values;
    size_t dim, experts;
    double estimate_bound; /* the printed G */
    AdabcoProjector *projectors[MOST_EXPERTS];
    AdabcoRandom random;
    double *points; /* the experts', one after another */
    double *x, *y, *second_y, *direction;
    double length; /* of `direction` */

    Exploration exploring;
    AdabcoEstimator estimator;
    struct {
        double exponents[MOST_EXPERTS]; /* the logarithms of the weights, up to a constant */
        double squares;                 /* S */
        double eta, delta;              /* of the latest round */
        uint64_t round;
    } kept;
} Pbgd;

static AdabcoStatus settle_printed(AdabcoContext *context, Pbgd *self,
                                   const AdabcoConstants *constants) {
    const double n = (double)context->body->intrinsic_dim, rounds = (double)context->rounds;
    const double outer = self->exploring.outer;
    if (isnan(self->bound)) {
        ADABCO_TRY(rival_need(context, constants,
                              self->two_values ? ADABCO_LIPSCHITZ : ADABCO_LOSS_BOUND, "bound",
                              &self->bound));
    }
    if (isnan(self->radius)) {
        self->radius =
            lesser(self->exploring.inner / 2,
                   outer * (self->two_values ? n / sqrt(rounds) : sqrt(n / sqrt(rounds))));
    }
    if (isnan(self->step)) {
        self->step = self->two_values
                         ? outer * sqrt(3.5 / rounds) / (n * self->bound)
                         : outer * outer * sqrt(7 / n) / (self->bound * pow(rounds, 0.75));
    }
    exploration_set(&self->exploring, self->radius);
    self->estimate_bound = n * self->bound / (self->two_values ? 1 : self->exploring.delta);
    return ADABCO_OK;
}

static AdabcoStatus start_experts(AdabcoContext *context, Pbgd *self) {
    const size_t dim = self->dim = context->body->dim;
    self->experts = 1 + (size_t)ceil(log2(1 + 2 * (double)context->rounds / 7) / 2);
    self->points = adabco_doubles(context, self->experts * dim);
    self->x = adabco_doubles(context, dim);
    self->y = adabco_doubles(context, dim);
    self->second_y = adabco_doubles(context, dim);
    self->direction = adabco_doubles(context, dim);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t k = 0; k < self->experts; k++) {
        double *point = self->points + k * dim;
        self->kept.exponents[k] = -log((double)((k + 1) * (k + 2)));
        adabco_scale(dim, 1, rival_first_point(context), point);
        ADABCO_TRY(adabco_projector_create(context, &self->projectors[k]));
        ADABCO_TRY(adabco_project(context, self->projectors[k], self->exploring.shrink, point));
    }
    return ADABCO_OK;
}

static AdabcoStatus create(AdabcoContext *context, void *state, const AdabcoConstants *constants,
                           AdabcoGeometry *geometry, AdabcoReport *reported) {
    (void)geometry;
    Pbgd *self = state;
    self->estimator = rival_estimator(&self->parts, self->schedule, ADABCO_BASELINE_NONE);
    ADABCO_TRY(exploration_create(context, constants, (double)context->body->intrinsic_dim,
                                  rival_longest_direction(context->body, &self->parts),
                                  self->parts.radius_factor, &self->exploring));
    ADABCO_TRY(exploration_check(context, &self->exploring, self->radius));
    if (self->schedule == SCHEDULE_DECLARED) {
        ADABCO_TRY(settle_printed(context, self, constants));
    } else if (!isnan(self->bound)) {
        return adabco_reject(context, "algorithm.bound: only the printed schedule uses it");
    } else if (!isnan(self->radius)) {
        exploration_set(&self->exploring, self->radius);
    }
    adabco_random_start(&self->random, context->seed, context->replicate, "directions");
    reported->eta = reported->delta = 0;
    return start_experts(context, self);
}

static AdabcoStatus create_two_point(AdabcoContext *context, void *state,
                                     const AdabcoConstants *constants, AdabcoGeometry *geometry,
                                     AdabcoReport *reported) {
    ((Pbgd *)state)->two_values = true;
    return create(context, state, constants, geometry, reported);
}

static AdabcoStatus ask(AdabcoContext *context, void *state, uint64_t round,
                        const AdabcoConstants *constants, AdabcoQuery *query) {
    (void)constants;
    Pbgd *self = state;
    const size_t dim = self->dim;
    double weights[MOST_EXPERTS];
    rival_softmax(self->experts, self->kept.exponents, weights);
    adabco_scale(dim, weights[0], self->points, self->x);
    for (size_t k = 1; k < self->experts; k++) {
        adabco_add_scaled(dim, self->x, weights[k], self->points + k * dim, self->x);
    }
    self->kept.round = round;
    self->kept.delta = exploration_play(&self->exploring);
    self->length = adabco_draw_direction(context->body, &self->random, self->parts.directions,
                                         round, self->direction);
    adabco_add_scaled(dim, self->x, self->kept.delta / self->length, self->direction, self->y);
    if (self->two_values) {
        adabco_add_scaled(dim, self->x, -self->kept.delta / self->length, self->direction,
                          self->second_y);
    }
    *query = (AdabcoQuery){.x = self->x, .y = self->y, .second_y = self->second_y};
    return ADABCO_OK;
}

static AdabcoStatus tell(AdabcoContext *context, void *state, const double *feedback) {
    Pbgd *self = state;
    const size_t dim = self->dim;
    const double residual = adabco_estimator_residual(
        &self->estimator, self->two_values ? (feedback[0] - feedback[1]) / 2 : *feedback);
    const double size = self->exploring.size * residual / self->kept.delta;
    const double weight = size / self->length; /* the estimate is this multiple of `direction` */
    self->kept.squares += size * size;
    if (isnan(self->radius)) {
        exploration_follow(&self->exploring, self->kept.round + 1, self->estimator.variance);
    }
    const double outer = self->exploring.outer;
    const double unit = self->kept.squares > 0 ? 1 / sqrt(self->kept.squares) : 0;
    const double rate = self->schedule == SCHEDULE_PRACTICAL
                            ? HEDGE_RATE * unit
                            : 1 / (self->estimate_bound * sqrt((double)self->kept.round));
    const double penalty = self->hedge_factor * rate * weight / outer;
    const double level = adabco_dot(dim, self->direction, self->x);
    double eta = self->kept.eta =
        self->parts.step_factor * (isnan(self->step) ? LEAST_STEP * outer * unit : self->step);
    for (size_t k = 0; k < self->experts; k++) {
        double *point = self->points + k * dim;
        self->kept.exponents[k] -= penalty * (adabco_dot(dim, self->direction, point) - level);
        adabco_add_scaled(dim, point, -eta * weight, self->direction, point);
        ADABCO_TRY(adabco_project(context, self->projectors[k], self->exploring.shrink, point));
        eta *= 2;
    }
    return ADABCO_OK;
}

static AdabcoStatus report(AdabcoContext *context, void *state, AdabcoReport *result) {
    (void)context;
    const Pbgd *self = state;
    result->eta = self->kept.eta;
    result->delta = self->kept.delta;
    result->clamped = self->exploring.clamped;
    return ADABCO_OK;
}

static void visit(void *state, AdabcoSnapshot *snapshot) {
    Pbgd *self = state;
    adabco_keep(snapshot, self->points, self->experts * self->dim * sizeof *self->points);
    ADABCO_KEEP(snapshot, self->exploring);
    ADABCO_KEEP(snapshot, self->estimator);
    ADABCO_KEEP(snapshot, self->kept);
    for (size_t k = 0; k < self->experts; k++) {
        adabco_projector_visit(self->projectors[k], snapshot);
    }
}

/* Without its first entry, this is the table for two values. */
static const AdabcoParameter parameters[] = {
    RIVAL_BASELINE_KEY(Pbgd),
    PRINTED_SCHEDULE_KEY(Pbgd),
    {"bound", ADABCO_REAL, offsetof(Pbgd, bound), "auto", "(0, inf)", NULL,
     "for the printed schedule: C with one value, L with two; by default the loss's own"},
    {"step", ADABCO_REAL, offsetof(Pbgd, step), "auto", "(0, inf)", NULL,
     "a constant eta for the slowest expert, in place of the schedule's"},
    {"radius", ADABCO_REAL, offsetof(Pbgd, radius), "auto", "(0, inf)", NULL,
     "a constant delta, in place of the schedule's"},
    {"hedge_factor", ADABCO_REAL, offsetof(Pbgd, hedge_factor), "1", "(0, 1e12]", NULL,
     "multiplies the rate at which the experts' weights learn"},
    ADABCO_DIRECTIONS_KEY(Pbgd, "sphere"),
    ADABCO_STEP_FACTOR_KEY(Pbgd),
    ADABCO_RADIUS_FACTOR_KEY(Pbgd),
    {0}};

#define PBGD(kind, table, description)                                                             \
    .module = {.name = (kind),                                                                     \
               .summary = (description),                                                           \
               .parameters = (table),                                                              \
               .state_size = sizeof(Pbgd),                                                         \
               .visit = visit},                                                                    \
    .ask = ask, .tell = tell, .report = report, .takes_start = true

const AdabcoAlgorithm pbgd_algorithm = {
    PBGD("pbgd", parameters, "Zhao, Wang, Zhang and Zhou's ensemble of steps, for moving optima"),
    .create = create};

const AdabcoAlgorithm pbgd_two_point_algorithm = {
    PBGD("pbgd-two-point", parameters + 1, "pbgd from two values a round"),
    .feedback = ADABCO_TWO_VALUES, .create = create_two_point};
