/* Coordinates are independent: x = center + half L(u), where u = half theta and L is Langevin's
 * function. */
#include "../common/langevin.h"
#include "entropic.h"

enum { BLOCK = 128, SWEEP_LIMIT = 200 };

typedef struct {
    double *half; /* half-widths; only one block of them if the box is uniform */
    double *u, *curvature;
} State;

/* A stretch of coordinates, short enough to stay in the cache. */
typedef struct {
    size_t count;
    const double *center, *half;
    double *u, *curvature;
} Block;

static Block block_at(const AdabcoBody *body, const State *state, size_t first) {
    const size_t limits = body->uniform ? 0 : first;
    return (Block){body->dim - first < BLOCK ? body->dim - first : BLOCK, body->center + limits,
                   state->half + limits, state->u + first, state->curvature + first};
}

static AdabcoStatus create(AdabcoContext *context, void *memory, AdabcoBarrierTraits *traits) {
    State *state = memory;
    const AdabcoBody *body = context->body;
    const size_t count = body->uniform && body->dim > BLOCK ? BLOCK : body->dim;
    traits->nu = (double)body->dim;
    state->half = adabco_doubles(context, count);
    state->u = adabco_doubles(context, body->dim);
    state->curvature = adabco_doubles(context, body->dim);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < count; i++) {
        state->half[i] = (body->upper[i] - body->lower[i]) / 2;
    }
    return ADABCO_OK;
}

/* Kroeger's approximation, good to 0.3%: the inverse of L at y is y kroeger(y^2) / (1 - y^2). */
VECTOR_INLINE double kroeger(double square) {
    return 3 - square * (1.2 + square * (0.2 - 0.4 * square));
}

VECTOR_INLINE double newton_step(double u, double mean) {
    const Langevin at = langevin(u);
    return u + (mean - u * at.ratio) / at.variance;
}

ADABCO_KERNEL static bool load_block(Block block, const double *lower, const double *upper,
                                     const double *x) {
    double outside = 0;
#pragma omp simd reduction(+ : outside)
    for (size_t i = 0; i < block.count; i++) {
        const double half = block.half[i];
        const double offset = x[i] - block.center[i];
        const double below = x[i] - lower[i];
        const double above = upper[i] - x[i];
        const double depth = (offset < 0 ? below : above) / half;
        const double mean = fabs(offset) / half;
        const double guess = mean * kroeger(mean * mean) / (depth * (1 + mean));
        const double solved = newton_step(newton_step(newton_step(guess, mean), mean), mean);
        const double u = depth * LANGEVIN_FAR < 1 ? 1 / depth : solved;
        block.u[i] = copysign(u, offset);
        block.curvature[i] = 1 / (half * half * langevin(u).variance);
        outside += depth > 0 ? 0 : 1;
    }
    return outside == 0;
}

static AdabcoStatus load(AdabcoContext *context, void *state, const double *x) {
    const AdabcoBody *body = context->body;
    for (size_t first = 0; first < body->dim; first += BLOCK) {
        if (!load_block(block_at(body, state, first), body->lower + first, body->upper + first,
                        x + first)) {
            return ADABCO_OUTSIDE;
        }
    }
    return ADABCO_OK;
}

ADABCO_KERNEL static void map_block(Block block, double step, const double *pull, double *x) {
#pragma omp simd
    for (size_t i = 0; i < block.count; i++) {
        const double half = block.half[i];
        const double u = step * pull[i] * half;
        const Langevin at = langevin(fabs(u));
        block.u[i] = u;
        block.curvature[i] = 1 / (half * half * at.variance);
        x[i] = block.center[i] + half * (u * at.ratio);
    }
}

/* With a ridge, u + ridge half^2 L(u) = force. The first guess at u linearises the inverse of L
 * about the start. */
ADABCO_KERNEL static void guess_block(Block block, const AdabcoTilt *tilt, size_t first,
                                      double *force) {
    const double *pull = tilt->pull + first;
    const double *start = tilt->start + first;
    const double step = tilt->step;
    const double ridge = tilt->ridge;
#pragma omp simd
    for (size_t i = 0; i < block.count; i++) {
        const double half = block.half[i];
        const double spring = ridge * half * half;
        const double y = (start[i] - block.center[i]) / half;
        const double square = y * y;
        const double slack = 1 - square;
        const double rate = 3 - square * (0.6 - square * (0.7 + 0.9 * square));
        force[i] = half * (step * pull[i] - ridge * block.center[i]);
        block.u[i] = (spring * y * kroeger(square) * slack + rate * (force[i] - spring * y)) /
                     (rate + spring * slack * slack);
    }
}

/* One step of Halley's method. Returns whether it was so short that Taylor's formula, which
 * carries x and the curvature along, is exact to rounding. */
