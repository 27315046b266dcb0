#include "domains/polytope/limits.h"

#include <math.h>

/* As in an MPS file, a limit of this size stands for none. */
static const double UNLIMITED = 1e20;

static AdabcoStatus expand(AdabcoContext *context, const char *key, AdabcoVector given, double sign,
                           size_t dim, double *limits) {
    if (given.count > 1 && given.count != dim) {
        return adabco_reject(context,
                             "domain.%s has %zu entries, but the polytope has %zu variables", key,
                             given.count, dim);
    }
    for (size_t j = 0; j < dim; j++) {
        const double limit = given.count ? given.values[given.count > 1 ? j : 0] : sign * UNLIMITED;
        limits[j] = sign * limit < UNLIMITED ? limit : sign * INFINITY;
    }
    return ADABCO_OK;
}

AdabcoStatus add_job_limits(AdabcoContext *context, AdabcoVector lower, AdabcoVector upper,
                            Constraints *constraints) {
    const size_t dim = constraints->dim;
    if (lower.count == 0 && upper.count == 0) {
        return ADABCO_OK;
    }
    double *low = adabco_doubles(context, dim), *high = adabco_doubles(context, dim);
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(expand(context, "lower", lower, -1, dim, low));
    ADABCO_TRY(expand(context, "upper", upper, 1, dim, high));
    for (size_t j = 0; j < dim; j++) {
        if (low[j] > high[j]) {
            return adabco_reject(context, "domain.lower is above domain.upper for variable %zu",
                                 j + 1);
        }
    }
    return constraints_add_limits(context, low, high, constraints);
}
