/* A structured factor's own way to sample, which saves passes over memory by never storing F u or
 * F^-T u. */
#ifndef LINALG_STRUCTURED_FACTOR_H
#define LINALG_STRUCTURED_FACTOR_H

#include "linalg/factor.h"

#include <adabco/random.h>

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

    /* The basis is basis_scale times these vectors. With `borrows`, the caller promises to leave a
     * lone outer product's vector unchanged while the factor is in use, and it is not copied. */
    const double *basis;
    double basis_scale;
    bool borrows;

    double *axes, *stretches; /* eigenvectors and eigenvalues of M on the rest of the basis */
    double *small_work;

    /* The latest draw is u = direction / length, with these coordinates in the basis. */
    double *direction, length, *coordinates;
} Structured;

/* Coordinates, in the basis, of (M^power - I) z, from those of z. The power is -1, -1/2 or 1/2. */
void structured_power(const Structured *factor, double power, const double *coordinates,
                      double *change);

/* Draws u uniformly from the sphere, with the normals from `position` on. */
void structured_draw(Structured *factor, AdabcoRandom *random, uint64_t position);

/* Whether the metric is diagonal, or a multiple of I plus rank one: the cases in which F is the
 * symmetric root, and the next two calls apply. */
bool structured_knows_axes(const Structured *factor);
double structured_root_trace(const Structured *factor);
void structured_draw_axis(Structured *factor, size_t index, double sign);

/* y = x + delta F u */
void structured_step(Structured *factor, const double *x, double delta, double *y);

/* With g = weight F^-T u, up to a normal of the hull: sum += g - ridge x, and returns
 * g . z - ridge |z|^2 / 2 for z = x - origin. A NULL origin is 0. */
double structured_accumulate(Structured *factor, double weight, double ridge, const double *x,
                             const double *origin, double *sum);

AdabcoStatus structured_sample(AdabcoContext *context, Factor *factor, size_t count, double *steps,
                               double *duals);

#endif
