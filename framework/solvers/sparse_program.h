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

/* x nearly maximises direction . x, and the maximum is at most *gap above its value. */
AdabcoStatus sparse_program_maximize(AdabcoContext *context, const SparseProgram *program,
                                     const double *direction, double *x, double *gap);

/* Replaces an offset from the centre by its projection. */
AdabcoStatus sparse_program_project(AdabcoContext *context, const SparseProgram *program,
                                    double *offset);

#endif
