/* The analytic centre, by Newton's method. */
#ifndef SOLVERS_CENTER_H
#define SOLVERS_CENTER_H

#include "solvers/region.h"

typedef struct {
    double decrement;    /* Newton's, at the answer */
    double factor_error; /* see gram_error */
} CenterAccuracy;

/* Moves x, which should be inside a_i . x <= bounds[i], to the centre. `lengths` are those of the
 * rows. Success proves that the set is bounded; ADABCO_FAILED means that it is unbounded, or too
 * thin for double precision. */
AdabcoStatus find_center(AdabcoContext *context, Region region, const double *bounds,
                         const double *lengths, double *x, CenterAccuracy *accuracy);

#endif
