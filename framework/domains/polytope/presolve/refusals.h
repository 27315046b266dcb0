/* Why a set of constraints gives no body. */
#ifndef DOMAINS_POLYTOPE_REFUSALS_H
#define DOMAINS_POLYTOPE_REFUSALS_H

#include "io/polytopes/constraints.h"

typedef enum {
    REFUSAL_EMPTY,
    REFUSAL_BADLY_SCALED,
    REFUSAL_POINT,
    REFUSAL_THIN,
    REFUSAL_UNBOUNDED
} Refusal;

/* Returns ADABCO_BAD_INPUT. */
AdabcoStatus refuse_polytope(AdabcoContext *context, const Constraints *constraints,
                             Refusal refusal);

/* The limit on a constraint's distance from the origin, and its refusal. */
static const double FARTHEST_FACET = 1e50;

AdabcoStatus refuse_far_constraint(AdabcoContext *context, const Constraints *constraints);

#endif
