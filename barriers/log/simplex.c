/* R(x) = -sum log x_i. It is also the universal barrier, since the polar of a simplex about x is a
 * simplex whose volume is proportional to 1 / prod x_i. */
#include "../universal/universal.h"
#include "log.h"

#include <adabco/plugin.h>

enum { MOST_STEPS = 200 };

typedef struct {
    const double *x;
    double *hessian;
    AdabcoMatrix matrix; /* of `hessian`; a copy is quicker than filling in a new one */
} LogSimplex;

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoBarrierTraits *traits) {
    LogSimplex *simplex = state;
    simplex->hessian = adabco_doubles(context, context->body->dim);
    simplex->matrix = (AdabcoMatrix){.scale = 1, .diagonal = simplex->hessian};
    traits->nu = (double)context->body->intrinsic_dim;
    return adabco_allocated(context);
}

/* Returns the number of weights that are not positive. */
ADABCO_KERNEL static double inverse_squares(const void *state, size_t range, size_t first,
                                            size_t count) {
    (void)range;
    const double *x = ((const LogSimplex *)state)->x + first;
    double outside = 0, *out = ((const LogSimplex *)state)->hessian + first;
#pragma omp simd reduction(+ : outside)
    for (size_t i = 0; i < count; i++) {
        out[i] = 1 / (x[i] * x[i]);
        outside += x[i] > 0 ? 0 : 1;
    }
    return outside;
}

static AdabcoStatus load(AdabcoContext *context, void *state, const double *x) {
    ((LogSimplex *)state)->x = x;
    return adabco_parallel_sum(context->body->dim, inverse_squares, state) > 0 ? ADABCO_OUTSIDE
                                                                               : ADABCO_OK;
}

static AdabcoStatus value(AdabcoContext *context, void *state, double *result) {
    *result = -adabco_sum_logs(context->body->dim, ((const LogSimplex *)state)->x);
    return ADABCO_OK;
}

ADABCO_KERNEL static AdabcoStatus gradient(AdabcoContext *context, void *state, double *result) {
    const double *x = ((const LogSimplex *)state)->x;
    const size_t dim = context->body->dim;
#pragma omp simd
    for (size_t i = 0; i < dim; i++) {
        result[i] = -1 / x[i];
    }
    return ADABCO_OK;
}

static AdabcoStatus hessian(AdabcoContext *context, void *state, AdabcoMatrix *result) {
    (void)context;
    *result = ((const LogSimplex *)state)->matrix;
    return ADABCO_OK;
}

/* The answer has 1 / x_i - ridge x_i = level + gaps_i, where gaps = top - theta for the largest
 * theta, and the level makes the weights sum to 1. */
typedef struct {
    const AdabcoTilt *tilt;
    double *gaps, *x;
    double top, level;
} Tilted;

/* Writes theta in place of the gaps, and returns minus the largest. */
ADABCO_KERNEL static AdabcoPair find_top(const void *arguments, size_t first, size_t count) {
    const Tilted *tilted = arguments;
    const double step = tilted->tilt->step, *pull = tilted->tilt->pull + first;
    double top = -INFINITY, *theta = tilted->gaps + first;
#pragma omp simd reduction(max : top)
    for (size_t i = 0; i < count; i++) {
        theta[i] = step * pull[i];
        top = theta[i] > top ? theta[i] : top;
    }
    return (AdabcoPair){.first = -top};
}

ADABCO_KERNEL static double find_gaps(const void *arguments, size_t range, size_t first,
                                      size_t count) {
    (void)range;
    const double top = ((const Tilted *)arguments)->top;
    double *gaps = ((const Tilted *)arguments)->gaps + first;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        gaps[i] = top - gaps[i];
    }
    return 0;
}

/* Their ratio is the level at which the equations, linearised at the start, give weights that sum
 * to 1. */
