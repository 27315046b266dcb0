/* Projected gradient descent, with true gradients or with estimates from one or two values. The
 * defaults minimise each method's regret bound, derived in docs/algorithms.md. */
#include <adabco/plugin.h>

/* A default radius leaves the iterate at least this share of the body. */
static const double LEAST_SHRINK = 0.01;

typedef struct {
    AdabcoParts parts;
    double step, radius;

    double delta;  /* the radius, times its factor */
    double shrink; /* the iterate stays in this multiple of K, about the centre */
    AdabcoProjector *projector;
    AdabcoRandom random;
    size_t dim;
    double *x, *y, *second_y, *direction;
    double length; /* of `direction` */
    AdabcoEstimator estimator;
} Descent;

/* What the defaults are made from. */
typedef struct {
    double n, rounds;
    double inner, outer; /* the radii about the centre */
    double bias;         /* exploring at radius delta costs delta * L * bias a round */
} Sizes;

static AdabcoStatus start(AdabcoContext *context, Descent *self, AdabcoReport *reported) {
    self->dim = context->body->dim;
    self->x = adabco_doubles(context, self->dim);
    self->y = adabco_doubles(context, self->dim);
    self->second_y = adabco_doubles(context, self->dim);
    self->direction = adabco_doubles(context, self->dim);
    ADABCO_TRY(adabco_allocated(context));
    adabco_scale(self->dim, 1, context->start ? context->start : context->body->center, self->x);
    adabco_random_start(&self->random, context->seed, context->replicate, "directions");
    self->estimator = adabco_estimator_start(self->parts.baseline);
    reported->eta = 0;
    ADABCO_TRY(adabco_projector_create(context, &self->projector));
    return context->start ? adabco_project(context, self->projector, self->shrink, self->x)
                          : ADABCO_OK;
}

/* Refuses a default that rests on a constant which the loss does not give. */
static AdabcoStatus need(AdabcoContext *context, const AdabcoConstants *constants, unsigned flag,
                         const char *key) {
    const bool bound = flag == ADABCO_LOSS_BOUND;
    if (constants->declared & flag && (bound ? constants->loss_bound : constants->lipschitz) > 0) {
        return ADABCO_OK;
    }
    return adabco_reject(
        context,
        "algorithm.%s: needed, since the loss declares no positive %s from which to derive it", key,
        bound ? "bound" : "Lipschitz constant");
}

static AdabcoStatus measure(AdabcoContext *context, const Descent *self, Sizes *sizes) {
    *sizes = (Sizes){.n = (double)context->body->intrinsic_dim, .rounds = (double)context->rounds};
    ADABCO_TRY(adabco_body_inner_radius(context, &sizes->inner));
    if (isnan(self->step) || isnan(self->radius)) {
        ADABCO_TRY(adabco_body_farthest(context, context->body->center, &sizes->outer));
    }
    sizes->bias = 2 + sizes->outer / sizes->inner;
    return ADABCO_OK;
}

static AdabcoStatus settle_radius(AdabcoContext *context, Descent *self, const Sizes *sizes,
                                  double radius, AdabcoReport *reported) {
    if (isnan(self->radius)) {
        self->radius = fmin(radius, (1 - LEAST_SHRINK) * sizes->inner);
    }
    if (self->radius >= sizes->inner) {
        return adabco_reject(context,
                             "algorithm.radius: %g must be below the body's inner radius, %g",
                             self->radius, sizes->inner);
    }
    if (self->parts.directions == ADABCO_DIRECTIONS_AUTO) {
        self->parts.directions = ADABCO_DIRECTIONS_SPHERE;
    }
    /* Signs in every coordinate, projected onto a hull, may be longer than 1. */
    const double longest = self->parts.directions == ADABCO_DIRECTIONS_SIGNS
                               ? sqrt((double)context->body->dim / sizes->n)
                               : 1;
    const double most = fmax(self->radius, (1 - LEAST_SHRINK) * sizes->inner) / longest;
    self->delta = fmin(self->parts.radius_factor * self->radius, most);
    self->shrink = 1 - longest * self->delta / sizes->inner;
    reported->delta = 0;
    return start(context, self, reported);
}