ADABCO_KERNEL static bool sweep_block(Block block, double ridge, const double *force, double *x) {
    double unsettled = 0;
#pragma omp simd reduction(+ : unsettled)
    for (size_t i = 0; i < block.count; i++) {
        const double half = block.half[i];
        const double spring = ridge * half * half;
        const double sign = copysign(1, force[i]);
        const double most = fabs(force[i]);
        const double least = most > spring ? most - spring : 0;
        const double raised = sign * block.u[i] > least ? sign * block.u[i] : least;
        const double u = raised < most ? raised : most;

        const Langevin at = langevin(u);
        const double mean = u * at.ratio;
        const double skew =
            u > 1e-3 ? 2 * ((at.ratio - at.variance) / u - mean * at.variance) : u * (-2.0 / 15);
        const double residual = most - u - spring * mean;
        const double rate = 1 + spring * at.variance;
        const double halley = rate * rate + residual * spring * skew / 2;
        const double step = residual * rate / (2 * halley > rate * rate ? halley : rate * rate / 2);

        block.u[i] = sign * (u + step);
        block.curvature[i] = 1 / (half * half * (at.variance + step * skew));
        x[i] = block.center[i] + sign * half * (mean + step * (at.variance + step * skew / 2));
        unsettled += fabs(step) > 3e-7 * (1 + u) ? 1 : 0;
    }
    return unsettled == 0;
}

static bool solve_block(Block block, const AdabcoTilt *tilt, size_t first, double *x) {
    double force[BLOCK];
    guess_block(block, tilt, first, force);
    for (int sweep = 0; sweep < SWEEP_LIMIT; sweep++) {
        if (sweep_block(block, tilt->ridge, force, x + first)) {
            return true;
        }
    }
    return false;
}

typedef struct {
    const AdabcoBody *body;
    const State *state;
    const AdabcoTilt *tilt;
    double *x;
} Tilted;

/* Returns 1 if a block does not converge. */
static double conjugate_range(const void *arguments, size_t range, size_t begin, size_t count) {
    (void)range;
    const Tilted *tilted = arguments;
    const AdabcoTilt *tilt = tilted->tilt;
    for (size_t first = begin; first < begin + count; first += BLOCK) {
        const Block block = block_at(tilted->body, tilted->state, first);
        if (tilt->ridge == 0) {
            map_block(block, tilt->step, tilt->pull + first, tilted->x + first);
        } else if (!solve_block(block, tilt, first, tilted->x)) {
            return 1;
        }
    }
    return 0;
}

static AdabcoStatus conjugate(AdabcoContext *context, void *state, const AdabcoTilt *tilt,
                              double *x) {
    const Tilted tilted = {context->body, state, tilt, x};
    return adabco_parallel_sum(context->body->dim, conjugate_range, &tilted) > 0
               ? adabco_fail(context, "the entropic barrier's leader did not converge")
               : ADABCO_OK;
}

ADABCO_KERNEL static double value_block(Block block) {
    double factors[BLOCK];
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < block.count; i++) {
        const double u = fabs(block.u[i]);
        const Langevin at = langevin(u);
        factors[i] = inverse_damped_transform(u, at);
        sum += u * langevin_depth(u, at);
    }
    size_t count = block.count;
    for (int fold = 0; fold < 3; fold++) {
        const size_t pairs = count / 2;
        count -= pairs;
#pragma omp simd
        for (size_t i = 0; i < pairs; i++) {
            factors[i] *= factors[count + i];
        }
    }
    return adabco_sum_logs(count, factors) - sum;
}

static AdabcoStatus value(AdabcoContext *context, void *state, double *result) {
    *result = 0;
    for (size_t first = 0; first < context->body->dim; first += BLOCK) {
        *result += value_block(block_at(context->body, state, first));
    }
    return ADABCO_OK;
}

static AdabcoStatus gradient(AdabcoContext *context, void *state, double *result) {
    for (size_t first = 0; first < context->body->dim; first += BLOCK) {
        const Block block = block_at(context->body, state, first);
        for (size_t i = 0; i < block.count; i++) {
            result[first + i] = block.u[i] / block.half[i];
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus hessian(AdabcoContext *context, void *memory, AdabcoMatrix *result) {
    (void)context;
    const State *state = memory;
    *result = (AdabcoMatrix){.scale = 1, .diagonal = state->curvature};
    return ADABCO_OK;
}

const AdabcoBarrier entropic_box_barrier = {
    .module = ENTROPIC_MODULE(State),
    .shapes = ADABCO_BOX,
    .create = create,
    .load = load,
    .value = value,
    .gradient = gradient,
    .hessian = hessian,
    .conjugate = conjugate,
    .takes_ridge = true,
};
