/* Mehrotra's predictor-corrector method for the maximum of direction . x - x' Q x / 2 subject to
 * a_i . x <= slacks[i], within the hull's directions. It starts from x = 0, and x stays feasible.
 * The caller owns the loop and decides when to stop. */
#ifndef SOLVERS_INTERIOR_H
#define SOLVERS_INTERIOR_H

#include "solvers/region.h"

enum { INTERIOR_STEP_LIMIT = 150 };

typedef struct {
    double *x, *slacks, *duals;
} Steps;

typedef struct {
    Gram gram;
    const AdabcoMatrix *hessian; /* Q, or NULL */
    const double *direction;

    double *x, *slacks, *duals;
    double *residual; /* direction - Q x - the sum of duals[i] a_i, within the hull */
    double gap;       /* duals . slacks */

    Steps step, spare; /* the rest is work space */
    double *correction, *curved, *products;
} Interior;

AdabcoStatus interior_create(AdabcoContext *context, Region region, Interior *solver);

/* `gap` is a guess at the maximum, best too high. The direction and Q must outlive the solve. */
AdabcoStatus interior_start(AdabcoContext *context, Interior *solver, const AdabcoMatrix *hessian,
                            const double *direction, const double *slacks, double gap);

/* Returns ADABCO_FAILED, and changes nothing, once rounding allows no further step. */
AdabcoStatus interior_step(AdabcoContext *context, Interior *solver);

#endif