static AdabcoStatus create_one_point(AdabcoContext *context, void *state,
                                     const AdabcoConstants *constants, AdabcoGeometry *geometry,
                                     AdabcoReport *reported) {
    (void)geometry;
    Descent *self = state;
    Sizes sizes;
    ADABCO_TRY(measure(context, self, &sizes));
    if (isnan(self->radius)) {
        ADABCO_TRY(need(context, constants, ADABCO_LOSS_BOUND, "radius"));
        ADABCO_TRY(need(context, constants, ADABCO_LIPSCHITZ, "radius"));
    }
    /* A residual from a baseline may be as large as 2 C. */
    const double size =
        sizes.n * (self->parts.baseline == ADABCO_BASELINE_NONE ? 1 : 2) * constants->loss_bound;
    const double radius =
        sqrt(sizes.outer * size / (constants->lipschitz * sizes.bias * sqrt(sizes.rounds)));
    ADABCO_TRY(settle_radius(context, self, &sizes, radius, reported));
    if (isnan(self->step)) {
        ADABCO_TRY(need(context, constants, ADABCO_LOSS_BOUND, "step"));
        self->step = sizes.outer * self->radius / (size * sqrt(sizes.rounds));
    }
    return ADABCO_OK;
}

static AdabcoStatus create_two_point(AdabcoContext *context, void *state,
                                     const AdabcoConstants *constants, AdabcoGeometry *geometry,
                                     AdabcoReport *reported) {
    (void)geometry;
    Descent *self = state;
    Sizes sizes;
    ADABCO_TRY(measure(context, self, &sizes));
    if (isnan(self->step)) {
        double diameter = 0;
        ADABCO_TRY(need(context, constants, ADABCO_LIPSCHITZ, "step"));
        ADABCO_TRY(adabco_body_diameter(context, &diameter));
        self->step = diameter / (2 * constants->lipschitz * sqrt(sizes.n * sizes.rounds));
    }
    return settle_radius(context, self, &sizes,
                         sizes.outer * sqrt(sizes.n / sizes.rounds) / sizes.bias, reported);
}

static AdabcoStatus create_ogd(AdabcoContext *context, void *state,
                               const AdabcoConstants *constants, AdabcoGeometry *geometry,
                               AdabcoReport *reported) {
    (void)geometry;
    Descent *self = state;
    self->delta = NAN;
    self->shrink = 1;
    if (isnan(self->step)) {
        double outer = 0;
        ADABCO_TRY(need(context, constants, ADABCO_LIPSCHITZ, "step"));
        ADABCO_TRY(adabco_body_farthest(context, context->body->center, &outer));
        self->step = outer / (constants->lipschitz * sqrt((double)context->rounds));
    }
    return start(context, self, reported);
}

static AdabcoStatus ask_iterate(AdabcoContext *context, void *state, uint64_t round,
                                const AdabcoConstants *constants, AdabcoQuery *query) {
    (void)context;
    (void)round;
    (void)constants;
    query->x = query->y = ((const Descent *)state)->x;
    return ADABCO_OK;
}

static AdabcoStatus ask_one(AdabcoContext *context, void *state, uint64_t round,
                            const AdabcoConstants *constants, AdabcoQuery *query) {
    (void)constants;
    Descent *self = state;
    self->length = adabco_draw_direction(context->body, &self->random, self->parts.directions,
                                         round, self->direction);
    adabco_add_scaled(self->dim, self->x, self->delta / self->length, self->direction, self->y);
    query->x = self->x;
    query->y = self->y;
    return ADABCO_OK;
}

static AdabcoStatus ask_two(AdabcoContext *context, void *state, uint64_t round,
                            const AdabcoConstants *constants, AdabcoQuery *query) {
    Descent *self = state;
    ADABCO_TRY(ask_one(context, state, round, constants, query));
    adabco_add_scaled(self->dim, self->x, -self->delta / self->length, self->direction,
                      self->second_y);
    query->second_y = self->second_y;
    return ADABCO_OK;
}

static AdabcoStatus descend(AdabcoContext *context, Descent *self, double weight,
                            const double *direction) {
    adabco_add_scaled(self->dim, self->x, -self->parts.step_factor * self->step * weight, direction,
                      self->x);
    return adabco_project(context, self->projector, self->shrink, self->x);
}

