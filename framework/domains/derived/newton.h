/* Newton's method on a self-concordant barrier R with a tilt. It minimises, within the affine hull,
 * R(x) + weight (ridge |x - target|^2 / 2 - pull . x). */
#ifndef DOMAINS_DERIVED_NEWTON_H
#define DOMAINS_DERIVED_NEWTON_H

#include "domains/barrier.h"
#include "linalg/factor.h"

typedef struct {
    Barrier *barrier;
    size_t dim;

    double weight;
    const double *pull;   /* may be NULL */
    const double *target; /* NULL for a ridge of 0; otherwise the ridge is 1 */

    double *x;        /* interior */
    double decrement; /* at x: the gradient's length in the inverse Hessian's norm */
    Factor *factor;   /* of the Hessian at x */

    int steps;     /* of the latest solve */
    double growth; /* of the weight, in newton_advance; 0 at the start of a path */

    double *gradient, *step, *trial, *previous;
} Newton;

/* For context->body. Every call must be given this context. */
AdabcoStatus newton_create(AdabcoContext *context, Barrier *barrier, Newton *newton);

/* Moves x until the decrement is within `tolerance`, or below 1/10 and held up by rounding, and
 * leaves x loaded. ADABCO_OUTSIDE if x is not interior at the start. After ADABCO_FAILED, x is
 * still interior. */
AdabcoStatus newton_solve(AdabcoContext *context, Newton *self, double tolerance);

/* From a point near the central path: raises the weight as far as a few steps can follow, and moves
 * near the path again. */
AdabcoStatus newton_advance(AdabcoContext *context, Newton *self);

#endif
