/* Turns constraints as their author wrote them into a body, dense or sparse. */
#ifndef DOMAINS_POLYTOPE_PRESOLVE_H
#define DOMAINS_POLYTOPE_PRESOLVE_H

#include "domains/domain.h"
#include "io/polytopes/constraints.h"

/* The body keeps no pointer into the constraints. */
AdabcoStatus presolve(AdabcoContext *context, const Constraints *constraints, AdabcoBody *body);

/* Refuses sizes past the limits of any polytope. */
AdabcoStatus polytope_check_size(AdabcoContext *context, const char *origin, size_t dim,
                                 size_t count);

/* Refuses sizes past the limits, and predicts the cost of a sparse polytope's factor. */
AdabcoStatus polytope_measure(AdabcoContext *context, const Constraints *constraints,
                              AdabcoDomainSize *size);

/* Refuses sizes past the limits, for a polytope that is taken to be dense. */
AdabcoStatus polytope_size(AdabcoContext *context, const char *origin, size_t dim, size_t count,
                           double entries, AdabcoDomainSize *size);

/* For constraints that are cheap to write down: presolve and polytope_measure of what a function
 * describes, in memory that is freed afterwards. */
typedef AdabcoStatus Description(AdabcoContext *context, void *state, Constraints *constraints);

AdabcoStatus presolve_described(AdabcoContext *context, Description *describe, void *state,
                                AdabcoBody *body);
AdabcoStatus polytope_measure_described(AdabcoContext *context, Description *describe, void *state,
                                        AdabcoDomainSize *size);

#endif
