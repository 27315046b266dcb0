/* A primal-dual interior-point method for sparse polytopes. It minimises
 * cost . z + ridge |x|^2 / 2 over a standard form, from a point that is strictly within its bounds
 * but need not satisfy its equations. The caller owns the loop and decides when to stop. */
#ifndef SOLVERS_PRIMAL_DUAL_H
#define SOLVERS_PRIMAL_DUAL_H

#include "linalg/sparse/null_space.h"

/* sign * z[variable] <= limit */
typedef struct {
    size_t variable;
    double sign, limit;
    size_t constraint; /* the user's row that it stands for */
} Bound;

/* A polytope as equations and bounds. Its variables z are the user's x, followed by one for the
 * value of each inequality that has several entries. */
typedef struct {
    size_t dim, width; /* of x and of z */
    Equations equations;
    size_t count;
    Bound *bounds; /* none is on a fixed variable */
    bool *fixed;
} StandardForm;

/* The tightest of each variable's bounds, or infinities. */
void standard_form_limits(const StandardForm *form, double *lower, double *upper);

typedef struct {
    const StandardForm *form;
    NullSpace space;
    double ridge;

    double *z, *slacks, *duals;
    double *gradient; /* the objective's, less a combination of the equations' rows */
    double gap;       /* slacks . duals */

    /* Of the latest step: whether it ended on the equations with room to spare, and the largest
     * relative change of a slack or a dual that a whole step would have made. */
    bool feasible;
    double change;

    double *step, *slack_steps, *dual_steps, *normal; /* work space */
} PrimalDual;

/* The caller then sets z and `gradient`, and calls primal_dual_start. */
AdabcoStatus primal_dual_create(AdabcoContext *context, const StandardForm *form,
                                PrimalDual *solver);

/* Makes every product of a slack and its dual the same. */
void primal_dual_start(PrimalDual *solver, double product);

/* Sets the null space's scales to those of the present point. */
void primal_dual_weigh(PrimalDual *solver);

/* One of Mehrotra's predictor-corrector steps. Both kinds of step return ADABCO_FAILED, and change
 * nothing, once rounding allows no further one. */
AdabcoStatus primal_dual_descend(PrimalDual *solver);

/* A Newton step towards products that all equal 1. Without an objective, that point is the analytic
 * centre. */
AdabcoStatus primal_dual_center(PrimalDual *solver);

#endif
