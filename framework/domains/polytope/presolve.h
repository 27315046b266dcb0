/* Turns constraints as their author wrote them into a body. */
#ifndef DOMAINS_POLYTOPE_PRESOLVE_H
#define DOMAINS_POLYTOPE_PRESOLVE_H

#include "domains/domain.h"
#include "io/polytopes/constraints.h"
#include "linalg/rows.h"

/* The body keeps no pointer into the constraints. */
AdabcoStatus presolve(AdabcoContext *context, const Constraints *constraints, AdabcoBody *body);

/* Refuses sizes past the limits. */
AdabcoStatus polytope_size(AdabcoContext *context, const char *origin, size_t dim, size_t count,
                           double entries, DomainSize *size);

#endif