/* The estimate is (n / delta) value u. */
static AdabcoStatus descend_by_value(AdabcoContext *context, Descent *self, double value) {
    const double n = (double)context->body->intrinsic_dim;
    return descend(context, self, n * value / (self->delta * self->length), self->direction);
}

static AdabcoStatus tell_gradient(AdabcoContext *context, void *state, const double *feedback) {
    return descend(context, state, 1, feedback);
}

static AdabcoStatus tell_one_point(AdabcoContext *context, void *state, const double *feedback) {
    Descent *self = state;
    return descend_by_value(context, self, adabco_estimator_residual(&self->estimator, *feedback));
}

static AdabcoStatus tell_two_point(AdabcoContext *context, void *state, const double *feedback) {
    return descend_by_value(context, state, (feedback[0] - feedback[1]) / 2);
}

static AdabcoStatus report(AdabcoContext *context, void *state, AdabcoReport *result) {
    (void)context;
    const Descent *self = state;
    result->eta = self->parts.step_factor * self->step;
    result->delta = self->delta;
    return ADABCO_OK;
}

static void visit(void *state, AdabcoSnapshot *snapshot) {
    Descent *self = state;
    adabco_keep(snapshot, self->x, self->dim * sizeof *self->x);
    ADABCO_KEEP(snapshot, self->estimator);
    adabco_projector_visit(self->projector, snapshot);
}

/* clang-format off */
#define STEP_KEYS                                                                                  \
    {"step", ADABCO_REAL, offsetof(Descent, step), "auto", "(0, inf)", NULL,                       \
     "eta; by default the value from the algorithm's regret bound"},                               \
    ADABCO_STEP_FACTOR_KEY(Descent)

#define RADIUS_KEYS                                                                                \
    {"radius", ADABCO_REAL, offsetof(Descent, radius), "auto", "(0, inf)", NULL,                   \
     "delta, the distance from the iterate to the played point; by default from the regret bound"},\
    ADABCO_RADIUS_FACTOR_KEY(Descent), ADABCO_DIRECTIONS_KEY(Descent, "sphere")
/* clang-format on */

static const AdabcoParameter ogd_keys[] = {STEP_KEYS, {0}};
static const AdabcoParameter two_point_keys[] = {STEP_KEYS, RADIUS_KEYS, {0}};
static const AdabcoParameter fkm_keys[] = {
    STEP_KEYS, RADIUS_KEYS, ADABCO_BASELINE_KEY(Descent, "none"), {0}};
static const AdabcoParameter residual_keys[] = {
    STEP_KEYS, RADIUS_KEYS, ADABCO_BASELINE_KEY(Descent, "previous"), {0}};

#define DESCENT(kind, table, description)                                                          \
    .module = {.name = (kind),                                                                     \
               .summary = (description),                                                           \
               .parameters = (table),                                                              \
               .state_size = sizeof(Descent),                                                      \
               .visit = visit},                                                                    \
    .report = report, .takes_start = true

const AdabcoAlgorithm ogd_algorithm = {
    DESCENT("ogd", ogd_keys, "projected descent with true gradients: the full-information floor"),
    .feedback = ADABCO_GRADIENT, .create = create_ogd, .ask = ask_iterate, .tell = tell_gradient};

const AdabcoAlgorithm fkm_algorithm = {
    DESCENT("fkm", fkm_keys, "Flaxman, Kalai and McMahan's descent from one value a round"),
    .create = create_one_point, .ask = ask_one, .tell = tell_one_point};

const AdabcoAlgorithm residual_algorithm = {
    DESCENT("residual", residual_keys,
            "fkm on the change in feedback (Zhang, Zhou, Ji and Zavlanos)"),
    .create = create_one_point, .ask = ask_one, .tell = tell_one_point};

const AdabcoAlgorithm two_point_algorithm = {
    DESCENT("two-point", two_point_keys,
            "descent from two values a round (Agarwal, Dekel and Xiao; Shamir)"),
    .feedback = ADABCO_TWO_VALUES, .create = create_two_point, .ask = ask_two,
    .tell = tell_two_point};
