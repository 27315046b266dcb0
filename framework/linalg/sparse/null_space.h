/* Orthogonal projection onto the null space of M D, for sparse equations M z = r and variables of
 * scales D. This is the one linear solve that sparse polytopes need: with D = H^(-1/2) for a
 * diagonal H, the minimiser of z' H z / 2 - b . z subject to M z = 0 is D times the projection of
 * D b. Every rank does the same work and gets the same bits. */
#ifndef LINALG_SPARSE_NULL_SPACE_H
#define LINALG_SPARSE_NULL_SPACE_H

#include "linalg/sparse/elimination.h"
#include "linalg/sparse/normal.h"

typedef struct {
    AdabcoContext *context; /* holds its memory, and takes its messages */
    const Equations *given;

    /* The caller sets these before each factorisation: 0 for a fixed variable, and infinity for a
     * free one, which the factorisation replaces by a scale far above all others. */
    double *scales;
    const double *point; /* the values of the fixed variables; NULL if sides are of no interest */

    /* The point has always met the equations. Rewritten rows, whose sides are less accurate, then
     * only keep it where it is. */
    bool starts_feasible;

    bool keeps_rows; /* the given ones are rewritten only if they cannot be factored at all */

    double *units;           /* see sparse_column_units */
    NormalEquations *normal; /* that in use: of the given rows, or of rewritten ones */
    NormalEquations plain, rewritten;
} NullSpace;

/* It keeps both pointers. */
AdabcoStatus null_space_create(AdabcoContext *context, const Equations *given, NullSpace *space);

/* Factors the given rows, or rewritten ones if those are nearly dependent at these scales. Later
 * calls start from the rows that the first one used. So the result depends on these scales and the
 * first ones alone, and a resumed run gets the same bits. */
AdabcoStatus null_space_factor(NullSpace *space);

/* The same, but it first tries the rows that served last time. */
AdabcoStatus null_space_refactor(NullSpace *space);

/* Makes the scales finite and eliminates. The equations of the result go into `owner`. */
AdabcoStatus null_space_eliminate(AdabcoContext *owner, NullSpace *space, Elimination *result);

/* Makes the next null_space_refactor start from these equations, as eliminated from those given. */
AdabcoStatus null_space_adopt(NullSpace *space, const Equations *equations);

/* Projects in place. `lanes` is 1 or SPARSE_LANES, and the fixed variables' entries must be 0. */
void null_space_project(const NullSpace *space, size_t lanes, double *x);

/* Measures by how much `point` misses the equations; null_space_project_to_equations then replaces
 * x by the nearest vector for which point + D x satisfies them. */
void null_space_measure_point(const NullSpace *space);
void null_space_project_to_equations(const NullSpace *space, double *x);

/* Upper bounds, close where rounding allows, on the diagonal of D P D, for the projection P. */
AdabcoStatus null_space_variances(const NullSpace *space, double *variances);

#endif