ADABCO_KERNEL static AdabcoPair level_near(const void *arguments, size_t first, size_t count) {
    const Tilted *tilted = arguments;
    const double *gaps = tilted->gaps + first, *start = tilted->tilt->start + first;
    const double ridge = tilted->tilt->ridge;
    double sum = 0;
    double total = 0;
#pragma omp simd reduction(+ : sum, total)
    for (size_t i = 0; i < count; i++) {
        const double share = start[i] / (1 + ridge * start[i] * start[i]);
        sum += share * (1 - start[i] * (ridge * start[i] + gaps[i]));
        total += share * start[i];
    }
    return (AdabcoPair){sum, total};
}

/* Writes the weights at the level; returns their sum, and the size of its derivative. */
ADABCO_KERNEL static AdabcoPair weights_at(const void *arguments, size_t first, size_t count) {
    const Tilted *tilted = arguments;
    const double *gaps = tilted->gaps + first, ridge = tilted->tilt->ridge, level = tilted->level;
    double *x = tilted->x + first;
    double sum = 0;
    double slope = 0;
    if (ridge == 0) {
#pragma omp simd reduction(+ : sum, slope)
        for (size_t i = 0; i < count; i++) {
            x[i] = 1 / (level + gaps[i]);
            sum += x[i];
            slope += x[i] * x[i];
        }
    } else {
#pragma omp simd reduction(+ : sum, slope)
        for (size_t i = 0; i < count; i++) {
            const double b = level + gaps[i];
            const double root = sqrt(b * b + 4 * ridge);
            const double top = b > 0 ? 2 : root - b;
            const double bottom = b > 0 ? root + b : 2 * ridge;
            const double rate = top / (bottom * root);
            x[i] = rate * root;
            sum += x[i];
            slope += rate;
        }
    }
    return (AdabcoPair){sum, slope};
}

static AdabcoStatus conjugate(AdabcoContext *context, void *state, const AdabcoTilt *tilt,
                              double *x) {
    const size_t dim = context->body->dim;
    const double ridge = tilt->ridge;
    Tilted tilted = {.tilt = tilt, .gaps = ((LogSimplex *)state)->hessian, .x = x};
    tilted.top = -adabco_parallel_pair(dim, find_top, &tilted, ADABCO_JOIN_LEAST).first;
    adabco_parallel_sum(dim, find_gaps, &tilted);
    double level = 0;
    if (ridge > 0) {
        const AdabcoPair near = adabco_parallel_pair(dim, level_near, &tilted, ADABCO_JOIN_SUM);
        level = near.first / near.second;
    } else {
        level = (double)dim - adabco_sum(dim, tilted.gaps) / (double)dim;
    }
    /* The sum is convex in the level and, without a ridge, its reciprocal is concave and nearly
     * straight. Either way Newton's method rises to the root once it is below it. */
    double previous = INFINITY;
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        tilted.level = level > 1 - ridge ? level : 1 - ridge; /* no weight exceeds 1 */
        const AdabcoPair weights = adabco_parallel_pair(dim, weights_at, &tilted, ADABCO_JOIN_SUM);
        const double sum = weights.first, fall = weights.second;
        const double miss = fabs(sum - 1);
        if (miss < 1e-13 || (miss < 1e-8 && miss > previous / 2)) {
            adabco_scale(dim, 1 / sum, x, x);
            return load(context, state, x);
        }
        previous = miss;
        level = tilted.level + (ridge > 0 ? 1 : sum) * (sum - 1) / fall;
    }
    return ADABCO_OUTSIDE;
}

#define OPERATIONS                                                                                 \
    .shapes = ADABCO_SIMPLEX, .create = create, .load = load, .value = value,                      \
    .gradient = gradient, .hessian = hessian, .conjugate = conjugate, .takes_ridge = true

const AdabcoBarrier log_simplex_barrier = {.module = LOG_MODULE(LogSimplex), OPERATIONS};
const AdabcoBarrier universal_simplex_barrier = {.module = UNIVERSAL_MODULE(LogSimplex),
                                                 OPERATIONS};
