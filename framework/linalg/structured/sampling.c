/* Directions from a structured factor. Long vectors go through in pieces that stay in cache. */
#include "linalg/structured/factor.h"

#include <adabco/kernel.h>
#include <float.h>
#include <string.h>

enum { PIECE = 2 * ADABCO_RANDOM_BLOCK };

static const double zeros[PIECE];

static size_t piece_length(const Structured *factor, size_t first) {
    const size_t left = factor->base.dim - first;
    return left < PIECE ? left : PIECE;
}

static void begin_measure(Structured *factor) {
    factor->length = 0;
    for (size_t k = 0; k < factor->size; k++) {
        factor->coordinates[k] = 0;
    }
}

static void measure_piece(Structured *factor, size_t first, size_t count) {
    const double *piece = factor->direction + first;
    factor->length += factor->base.unnormalized ? 0 : adabco_dot(count, piece, piece);
    for (size_t k = 0; k < factor->size; k++) {
        const double *vector = factor->basis + k * factor->base.dim + first;
        factor->coordinates[k] += factor->basis_scale * adabco_dot(count, vector, piece);
    }
}

static double normal_squares(const Structured *factor) {
    double sum = 0;
    for (size_t k = 0; k < factor->fixed; k++) {
        sum += factor->coordinates[k] * factor->coordinates[k];
    }
    return sum;
}

/* Normals have single precision, so a draw can be exactly orthogonal to a hull of low dimension.
 * The first coordinate axis with at least half the mean share in the hull then stands in. */
static void replace_by_axis(Structured *factor) {
    const size_t dim = factor->base.dim;
    factor->length = 0;
    for (size_t i = 0; i < dim && 2 * factor->length * (double)dim < 1; i++) {
        memset(factor->direction, 0, dim * sizeof *factor->direction);
        factor->direction[i] = 1;
        begin_measure(factor);
        measure_piece(factor, 0, dim);
        factor->length -= normal_squares(factor);
    }
}

/* The length is that of the part within the hull. */
static void end_measure(Structured *factor) {
    const size_t dim = factor->base.dim;
    if (factor->base.unnormalized) {
        factor->length = sqrt((double)(dim - factor->fixed));
        return;
    }
    const double normal_part = normal_squares(factor);
    factor->length -= normal_part;
    if (factor->length < 0.01 * normal_part) { /* the difference has cancelled */
        for (size_t k = 0; k < factor->fixed; k++) {
            adabco_add_scaled(dim, factor->direction, -factor->coordinates[k],
                              factor->basis + k * dim, factor->direction);
        }
        begin_measure(factor);
        measure_piece(factor, 0, dim);
        if (factor->length <= DBL_EPSILON * DBL_EPSILON * 100 * normal_part) {
            replace_by_axis(factor);
        }
    }
    factor->length = sqrt(factor->length);
}

static void measure(Structured *factor) {
    begin_measure(factor);
    measure_piece(factor, 0, factor->base.dim);
    end_measure(factor);
}

static void draw(Factor *base, RandomEntries *entries, AdabcoRandom *random, uint64_t position) {
    Structured *factor = (Structured *)base;
    begin_measure(factor);
    for (size_t first = 0; first < factor->base.dim; first += PIECE) {
        const size_t count = piece_length(factor, first);
        entries(random, position + first, count, factor->direction + first);
        measure_piece(factor, first, count);
    }
    end_measure(factor);
}

bool structured_knows_axes(const Structured *factor) {
    return factor->fixed == 0 && factor->size <= (factor->scalar ? 1 : 0);
}

double structured_root_trace(const Factor *base) {
    const Structured *factor = (const Structured *)base;
    if (!factor->scalar) {
        return adabco_sum(factor->base.dim, factor->roots);
    }
    const double last = factor->size ? 1 / sqrt(factor->stretches[0]) : 1;
    return factor->scalar_root * ((double)factor->base.dim - 1 + last);
}

static void draw_axis(Factor *base, size_t index, double sign) {
    Structured *factor = (Structured *)base;
    const size_t dim = factor->base.dim;
    double *axis = factor->direction;
    memset(axis, 0, dim * sizeof *axis);
    axis[index] = sign;
    if (factor->size > 0) { /* a column of the reflection that takes e_0 to the one basis vector */
        const double *vector = factor->basis;
        const double unit = factor->basis_scale, side = vector[0] < 0 ? -1 : 1;
        const double weight =
            -sign * (unit * vector[index] + (index ? 0 : side)) / (1 + unit * fabs(vector[0]));
        adabco_add_scaled(dim, axis, weight * unit, vector, axis);
        axis[0] += weight * side;
    }
    measure(factor);
}

