/* Lattimore and Gyorgy's second-order method, from one value a round. It samples from a Gaussian
 * with mean x and precision P, and estimates the loss's gradient and Hessian there. For a sample
 * x + w with residual r, and b = eta lambda r / 4,
 *
 *     P <- (1 - b) P + b Pw w'P,    x <- x - eta r (the new P)^-1 (the old P) w.
 *
 * The paper has no constraints. Here a sample outside K is drawn in towards the centre and pays a
 * penalty, and the mean is projected in the norm of P.
 *
 * A round costs O(dim^2), since it only changes a root A of P^-1, and A^-T, by rank one. */
#include "common.h"
#include "rounding.h"

/* The practical schedule: eta = STEP sqrt(n / the sum of r^2), lambda = CURVATURE / n, and a first
 * deviation of DEVIATION min(r, R / sqrt(n)) once K is made round. A sample of gauge p > 1 pays
 * PENALTY (p - 1) L R. */
static const double STEP = 1, CURVATURE = 2, DEVIATION = 0.2, PENALTY = 0.5;

/* The shares of K, at its boundary, that are never played. */
static const double PRACTICAL_MARGIN = 1e-6, PRINTED_MARGIN = 0.1;

typedef struct {
    AdabcoParts parts;
    int schedule;
    double margin, curvature_factor;

    size_t dim;
    double n, lambda;
    double printed_step, penalty; /* the penalty is for each unit of gauge; 0 if L is unknown */
    AdabcoRandom random;
    double *x, *y, *normals, *offset, *dual;
    double *root, *dual_root; /* the columns of A and of A^-T */
    double *precision;        /* P, made only for a projection */
    double excess;            /* the sample's gauge in the played part of K, less 1; at least 0 */

    AdabcoEstimator estimator;
    struct {
        double squares;     /* of the residuals */
        double least, most; /* of the feedback */
        double eta, delta;
    } kept;
} Newton;

/* Also gives the two roots their first shape, which the deviation will scale. */
static AdabcoStatus settle(AdabcoContext *context, Newton *self, const AdabcoConstants *constants,
                           double *deviation) {
    const double n = self->n, lipschitz = rival_constant(constants, ADABCO_LIPSCHITZ);
    const bool practical = self->schedule == SCHEDULE_PRACTICAL;
    double inner = 0, outer = 0;
    ADABCO_TRY(adabco_body_inner_radius(context, &inner));
    ADABCO_TRY(adabco_body_farthest(context, context->body->center, &outer));
    if (isnan(self->margin)) {
        self->margin = practical ? PRACTICAL_MARGIN : PRINTED_MARGIN;
    }
    self->lambda = self->curvature_factor * (practical ? CURVATURE : 1) / n;
    if (practical) {
        self->penalty = PENALTY * lipschitz * outer;
        double longest = 1;
        ADABCO_TRY(rival_rounding(context, self->root, self->dual_root, &longest));
        *deviation = DEVIATION * lesser(inner, greater(inner, outer / longest) / sqrt(n));
        return ADABCO_OK;
    }
    const double bound = rival_constant(constants, ADABCO_LOSS_BOUND);
    if (lipschitz == 0 || bound == 0) {
        return adabco_reject(context, "algorithm.schedule: printed needs a loss that declares a "
                                      "positive bound and Lipschitz constant");
    }
    /* The authors' advice, with lengths in the unit R, so that their rho is 1. */
    self->printed_step = sqrt(n / (double)context->rounds) / ((1 + 1 / n) * lipschitz * outer);
    self->penalty = 2 * bound / self->margin;
    *deviation = outer / n;
    for (size_t i = 0; i < self->dim; i++) {
        self->root[i * self->dim + i] = self->dual_root[i * self->dim + i] = 1;
    }
    return ADABCO_OK;
}

