/* The online Newton step (Hazan, Agarwal and Kale), with true gradients:
 *
 *     P <- P + g g',    x <- the projection of x - P^-1 g / gamma, in the norm of P,
 *
 * from P = I / (gamma D)^2. Both P and its inverse are kept, in units of that first P. */
#include "common.h"

/* The practical schedule starts P again at a gradient this many times longer than its G. */
static const double RESTART_RATIO = 4;

typedef struct {
    AdabcoParts parts;
    int schedule;
    double exp_concavity;

    size_t dim;
    double diameter;
    double *x, *gradient, *solved;
    double *matrix, *inverse;
    struct {
        double slope; /* G, the gradients' length that gamma allows for */
        double step;  /* 1 / gamma */
    } kept;
} Ons;

static void restart(Ons *self, double slope) {
    const double range = slope * self->diameter;
    const double step = self->schedule == SCHEDULE_PRACTICAL ? range : 8 * range;
    self->kept.slope = slope;
    self->kept.step = self->parts.step_factor * fmax(step, 2 / self->exp_concavity);
    memset(self->matrix, 0, self->dim * self->dim * sizeof *self->matrix);
    for (size_t i = 0; i < self->dim; i++) {
        self->matrix[i * self->dim + i] = 1;
    }
    memcpy(self->inverse, self->matrix, self->dim * self->dim * sizeof *self->matrix);
}

/* A loss with curvature sigma and gradients of length L is exp-concave with sigma / L^2. */
static AdabcoStatus start_textbook(AdabcoContext *context, Ons *self,
                                   const AdabcoConstants *constants) {
    const double lipschitz = rival_constant(constants, ADABCO_LIPSCHITZ);
    if (lipschitz == 0) {
        return adabco_reject(context, "algorithm.schedule: textbook needs a loss that declares a "
                                      "positive Lipschitz constant");
    }
    if (isnan(self->exp_concavity)) {
        if (!(constants->declared & ADABCO_CURVATURE && constants->strong_convexity > 0)) {
            return adabco_reject(context, "algorithm.exp_concavity: needed, since the loss is not "
                                          "strongly convex; for a portfolio it is 1");
        }
        self->exp_concavity = constants->strong_convexity / lipschitz / lipschitz;
    }
    restart(self, lipschitz);
    return ADABCO_OK;
}

static AdabcoStatus create(AdabcoContext *context, void *state, const AdabcoConstants *constants,
                           AdabcoGeometry *geometry, AdabcoReport *reported) {
    (void)geometry;
    Ons *self = state;
    const size_t dim = self->dim = context->body->dim;
    ADABCO_TRY(adabco_expect_memory(context, 4.0 * (double)dim * (double)dim * sizeof(double),
                                    "the matrices of ons"));
    self->x = adabco_doubles(context, dim);
    self->gradient = adabco_doubles(context, dim);
    self->solved = adabco_doubles(context, dim);
    self->matrix = adabco_doubles(context, dim * dim);
    self->inverse = adabco_doubles(context, dim * dim);
    ADABCO_TRY(adabco_allocated(context));
    adabco_scale(dim, 1, rival_first_point(context), self->x);
    ADABCO_TRY(adabco_body_diameter(context, &self->diameter));
    reported->eta = 0;
    return self->schedule == SCHEDULE_PRACTICAL ? ADABCO_OK
                                                : start_textbook(context, self, constants);
}

static AdabcoStatus ask(AdabcoContext *context, void *state, uint64_t round,
                        const AdabcoConstants *constants, AdabcoQuery *query) {
    (void)context, (void)round, (void)constants;
    query->x = query->y = ((const Ons *)state)->x;
    return ADABCO_OK;
}

static AdabcoStatus tell(AdabcoContext *context, void *state, const double *feedback) {
    Ons *self = state;
    const size_t dim = self->dim;
    double *g = self->gradient, *solved = self->solved;
    adabco_scale(dim, 1, feedback, g);
    adabco_body_flatten(context->body, g);
    const double length = adabco_norm(dim, g);
    if (length == 0) {
        return ADABCO_OK;
    }
    if (self->schedule == SCHEDULE_PRACTICAL && length > RESTART_RATIO * self->kept.slope) {
        restart(self, length);
    }
    adabco_scale(dim, self->diameter / self->kept.step, g, g);
    for (size_t i = 0; i < dim; i++) {
        solved[i] = adabco_dot(dim, self->inverse + i * dim, g);
    }
    const double damping = 1 / (1 + adabco_dot(dim, g, solved)); /* Sherman and Morrison */
    for (size_t i = 0; i < dim; i++) {
        double *row = self->matrix + i * dim, *inverse_row = self->inverse + i * dim;
        adabco_add_scaled(dim, row, g[i], g, row);
        adabco_add_scaled(dim, inverse_row, -damping * solved[i], solved, inverse_row);
    }
    adabco_add_scaled(dim, self->x, -damping * self->diameter, solved, self->x);
    const AdabcoMatrix norm = {.scale = 1, .dense = self->matrix};
    return adabco_project_in_norm(context, &norm, 1, self->x);
}

static AdabcoStatus report(AdabcoContext *context, void *state, AdabcoReport *result) {
    (void)context;
    result->eta = ((const Ons *)state)->kept.step;
    return ADABCO_OK;
}

static void visit(void *state, AdabcoSnapshot *snapshot) {
    Ons *self = state;
    adabco_keep(snapshot, self->x, self->dim * sizeof *self->x);
    adabco_keep(snapshot, self->matrix, self->dim * self->dim * sizeof *self->matrix);
    adabco_keep(snapshot, self->inverse, self->dim * self->dim * sizeof *self->inverse);
    ADABCO_KEEP(snapshot, self->kept);
}

static const AdabcoParameter parameters[] = {
    TEXTBOOK_SCHEDULE_KEY(Ons),
    {"exp_concavity", ADABCO_REAL, offsetof(Ons, exp_concavity), "auto", "(0, inf)", NULL,
     "an alpha for which exp(-alpha f) is concave, which holds gamma to alpha / 2; 1 for "
     "portfolios"},
    ADABCO_STEP_FACTOR_KEY(Ons),
    {0}};

const AdabcoAlgorithm ons_algorithm = {
    .module = {.name = "ons",
               .summary = "Hazan, Agarwal and Kale's online Newton step, with true gradients",
               .parameters = parameters,
               .state_size = sizeof(Ons),
               .visit = visit},
    .feedback = ADABCO_GRADIENT,
    .create = create,
    .ask = ask,
    .tell = tell,
    .report = report,
    .takes_start = true,
    .anytime = true};
