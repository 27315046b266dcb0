/* An ellipsoid as a body, given by its principal axes. */
#ifndef DOMAINS_ELLIPSOID_H
#define DOMAINS_ELLIPSOID_H

#include "domains/shape.h"

/* `squares` are the squared semi-axes. `directions` are their unit vectors, one after another, or
 * NULL for the coordinate axes. The arrays must outlive the body. */
AdabcoStatus ellipsoid_create(AdabcoContext *context, size_t dim, const double *center,
                              const double *squares, const double *directions, AdabcoBody *body);

/* Operations that a ball shares. */
AdabcoStatus ellipsoid_range(AdabcoContext *context, AdabcoSparseVector vector, double *low,
                             double *high);
AdabcoStatus ellipsoid_farthest_l1(AdabcoContext *context, const double *point, double *distance);

/* The largest s with s^2 curvature + 2 s slope <= slack. */
static inline double sphere_exit(double curvature, double slope, double slack) {
    if (curvature == 0) {
        return INFINITY;
    }
    const double inside = fmax(slack, 0), root = sqrt(slope * slope + curvature * inside);
    return slope > 0 ? inside / (root + slope) : (root - slope) / curvature;
}

#endif
