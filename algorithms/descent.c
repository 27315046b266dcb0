/* Projected gradient descent, with true gradients or with estimates from one or two values. The
 * defaults minimise each method's regret bound, derived in docs/algorithms.md. */
#include <adabco/plugin.h>

/* A default radius leaves the iterate at least this share of the body. */
static const double LEAST_SHRINK = 0.01;

typedef struct {
    double step, radius;

    double shrink; /* the iterate stays in this multiple of K, about the centre */
    AdabcoProjector *projector;
    AdabcoRandom random;
    size_t dim;
    double *x, *y, *second_y, *direction;
    double length;   /* of `direction` */
    double previous; /* the last feedback; NaN before the first */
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
    self->previous = NAN;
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
    self->shrink = 1 - self->radius / sizes->inner;
    reported->delta = 0;
    return start(context, self, reported);
}

/* `reach` times C bounds the number that multiplies the direction. */
static AdabcoStatus create_one_point(AdabcoContext *context, Descent *self,
                                     const AdabcoConstants *constants, double reach,
                                     AdabcoReport *reported) {
    Sizes sizes;
    ADABCO_TRY(measure(context, self, &sizes));
    if (isnan(self->radius)) {
        ADABCO_TRY(need(context, constants, ADABCO_LOSS_BOUND, "radius"));
        ADABCO_TRY(need(context, constants, ADABCO_LIPSCHITZ, "radius"));
    }
    const double size = sizes.n * reach * constants->loss_bound;
    const double radius =
        sqrt(sizes.outer * size / (constants->lipschitz * sizes.bias * sqrt(sizes.rounds)));
    ADABCO_TRY(settle_radius(context, self, &sizes, radius, reported));
    if (isnan(self->step)) {
        ADABCO_TRY(need(context, constants, ADABCO_LOSS_BOUND, "step"));
        self->step = sizes.outer * self->radius / (size * sqrt(sizes.rounds));
    }
    return ADABCO_OK;
}

static AdabcoStatus create_fkm(AdabcoContext *context, void *state,
                               const AdabcoConstants *constants, AdabcoGeometry *geometry,
                               AdabcoReport *reported) {
    (void)geometry;
    return create_one_point(context, state, constants, 1, reported);
}

static AdabcoStatus create_residual(AdabcoContext *context, void *state,
                                    const AdabcoConstants *constants, AdabcoGeometry *geometry,
                                    AdabcoReport *reported) {
    (void)geometry;
    return create_one_point(context, state, constants, 2, reported);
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
    self->radius = NAN;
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
    /* Normals have single precision, so in a hull of one dimension they can cancel exactly. */
    uint64_t position = round * self->dim;
    do {
        adabco_normals(&self->random, position++, self->dim, self->direction);
        adabco_body_flatten(context->body, self->direction);
        self->length = adabco_norm(self->dim, self->direction);
    } while (self->length < 1e-10);
    adabco_add_scaled(self->dim, self->x, self->radius / self->length, self->direction, self->y);
    query->x = self->x;
    query->y = self->y;
    return ADABCO_OK;
}

static AdabcoStatus ask_two(AdabcoContext *context, void *state, uint64_t round,
                            const AdabcoConstants *constants, AdabcoQuery *query) {
    Descent *self = state;
    ADABCO_TRY(ask_one(context, state, round, constants, query));
    adabco_add_scaled(self->dim, self->x, -self->radius / self->length, self->direction,
                      self->second_y);
    query->second_y = self->second_y;
    return ADABCO_OK;
}

static AdabcoStatus descend(AdabcoContext *context, Descent *self, double weight,
                            const double *direction) {
    adabco_add_scaled(self->dim, self->x, -self->step * weight, direction, self->x);
    return adabco_project(context, self->projector, self->shrink, self->x);
}

/* The estimate is (n / delta) value u. */
static AdabcoStatus descend_by_value(AdabcoContext *context, Descent *self, double value) {
    const double n = (double)context->body->intrinsic_dim;
    return descend(context, self, n * value / (self->radius * self->length), self->direction);
}

static AdabcoStatus tell_gradient(AdabcoContext *context, void *state, const double *feedback) {
    return descend(context, state, 1, feedback);
}

static AdabcoStatus tell_fkm(AdabcoContext *context, void *state, const double *feedback) {
    return descend_by_value(context, state, *feedback);
}

static AdabcoStatus tell_residual(AdabcoContext *context, void *state, const double *feedback) {
    Descent *self = state;
    const double change = isnan(self->previous) ? 0 : *feedback - self->previous;
    self->previous = *feedback;
    return descend_by_value(context, self, change);
}

static AdabcoStatus tell_two_point(AdabcoContext *context, void *state, const double *feedback) {
    return descend_by_value(context, state, (feedback[0] - feedback[1]) / 2);
}

static AdabcoStatus report(AdabcoContext *context, void *state, AdabcoReport *result) {
    (void)context;
    result->eta = ((const Descent *)state)->step;
    result->delta = ((const Descent *)state)->radius;
    return ADABCO_OK;
}

static void visit(void *state, AdabcoSnapshot *snapshot) {
    Descent *self = state;
    adabco_keep(snapshot, self->x, self->dim * sizeof *self->x);
    ADABCO_KEEP(snapshot, self->previous);
    adabco_projector_visit(self->projector, snapshot);
}

/* Without its first entry, this is the table of ogd. */
static const AdabcoParameter parameters[] = {
    {"radius", ADABCO_REAL, offsetof(Descent, radius), "auto", "(0, inf)", NULL,
     "delta, the distance from the iterate to the played point; by default from the regret bound"},
    {"step", ADABCO_REAL, offsetof(Descent, step), "auto", "(0, inf)", NULL,
     "eta; by default the value from the algorithm's regret bound"},
    {0}};

#define DESCENT(kind, table, description)                                                          \
    .module = {.name = (kind),                                                                     \
               .summary = (description),                                                           \
               .parameters = (table),                                                              \
               .state_size = sizeof(Descent),                                                      \
               .visit = visit},                                                                    \
    .report = report, .takes_start = true

const AdabcoAlgorithm ogd_algorithm = {
    DESCENT("ogd", parameters + 1,
            "projected descent with true gradients: the full-information floor"),
    .feedback = ADABCO_GRADIENT, .create = create_ogd, .ask = ask_iterate, .tell = tell_gradient};

const AdabcoAlgorithm fkm_algorithm = {
    DESCENT("fkm", parameters, "Flaxman, Kalai and McMahan's descent from one value a round"),
    .create = create_fkm, .ask = ask_one, .tell = tell_fkm};

const AdabcoAlgorithm residual_algorithm = {
    DESCENT("residual", parameters, "fkm on the change in feedback (Zhang, Zhou, Ji and Zavlanos)"),
    .create = create_residual, .ask = ask_one, .tell = tell_residual};

const AdabcoAlgorithm two_point_algorithm = {
    DESCENT("two-point", parameters,
            "descent from two values a round (Agarwal, Dekel and Xiao; Shamir)"),
    .feedback = ADABCO_TWO_VALUES, .create = create_two_point, .ask = ask_two,
    .tell = tell_two_point};
