/* Exponentiated gradient (Kivinen and Warmuth), with true gradients. The iterate is a mean of the
 * body's vertices. A vertex's weight is its first weight times exp(-eta G), where G sums the
 * gradients' products with it. The vertices are e_i on the simplex, and +-radius e_i on the l1
 * ball. */
#include "common.h"

typedef struct {
    AdabcoParts parts;
    int schedule;
    double step;

    size_t dim, vertices;
    double *x, *weights;
    double *priors; /* the logarithms of the first weights */
    double *totals; /* G for each vertex, less a number common to all */
    struct {
        double squares; /* sums the squared half-ranges of the gradients over the vertices */
        double eta;
    } kept;
} Exponentiated;

static void mix(const AdabcoBody *body, Exponentiated *self) {
    adabco_add_scaled(self->vertices, self->priors, -self->kept.eta, self->totals, self->weights);
    rival_softmax(self->vertices, self->weights, self->weights);
    if (body->shape == ADABCO_L1_BALL) {
        adabco_add_scaled(self->dim, self->weights, -1, self->weights + self->dim, self->x);
        adabco_scale(self->dim, body->radius, self->x, self->x);
    }
}

static void set_priors(const AdabcoContext *context, Exponentiated *self) {
    const double *first = rival_first_point(context);
    if (context->body->shape == ADABCO_SIMPLEX) {
        for (size_t i = 0; i < self->dim; i++) {
            self->priors[i] = log(first[i]);
        }
        return;
    }
    const double spare = (1 - adabco_body_gauge(context, first)) / (double)self->vertices;
    for (size_t i = 0; i < self->dim; i++) {
        self->priors[i] = log(spare + greater(0, first[i] / context->body->radius));
        self->priors[self->dim + i] = log(spare + greater(0, -first[i] / context->body->radius));
    }
}

static AdabcoStatus create(AdabcoContext *context, void *state, const AdabcoConstants *constants,
                           AdabcoGeometry *geometry, AdabcoReport *reported) {
    (void)geometry;
    Exponentiated *self = state;
    const AdabcoBody *body = context->body;
    const bool simplex = body->shape == ADABCO_SIMPLEX;
    if (!simplex && body->shape != ADABCO_L1_BALL) {
        return adabco_reject(context, "algorithm.kind: eg needs a simplex or an l1-ball, not a %s",
                             body->kind);
    }
    self->dim = body->dim;
    self->vertices = simplex ? self->dim : 2 * self->dim;
    if (self->schedule == SCHEDULE_DECLARED && isnan(self->step)) {
        double lipschitz = 0;
        ADABCO_TRY(rival_need(context, constants, ADABCO_LIPSCHITZ, "step", &lipschitz));
        self->step = sqrt(2 * log((double)self->vertices) / (double)context->rounds) /
                     (lipschitz * (simplex ? 1 : body->radius));
    }
    self->weights = adabco_doubles(context, self->vertices);
    self->priors = adabco_doubles(context, self->vertices);
    self->totals = adabco_doubles(context, self->vertices);
    self->x = simplex ? self->weights : adabco_doubles(context, self->dim);
    ADABCO_TRY(adabco_allocated(context));
    set_priors(context, self);
    reported->eta = 0;
    return ADABCO_OK;
}

static AdabcoStatus ask(AdabcoContext *context, void *state, uint64_t round,
                        const AdabcoConstants *constants, AdabcoQuery *query) {
    (void)round, (void)constants;
    Exponentiated *self = state;
    mix(context->body, self);
    query->x = query->y = self->x;
    return ADABCO_OK;
}

/* Adds a gradient to the totals, and returns half of its range over the vertices. */
static double add_gradient(const AdabcoBody *body, Exponentiated *self, const double *gradient) {
    double least = gradient[0], most = gradient[0];
    for (size_t i = 1; i < self->dim; i++) {
        least = lesser(least, gradient[i]);
        most = greater(most, gradient[i]);
    }
    if (body->shape == ADABCO_SIMPLEX) {
        for (size_t i = 0; i < self->dim; i++) {
            self->totals[i] += gradient[i] - least;
        }
        return (most - least) / 2;
    }
    adabco_add_scaled(self->dim, self->totals, body->radius, gradient, self->totals);
    adabco_scale(self->dim, -1, self->totals, self->totals + self->dim);
    return body->radius * greater(most, -least);
}

static AdabcoStatus tell(AdabcoContext *context, void *state, const double *feedback) {
    Exponentiated *self = state;
    const double spread = add_gradient(context->body, self, feedback);
    self->kept.squares += spread * spread;
    if (!isnan(self->step)) {
        self->kept.eta = self->parts.step_factor * self->step;
    } else if (self->kept.squares > 0) {
        self->kept.eta =
            self->parts.step_factor * sqrt(log((double)self->vertices)) / sqrt(self->kept.squares);
    }
    return ADABCO_OK;
}

static AdabcoStatus report(AdabcoContext *context, void *state, AdabcoReport *result) {
    (void)context;
    result->eta = ((const Exponentiated *)state)->kept.eta;
    return ADABCO_OK;
}

static void visit(void *state, AdabcoSnapshot *snapshot) {
    Exponentiated *self = state;
    adabco_keep(snapshot, self->totals, self->vertices * sizeof *self->totals);
    ADABCO_KEEP(snapshot, self->kept);
}

static const AdabcoParameter parameters[] = {TEXTBOOK_SCHEDULE_KEY(Exponentiated),
                                             {"step", ADABCO_REAL, offsetof(Exponentiated, step),
                                              "auto", "(0, inf)", NULL,
                                              "a constant eta, in place of the schedule's"},
                                             ADABCO_STEP_FACTOR_KEY(Exponentiated),
                                             {0}};

const AdabcoAlgorithm eg_algorithm = {
    .module = {.name = "eg",
               .summary = "exponentiated gradient on a simplex or l1 ball, with true gradients",
               .parameters = parameters,
               .state_size = sizeof(Exponentiated),
               .visit = visit},
    .feedback = ADABCO_GRADIENT,
    .create = create,
    .ask = ask,
    .tell = tell,
    .report = report,
    .takes_start = true};
