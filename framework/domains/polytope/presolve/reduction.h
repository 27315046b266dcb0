/* A polytope during presolve. Each constraint is a facet until it proves to be an equality or
 * constant. */
#ifndef DOMAINS_POLYTOPE_REDUCTION_H
#define DOMAINS_POLYTOPE_REDUCTION_H

#include "domains/domain.h"
#include "io/polytopes/constraints.h"
#include "solvers/region.h"

typedef enum { ROLE_FACET, ROLE_EQUALITY, ROLE_NEW_EQUALITY, ROLE_CONSTANT } Role;

/* A constraint, measured at the reduction's point. */
typedef struct {
    double bound;
    double length, flat_length; /* of the row, and of its part within the hull */
    double slack;
    double magnitude; /* |b| + the sum of |a_j x_j|: the scale of the slack's rounding error */
} RowMeasure;

typedef struct {
    const Constraints *constraints;
    Role *roles;
    RowMeasure *measures;
    double *x;
    const Hull *hull;

    size_t facet_count;
    size_t *facets; /* the constraint behind each */

    size_t *columns; /* space for a row */
    double *values;
} Reduction;

AdabcoStatus reduction_create(AdabcoContext *context, const Constraints *constraints,
                              Reduction *reduction);

/* Measures every constraint, with the work spread over the ranks. */
AdabcoStatus reduction_measure(AdabcoContext *context, Reduction *reduction);

/* How far a measured constraint may be violated by the rounding of its data. */
double reduction_tolerance(const Reduction *reduction, size_t row);

/* Moves x to the nearest point that satisfies the equalities, in the least-squares sense. */
AdabcoStatus reduction_meet_equalities(AdabcoContext *context, Reduction *reduction);

/* The hull of the equalities, with `extra` free coordinates after the user's. */
AdabcoStatus reduction_hull(AdabcoContext *context, const Reduction *reduction, size_t extra,
                            const Hull **hull);

typedef enum { DEPTH_INTERIOR, DEPTH_FLAT, DEPTH_EMPTY, DEPTH_EMPTY_NEARBY, DEPTH_UNCLEAR } Depth;

/* Maximises the least distance to a facet, from the measured point. Moves x inside if it can; for a
 * flat set it marks some facets as new equalities. */
AdabcoStatus phase_one(AdabcoContext *context, Reduction *reduction, Depth *depth);

/* The body is in the owner's memory. */
AdabcoStatus presolve_dense(AdabcoContext *context, AdabcoContext *owner,
                            const Constraints *constraints, AdabcoBody *body);

#endif
