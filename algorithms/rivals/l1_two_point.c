/* Dual averaging from two values, with directions on the l1 sphere (Akhavan, Chzhen, Pontil and
 * Tsybakov). For zeta uniform on that sphere in d coordinates, the plays are x +- h zeta, and
 *
 *     g = (d / 2h) (f_+ - f_-) sign(zeta).
 *
 * The authors evaluate outside K. Here the iterate keeps far enough inside instead. */
#include "common.h"

enum { SCHEDULE_PRINTED_NOISY = SCHEDULE_DECLARED + 1 };
enum { MAP_AUTO, MAP_EUCLIDEAN, MAP_ENTROPY };

/* eta = R_V / sqrt(STEP_DIVISOR * the sum of the estimates' squared dual norms) */
static const double STEP_DIVISOR = 2.75;

typedef struct {
    AdabcoParts parts;
    int schedule, map;

    size_t dim;
    double range;        /* R_V, the root of the map's range over K */
    double first_radius; /* the printed h_1 */
    AdabcoProjector *projector;
    AdabcoRandom random;
    double *x, *y, *second_y, *direction, *signs;
    double *origin; /* the first point or, for the entropy, its logarithms */
    double *total;  /* of the estimates */

    Exploration exploring;
    AdabcoEstimator estimator;
    struct {
        double squares, eta;
    } kept;
} L1TwoPoint;

/* For a loss that is Lipschitz in the map's own norm: p = q = 2, or p = q = 1. */
static double printed_radius(const L1TwoPoint *self) {
    const double d = (double)self->dim, p = self->map == MAP_ENTROPY ? 1 : 2;
    const double b = (p < log(d) ? p * pow(d, 1 / p) : exp(1) * log(d)) / (d + 1);
    return self->schedule == SCHEDULE_PRINTED_NOISY
               ? pow(d, 1 - 0.5 / p) * sqrt(1.25 * self->range / b)
               : 0.015 * self->range * sqrt(d) / b;
}

/* The entropy's iterate is shrunk towards the centre, so a start is first moved out as far. */
static void set_origin(const AdabcoContext *context, L1TwoPoint *self) {
    const double *first = rival_first_point(context), *center = context->body->center;
    const double shrink = self->exploring.shrink;
    const double factor = adabco_body_gauge(context, first) < 0.999 * shrink ? 1 / shrink : 1;
    for (size_t i = 0; i < self->dim; i++) {
        self->origin[i] =
            self->map == MAP_ENTROPY ? log(center[i] + factor * (first[i] - center[i])) : first[i];
    }
}

static AdabcoStatus create(AdabcoContext *context, void *state, const AdabcoConstants *constants,
                           AdabcoGeometry *geometry, AdabcoReport *reported) {
    (void)geometry;
    L1TwoPoint *self = state;
    const size_t dim = self->dim = context->body->dim;
    const bool simplex = context->body->shape == ADABCO_SIMPLEX;
    if (self->map == MAP_AUTO) {
        self->map = simplex ? MAP_ENTROPY : MAP_EUCLIDEAN;
    } else if (self->map == MAP_ENTROPY && !simplex) {
        return adabco_reject(context, "algorithm.map: entropy needs a simplex, not a %s",
                             context->body->kind);
    }
    self->x = adabco_doubles(context, dim);
    self->y = adabco_doubles(context, dim);
    self->second_y = adabco_doubles(context, dim);
    self->direction = adabco_doubles(context, dim);
    self->signs = adabco_doubles(context, dim);
    self->origin = adabco_doubles(context, dim);
    self->total = adabco_doubles(context, dim);
    ADABCO_TRY(adabco_allocated(context));

    ADABCO_TRY(exploration_create(context, constants, pow((double)dim, 1.5), 1,
                                  self->parts.radius_factor, &self->exploring));
    set_origin(context, self);
    self->range = self->map == MAP_ENTROPY ? sqrt(log((double)dim)) : self->exploring.outer;
    self->first_radius = printed_radius(self);
    self->estimator = adabco_estimator_start(ADABCO_BASELINE_NONE);
    adabco_random_start(&self->random, context->seed, context->replicate, "directions");
    reported->eta = reported->delta = 0;
    return adabco_projector_create(context, &self->projector);
}

static AdabcoStatus find_iterate(AdabcoContext *context, L1TwoPoint *self) {
    adabco_add_scaled(self->dim, self->origin, -self->kept.eta, self->total, self->x);
    if (self->map == MAP_EUCLIDEAN) {
        return adabco_project(context, self->projector, self->exploring.shrink, self->x);
    }
    rival_softmax(self->dim, self->x, self->x);
    adabco_scale(self->dim, self->exploring.shrink, self->x, self->x);
    adabco_add_scaled(self->dim, self->x, 1 - self->exploring.shrink, context->body->center,
                      self->x);
    return ADABCO_OK;
}

