/* Finds the variables that a standard form holds fixed, and the analytic centre of the rest. */
#ifndef SOLVERS_SPARSE_CENTER_H
#define SOLVERS_SPARSE_CENTER_H

#include "solvers/primal_dual.h"

typedef enum {
    CENTER_FOUND,
    CENTER_EMPTY,
    CENTER_POINT, /* the set is a single point */
    CENTER_UNBOUNDED,
    CENTER_TOO_THIN,
    CENTER_NOT_FOUND /* the method did not converge */
} CenterVerdict;

/* Marks the fixed variables in the form, and removes their bounds. If the centre is found, it is
 * solver->z, and the solver's null space is factored there. `known`, unless NULL, is the centre of
 * a form that has no variables but the user's. */
AdabcoStatus find_sparse_center(AdabcoContext *context, StandardForm *form, const double *known,
                                PrimalDual *solver, CenterVerdict *verdict);

#endif
