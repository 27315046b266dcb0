/* A bounded polytope whose analytic centre is known, as the solvers need it. */
#ifndef SOLVERS_POLYTOPE_H
#define SOLVERS_POLYTOPE_H

#include "solvers/center.h"
#include "solvers/sparse_program.h"

/* A box and a ball about the centre that both contain the polytope. */
typedef struct {
    double *lower, *upper;
    double radius;
    bool known;
} Enclosure;

typedef struct {
    Region region;
    double *bounds;
    double *lengths; /* of the rows within the hull, or upper bounds on them if `sparse` */
    double *center, *slacks;
    CenterAccuracy accuracy;
    const SparseProgram *sparse; /* NULL for a dense polytope */

    Enclosure rough; /* from the Hessian at the centre */
    Enclosure tight; /* improved by linear programs */

    double *offset, *products, *work; /* work space: one of dim entries, two of count */
} Polytope;

/* The gauge of center + offset. Leaves a_i . offset in polytope->products. */
double polytope_offset_gauge(const AdabcoContext *context, const Polytope *polytope,
                             const double *offset);

/* Shortens an offset that rounding has left just outside. */
void polytope_shrink_to_fit(const AdabcoContext *context, const Polytope *polytope, double *offset);

/* The radius of the largest ball about the centre that fits. */
double polytope_inner_radius(const Polytope *polytope);

#endif
