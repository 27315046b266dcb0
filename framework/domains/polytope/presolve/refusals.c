#include "domains/polytope/presolve/refusals.h"

AdabcoStatus refuse_polytope(AdabcoContext *context, const Constraints *constraints,
                             Refusal refusal) {
    static const char *const reasons[] = {
        [REFUSAL_EMPTY] = "empty: no point satisfies all of its constraints",
        [REFUSAL_BADLY_SCALED] = "empty, or too badly scaled for a point of it to be found; if it "
                                 "has points, shift or rescale its variables",
        [REFUSAL_POINT] = "a single point",
        [REFUSAL_THIN] = "too thin for double precision; if it is meant to be flat, state its "
                         "equalities as such, and otherwise shift or rescale its variables",
        [REFUSAL_UNBOUNDED] = "unbounded; "};
    const char *advice = constraints->unbounded_advice
                             ? constraints->unbounded_advice
                             : "limit its variables with domain.lower and domain.upper";
    return adabco_reject(context, "%s: the polytope is %s%s", constraints->origin, reasons[refusal],
                         refusal == REFUSAL_UNBOUNDED ? advice : "");
}

AdabcoStatus refuse_far_constraint(AdabcoContext *context, const Constraints *constraints) {
    return adabco_reject(context,
                         "%s: a constraint lies more than %g from the origin, which is the limit",
                         constraints->origin, FARTHEST_FACET);
}
