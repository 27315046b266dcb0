/* The `project` of an intersection, whose projector is composite_start_projector's. */
#ifndef DOMAINS_COMPOSITE_INTERSECTION_PROJECTION_H
#define DOMAINS_COMPOSITE_INTERSECTION_PROJECTION_H

#include <adabco/domain.h>

AdabcoStatus intersection_project(AdabcoContext *context, AdabcoProjector *projector, double shrink,
                                  double *x);

#endif
