/* A new body, the points with sum |x_i|^p <= 1, from just an interior point and a barrier:
 *     R(x) = min over s of -log(1 - sum s_i) + sum f(x_i, s_i),  f = -log(s^(2/p) - x^2) - log s.
 * f is Nesterov's self-concordant barrier for |x|^p <= s, and minimising over s keeps that. */
#include <adabco/plugin.h>

typedef struct {
    uint64_t dim;
    double p;
} Ball;

static AdabcoStatus measure(AdabcoContext *context, void *state, size_t suggested,
                            AdabcoDomainSize *size) {
    Ball *ball = state;
    size->dim = ball->dim = ball->dim ? ball->dim : suggested ? suggested : 10;
    return ADABCO_OK;
}

static AdabcoStatus create_body(AdabcoContext *context, void *state, AdabcoBody *body) {
    body->center = adabco_doubles(context, body->dim); /* the origin */
    return adabco_allocated(context);
}

typedef struct {
    double *powers, *excess; /* |x_i|^p, and s_i less that */
    double *level, *rate;    /* -1 / f_s, and f_s^2 / f_ss, for Newton's method */
    double value, *gradient, *diagonal, *vector, weight;
} State;

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoBarrierTraits *traits) {
    State *self = state;
    double **arrays[] = {&self->powers,   &self->excess,   &self->level, &self->rate,
                         &self->gradient, &self->diagonal, &self->vector};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++) {
        *arrays[k] = adabco_doubles(context, context->body->dim);
    }
    traits->nu =
        3 * (double)context->body->dim + 1; /* one for each logarithm of a concave function */
    return adabco_allocated(context);
}

/* Coordinate i's derivatives at the present s_i. The Hessian of R is a Schur complement. */
static void expand(State *self, size_t i, double x, double p) {
    const double s = self->powers[i] + self->excess[i], root = pow(s, 2 / p);
    const double gap = -root * expm1(-2 / p * log1p(self->excess[i] / self->powers[i]));
    const double a = 2 / p * root / (s * gap), b = (1 / s + a * (1 - 2 / p)) / s, f_ss = a * a + b;
    self->value -= log(gap * s);
    self->level[i] = 1 / (a + 1 / s);
    self->rate[i] = (a + 1 / s) * (a + 1 / s) / f_ss;
    self->gradient[i] = 2 * x / gap;
    self->diagonal[i] = 2 / gap + self->gradient[i] * self->gradient[i] * b / f_ss;
    self->vector[i] = self->gradient[i] * a / f_ss;
    self->weight += 1 / f_ss;
}

/* Newton's method on level_i = rest, where rest = 1 - sum s_i. These equations are nearly linear.
 */
static AdabcoStatus load(AdabcoContext *context, void *state, const double *x) {
    State *self = state;
    const size_t n = context->body->dim;
    const double p = ((const Ball *)context->body->details)->p;
    for (size_t i = 0; i < n; i++) {
        self->powers[i] = pow(fabs(x[i]), p);
    }
    const double slack = 1 - adabco_sum(n, self->powers);
    double rest = slack / (double)(n + 1), change = INFINITY;
    for (size_t i = 0; i < n; i++) {
        self->excess[i] = rest;
    }
    for (int steps = 0; slack > 0 && steps < 50; steps++) {
        self->value = -log(rest);
        self->weight = rest * rest;
        for (size_t i = 0; i < n; i++) {
            expand(self, i, x[i], p);
        }
        if (change < 1e-7) { /* the error is about the square of the last step */
            self->weight = 1 / self->weight;
            return ADABCO_OK;
        }
        rest = (slack - adabco_sum(n, self->excess) + adabco_dot(n, self->rate, self->level)) /
               (1 + adabco_sum(n, self->rate));
        change = 0;
        for (size_t i = 0; i < n; i++) {
            self->excess[i] += self->rate[i] * (rest - self->level[i]);
            change = fmax(change, fabs(1 - self->level[i] / rest));
        }
    }
    return slack > 0 ? adabco_fail(context, "the lp barrier did not converge") : ADABCO_OUTSIDE;
}

static AdabcoStatus value(AdabcoContext *context, void *state, double *out) {
    *out = ((State *)state)->value;
    return ADABCO_OK;
}

static AdabcoStatus gradient(AdabcoContext *context, void *state, double *out) {
    adabco_scale(context->body->dim, 1, ((State *)state)->gradient, out);
    return ADABCO_OK;
}

static AdabcoStatus hessian(AdabcoContext *context, void *state, AdabcoMatrix *out) {
    const State *self = state;
    *out = (AdabcoMatrix){.scale = 1,
                          .diagonal = self->diagonal,
                          .rank = 1,
                          .vectors = self->vector,
                          .weights = &self->weight};
    return ADABCO_OK;
}

// clang-format off
static const AdabcoParameter keys[] = {
    {"dim", ADABCO_COUNT, offsetof(Ball, dim), "auto", "[1, 1e8]", NULL, "the coordinates"},
    {"p", ADABCO_REAL, offsetof(Ball, p), "3", "[1, 30]", NULL, "the exponent"}, {0}};
static const AdabcoDomain domain = {
    {"lp-ball", "the unit ball of the lp norm", keys, sizeof(Ball)}, measure, create_body};
static const AdabcoBarrier barrier = {
    {"lp", "Nesterov's barrier for powers", NULL, sizeof(State), .stateless = true},
    0, create, load, value, gradient, hessian, .domain = "lp-ball"};
ADABCO_PLUGIN(.domains = (const AdabcoDomain *const[]){&domain, NULL},
              .barriers = (const AdabcoBarrier *const[]){&barrier, NULL});
