/* Projected gradient descent, with true gradients or with estimates from one or two values. The
 * textbook constants minimise each method's regret bound. docs/rivals.md has the practical
 * schedules of ogd and two-point. */
#include "rivals/common.h"

typedef struct {
    AdabcoParts parts;
    int schedule;
    double step, radius; /* NaN after `create` where they follow the feedback */

    Exploration exploring;
    AdabcoProjector *projector;
    AdabcoRandom random;
    size_t dim;
    double *x, *y, *second_y, *direction;
    double length; /* of `direction` */
    AdabcoEstimator estimator;
    struct {
        double squares, curvature; /* the sums of |g|^2 and of sigma_t */
        double eta, delta;         /* of the latest round */
    } kept;
} Descent;

static AdabcoStatus start(AdabcoContext *context, Descent *self, AdabcoReport *reported) {
    self->dim = context->body->dim;
    self->x = adabco_doubles(context, self->dim);
    self->y = adabco_doubles(context, self->dim);
    self->second_y = adabco_doubles(context, self->dim);
    self->direction = adabco_doubles(context, self->dim);
    ADABCO_TRY(adabco_allocated(context));
    adabco_scale(self->dim, 1, rival_first_point(context), self->x);
    adabco_random_start(&self->random, context->seed, context->replicate, "directions");
    self->estimator = adabco_estimator_start(self->parts.baseline);
    reported->eta = 0;
    ADABCO_TRY(adabco_projector_create(context, &self->projector));
    return context->start
               ? adabco_project(context, self->projector, self->exploring.shrink, self->x)
               : ADABCO_OK;
}

static AdabcoStatus measure(AdabcoContext *context, Descent *self,
                            const AdabcoConstants *constants) {
    ADABCO_TRY(exploration_create(context, constants, (double)context->body->intrinsic_dim,
                                  rival_longest_direction(context->body, &self->parts),
                                  self->parts.radius_factor, &self->exploring));
    return exploration_check(context, &self->exploring, self->radius);
}

/* In the regret bounds, exploring at radius delta costs this many L delta a round. */
static double bias(const Descent *self) {
    return 2 + self->exploring.outer / self->exploring.inner;
}

static void fix_radius(Descent *self, double radius) {
    if (isnan(self->radius)) {
        self->radius = fmin(radius, ADABCO_DELTA_MAX * self->exploring.inner);
    }
    exploration_set(&self->exploring, self->radius);
}

static AdabcoStatus create_one_point(AdabcoContext *context, void *state,
                                     const AdabcoConstants *constants, AdabcoGeometry *geometry,
                                     AdabcoReport *reported) {
    (void)geometry;
    Descent *self = state;
    ADABCO_TRY(measure(context, self, constants));
    double bound = 0, lipschitz = 0;
    if (isnan(self->radius)) {
        ADABCO_TRY(rival_need(context, constants, ADABCO_LOSS_BOUND, "radius", &bound));
        ADABCO_TRY(rival_need(context, constants, ADABCO_LIPSCHITZ, "radius", &lipschitz));
    } else if (isnan(self->step)) {
        ADABCO_TRY(rival_need(context, constants, ADABCO_LOSS_BOUND, "step", &bound));
    }
    /* A residual from a baseline may be as large as 2 C. */
    const double size =
        self->exploring.size * (self->parts.baseline == ADABCO_BASELINE_NONE ? 1 : 2) * bound;
    const double outer = self->exploring.outer, root = sqrt((double)context->rounds);
    fix_radius(self, sqrt(outer * size / (lipschitz * bias(self) * root)));
    if (isnan(self->step)) {
        self->step = outer * self->radius / (size * root);
    }
    reported->delta = 0;
    return start(context, self, reported);
}

static AdabcoStatus create_two_point(AdabcoContext *context, void *state,
                                     const AdabcoConstants *constants, AdabcoGeometry *geometry,
                                     AdabcoReport *reported) {
    (void)geometry;
    Descent *self = state;
    const double n = (double)context->body->intrinsic_dim, rounds = (double)context->rounds;
    const bool textbook = self->schedule == SCHEDULE_DECLARED;
    ADABCO_TRY(measure(context, self, constants));
    if (textbook && isnan(self->step)) {
        double diameter = 0, lipschitz = 0;
        ADABCO_TRY(rival_need(context, constants, ADABCO_LIPSCHITZ, "step", &lipschitz));
        ADABCO_TRY(adabco_body_diameter(context, &diameter));
        self->step = diameter / (2 * lipschitz * sqrt(n * rounds));
    }
    if (textbook || !isnan(self->radius)) {
        fix_radius(self, self->exploring.outer * sqrt(n / rounds) / bias(self));
    }
    reported->delta = 0;
    return start(context, self, reported);
}

