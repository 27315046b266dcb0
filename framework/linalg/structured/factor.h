/* The factor of a diagonal matrix plus a few outer products. */
#ifndef LINALG_STRUCTURED_FACTOR_H
#define LINALG_STRUCTURED_FACTOR_H

#include "linalg/kinds.h"

#include <adabco/parallel.h>
#include <math.h>

/* A = D^(1/2) M D^(1/2), where M differs from I only on the span of a few orthonormal vectors, and
 * F = D^(-1/2) M^(-1/2). The first `fixed` vectors span the whitened normals of the hull, on which
 * every power of M is taken to be 0. */
typedef struct {
    Factor base;
    AdabcoContext *owner;

    bool scalar;        /* D is a multiple of I */
    double scalar_root; /* then, D^(-1/2) */
    double *roots;      /* otherwise, its diagonal */
    double root_squares;

    size_t fixed, size, capacity;
    double *normals, *own_basis;

    /* The basis is basis_scale times these vectors. With `borrows`, a lone outer product's
     * vector is not copied. */
    const double *basis;
    double basis_scale;

    double *axes, *stretches; /* eigenvectors and eigenvalues of M on the rest of the basis */
    double *work, *small_work;

    /* The latest draw is u = direction / length, with these coordinates in the basis. */
    double *direction, length, *coordinates;
    double *range_coordinates; /* the parts of those sums from each range of a shared loop */

    bool of_signs;

    /* A long draw of signs is quicker to make again than to read, so it is not stored. Then this is
     * its stream, and otherwise NULL. */
    const AdabcoRandom *signs;
    uint64_t position;
} Structured;

/* Long vectors go through in pieces that stay in cache. */
enum { PIECE = ADABCO_RANGE_MULTIPLE };

static inline size_t piece_length(const Structured *factor, size_t first) {
    const size_t left = factor->base.dim - first;
    return left < PIECE ? left : PIECE;
}

/* Coordinates, in the basis, of (M^power - I) z, from those of z. The power is -1, -1/2 or 1/2. */
void structured_core_power(const Structured *factor, double power, const double *coordinates,
                           double *change);

static inline double raise_stretch(double stretch, double power) {
    return power == -1 ? 1 / stretch : power < 0 ? 1 / sqrt(stretch) : sqrt(stretch);
}

/* The same, at once for the box and the ball, where a whole round may take 200 nanoseconds. */
static inline void structured_power(const Structured *factor, double power,
                                    const double *coordinates, double *change) {
    if (factor->size == 1 && factor->fixed == 0) {
        change[0] = (raise_stretch(factor->stretches[0], power) - 1) * coordinates[0];
    } else if (factor->size > 0) {
        structured_core_power(factor, power, coordinates, change);
    }
}

/* Whether the metric is diagonal, or a multiple of I plus rank one: the cases in which F is the
 * symmetric root, and its eigenvalues are known. */
bool structured_knows_axes(const Structured *factor);

/* Makes a draw of the entries that are already in `direction`. */
void structured_measure(Structured *factor);

void structured_draw(Factor *base, RandomEntries *entries, AdabcoRandom *random, uint64_t position);
void structured_draw_axis(Factor *base, size_t index, double sign);
DrawFacts structured_facts(Factor *base);
double structured_root_trace(const Factor *base);
AdabcoStatus structured_sample(AdabcoContext *context, Factor *base, size_t count, double *steps,
                               double *duals);
extern const FusedOperations structured_fused;

#endif