/* The mean stays in the played part of K. */
static AdabcoStatus project(AdabcoContext *context, Newton *self) {
    const size_t dim = self->dim;
    if (adabco_body_gauge(context, self->x) <= 1 - self->margin) {
        return ADABCO_OK;
    }
    memset(self->precision, 0, dim * dim * sizeof *self->precision);
    for (size_t j = 0; j < dim; j++) {
        const double *column = self->dual_root + j * dim;
        for (size_t i = 0; i < dim; i++) {
            double *row = self->precision + i * dim;
            adabco_add_scaled(dim, row, column[i], column, row);
        }
    }
    const AdabcoMatrix norm = {.scale = 1, .dense = self->precision};
    return adabco_project_in_norm(context, &norm, 1 - self->margin, self->x);
}

static AdabcoStatus create(AdabcoContext *context, void *state, const AdabcoConstants *constants,
                           AdabcoGeometry *geometry, AdabcoReport *reported) {
    (void)geometry;
    Newton *self = state;
    const size_t dim = self->dim = context->body->dim;
    self->n = (double)context->body->intrinsic_dim;

    ADABCO_TRY(adabco_expect_memory(context, 8.0 * (double)dim * (double)dim * sizeof(double),
                                    "the matrices of online-newton"));
    self->x = adabco_doubles(context, dim);
    self->y = adabco_doubles(context, dim);
    self->normals = adabco_doubles(context, dim);
    self->offset = adabco_doubles(context, dim);
    self->dual = adabco_doubles(context, dim);
    self->root = adabco_doubles(context, dim * dim);
    self->dual_root = adabco_doubles(context, dim * dim);
    self->precision = adabco_doubles(context, dim * dim);
    ADABCO_TRY(adabco_allocated(context));
    double deviation = 0;
    ADABCO_TRY(settle(context, self, constants, &deviation));
    deviation *= self->parts.radius_factor;
    adabco_scale(dim * dim, deviation, self->root, self->root);
    adabco_scale(dim * dim, 1 / deviation, self->dual_root, self->dual_root);
    adabco_scale(dim, 1, rival_first_point(context), self->x);
    adabco_random_start(&self->random, context->seed, context->replicate, "directions");
    self->estimator = rival_estimator(&self->parts, self->schedule, ADABCO_BASELINE_PREVIOUS);
    self->kept.least = INFINITY;
    self->kept.most = -INFINITY;
    reported->eta = reported->delta = 0;
    return project(context, self);
}

/* out = matrix normals, within the hull */
static void multiply(const AdabcoBody *body, const Newton *self, const double *matrix,
                     double *out) {
    adabco_scale(self->dim, self->normals[0], matrix, out);
    for (size_t j = 1; j < self->dim; j++) {
        adabco_add_scaled(self->dim, out, self->normals[j], matrix + j * self->dim, out);
    }
    adabco_body_flatten(body, out);
}

static AdabcoStatus ask(AdabcoContext *context, void *state, uint64_t round,
                        const AdabcoConstants *constants, AdabcoQuery *query) {
    (void)constants;
    Newton *self = state;
    const size_t dim = self->dim;
    const double *center = context->body->center;
    (void)adabco_draw_direction(context->body, &self->random, ADABCO_DIRECTIONS_SPHERE, round,
                                self->normals);
    multiply(context->body, self, self->root, self->offset);
    self->kept.delta = adabco_norm(dim, self->offset);
    adabco_add_scaled(dim, self->x, 1, self->offset, self->y);
    self->excess = greater(0, adabco_body_gauge(context, self->y) / (1 - self->margin) - 1);
    if (self->excess > 0) {
        adabco_add_scaled(dim, self->y, -1, center, self->y);
        adabco_add_scaled(dim, center, 1 / (1 + self->excess), self->y, self->y);
    }
    *query = (AdabcoQuery){.x = self->x, .y = self->y};
    return ADABCO_OK;
}

/* The value at the sample. Multiplying the feedback by the gauge makes it convex, but also makes
 * it depend on the loss's offset, so the practical schedule does not. */
