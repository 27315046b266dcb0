/* R(x) = -sum log(1 - z_i^2), where z = (x - middle) / half maps the box onto [-1, 1]^n. It is also
 * the box's universal barrier, since the polar of a box about x is a cross-polytope. */
#include "../universal/universal.h"
#include "log.h"

#include <adabco/plugin.h>

enum { PIECE = ADABCO_RANGE_MULTIPLE, LANES = 64, MOST_STEPS = 200 };

/* A piece is solved when the cubes of its last steps, which bound its errors, are this small. */
static const double TOLERANCE = 1e-7;

typedef struct {
    const AdabcoBody *body;
    const double *x;
    double *hessian;
    AdabcoMatrix matrix; /* of `hessian`; a copy is quicker than filling in a new one */
    double *middles, *halves, *units; /* units are 1 / half; a uniform box stores one piece */
} LogBox;

/* Consecutive coordinates, few enough to stay in cache. */
typedef struct {
    size_t count;
    const double *lower, *upper, *middles, *halves, *units;
} Piece;

static Piece piece_at(const LogBox *box, size_t first) {
    const size_t left = box->body->dim - first;
    const size_t at = box->body->uniform ? 0 : first;
    return (Piece){left < PIECE ? left : PIECE, box->body->lower + at, box->body->upper + at,
                   box->middles + at,           box->halves + at,      box->units + at};
}

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoBarrierTraits *traits) {
    LogBox *box = state;
    const AdabcoBody *body = box->body = context->body;
    const size_t stored = body->uniform && body->dim > PIECE ? PIECE : body->dim;
    box->hessian = adabco_doubles(context, body->dim);
    box->middles = adabco_doubles(context, stored);
    box->halves = adabco_doubles(context, stored);
    box->units = adabco_doubles(context, stored);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < stored; i++) {
        box->middles[i] = (body->upper[i] + body->lower[i]) / 2;
        box->halves[i] = (body->upper[i] - body->lower[i]) / 2;
        box->units[i] = 1 / box->halves[i];
    }
    box->matrix = (AdabcoMatrix){.scale = 1, .diagonal = box->hessian};
    traits->nu = (double)body->dim;
    return ADABCO_OK;
}

/* Returns the number of coordinates that are not inside. */
ADABCO_KERNEL static double load_piece(const Piece *piece, const double *x, double *hessian) {
    const double *lower = piece->lower;
    const double *upper = piece->upper;
    double outside = 0;
#pragma omp simd reduction(+ : outside)
    for (size_t i = 0; i < piece->count; i++) {
        const double below = x[i] - lower[i];
        const double above = upper[i] - x[i];
        const double product = below * above;
        hessian[i] = (below * below + above * above) / (product * product);
        outside += product > 0 ? 0 : 1;
    }
    return outside;
}

static double load_range(const void *state, size_t range, size_t begin, size_t count) {
    (void)range;
    const LogBox *box = state;
    double outside = 0;
    for (size_t first = begin; first < begin + count && outside == 0; first += PIECE) {
        const Piece piece = piece_at(box, first);
        outside = load_piece(&piece, box->x + first, box->hessian + first);
    }
    return outside;
}

static AdabcoStatus load(AdabcoContext *context, void *state, const double *x) {
    ((LogBox *)state)->x = x;
    return adabco_parallel_sum(context->body->dim, load_range, state) > 0 ? ADABCO_OUTSIDE
                                                                          : ADABCO_OK;
}

/* Multiplies eight terms before each logarithm, which cannot underflow for an interior point. */
ADABCO_KERNEL static double value_piece(const Piece *piece, const double *x) {
    const size_t lanes = piece->count < LANES ? piece->count : LANES;
    double products[LANES];
    for (size_t i = 0; i < lanes; i++) {
        products[i] = 1;
    }
    for (size_t first = 0; first < piece->count; first += LANES) {
        const size_t count = piece->count - first < LANES ? piece->count - first : LANES;
#pragma omp simd
        for (size_t i = 0; i < count; i++) {
            const size_t k = first + i;
            products[i] *= (x[k] - piece->lower[k]) * piece->units[k] *
                           ((piece->upper[k] - x[k]) * piece->units[k]);
        }
    }
    return -adabco_sum_logs(lanes, products);
}

static AdabcoStatus value(AdabcoContext *context, void *state, double *result) {
    const LogBox *box = state;
    *result = 0;
    for (size_t first = 0; first < context->body->dim; first += PIECE) {
        const Piece piece = piece_at(box, first);
        *result += value_piece(&piece, box->x + first);
    }
    return ADABCO_OK;
}

