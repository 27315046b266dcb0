/* The conformance kit: what a body, a barrier or a loss promises, tested at seeded points. */
#ifndef CHECK_CHECK_H
#define CHECK_CHECK_H

#include "run/problem.h"

enum { MOST_PROPERTIES = 16 };

typedef struct {
    const char *name;
    size_t tests, failures;

    /* Of the first failure. */
    const char *detail;
    const double *point;
} Property;

typedef struct {
    size_t count;
    Property properties[MOST_PROPERTIES]; /* those that were tested */
    size_t points;
    size_t unresolved; /* points so near the boundary that rounding hides the derivatives */
} Findings;

/* For a problem whose body, barrier or loss is built. A property that fails is a finding, not a
 * failure of the call. The findings are in the problem's memory. */
AdabcoStatus check_body(Problem *problem, Findings *findings);
AdabcoStatus check_barrier(Problem *problem, Findings *findings);
AdabcoStatus check_loss(Problem *problem, Findings *findings);

/* The first property that failed, or NULL. */
const Property *findings_failure(const Findings *findings);

#endif
