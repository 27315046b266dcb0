/* Drawing u for a structured factor, and measuring it. */
#include "linalg/structured/factor.h"

#include <adabco/kernel.h>
#include <float.h>
#include <string.h>

/* What a shared loop over the draw works on. */
typedef struct {
    const Structured *factor;
    RandomEntries *entries; /* NULL if the draw's entries are already there */
    AdabcoRandom *random;
    uint64_t position;
} Source;

/* Gives the range's part of the coordinates, and returns that of the squared length. The entries
 * pass through the buffer, if there is one, and are not kept. */
static inline double measure_pieces(const Source *source, AdabcoRandom *random, double *coordinates,
                                    double *buffer, size_t begin, size_t end) {
    const Structured *factor = source->factor;
    double length = 0;
    for (size_t first = begin; first < end; first += PIECE) {
        const size_t count = piece_length(factor, first);
        double *piece = buffer ? buffer : factor->direction + first;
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
    _Alignas(64) double buffer[PIECE];
    return measure_pieces(source, &random, coordinates, source->factor->signs ? buffer : NULL,
                          first, first + count);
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
        factor->length = measure_pieces(&source, random, factor->coordinates, NULL, 0, dim);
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

void structured_measure(Structured *factor) {
    factor->of_signs = false;
    factor->signs = NULL;
    measure_all(factor, NULL, NULL, 0);
    end_measure(factor);
}

void structured_draw(Factor *base, RandomEntries *entries, AdabcoRandom *random,
                     uint64_t position) {
    Structured *factor = (Structured *)base;
    factor->of_signs = entries == adabco_signs && base->unnormalized;
    const bool long_signs = factor->of_signs && base->dim >= ADABCO_SHORTEST_SPLIT;
    factor->signs = long_signs ? random : NULL;
    factor->position = position;
    if (!long_signs || factor->size > 0) {
        measure_all(factor, entries, random, position);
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

void structured_draw_axis(Factor *base, size_t index, double sign) {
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
    structured_measure(factor);
}

/* Signs, like a normalised draw, give |u| = 1. F then shrinks only its part along the basis. */
DrawFacts structured_facts(Factor *base) {
    const Structured *factor = (const Structured *)base;
    const double unit = 1 / factor->length, root = factor->scalar_root;
    if (factor->size == 0 && !factor->scalar) {
        return (DrawFacts){.square = factor->of_signs ? factor->root_squares * unit * unit : NAN,
                           .sizes = factor->roots,
                           .entries = factor->of_signs ? NULL : factor->direction,
                           .unit = unit};
    }
    if (!factor->scalar || factor->size != 1 || factor->fixed > 0 ||
        (base->unnormalized && !factor->of_signs)) {
        return (DrawFacts){.square = NAN};
    }
    const double along = factor->coordinates[0] * unit, shrunk = along / sqrt(factor->stretches[0]);
    if (along * along > 0.5) { /* the rest would cancel */
        return (DrawFacts){.square = NAN};
    }
    return (DrawFacts){.square = root * root * (1 - along * along + shrunk * shrunk),
                       .axis = factor->basis,
                       .along = root * shrunk / factor->basis_scale,
                       .axis_square = 1 / (factor->basis_scale * factor->basis_scale)};
}
