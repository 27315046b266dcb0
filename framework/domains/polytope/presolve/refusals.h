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

#endif