ADABCO_KERNEL static double make_laplace(size_t count, const double *signs, double *uniforms) {
    double length = 0;
#pragma omp simd reduction(+ : length)
    for (size_t i = 0; i < count; i++) {
        const double size = -log(uniforms[i]);
        uniforms[i] = signs[i] * size;
        length += size;
    }
    return length;
}

/* Laplace variables, within the hull. Returns their l1 length before that projection. */
static double draw(const AdabcoBody *body, L1TwoPoint *self, uint64_t round) {
    adabco_signs(&self->random, round * self->dim, self->dim, self->signs);
    for (size_t i = 0; i < self->dim; i++) {
        self->direction[i] = adabco_uniform(&self->random, round * self->dim + i);
    }
    const double length = make_laplace(self->dim, self->signs, self->direction);
    adabco_body_flatten(body, self->direction);
    return length;
}

static AdabcoStatus ask(AdabcoContext *context, void *state, uint64_t round,
                        const AdabcoConstants *constants, AdabcoQuery *query) {
    (void)constants;
    L1TwoPoint *self = state;
    if (self->schedule == SCHEDULE_PRACTICAL) {
        exploration_follow(&self->exploring, round, self->estimator.variance);
    } else {
        const double root = sqrt((double)round);
        const double decay = self->schedule == SCHEDULE_PRINTED_NOISY ? sqrt(root) : root;
        exploration_set(&self->exploring,
                        lesser(self->first_radius / decay, self->exploring.inner / 2));
    }
    ADABCO_TRY(find_iterate(context, self));
    const double reach = exploration_play(&self->exploring) / draw(context->body, self, round);
    adabco_add_scaled(self->dim, self->x, reach, self->direction, self->y);
    adabco_add_scaled(self->dim, self->x, -reach, self->direction, self->second_y);
    *query = (AdabcoQuery){.x = self->x, .y = self->y, .second_y = self->second_y};
    return ADABCO_OK;
}

static AdabcoStatus tell(AdabcoContext *context, void *state, const double *feedback) {
    (void)context;
    L1TwoPoint *self = state;
    const double d = (double)self->dim;
    const double residual =
        adabco_estimator_residual(&self->estimator, (feedback[0] - feedback[1]) / 2);
    const double weight = d * residual / self->exploring.delta;
    adabco_add_scaled(self->dim, self->total, weight, self->signs, self->total);
    self->kept.squares += weight * weight * (self->map == MAP_ENTROPY ? 1 : d);
    if (self->kept.squares > 0) {
        self->kept.eta =
            self->parts.step_factor * self->range / sqrt(STEP_DIVISOR * self->kept.squares);
    }
    return ADABCO_OK;
}

static AdabcoStatus report(AdabcoContext *context, void *state, AdabcoReport *result) {
    (void)context;
    const L1TwoPoint *self = state;
    result->eta = self->kept.eta;
    result->delta = self->exploring.delta;
    result->clamped = self->exploring.clamped;
    return ADABCO_OK;
}

static void visit(void *state, AdabcoSnapshot *snapshot) {
    L1TwoPoint *self = state;
    adabco_keep(snapshot, self->total, self->dim * sizeof *self->total);
    ADABCO_KEEP(snapshot, self->exploring);
    ADABCO_KEEP(snapshot, self->estimator);
    ADABCO_KEEP(snapshot, self->kept);
    adabco_projector_visit(self->projector, snapshot);
}

static const char *const schedules[] = {"practical", "printed", "printed-noisy", NULL};
static const char *const maps[] = {"auto", "euclidean", "entropy", NULL};

static const AdabcoParameter parameters[] = {
    {"schedule", ADABCO_CHOICE, offsetof(L1TwoPoint, schedule), "practical", NULL, schedules,
     "the radius: from the measured noise, or the authors' for exact or for noisy values"},
    {"map", ADABCO_CHOICE, offsetof(L1TwoPoint, map), "auto", NULL, maps,
     "the regulariser (auto: the entropy on a simplex)"},
    ADABCO_STEP_FACTOR_KEY(L1TwoPoint),
    ADABCO_RADIUS_FACTOR_KEY(L1TwoPoint),
    {0}};

const AdabcoAlgorithm l1_two_point_algorithm = {
    .module = {.name = "l1-two-point",
               .summary = "Akhavan, Chzhen, Pontil and Tsybakov's two values on the l1 sphere",
               .parameters = parameters,
               .state_size = sizeof(L1TwoPoint),
               .visit = visit},
    .feedback = ADABCO_TWO_VALUES,
    .create = create,
    .ask = ask,
    .tell = tell,
    .report = report,
    .takes_start = true,
    .anytime = true};
