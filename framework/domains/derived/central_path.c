/* The support function and the projection, by following the minimisers of R + t f as t grows. At a
 * point with Newton decrement d < 1, a linear f is within (nu + (d + sqrt nu) d / (1 - d)) / t of
 * its minimum over the body (Nesterov, Introductory Lectures on Convex Optimization,
 * Theorem 4.2.7). So the bound is proven wherever rounding stops the path. */
#include "domains/derived/derived.h"

#include <float.h>
#include <string.h>

static const double SUPPORT_TOLERANCE = 1e-11, PROJECTION_TOLERANCE = 1e-10;

typedef struct {
    const double *direction;
    double tolerance;
    double bound;
    double *point;
} Support;

static AdabcoStatus maximize(AdabcoContext *owner, Body *body, void *argument) {
    Support *support = argument;
    Newton *newton = &body->newton;
    const size_t dim = newton->dim;
    const double nu = newton->barrier->traits.nu;
    double *pull = memcpy(body->offset, support->direction, dim * sizeof *pull);
    const double at_center = adabco_dot(dim, pull, body->minimizer);
    const double rounding = (double)(dim + 4) * DBL_EPSILON * adabco_norm(dim, pull) *
                            (adabco_norm(dim, body->minimizer) + body->scale);
    adabco_body_flatten(&body->body, pull);
    ADABCO_TRY(derived_restart(owner, body));
    newton->factor->operations->solve(owner, newton->factor, pull, newton->step);
    const double dual_length = sqrt(fabs(adabco_dot(dim, pull, newton->step)));
    double rise = derived_outer_radius(body) * dual_length;
    newton->pull = pull;
    newton->weight = 0.1 / dual_length;
    for (bool close = !(rise > rounding);;) {
        if (support->point) {
            memcpy(support->point, newton->x, dim * sizeof *pull);
        }
        const AdabcoStatus status = close ? ADABCO_FAILED : newton_advance(owner, newton);
        if (status != ADABCO_OK) {
            support->bound = at_center + rise + rounding;
            return status == ADABCO_FAILED ? ADABCO_OK : status;
        }
        const double d = newton->decrement;
        const double gap = (nu + (d + sqrt(nu)) * d / (1 - d)) / newton->weight;
        adabco_add_scaled(dim, newton->x, -1, body->minimizer, newton->step);
        rise = fmin(rise, adabco_dot(dim, pull, newton->step) + gap);
        close = gap <= support->tolerance * rise;
    }
}

AdabcoStatus derived_support_within(AdabcoContext *context, const double *direction,
                                    double tolerance, double *bound, double *point) {
    Support support = {.direction = direction, .tolerance = tolerance};
    support.point = point;
    ADABCO_TRY(derived_call(context, maximize, &support));
    *bound = support.bound;
    return ADABCO_OK;
}

AdabcoStatus derived_support(AdabcoContext *context, const double *direction, double *bound,
                             double *point) {
    return derived_support_within(context, direction, SUPPORT_TOLERANCE, bound, point);
}

/* Replaces a point of the affine hull by the nearest point of the body. */
static AdabcoStatus approach(AdabcoContext *owner, Body *body, void *argument) {
    double *target = argument;
    Newton *newton = &body->newton;
    const size_t bytes = newton->dim * sizeof *target;
    const AdabcoStatus inside = adabco_barrier_load(owner, newton->barrier, target);
    if (inside != ADABCO_OUTSIDE) {
        return inside;
    }
    const double distance = sqrt(adabco_squared_distance(newton->dim, target, body->minimizer));
    const double area = distance * fmin(distance, body->scale);
    memcpy(newton->x, body->minimizer, bytes);
    newton->pull = NULL;
    newton->target = target;
    newton->weight = 0.1 / area;
    newton->growth = 0;
    AdabcoStatus status = ADABCO_OK;
    while (status == ADABCO_OK && newton->weight * area * PROJECTION_TOLERANCE < 1) {
        status = newton_advance(owner, newton);
    }
    memcpy(target, newton->x, bytes);
    return status == ADABCO_FAILED ? ADABCO_OK : status;
}

AdabcoStatus derived_project(AdabcoContext *context, AdabcoProjector *projector, double shrink,
                             double *x) {
    const AdabcoBody *body = projector->body;
    dilate_on_hull(body, x, 1 / shrink, x);
    ADABCO_TRY(derived_call(context, approach, x));
    adabco_add_scaled(body->dim, x, -1, body->center, x);
    adabco_add_scaled(body->dim, body->center, shrink, x, x);
    return ADABCO_OK;
}