ADABCO_KERNEL static AdabcoStatus gradient(AdabcoContext *context, void *state, double *result) {
    const double *x = ((const LogBox *)state)->x;
    const AdabcoBody *body = context->body;
    const double *lower = body->lower, *upper = body->upper;
    const size_t dim = body->dim;
#pragma omp simd
    for (size_t i = 0; i < dim; i++) {
        result[i] = (2 * x[i] - (lower[i] + upper[i])) / ((x[i] - lower[i]) * (upper[i] - x[i]));
    }
    return ADABCO_OK;
}

static AdabcoStatus hessian(AdabcoContext *context, void *state, AdabcoMatrix *result) {
    (void)context;
    *result = ((const LogBox *)state)->matrix;
    return ADABCO_OK;
}

/* With t = R'(z) and s = sqrt(1 + t^2): z = t / (1 + s) and R'' = s (1 + s). */
ADABCO_KERNEL static void conjugate_piece(const Piece *piece, double step, const double *pull,
                                          double *x, double *hessian) {
    const double *middles = piece->middles;
    const double *halves = piece->halves;
    const double *units = piece->units;
#pragma omp simd
    for (size_t i = 0; i < piece->count; i++) {
        const double t = step * pull[i] * halves[i];
        const double s = sqrt(1 + t * t);
        x[i] = middles[i] + halves[i] * t / (1 + s);
        hessian[i] = s * (1 + s) * units[i] * units[i];
    }
}

/* One step of Halley's method on 2 z / (1 - z^2) + q z = t, cut short of the boundary. Returns the
 * sum of the sixth powers of the steps, relative to 1 - z^2. */
ADABCO_KERNEL static double halley_piece(const Piece *piece, double step, const double *pull,
                                         double ridge, const double *start, double *x) {
    const double *middles = piece->middles;
    const double *halves = piece->halves;
    const double *units = piece->units;
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < piece->count; i++) {
        const double z = (start[i] - middles[i]) * units[i];
        const double slack = 1 - z * z;
        const double unit = slack * halves[i];
        const double miss = 2 * z + unit * (ridge * start[i] - step * pull[i]);
        const double slope = 4 - 2 * slack + ridge * unit * unit;
        const double bent = slope * slope - 2 * miss * z * (4 - slack);
        const double least = 0.5 * slope * slope;
        double change = miss * slope / (bent > least ? bent : least);
        change = change < 0.25 ? change : 0.25;
        change = change > -0.25 ? change : -0.25;
        x[i] = start[i] - unit * change;
        const double cube = change * change * change;
        sum += cube * cube;
    }
    return sum;
}

typedef struct {
    const LogBox *box;
    const AdabcoTilt *tilt;
    double *x;
} Tilted;

/* Returns 1 if it ends outside. */
static double conjugate_range(const void *arguments, size_t range, size_t begin, size_t count) {
    (void)range;
    const LogBox *box = ((const Tilted *)arguments)->box;
    const AdabcoTilt *tilt = ((const Tilted *)arguments)->tilt;
    double *x = ((const Tilted *)arguments)->x;
    const size_t dim = box->body->dim;
    for (size_t first = begin; first < begin + count; first += PIECE) {
        const Piece piece = piece_at(box, first);
        const double *pull = tilt->pull + first;
        if (tilt->ridge == 0) {
            conjugate_piece(&piece, tilt->step, pull, x + first, box->hessian + first);
            continue;
        }
        const double allowed = TOLERANCE * TOLERANCE * (double)piece.count / (16 * (double)dim);
        const double *start = tilt->start + first;
        int steps = 0;
        while (halley_piece(&piece, tilt->step, pull, tilt->ridge, start, x + first) > allowed) {
            start = x + first;
            if (++steps == MOST_STEPS) {
                return 1;
            }
        }
        if (load_piece(&piece, x + first, box->hessian + first) > 0) {
            return 1;
        }
    }
    return 0;
}

static AdabcoStatus conjugate(AdabcoContext *context, void *state, const AdabcoTilt *tilt,
                              double *x) {
    ((LogBox *)state)->x = x;
    const Tilted tilted = {state, tilt, x};
    return adabco_parallel_sum(context->body->dim, conjugate_range, &tilted) > 0 ? ADABCO_OUTSIDE
                                                                                 : ADABCO_OK;
}

#define OPERATIONS                                                                                 \
    .shapes = ADABCO_BOX, .create = create, .load = load, .value = value, .gradient = gradient,    \
    .hessian = hessian, .conjugate = conjugate, .takes_ridge = true

const AdabcoBarrier log_box_barrier = {.module = LOG_MODULE(LogBox), OPERATIONS};
const AdabcoBarrier universal_box_barrier = {.module = UNIVERSAL_MODULE(LogBox), OPERATIONS};