static double curvature(const AdabcoConstants *constants) {
    return constants->declared & ADABCO_CURVATURE ? constants->strong_convexity : 0;
}

static AdabcoStatus create_ogd(AdabcoContext *context, void *state,
                               const AdabcoConstants *constants, AdabcoGeometry *geometry,
                               AdabcoReport *reported) {
    (void)geometry;
    Descent *self = state;
    self->exploring.shrink = 1;
    self->kept.delta = NAN;
    if (isnan(self->step)) {
        ADABCO_TRY(adabco_body_farthest(context, context->body->center, &self->exploring.outer));
    }
    if (isnan(self->step) && (self->schedule == SCHEDULE_DECLARED || curvature(constants) == 0)) {
        double lipschitz = 0;
        ADABCO_TRY(rival_need(context, constants, ADABCO_LIPSCHITZ, "step", &lipschitz));
        self->step = self->exploring.outer / (lipschitz * sqrt((double)context->rounds));
    }
    return start(context, self, reported);
}

static AdabcoStatus ask_iterate(AdabcoContext *context, void *state, uint64_t round,
                                const AdabcoConstants *constants, AdabcoQuery *query) {
    (void)context;
    (void)round;
    Descent *self = state;
    self->kept.curvature += curvature(constants);
    query->x = query->y = self->x;
    return ADABCO_OK;
}

static AdabcoStatus ask_one(AdabcoContext *context, void *state, uint64_t round,
                            const AdabcoConstants *constants, AdabcoQuery *query) {
    Descent *self = state;
    self->kept.curvature += curvature(constants);
    self->kept.delta = exploration_play(&self->exploring);
    self->length = adabco_draw_direction(context->body, &self->random, self->parts.directions,
                                         round, self->direction);
    adabco_add_scaled(self->dim, self->x, self->kept.delta / self->length, self->direction,
                      self->y);
    query->x = self->x;
    query->y = self->y;
    return ADABCO_OK;
}

static AdabcoStatus ask_two(AdabcoContext *context, void *state, uint64_t round,
                            const AdabcoConstants *constants, AdabcoQuery *query) {
    Descent *self = state;
    ADABCO_TRY(ask_one(context, state, round, constants, query));
    adabco_add_scaled(self->dim, self->x, -self->kept.delta / self->length, self->direction,
                      self->second_y);
    query->second_y = self->second_y;
    return ADABCO_OK;
}

/* The practical step is 1 / (sigma_1 + ... + sigma_t), but never above the step that suits a loss
 * without curvature, which is `length` over the root of the summed squared gradients. */
static AdabcoStatus descend(AdabcoContext *context, Descent *self, double weight,
                            const double *direction, double length) {
    double step = self->step;
    if (isnan(step)) {
        const double inverse = greater(self->kept.curvature, sqrt(self->kept.squares) / length);
        step = inverse > 0 ? 1 / inverse : 0;
    }
    self->kept.eta = self->parts.step_factor * step;
    adabco_add_scaled(self->dim, self->x, -self->kept.eta * weight, direction, self->x);
    return adabco_project(context, self->projector, self->exploring.shrink, self->x);
}

static AdabcoStatus tell_gradient(AdabcoContext *context, void *state, const double *feedback) {
    Descent *self = state;
    if (isnan(self->step)) {
        adabco_scale(self->dim, 1, feedback, self->direction);
        adabco_body_flatten(context->body, self->direction);
        self->kept.squares += adabco_dot(self->dim, self->direction, self->direction);
    }
    return descend(context, self, 1, feedback, 2 * self->exploring.outer);
}

