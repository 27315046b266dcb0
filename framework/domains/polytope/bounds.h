/* Bounds on the size of the context's polytope, as in adabco/body.h. */
#ifndef DOMAINS_POLYTOPE_BOUNDS_H
#define DOMAINS_POLYTOPE_BOUNDS_H

#include "domains/shape.h"
#include "solvers/polytope.h"

/* Makes the `rough` enclosure known. */
AdabcoStatus polytope_enclose(AdabcoContext *context);

AdabcoStatus polytope_extent(AdabcoContext *context, const double **lower, const double **upper);
AdabcoStatus polytope_farthest(AdabcoContext *context, const double *point, double *distance);
AdabcoStatus polytope_diameter(AdabcoContext *context, double *diameter);

#endif
