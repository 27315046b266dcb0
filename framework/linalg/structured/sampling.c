/* F u and F^-T u for a structured factor's draw. */
#include "linalg/structured/factor.h"

#include <adabco/kernel.h>
#include <string.h>

static const double zeros[PIECE];

/* A piece of M^power direction, as direction + along * vector, and the same piece of the roots. */
typedef struct {
    size_t count;
    const double *direction, *vector, *roots;
    double along;
} Piece;

/* A thread's work space. A stream remembers its latest block, so it holds a copy. */
typedef struct {
    _Alignas(64) double buffer[PIECE];
    AdabcoRandom random;
} Reader;

static inline void start_reading(const Structured *factor, Reader *reader) {
    if (factor->signs) {
        reader->random = *factor->signs;
    }
}

/* `small_work` is from structured_power. All of its terms but the last are added up here. */
static inline Piece stretched_piece(const Structured *factor, size_t first, Reader *reader) {
    Piece piece = {.count = piece_length(factor, first),
                   .direction = factor->direction + first,
                   .vector = zeros,
                   .roots = factor->scalar ? NULL : factor->roots + first};
    if (factor->signs) {
        adabco_signs(&reader->random, factor->position + first, piece.count, reader->buffer);
        piece.direction = reader->buffer;
    }
    for (size_t k = 0; k < factor->size; k++) {
        if (k > 0) {
            adabco_add_scaled(piece.count, piece.direction, piece.along, piece.vector,
                              reader->buffer);
            piece.direction = reader->buffer;
        }
        piece.vector = factor->basis + k * factor->base.dim + first;
        piece.along = factor->small_work[k] * factor->basis_scale;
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
    Reader reader;
    start_reading(factor, &reader);
    for (size_t first = begin; first < begin + count; first += PIECE) {
        const Piece piece = stretched_piece(factor, first, &reader);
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
    double total = 0;
    Reader reader;
    start_reading(factor, &reader);
    for (size_t first = begin; first < begin + count; first += PIECE) {
        const Piece piece = stretched_piece(factor, first, &reader);
        const double *x = pass->x + first, *center = pass->origin ? pass->origin + first : zeros;
        double *sum = pass->out + first;
        total += factor->scalar ? accumulate_piece(true, piece, weight, ridge, x, center, sum)
                                : accumulate_piece(false, piece, weight, ridge, x, center, sum);
    }
    return total;
}

/* F^-T u is M^(1/2) direction over this, and over any roots. */
static double dual_unit(const Structured *factor) {
    return factor->scalar ? factor->length * factor->scalar_root : factor->length;
}

static double accumulate(Factor *base, double weight, double ridge, const double *x,
                         const double *origin, double *sum) {
    Structured *factor = (Structured *)base;
    structured_power(factor, 0.5, factor->coordinates, factor->small_work);
    const Pass pass = {factor, weight / dual_unit(factor), ridge, x, origin, sum};
    return adabco_parallel_sum(base->dim, accumulate_range, &pass);
}

typedef struct {
    Pass first, second;
} TwoPasses;

static inline void accumulate_piece_twice(bool scalar, Piece piece, const TwoPasses *passes,
                                          size_t first, double totals[2]) {
    const Pass one = passes->first, other = passes->second;
    const double *x = one.x + first, *origin = one.origin ? one.origin + first : zeros;
    double *sum = one.out + first, *other_sum = other.out + first, total = 0, other_total = 0;
#pragma omp simd reduction(+ : total, other_total)
    for (size_t i = 0; i < piece.count; i++) {
        const double stretched = piece.direction[i] + piece.along * piece.vector[i];
        const double dual = scalar ? stretched : stretched / piece.roots[i];
        const double offset = x[i] - origin[i];
        sum[i] += one.weight * dual - one.ridge * x[i];
        other_sum[i] += other.weight * dual - other.ridge * x[i];
        total += (one.weight * dual - 0.5 * one.ridge * offset) * offset;
        other_total += (other.weight * dual - 0.5 * other.ridge * offset) * offset;
    }
    totals[0] += total;
    totals[1] += other_total;
}

ADABCO_KERNEL static AdabcoPair accumulate_range_twice(const void *arguments, size_t begin,
                                                       size_t count) {
    const TwoPasses *passes = arguments;
    const Structured *factor = passes->first.factor;
    double totals[2] = {0, 0};
    Reader reader;
    start_reading(factor, &reader);
    for (size_t first = begin; first < begin + count; first += PIECE) {
        const Piece piece = stretched_piece(factor, first, &reader);
        if (factor->scalar) {
            accumulate_piece_twice(true, piece, passes, first, totals);
        } else {
            accumulate_piece_twice(false, piece, passes, first, totals);
        }
    }
    return (AdabcoPair){totals[0], totals[1]};
}

static void accumulate_twice(Factor *base, const double *x, const double *origin, Addition first,
                             Addition second) {
    Structured *factor = (Structured *)base;
    structured_power(factor, 0.5, factor->coordinates, factor->small_work);
    const double unit = dual_unit(factor);
    const TwoPasses passes = {{factor, first.weight / unit, first.ridge, x, origin, first.sum},
                              {factor, second.weight / unit, second.ridge, x, origin, second.sum}};
    const AdabcoPair paid =
        adabco_parallel_pair(base->dim, accumulate_range_twice, &passes, ADABCO_JOIN_SUM);
    *first.paid += paid.first;
    *second.paid += paid.second;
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
        structured_measure(factor);
        step(base, NULL, 1, steps + k * dim);
        dual(base, duals + k * dim);
    }
    return ADABCO_OK;
}

const FusedOperations structured_fused = {.draw = structured_draw,
                                          .draw_axis = structured_draw_axis,
                                          .facts = structured_facts,
                                          .step = step,
                                          .dual = dual,
                                          .accumulate = accumulate,
                                          .accumulate_twice = accumulate_twice};