/* The estimate is (n / delta) r u, for the residual r of the value. */
static AdabcoStatus tell_value(AdabcoContext *context, void *state, const double *value) {
    Descent *self = state;
    const double sized = self->exploring.size * adabco_estimator_residual(&self->estimator, *value);
    const double length = sized / self->kept.delta;
    self->kept.squares += length * length;
    if (isnan(self->radius)) {
        exploration_follow(&self->exploring, (uint64_t)self->estimator.rounds + 1,
                           self->estimator.variance);
    }
    return descend(context, self, sized / (self->kept.delta * self->length), self->direction,
                   self->exploring.outer / 2);
}

static AdabcoStatus tell_two_values(AdabcoContext *context, void *state, const double *feedback) {
    const double difference = (feedback[0] - feedback[1]) / 2;
    return tell_value(context, state, &difference);
}

static AdabcoStatus report(AdabcoContext *context, void *state, AdabcoReport *result) {
    (void)context;
    const Descent *self = state;
    result->eta = self->kept.eta;
    result->delta = self->kept.delta;
    result->clamped = self->exploring.clamped;
    return ADABCO_OK;
}

static void visit(void *state, AdabcoSnapshot *snapshot) {
    Descent *self = state;
    adabco_keep(snapshot, self->x, self->dim * sizeof *self->x);
    ADABCO_KEEP(snapshot, self->estimator);
    ADABCO_KEEP(snapshot, self->exploring);
    ADABCO_KEEP(snapshot, self->kept);
    adabco_projector_visit(self->projector, snapshot);
}

/* clang-format off */
#define STEP_KEYS                                                                                  \
    {"step", ADABCO_REAL, offsetof(Descent, step), "auto", "(0, inf)", NULL,                       \
     "a constant eta, in place of the algorithm's own"},                                           \
    ADABCO_STEP_FACTOR_KEY(Descent)

#define RADIUS_KEYS                                                                                \
    {"radius", ADABCO_REAL, offsetof(Descent, radius), "auto", "(0, inf)", NULL,                   \
     "a constant delta, the distance from the iterate to the played point"},                       \
    ADABCO_RADIUS_FACTOR_KEY(Descent), ADABCO_DIRECTIONS_KEY(Descent, "sphere")
/* clang-format on */

static const AdabcoParameter ogd_keys[] = {TEXTBOOK_SCHEDULE_KEY(Descent), STEP_KEYS, {0}};
static const AdabcoParameter two_point_keys[] = {
    TEXTBOOK_SCHEDULE_KEY(Descent), STEP_KEYS, RADIUS_KEYS, {0}};
static const AdabcoParameter fkm_keys[] = {
    STEP_KEYS, RADIUS_KEYS, ADABCO_BASELINE_KEY(Descent, "none"), {0}};
static const AdabcoParameter residual_keys[] = {
    STEP_KEYS, RADIUS_KEYS, ADABCO_BASELINE_KEY(Descent, "previous"), {0}};

#define DESCENT(kind, table, rule_revision, description)                                           \
    .module = {.name = (kind),                                                                     \
               .summary = (description),                                                           \
               .parameters = (table),                                                              \
               .state_size = sizeof(Descent),                                                      \
               .revision = (rule_revision),                                                        \
               .visit = visit},                                                                    \
    .report = report, .takes_start = true

const AdabcoAlgorithm ogd_algorithm = {
    DESCENT("ogd", ogd_keys, 1,
            "projected descent with true gradients: the full-information floor"),
    .feedback = ADABCO_GRADIENT, .create = create_ogd, .ask = ask_iterate, .tell = tell_gradient};

const AdabcoAlgorithm fkm_algorithm = {
    DESCENT("fkm", fkm_keys, 0, "Flaxman, Kalai and McMahan's descent from one value a round"),
    .create = create_one_point, .ask = ask_one, .tell = tell_value};

const AdabcoAlgorithm residual_algorithm = {
    DESCENT("residual", residual_keys, 0,
            "fkm on the change in feedback (Zhang, Zhou, Ji and Zavlanos)"),
    .create = create_one_point, .ask = ask_one, .tell = tell_value};

const AdabcoAlgorithm two_point_algorithm = {
    DESCENT("two-point", two_point_keys, 1,
            "descent from two values a round (Agarwal, Dekel and Xiao; Shamir)"),
    .feedback = ADABCO_TWO_VALUES, .create = create_two_point, .ask = ask_two,
    .tell = tell_two_values};
