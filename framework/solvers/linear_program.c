#include "solvers/linear_program.h"

#include "core/context.h"

#include <adabco/kernel.h>
#include <string.h>

/* Relative to the rise of the objective from the centre. */
static const double TOLERANCE = 2e-11, ROUNDING = 1e-14, EXHAUSTED_GAP = 1e-16;

/* Past this ratio of length to width, a plain Cholesky factor loses the long directions. */
static const double LONG_AND_THIN = 1e5;

/* An upper bound on direction . offset from the rough enclosure alone. */
static double enclosure_support(const Polytope *polytope, const double *direction) {
    const Enclosure *box = &polytope->rough;
    double sum = 0;
    for (size_t j = 0; j < polytope->region.dim; j++) {
        const double limit = direction[j] > 0 ? box->upper[j] : box->lower[j];
        sum += direction[j] * (limit - polytope->center[j]);
    }
    return fmin(fmax(sum, 0),
                polytope->rough.radius * adabco_norm(polytope->region.dim, direction));
}

/* For any duals y >= 0: direction . z = y . A z + residual . z <= y . slacks + residual . z. */
static double dual_bound(const Polytope *polytope, const Interior *solver) {
    return adabco_dot(polytope->region.count, solver->duals, polytope->slacks) +
           enclosure_support(polytope, solver->residual);
}

static AdabcoStatus iterate(AdabcoContext *context, const Polytope *polytope, Interior *solver,
                            const double *direction, double *bound, double *offset) {
    const size_t dim = polytope->region.dim;
    solver->gram.refined = polytope->rough.radius > LONG_AND_THIN * polytope_inner_radius(polytope);
    ADABCO_TRY(interior_start(context, solver, NULL, direction, polytope->slacks, *bound));
    double best = 0;
    for (int step = 0; step < INTERIOR_STEP_LIMIT; step++) {
        const AdabcoStatus status = interior_step(context, solver);
        if (status == ADABCO_FAILED) {
            break;
        }
        ADABCO_TRY(status);
        *bound = fmin(*bound, dual_bound(polytope, solver));
        const double value = adabco_dot(dim, direction, solver->x);
        if (value > best) {
            best = value;
            memcpy(offset, solver->x, dim * sizeof *offset);
        }
        if (*bound - best <= TOLERANCE * best || solver->gap <= EXHAUSTED_GAP * best) {
            break;
        }
    }
    *bound = fmax(*bound, best);
    return ADABCO_OK;
}

AdabcoStatus polytope_maximize(AdabcoContext *context, const Polytope *polytope, Interior *solver,
                               const double *direction, double *bound, double *offset) {
    const size_t dim = polytope->region.dim;
    double *unit = polytope->offset, size = 0;
    for (size_t j = 0; j < dim; j++) {
        size = fmax(size, fabs(direction[j]));
    }
    for (size_t j = 0; j < dim; j++) {
        unit[j] = size > 0 ? direction[j] / size : 0;
    }
    *bound = enclosure_support(polytope, unit);
    hull_flatten(polytope->region.hull, dim, unit);
    *bound = fmin(*bound, enclosure_support(polytope, unit));
    memset(offset, 0, dim * sizeof *offset);
    if (*bound > 0 && adabco_norm(dim, unit) > ROUNDING) {
        ADABCO_TRY(iterate(context, polytope, solver, unit, bound, offset));
    }
    *bound *= size * (1 + ROUNDING);
    return ADABCO_OK;
}

static AdabcoStatus solve_support(AdabcoContext *context, const Polytope *polytope,
                                  const double *direction, double *bound, double *point) {
    const size_t dim = polytope->region.dim;
    double *offset = adabco_doubles(context, dim), rise = 0, magnitude = 0;
    ADABCO_TRY(adabco_allocated(context));
    for (size_t j = 0; j < dim; j++) {
        magnitude += fabs(direction[j] * polytope->center[j]);
        rise += fabs(direction[j]);
    }
    if (!isfinite(rise)) {
        return adabco_fail(context, "a direction to maximise over the polytope is not finite");
    }
    if (polytope->sparse) {
        return sparse_program_maximize(context, polytope->sparse, direction, bound,
                                       point ? point : offset);
    }
    if (rise > 0) {
        Interior solver;
        ADABCO_TRY(interior_create(context, polytope->region, &solver));
        ADABCO_TRY(polytope_maximize(context, polytope, &solver, direction, &rise, offset));
    }
    *bound = adabco_dot(dim, direction, polytope->center) + rise + 1e-15 * magnitude;
    if (point) {
        polytope_shrink_to_fit(context, polytope, offset);
        adabco_add_scaled(dim, polytope->center, 1, offset, point);
    }
    return ADABCO_OK;
}

AdabcoStatus polytope_support(AdabcoContext *context, const Polytope *polytope,
                              const double *direction, double *bound, double *point) {
    AdabcoContext scratch = context_scratch(context);
    return context_finish(&scratch, context,
                          solve_support(&scratch, polytope, direction, bound, point));
}