/* A piece of M^power direction, as direction + along * vector, and the same piece of the roots. */
typedef struct {
    size_t count;
    const double *direction, *vector, *roots;
    double along;
} Piece;

/* `change` is from structured_power. All of its terms but the last are added up in `buffer`. */
static inline Piece stretched_piece(const Structured *factor, const double *change, size_t first,
                                    double *buffer) {
    Piece piece = {.count = piece_length(factor, first),
                   .direction = factor->direction + first,
                   .vector = zeros,
                   .roots = factor->scalar ? NULL : factor->roots + first};
    for (size_t k = 0; k < factor->size; k++) {
        if (k > 0) {
            adabco_add_scaled(piece.count, piece.direction, piece.along, piece.vector, buffer);
            piece.direction = buffer;
        }
        piece.vector = factor->basis + k * factor->base.dim + first;
        piece.along = change[k] * factor->basis_scale;
    }
    return piece;
}

/* The callers' constant `scalar` makes two loops of one, here and below. */
static inline void step_piece(bool scalar, Piece piece, const double *x, double weight, double *y) {
#pragma omp simd
    for (size_t i = 0; i < piece.count; i++) {
        const double stretched = piece.direction[i] + piece.along * piece.vector[i];
        y[i] = x[i] + (scalar ? weight : weight * piece.roots[i]) * stretched;
    }
}

ADABCO_KERNEL static void step(Factor *base, const double *x, double delta, double *y) {
    Structured *factor = (Structured *)base;
    double buffer[PIECE];
    double *change = factor->small_work;
    structured_power(factor, -0.5, factor->coordinates, change);
    const double weight = delta / factor->length;
    for (size_t first = 0; first < factor->base.dim; first += PIECE) {
        const Piece piece = stretched_piece(factor, change, first, buffer);
        const double *from = x ? x + first : zeros;
        if (factor->scalar) {
            step_piece(true, piece, from, weight * factor->scalar_root, y + first);
        } else {
            step_piece(false, piece, from, weight, y + first);
        }
    }
}

static inline double accumulate_piece(bool scalar, Piece piece, double weight, double ridge,
                                      const double *x, const double *origin, double *sum) {
    double total = 0;
#pragma omp simd reduction(+ : total)
    for (size_t i = 0; i < piece.count; i++) {
        const double stretched = weight * (piece.direction[i] + piece.along * piece.vector[i]);
        const double estimate = scalar ? stretched : stretched / piece.roots[i];
        const double offset = x[i] - origin[i];
        sum[i] += estimate - ridge * x[i];
        total += (estimate - 0.5 * ridge * offset) * offset;
    }
    return total;
}

ADABCO_KERNEL static double accumulate(Factor *base, double weight, double ridge, const double *x,
                                       const double *origin, double *sum) {
    Structured *factor = (Structured *)base;
    double buffer[PIECE];
    double *change = factor->small_work;
    structured_power(factor, 0.5, factor->coordinates, change);
    weight /= factor->scalar ? factor->length * factor->scalar_root : factor->length;
    double total = 0;
    for (size_t first = 0; first < factor->base.dim; first += PIECE) {
        const Piece piece = stretched_piece(factor, change, first, buffer);
        const double *center = origin ? origin + first : zeros;
        total +=
            factor->scalar
                ? accumulate_piece(true, piece, weight, ridge, x + first, center, sum + first)
                : accumulate_piece(false, piece, weight, ridge, x + first, center, sum + first);
    }
    return total;
}

static void dual(Factor *base, double *out) {
    memset(out, 0, base->dim * sizeof *out);
    accumulate(base, 1, 0, ((Structured *)base)->direction, NULL, out);
    hull_flatten(base->hull, base->dim, out);
}

AdabcoStatus structured_sample(AdabcoContext *context, Factor *base, size_t count, double *steps,
                               double *duals) {
    (void)context;
    Structured *factor = (Structured *)base;
    const size_t dim = base->dim;
    for (size_t k = 0; k < count; k++) {
        memcpy(factor->direction, steps + k * dim, dim * sizeof *steps);
        measure(factor);
        step(base, NULL, 1, steps + k * dim);
        dual(base, duals + k * dim);
    }
    return ADABCO_OK;
}

const FusedOperations structured_fused = {
    .draw = draw, .draw_axis = draw_axis, .step = step, .dual = dual, .accumulate = accumulate};
