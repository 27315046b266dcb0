/* Linear programs and projections over a sparse polytope whose centre is known. */
#ifndef SOLVERS_SPARSE_PROGRAM_H
#define SOLVERS_SPARSE_PROGRAM_H

#include "solvers/primal_dual.h"

/* All vectors are of the form's width. */
typedef struct {
    StandardForm form;
    double *center;
    double *lower, *upper; /* finite, proven limits */
} SparseProgram;

/* Sets the centre and the limits, in the context's memory, from a solver that is at the centre.
 * *radius bounds the distance from there to any x of the set. */
AdabcoStatus sparse_program_enclose(AdabcoContext *context, const PrimalDual *solver,
                                    SparseProgram *program, double *radius);

/* An upper bound on the maximum of direction . x, and an x that nearly attains it. That x is within
 * its own bounds, and satisfies the other constraints up to rounding. It may be `direction`. */
AdabcoStatus sparse_program_maximize(AdabcoContext *context, const SparseProgram *program,
                                     const double *direction, double *bound, double *x);

/* Replaces an offset from the centre by its projection. */
AdabcoStatus sparse_program_project(AdabcoContext *context, const SparseProgram *program,
                                    double *offset);

#endif
