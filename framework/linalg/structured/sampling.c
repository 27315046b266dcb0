/* Directions from a structured factor. Long vectors go through in pieces that stay in cache. */
#include "linalg/structured/factor.h"

#include <adabco/kernel.h>
#include <float.h>
#include <string.h>

enum { PIECE = ADABCO_RANGE_MULTIPLE };

static const double zeros[PIECE];

static size_t piece_length(const Structured *factor, size_t first) {
    const size_t left = factor->base.dim - first;
    return left < PIECE ? left : PIECE;
}

/* What a shared loop over the draw works on. */
typedef struct {
    const Structured *factor;
    RandomEntries *entries; /* NULL if the draw's entries are already there */
    AdabcoRandom *random;
    uint64_t position;
} Source;

/* Gives the range's part of the coordinates, and returns that of the squared length. */
static inline double measure_pieces(const Source *source, AdabcoRandom *random, double *coordinates,
                                    size_t begin, size_t end) {
    const Structured *factor = source->factor;
    double length = 0;
    for (size_t first = begin; first < end; first += PIECE) {
        const size_t count = piece_length(factor, first);
        double *piece = factor->direction + first;
        if (source->entries) {
            source->entries(random, source->position + first, count, piece);
        }
        length += factor->base.unnormalized ? 0 : adabco_dot(count, piece, piece);
        for (size_t k = 0; k < factor->size; k++) {
            const double *vector = factor->basis + k * factor->base.dim + first;
            const double along = factor->basis_scale * adabco_dot(count, vector, piece);
            coordinates[k] = first == begin ? along : coordinates[k] + along;
        }
    }
    return length;
}

/* A stream remembers its latest block, so each range takes a copy. */
static double measure_range(const void *arguments, size_t range, size_t first, size_t count) {
    const Source *source = arguments;
    AdabcoRandom random;
    if (source->entries) {
        random = *source->random;
    }
    double *coordinates = source->factor->range_coordinates + range * source->factor->size;
    return measure_pieces(source, &random, coordinates, first, first + count);
}

static void measure_long(Structured *factor, RandomEntries *entries, AdabcoRandom *random,
                         uint64_t position) {
    const Source source = {factor, entries, random, position};
    double lengths[ADABCO_MOST_RANGES];
    const size_t ranges = adabco_parallel_for(factor->base.dim, measure_range, &source, lengths);
    factor->length = 0;
    for (size_t range = 0; range < ranges; range++) {
        factor->length += lengths[range];
        for (size_t k = 0; k < factor->size; k++) {
            factor->coordinates[k] = (range ? factor->coordinates[k] : 0) +
                                     factor->range_coordinates[range * factor->size + k];
        }
    }
}

/* Sets the squared length and the coordinates of the whole vector. */
static inline void measure_all(Structured *factor, RandomEntries *entries, AdabcoRandom *random,
                               uint64_t position) {
    const size_t dim = factor->base.dim;
    if (dim < ADABCO_SHORTEST_SPLIT) {
        const Source source = {factor, entries, random, position};
        factor->length = measure_pieces(&source, random, factor->coordinates, 0, dim);
    } else {
        measure_long(factor, entries, random, position);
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
        measure_all(factor, NULL, NULL, 0);
        factor->length -= normal_squares(factor);
    }
}

/* The length is that of the part within the hull. */
static void remove_normal_part(Structured *factor) {
    const size_t dim = factor->base.dim;
    const double normal_part = normal_squares(factor);
    factor->length -= normal_part;
    if (factor->length < 0.01 * normal_part) { /* the difference has cancelled */
        for (size_t k = 0; k < factor->fixed; k++) {
            adabco_add_scaled(dim, factor->direction, -factor->coordinates[k],
                              factor->basis + k * dim, factor->direction);
        }
        measure_all(factor, NULL, NULL, 0);
        if (factor->length <= DBL_EPSILON * DBL_EPSILON * 100 * normal_part) {
            replace_by_axis(factor);
        }
    }
}

static inline void end_measure(Structured *factor) {
    if (factor->base.unnormalized) {
        factor->length = (double)(factor->base.dim - factor->fixed);
    } else if (factor->fixed > 0) {
        remove_normal_part(factor);
    }
    factor->length = sqrt(factor->length);
}

static void measure(Structured *factor) {
    measure_all(factor, NULL, NULL, 0);
    end_measure(factor);
}

static void draw(Factor *base, RandomEntries *entries, AdabcoRandom *random, uint64_t position) {
    Structured *factor = (Structured *)base;
    measure_all(factor, entries, random, position);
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

/* `out` is y or the sum. */
typedef struct {
    const Structured *factor;
    double weight, ridge;
    const double *x, *origin;
    double *out;
} Pass;

ADABCO_KERNEL static double step_range(const void *arguments, size_t range, size_t begin,
                                       size_t count) {
    (void)range;
    const Pass *pass = arguments;
    const Structured *factor = pass->factor;
    double buffer[PIECE];
    for (size_t first = begin; first < begin + count; first += PIECE) {
        const Piece piece = stretched_piece(factor, factor->small_work, first, buffer);
        const double *from = pass->x ? pass->x + first : zeros;
        if (factor->scalar) {
            step_piece(true, piece, from, pass->weight * factor->scalar_root, pass->out + first);
        } else {
            step_piece(false, piece, from, pass->weight, pass->out + first);
        }
    }
    return 0;
}

static void step(Factor *base, const double *x, double delta, double *y) {
    Structured *factor = (Structured *)base;
    structured_power(factor, -0.5, factor->coordinates, factor->small_work);
    const Pass pass = {.factor = factor, .weight = delta / factor->length, .x = x, .out = y};
    adabco_parallel_sum(base->dim, step_range, &pass);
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

ADABCO_KERNEL static double accumulate_range(const void *arguments, size_t range, size_t begin,
                                             size_t count) {
    (void)range;
    const Pass *pass = arguments;
    const Structured *factor = pass->factor;
    const double weight = pass->weight, ridge = pass->ridge;
    double buffer[PIECE], total = 0;
    for (size_t first = begin; first < begin + count; first += PIECE) {
        const Piece piece = stretched_piece(factor, factor->small_work, first, buffer);
        const double *x = pass->x + first, *center = pass->origin ? pass->origin + first : zeros;
        double *sum = pass->out + first;
        total += factor->scalar ? accumulate_piece(true, piece, weight, ridge, x, center, sum)
                                : accumulate_piece(false, piece, weight, ridge, x, center, sum);
    }
    return total;
}

static double accumulate(Factor *base, double weight, double ridge, const double *x,
                         const double *origin, double *sum) {
    Structured *factor = (Structured *)base;
    structured_power(factor, 0.5, factor->coordinates, factor->small_work);
    weight /= factor->scalar ? factor->length * factor->scalar_root : factor->length;
    const Pass pass = {factor, weight, ridge, x, origin, sum};
    return adabco_parallel_sum(base->dim, accumulate_range, &pass);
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
