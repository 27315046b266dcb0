/* Simultaneous perturbation stochastic approximation (Spall). Step k takes two rounds, which play
 * x + c_k D and x - c_k D for random signs D, each projected onto K. Then
 *
 *     x <- projection of x - a_k (f_+ - f_-) D / (2 c_k). */
#include <adabco/plugin.h>

/* Spall's advice: a_k = a / (k + A)^0.602 and c_k = c / k^0.101, with A a tenth of the steps. */
static const double STEP_EXPONENT = 0.602, RADIUS_EXPONENT = 0.101, OFFSET_SHARE = 0.1;

/* The default c, in inner radii. */
static const double RADIUS_SHARE = 0.1;

typedef struct {
    AdabcoParts parts;
    double step, radius; /* a and c */
    double offset;       /* A */

    AdabcoProjector *projector;
    AdabcoRandom random;
    size_t dim;
    double *x, *y, *direction;

    struct {
        double step, radius; /* a_k and c_k */
        double unit;         /* D is this multiple of `direction` */
        double first_value;
        uint64_t round;
    } kept;
} Spsa;

/* By default the first moves are about c / 2 long. */
static AdabcoStatus settle(AdabcoContext *context, Spsa *self, const AdabcoConstants *constants) {
    self->offset = OFFSET_SHARE * (double)context->rounds / 2;
    if (isnan(self->radius)) {
        ADABCO_TRY(adabco_body_inner_radius(context, &self->radius));
        self->radius *= RADIUS_SHARE;
    }
    if (!isnan(self->step)) {
        return ADABCO_OK;
    }
    if (!(constants->declared & ADABCO_LIPSCHITZ && constants->lipschitz > 0)) {
        return adabco_reject(context, "algorithm.step: needed, since the loss declares no positive "
                                      "Lipschitz constant from which to derive it");
    }
    const double length = constants->lipschitz * sqrt((double)context->body->intrinsic_dim);
    self->step = self->radius / (2 * length) * pow(1 + self->offset, STEP_EXPONENT);
    return ADABCO_OK;
}

static AdabcoStatus create(AdabcoContext *context, void *state, const AdabcoConstants *constants,
                           AdabcoGeometry *geometry, AdabcoReport *reported) {
    (void)geometry;
    Spsa *self = state;
    ADABCO_TRY(settle(context, self, constants));
    self->dim = context->body->dim;
    self->x = adabco_doubles(context, self->dim);
    self->y = adabco_doubles(context, self->dim);
    self->direction = adabco_doubles(context, self->dim);
    ADABCO_TRY(adabco_allocated(context));
    adabco_scale(self->dim, 1, context->start ? context->start : context->body->center, self->x);
    adabco_random_start(&self->random, context->seed, context->replicate, "directions");
    if (self->parts.directions == ADABCO_DIRECTIONS_AUTO) {
        self->parts.directions = ADABCO_DIRECTIONS_SIGNS;
    }
    reported->eta = reported->delta = 0;
    return adabco_projector_create(context, &self->projector);
}

static void begin_step(const AdabcoBody *body, Spsa *self, uint64_t step) {
    const double k = (double)step;
    self->kept.step = self->parts.step_factor * self->step * pow(k + self->offset, -STEP_EXPONENT);
    self->kept.radius = self->parts.radius_factor * self->radius * pow(k, -RADIUS_EXPONENT);
    self->kept.unit =
        sqrt((double)body->intrinsic_dim) /
        adabco_draw_direction(body, &self->random, self->parts.directions, step, self->direction);
}

static AdabcoStatus ask(AdabcoContext *context, void *state, uint64_t round,
                        const AdabcoConstants *constants, AdabcoQuery *query) {
    (void)constants;
    Spsa *self = state;
    self->kept.round = round;
    if (round % 2) {
        begin_step(context->body, self, (round + 1) / 2);
    }
    const double length = self->kept.radius * self->kept.unit;
    adabco_add_scaled(self->dim, self->x, round % 2 ? length : -length, self->direction, self->y);
    query->x = self->x;
    query->y = self->y;
    return adabco_project(context, self->projector, 1, self->y);
}

static AdabcoStatus tell(AdabcoContext *context, void *state, const double *feedback) {
    Spsa *self = state;
    if (self->kept.round % 2) {
        self->kept.first_value = *feedback;
        return ADABCO_OK;
    }
    const double slope = (self->kept.first_value - *feedback) / (2 * self->kept.radius);
    adabco_add_scaled(self->dim, self->x, -self->kept.step * slope * self->kept.unit,
                      self->direction, self->x);
    return adabco_project(context, self->projector, 1, self->x);
}

static AdabcoStatus report(AdabcoContext *context, void *state, AdabcoReport *result) {
    (void)context;
    const Spsa *self = state;
    result->eta = self->kept.step;
    result->delta = self->kept.radius;
    return ADABCO_OK;
}

static void visit(void *state, AdabcoSnapshot *snapshot) {
    Spsa *self = state;
    adabco_keep(snapshot, self->x, self->dim * sizeof *self->x);
    adabco_keep(snapshot, self->direction, self->dim * sizeof *self->direction);
    ADABCO_KEEP(snapshot, self->kept);
    adabco_projector_visit(self->projector, snapshot);
}

static const AdabcoParameter parameters[] = {
    {"step", ADABCO_REAL, offsetof(Spsa, step), "auto", "(0, inf)", NULL,
     "a, in the step a / (k + T/20)^0.602; by default the first moves are about c / 2 long"},
    {"radius", ADABCO_REAL, offsetof(Spsa, radius), "auto", "(0, inf)", NULL,
     "c, in each coordinate's perturbation c / k^0.101; by default a tenth of the inner radius"},
    ADABCO_DIRECTIONS_KEY(Spsa, "signs"),
    ADABCO_STEP_FACTOR_KEY(Spsa),
    ADABCO_RADIUS_FACTOR_KEY(Spsa),
    {0}};

const AdabcoAlgorithm spsa_algorithm = {
    .module = {.name = "spsa",
               .summary = "Spall's simultaneous perturbation, which takes two rounds a step",
               .parameters = parameters,
               .state_size = sizeof(Spsa),
               .visit = visit},
    .create = create,
    .ask = ask,
    .tell = tell,
    .report = report,
    .takes_start = true};
