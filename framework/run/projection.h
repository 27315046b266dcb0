/* Exact projections in a matrix norm, for the bodies that have one. Each replaces a point x outside
 * K by the nearest point of K, up to rounding, and sets *found. If it does not, x is unchanged.
 * They take their memory from a scratch context. */
#ifndef RUN_PROJECTION_H
#define RUN_PROJECTION_H

#include <adabco/body.h>

/* A body with facets, by Goldfarb and Idnani's dual method: one factorisation, and one solve for
 * each facet that becomes active. */
AdabcoStatus project_on_facets(AdabcoContext *context, const AdabcoMatrix *matrix, double *x,
                               bool *found);

/* An ellipsoid, by Newton's method for its one multiplier. */
AdabcoStatus project_on_ellipsoid(AdabcoContext *context, const AdabcoMatrix *matrix, double *x,
                                  bool *found);

#endif
