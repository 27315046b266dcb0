/* Euclidean projection onto a polytope. */
#ifndef SOLVERS_PROJECTION_H
#define SOLVERS_PROJECTION_H

#include "solvers/polytope.h"

/* Remembers the facets that were active in its last answer. */
typedef struct Projection Projection;

AdabcoStatus projection_create(AdabcoContext *context, const Polytope *polytope,
                               Projection **projection);
void projection_visit(void *projection, AdabcoSnapshot *snapshot);

/* As adabco_project, for shrink > 0. */
AdabcoStatus projection_apply(AdabcoContext *context, Projection *self, double shrink, double *x);

/* Replaces an offset from the centre by its projection, by the interior-point method. */
AdabcoStatus polytope_project_afresh(AdabcoContext *context, const Polytope *polytope,
                                     double *offset);

#endif
