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
ADABCO_KERNEL static double inverse_squares(size_t dim, const double *x, double *out) {
    double outside = 0;
#pragma omp simd reduction(+ : outside)
    for (size_t i = 0; i < dim; i++) {
        out[i] = 1 / (x[i] * x[i]);
        outside += x[i] > 0 ? 0 : 1;
    }
    return outside;
}

static AdabcoStatus load(AdabcoContext *context, void *state, const double *x) {
    LogSimplex *simplex = state;
    simplex->x = x;
    return inverse_squares(context->body->dim, x, simplex->hessian) > 0 ? ADABCO_OUTSIDE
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

/* The answer has 1 / x_i - ridge x_i = level + gaps_i, where gaps = max theta - theta and the level
 * makes the weights sum to 1. This writes the gaps. */
ADABCO_KERNEL static void find_gaps(size_t dim, double step, const double *pull, double *gaps) {
    double top = -INFINITY;
#pragma omp simd reduction(max : top)
    for (size_t i = 0; i < dim; i++) {
        gaps[i] = step * pull[i];
        top = gaps[i] > top ? gaps[i] : top;
    }
#pragma omp simd
    for (size_t i = 0; i < dim; i++) {
        gaps[i] = top - gaps[i];
    }
}

/* The level at which the equations, linearised at `start`, give weights that sum to 1. */
ADABCO_KERNEL static double level_near(size_t dim, const double *gaps, double ridge,
                                       const double *start) {
    double sum = 0;
    double total = 0;
#pragma omp simd reduction(+ : sum, total)
    for (size_t i = 0; i < dim; i++) {
        const double share = start[i] / (1 + ridge * start[i] * start[i]);
        sum += share * (1 - start[i] * (ridge * start[i] + gaps[i]));
        total += share * start[i];
    }
    return sum / total;
}

/* Writes the weights at a level; returns their sum, and in `fall` its derivative's size. */
ADABCO_KERNEL static double weights_at(size_t dim, const double *gaps, double ridge, double level,
                                       double *x, double *fall) {
    double sum = 0;
    double slope = 0;
    if (ridge == 0) {
#pragma omp simd reduction(+ : sum, slope)
        for (size_t i = 0; i < dim; i++) {
            x[i] = 1 / (level + gaps[i]);
            sum += x[i];
            slope += x[i] * x[i];
        }
    } else {
#pragma omp simd reduction(+ : sum, slope)
        for (size_t i = 0; i < dim; i++) {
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
    *fall = slope;
    return sum;
}

static AdabcoStatus conjugate(AdabcoContext *context, void *state, const AdabcoTilt *tilt,
                              double *x) {
    const size_t dim = context->body->dim;
    const double ridge = tilt->ridge;
    double *gaps = ((LogSimplex *)state)->hessian;
    find_gaps(dim, tilt->step, tilt->pull, gaps);
    double level = ridge > 0 ? level_near(dim, gaps, ridge, tilt->start)
                             : (double)dim - adabco_sum(dim, gaps) / (double)dim;
    /* The sum is convex in the level and, without a ridge, its reciprocal is concave and nearly
     * straight. Either way Newton's method rises to the root once it is below it. */
    double previous = INFINITY;
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        level = level > 1 - ridge ? level : 1 - ridge; /* no weight exceeds 1 */
        double fall = 0;
        const double sum = weights_at(dim, gaps, ridge, level, x, &fall);
        const double miss = fabs(sum - 1);
        if (miss < 1e-13 || (miss < 1e-8 && miss > previous / 2)) {
            adabco_scale(dim, 1 / sum, x, x);
            return load(context, state, x);
        }
        previous = miss;
        level += (ridge > 0 ? 1 : sum) * (sum - 1) / fall;
    }
    return ADABCO_OUTSIDE;
}

#define OPERATIONS                                                                                 \
    .shapes = ADABCO_SIMPLEX, .create = create, .load = load, .value = value,                      \
    .gradient = gradient, .hessian = hessian, .conjugate = conjugate, .takes_ridge = true

const AdabcoBarrier log_simplex_barrier = {.module = LOG_MODULE(LogSimplex), OPERATIONS};
const AdabcoBarrier universal_simplex_barrier = {.module = UNIVERSAL_MODULE(LogSimplex),
                                                 OPERATIONS};
