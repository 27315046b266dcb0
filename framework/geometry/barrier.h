/* A barrier's minimiser. */
#ifndef GEOMETRY_BARRIER_H
#define GEOMETRY_BARRIER_H

#include "domains/barrier.h"

/* Whether a structured factor can hold this Hessian on this body. */
bool barrier_hessian_is_structured(const AdabcoBody *body, const AdabcoMatrix *hessian);

/* Writes argmin R to x and R there to `minimum`, and leaves that point loaded. */
AdabcoStatus barrier_minimize(AdabcoContext *context, Barrier *barrier, double *x, double *minimum);

#endif