static double extend(Newton *self, double feedback) {
    if (self->schedule == SCHEDULE_DECLARED) {
        return feedback + self->excess * (feedback + self->penalty);
    }
    self->kept.least = lesser(self->kept.least, feedback);
    self->kept.most = greater(self->kept.most, feedback);
    return feedback +
           self->excess * (self->penalty > 0 ? self->penalty : self->kept.most - self->kept.least);
}

/* matrix <- scale matrix + weight image normals' */
static void stretch(const Newton *self, double *matrix, double scale, double weight,
                    const double *image) {
    adabco_scale(self->dim * self->dim, scale, matrix, matrix);
    for (size_t j = 0; j < self->dim; j++) {
        double *column = matrix + j * self->dim;
        adabco_add_scaled(self->dim, column, weight * self->normals[j], image, column);
    }
}

/* P is multiplied by q along the sample and by 1 - b across it. The Hessian's estimate is
 * indefinite, so b is cut to keep P positive, and eta r to keep the move within one deviation. */
static AdabcoStatus tell(AdabcoContext *context, void *state, const double *feedback) {
    Newton *self = state;
    const double residual = adabco_estimator_residual(&self->estimator, extend(self, *feedback));
    self->kept.squares += residual * residual;
    if (self->kept.squares == 0) {
        return ADABCO_OK;
    }
    self->kept.eta =
        self->parts.step_factor * (self->schedule == SCHEDULE_PRACTICAL
                                       ? STEP * sqrt(self->n) / sqrt(self->kept.squares)
                                       : self->printed_step);
    const double square = adabco_dot(self->dim, self->normals, self->normals);
    const double pull = clamp(self->kept.eta * residual, -1 / sqrt(square), 1 / sqrt(square));
    const double b = clamp(pull * self->lambda / 4, -0.5 / square, 0.5);
    const double q = 1 - b + b * square, across = sqrt(1 - b), along = sqrt(q);
    multiply(context->body, self, self->dual_root, self->dual);
    stretch(self, self->root, 1 / across, (1 / along - 1 / across) / square, self->offset);
    stretch(self, self->dual_root, across, (along - across) / square, self->dual);
    adabco_add_scaled(self->dim, self->x, -pull / q, self->offset, self->x);
    return project(context, self);
}

static AdabcoStatus report(AdabcoContext *context, void *state, AdabcoReport *result) {
    (void)context;
    const Newton *self = state;
    result->eta = self->kept.eta;
    result->delta = self->kept.delta;
    return ADABCO_OK;
}

static void visit(void *state, AdabcoSnapshot *snapshot) {
    Newton *self = state;
    adabco_keep(snapshot, self->x, self->dim * sizeof *self->x);
    adabco_keep(snapshot, self->root, self->dim * self->dim * sizeof *self->root);
    adabco_keep(snapshot, self->dual_root, self->dim * self->dim * sizeof *self->dual_root);
    ADABCO_KEEP(snapshot, self->estimator);
    ADABCO_KEEP(snapshot, self->kept);
}

static const AdabcoParameter parameters[] = {
    PRINTED_SCHEDULE_KEY(Newton),
    {"margin", ADABCO_REAL, offsetof(Newton, margin), "auto", "[1e-12, 1)", NULL,
     "the share of the body, at its boundary, that is never played (auto: 1e-6, or 0.1 if "
     "printed)"},
    {"curvature_factor", ADABCO_REAL, offsetof(Newton, curvature_factor), "1", "[0, 1e6]", NULL,
     "multiplies lambda, the rate at which the Gaussian narrows"},
    RIVAL_BASELINE_KEY(Newton),
    ADABCO_STEP_FACTOR_KEY(Newton),
    ADABCO_RADIUS_FACTOR_KEY(Newton),
    {0}};

const AdabcoAlgorithm online_newton_algorithm = {
    .module = {.name = "online-newton",
               .summary = "Lattimore and Gyorgy's second-order method, from one value a round",
               .parameters = parameters,
               .state_size = sizeof(Newton),
               .visit = visit},
    .create = create,
    .ask = ask,
    .tell = tell,
    .report = report,
    .takes_start = true};
