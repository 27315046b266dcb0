/* AdaGrad (Duchi, Hazan and Singer), with true gradients. Coordinate i has the step
 * eta_i / h_i, where h_i^2 sums its squared gradients, and the projection is in the norm of
 * diag(h_i / eta_i). The scalar form has one h for all coordinates. */
#include "common.h"

enum { FORM_AUTO, FORM_DIAGONAL, FORM_SCALAR };

/* A coordinate that has had no gradient still needs a weight in the norm: this share of the most.
 */
static const double LEAST_WEIGHT = 1e-8;

typedef struct {
    AdabcoParts parts;
    int schedule, form;
    double step;

    size_t dim;
    AdabcoProjector *projector;
    double *x, *gradient, *weights;
    double *shares;  /* eta_i over the largest, which is `step` */
    double *squares; /* h_i^2, or h^2 in the first entry */
} Adagrad;

/* The practical eta_i follow the coordinates' widths, and make a vector half a diameter long. */
static AdabcoStatus settle_step(AdabcoContext *context, Adagrad *self) {
    const bool practical = self->schedule == SCHEDULE_PRACTICAL && isnan(self->step);
    double length = 0;
    ADABCO_TRY(adabco_body_diameter(context, &length));
    if (self->form == FORM_DIAGONAL) {
        const double *lower = NULL, *upper = NULL;
        ADABCO_TRY(adabco_body_extent(context, &lower, &upper));
        double widest = 0;
        for (size_t i = 0; i < self->dim; i++) {
            widest = greater(widest, upper[i] - lower[i]);
        }
        for (size_t i = 0; i < self->dim; i++) {
            self->shares[i] = practical ? (upper[i] - lower[i]) / widest : 1;
        }
        length = practical ? length / adabco_norm(self->dim, self->shares) : widest;
    }
    if (isnan(self->step)) {
        self->step = length / (practical ? 2 : sqrt(2));
    }
    return ADABCO_OK;
}

static AdabcoStatus create(AdabcoContext *context, void *state, const AdabcoConstants *constants,
                           AdabcoGeometry *geometry, AdabcoReport *reported) {
    (void)constants, (void)geometry;
    Adagrad *self = state;
    const AdabcoBody *body = context->body;
    self->dim = body->dim;
    self->x = adabco_doubles(context, self->dim);
    self->gradient = adabco_doubles(context, self->dim);
    self->weights = adabco_doubles(context, self->dim);
    self->shares = adabco_doubles(context, self->dim);
    self->squares = adabco_doubles(context, self->dim);
    ADABCO_TRY(adabco_allocated(context));
    adabco_scale(self->dim, 1, rival_first_point(context), self->x);
    if (self->form == FORM_AUTO) { /* diagonal where its projection costs O(dim) */
        self->form = body->operations->project_weighted ? FORM_DIAGONAL : FORM_SCALAR;
    }
    reported->eta = 0;
    ADABCO_TRY(settle_step(context, self));
    return adabco_projector_create(context, &self->projector);
}

static AdabcoStatus ask(AdabcoContext *context, void *state, uint64_t round,
                        const AdabcoConstants *constants, AdabcoQuery *query) {
    (void)context, (void)round, (void)constants;
    query->x = query->y = ((const Adagrad *)state)->x;
    return ADABCO_OK;
}

/* Returns the largest weight. */
ADABCO_KERNEL static double move_coordinates(const Adagrad *self, double eta) {
    const double *gradient = self->gradient, *shares = self->shares;
    double *squares = self->squares, *weights = self->weights, *x = self->x, most = 0;
    const size_t dim = self->dim;
#pragma omp simd reduction(max : most)
    for (size_t i = 0; i < dim; i++) {
        squares[i] += gradient[i] * gradient[i];
        const double ratio = sqrt(squares[i]) / shares[i], weight = shares[i] > 0 ? ratio : 0;
        const double move = eta * gradient[i] / weight;
        x[i] -= weight > 0 ? move : 0;
        weights[i] = weight;
        most = weight > most ? weight : most;
    }
    return most;
}

static AdabcoStatus step_diagonally(AdabcoContext *context, Adagrad *self, double eta) {
    const double most = move_coordinates(self, eta);
    if (context->body->lower || most == 0) { /* on a box, every diagonal norm clips */
        return adabco_project(context, self->projector, 1, self->x);
    }
    for (size_t i = 0; i < self->dim; i++) {
        self->weights[i] = greater(self->weights[i] / most, LEAST_WEIGHT);
    }
    const AdabcoMatrix norm = {.scale = 1, .diagonal = self->weights};
    return adabco_project_in_norm(context, &norm, 1, self->x);
}

static AdabcoStatus tell(AdabcoContext *context, void *state, const double *feedback) {
    Adagrad *self = state;
    const double eta = self->parts.step_factor * self->step;
    adabco_scale(self->dim, 1, feedback, self->gradient);
    if (self->schedule == SCHEDULE_PRACTICAL) {
        adabco_body_flatten(context->body, self->gradient);
    }
    if (self->form == FORM_DIAGONAL) {
        return step_diagonally(context, self, eta);
    }
    *self->squares += adabco_dot(self->dim, self->gradient, self->gradient);
    if (*self->squares > 0) {
        adabco_add_scaled(self->dim, self->x, -eta / sqrt(*self->squares), self->gradient, self->x);
    }
    return adabco_project(context, self->projector, 1, self->x);
}

static AdabcoStatus report(AdabcoContext *context, void *state, AdabcoReport *result) {
    (void)context;
    const Adagrad *self = state;
    result->eta = self->parts.step_factor * self->step;
    return ADABCO_OK;
}

static void visit(void *state, AdabcoSnapshot *snapshot) {
    Adagrad *self = state;
    adabco_keep(snapshot, self->x, self->dim * sizeof *self->x);
    adabco_keep(snapshot, self->squares, self->dim * sizeof *self->squares);
    adabco_projector_visit(self->projector, snapshot);
}

static const char *const forms[] = {"auto", "diagonal", "scalar", NULL};

static const AdabcoParameter parameters[] = {
    TEXTBOOK_SCHEDULE_KEY(Adagrad),
    {"form", ADABCO_CHOICE, offsetof(Adagrad, form), "auto", NULL, forms,
     "a step for each coordinate, or one for all (auto: diagonal where its projection is quick)"},
    {"step", ADABCO_REAL, offsetof(Adagrad, step), "auto", "(0, inf)", NULL,
     "eta, which the root of the summed squared gradients divides; by default from the body's "
     "size"},
    ADABCO_STEP_FACTOR_KEY(Adagrad),
    {0}};

const AdabcoAlgorithm adagrad_algorithm = {
    .module = {.name = "adagrad",
               .summary = "Duchi, Hazan and Singer's adaptive steps, with true gradients",
               .parameters = parameters,
               .state_size = sizeof(Adagrad),
               .visit = visit},
    .feedback = ADABCO_GRADIENT,
    .create = create,
    .ask = ask,
    .tell = tell,
    .report = report,
    .takes_start = true,
    .anytime = true};
