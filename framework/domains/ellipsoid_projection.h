/* Projections onto an ellipsoid in the norm of a matrix P. */
#ifndef DOMAINS_ELLIPSOID_PROJECTION_H
#define DOMAINS_ELLIPSOID_PROJECTION_H

#include <adabco/body.h>
#include <math.h>

enum { MULTIPLIER_STEPS = 60 };
static const double MULTIPLIER_TOLERANCE = 1e-13;

/* The nearest point of the ellipsoid z'Mz <= 1 is z = (P + tau M)^-1 P z_0 for some tau >= 0. Since
 * 1 / gauge is concave in tau, Newton's steps on it rise to the root. `slope` is
 * (Mz)' (P + tau M)^-1 (Mz). */
static inline double multiplier_step(double squared_gauge, double slope) {
    return (sqrt(squared_gauge) - 1) * squared_gauge / slope;
}

/* For a diagonal P, and an ellipsoid whose axes are the coordinates'. */
void ellipsoid_project_weighted(const AdabcoBody *body, const double *weights, double *x);

#endif
