#include "solvers/center.h"

#include "core/context.h"

#include <adabco/plugin.h>
#include <string.h>

enum { NEWTON_LIMIT = 400, SEARCH_LIMIT = 60 };

static const double TOLERANCE = 1e-11;
static const double ROUNDING_FLOOR = 1e-5; /* a decrement below this may stall */
static const double DRIFT = 1.5;           /* a factor serves while slacks change by less */
static const double WORST_FACTOR_ERROR = 1e-3;
static const double RAY_COSINE = 1e-14;
static const double FARTHEST_DISTANCE = 1e40; /* in units of the largest distance to a facet */

typedef struct {
    Gram gram;
    AdabcoFacets facets;
    const double *lengths;
    double *x, *slacks, *anchor; /* the anchor is the slacks that were factored */
    double *gradient, *step, *changes;
} Newton;

static AdabcoStatus fail_to_converge(AdabcoContext *context) {
    return adabco_fail(context, "the polytope has no analytic centre in double precision");
}

static AdabcoStatus reload_slacks(AdabcoContext *context, Newton *newton) {
    const bool inside = adabco_facets_slacks(context, &newton->facets, newton->x, newton->slacks);
    return inside ? ADABCO_OK : fail_to_converge(context);
}

static AdabcoStatus refactor(AdabcoContext *context, Newton *newton) {
    ADABCO_TRY(reload_slacks(context, newton));
    memcpy(newton->anchor, newton->slacks, newton->facets.count * sizeof(double));
    gram_weigh_slacks(&newton->gram, newton->slacks);
    return gram_factor(context, &newton->gram);
}

static double drift(const Newton *newton) {
    const size_t count = newton->facets.count;
    return fmax(largest_ratio(count, 1, newton->slacks, newton->anchor),
                largest_ratio(count, 1, newton->anchor, newton->slacks));
}

/* Sets the step and returns the decrement. */
static double newton_step(const AdabcoContext *context, Newton *newton) {
    const Region *region = &newton->gram.region;
    for (size_t i = 0; i < region->count; i++) {
        newton->changes[i] = -1 / newton->slacks[i];
    }
    adabco_rows_combine(context, region->rows, newton->changes, newton->gradient);
    hull_flatten(region->hull, region->dim, newton->gradient);
    memcpy(newton->step, newton->gradient, region->dim * sizeof(double));
    gram_solve(context, &newton->gram, newton->step);
    return sqrt(fabs(adabco_dot(region->dim, newton->gradient, newton->step)));
}

/* The minimiser of -sum of log(slacks[i] - t changes[i]), by safeguarded Newton steps. */
static double search_line(size_t count, const double *slacks, const double *changes) {
    double low = 0, high = 1 / largest_ratio(count, 1, changes, slacks), t = fmin(1, high / 2);
    for (int step = 0; step < SEARCH_LIMIT; step++) {
        double slope = 0, curvature = 0;
        for (size_t i = 0; i < count; i++) {
            const double ratio = changes[i] / (slacks[i] - t * changes[i]);
            slope += ratio;
            curvature += ratio * ratio;
        }
        if (slope * slope <= 1e-6 * curvature * fmin(1, t * t * curvature)) {
            break;
        }
        *(slope < 0 ? &low : &high) = t;
        const double next = t - slope / curvature;
        t = next > low && next < high ? next : (low + high) / 2;
    }
    return t;
}

/* Fails on a step that no facet opposes. */
static AdabcoStatus advance(AdabcoContext *context, Newton *newton) {
    const Region *region = &newton->gram.region;
    adabco_rows_apply(context, region->rows, newton->step, newton->changes);
    const double approach = largest_ratio(region->count, 1, newton->changes, newton->lengths);
    if (!(approach > RAY_COSINE * adabco_norm(region->dim, newton->step))) {
        return fail_to_converge(context);
    }
    /* Stopping short of a facet keeps the next Hessian well conditioned. */
    const double to_boundary = 1 / largest_ratio(region->count, 1, newton->changes, newton->slacks);
    const double t =
        fmin(search_line(region->count, newton->slacks, newton->changes), 0.9 * to_boundary);
    adabco_add_scaled(region->dim, newton->x, t, newton->step, newton->x);
    adabco_add_scaled(region->count, newton->slacks, -t, newton->changes, newton->slacks);
    return ADABCO_OK;
}

static AdabcoStatus iterate(AdabcoContext *context, Newton *newton) {
    const size_t count = newton->facets.count;
    ADABCO_TRY(refactor(context, newton));
    const double limit =
        FARTHEST_DISTANCE * largest_ratio(count, 1, newton->slacks, newton->lengths);
    double previous = INFINITY;
    for (int step = 0; step < NEWTON_LIMIT; step++) {
        const double decrement = newton_step(context, newton);
        const bool stalled = decrement < ROUNDING_FLOOR && decrement > 0.9 * previous;
        if (decrement <= TOLERANCE || (stalled && drift(newton) < 1.01)) {
            return ADABCO_OK;
        }
        ADABCO_TRY(advance(context, newton));
        if (largest_ratio(count, 1, newton->slacks, newton->lengths) > limit) {
            break;
        }
        previous = decrement;
        if (stalled || drift(newton) > DRIFT) {
            ADABCO_TRY(refactor(context, newton));
            previous = INFINITY;
        }
    }
    return fail_to_converge(context);
}

static AdabcoStatus solve(AdabcoContext *context, Region region, Newton *newton,
                          CenterAccuracy *accuracy) {
    ADABCO_TRY(gram_create(context, region, false, &newton->gram));
    ADABCO_TRY(iterate(context, newton));
    ADABCO_TRY(reload_slacks(context, newton));
    accuracy->decrement = drift(newton) * newton_step(context, newton);
    accuracy->factor_error = gram_error(context, &newton->gram);
    return accuracy->factor_error <= WORST_FACTOR_ERROR ? ADABCO_OK : fail_to_converge(context);
}

AdabcoStatus find_center(AdabcoContext *context, Region region, const double *bounds,
                         const double *lengths, double *x, CenterAccuracy *accuracy) {
    AdabcoContext scratch = context_scratch(context);
    Newton newton = {.facets = {region.count, region.rows, bounds},
                     .lengths = lengths,
                     .x = x,
                     .slacks = adabco_doubles(&scratch, region.count),
                     .anchor = adabco_doubles(&scratch, region.count),
                     .gradient = adabco_doubles(&scratch, region.dim),
                     .step = adabco_doubles(&scratch, region.dim),
                     .changes = adabco_doubles(&scratch, region.count)};
    return context_finish(&scratch, context, solve(&scratch, region, &newton, accuracy));
}
