/* A presolved polytope, and the operations that live in files of their own. */
#ifndef DOMAINS_POLYTOPE_POLYTOPE_H
#define DOMAINS_POLYTOPE_POLYTOPE_H

#include "domains/shape.h"
#include "solvers/center.h"
#include "solvers/interior.h"

/* A box and a ball about the centre that both contain the polytope. */
typedef struct {
    Extent box;
    double radius;
} Enclosure;

typedef struct {
    Region region;
    double *bounds;
    double *lengths; /* of the rows within the hull */
    double *center, *slacks;
    CenterAccuracy accuracy;

    Enclosure rough; /* from the Hessian at the centre */
    Enclosure tight; /* improved by linear programs */

    double *offset, *products, *room; /* work space: one of dim entries, two of count */
} Polytope;

/* A body whose bounds, lengths, centre and slacks remain to be written. */
AdabcoStatus polytope_allocate(AdabcoContext *context, Region region, AdabcoBody *body);

/* The gauge of center + offset. Leaves a_i . offset in polytope->products. */
double polytope_offset_gauge(const AdabcoContext *context, const double *offset);

/* Makes `rough` known. */
AdabcoStatus polytope_enclose(AdabcoContext *context);

/* Like adabco_body_support, but for offsets from the centre, with the caller's solver. It needs
 * `rough`, and communicates only as the solver's rows do. */
AdabcoStatus polytope_maximize(AdabcoContext *context, Interior *solver, const double *direction,
                               double *bound, double *offset);

AdabcoStatus polytope_support(AdabcoContext *context, const double *direction, double *bound,
                              double *point);
AdabcoStatus polytope_extent(AdabcoContext *context, const double **lower, const double **upper);
AdabcoStatus polytope_farthest(AdabcoContext *context, const double *point, double *distance);
AdabcoStatus polytope_diameter(AdabcoContext *context, double *diameter);

/* Replaces an offset from the centre by its projection, by the interior-point method. */
AdabcoStatus polytope_project_afresh(AdabcoContext *context, double *offset);

AdabcoStatus polytope_start_projector(AdabcoContext *context, AdabcoProjector *projector);
AdabcoStatus polytope_project(AdabcoContext *context, AdabcoProjector *projector, double shrink,
                              double *x);
void polytope_visit_projector(void *state, AdabcoSnapshot *snapshot);

#endif
