#include "common.h"

#include <float.h>
#include <string.h>

/* The operations that all the support values which set up a loss may take. */
static const double SUPPORT_BUDGET = 1e9;

AdabcoStatus fit_vector(AdabcoContext *context, const char *key, AdabcoVector *vector) {
    const size_t dim = context->body->dim;
    if (vector->count == dim) {
        return ADABCO_OK;
    }
    if (vector->count != 1) {
        return adabco_reject(context, "loss.%s has %zu entries, but the domain has %zu coordinates",
                             key, vector->count, dim);
    }
    double *values = adabco_doubles(context, dim);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < dim; i++) {
        values[i] = vector->values[0];
    }
    *vector = (AdabcoVector){dim, values};
    return ADABCO_OK;
}

void seeded_direction(const AdabcoContext *context, const char *stream, size_t index, double *out) {
    const size_t dim = context->body->dim;
    AdabcoRandom random;
    adabco_random_start(&random, context->seed, context->replicate, stream);
    adabco_normals(&random, index * dim, dim, out);
    adabco_body_flatten(context->body, out);
    adabco_scale(dim, 1 / adabco_norm(dim, out), out, out);
}

AdabcoStatus body_contains(AdabcoContext *context, const double *x, bool *inside) {
    const AdabcoBody *body = context->body;
    *inside = true;
    if (body->intrinsic_dim < body->dim) {
        double *along = adabco_doubles(context, body->dim);
        ADABCO_TRY(adabco_allocated(context));
        adabco_add_scaled(body->dim, x, -1, body->center, along);
        adabco_body_flatten(body, along);
        adabco_add_scaled(body->dim, along, 1, body->center, along);
        adabco_add_scaled(body->dim, along, -1, x, along);
        const double size = adabco_norm(body->dim, x) + adabco_norm(body->dim, body->center);
        *inside = adabco_norm(body->dim, along) <= 1e-13 * size;
        adabco_release(context, along);
    }
    *inside = *inside && adabco_body_gauge(context, x) <= 1;
    return ADABCO_OK;
}

AdabcoStatus minimize_linear(AdabcoContext *context, const double *vector, double weight, double *x,
                             double *gap) {
    const size_t dim = context->body->dim;
    double *descent = adabco_doubles(context, dim);
    ADABCO_TRY(adabco_allocated(context));
    adabco_scale(dim, -weight, vector, descent);
    double bound = 0;
    ADABCO_TRY(adabco_body_support(context, descent, &bound, x));
    *gap = fmax(bound - adabco_dot(dim, descent, x), 0) + (double)dim * DBL_EPSILON * fabs(bound);
    adabco_release(context, descent);
    return ADABCO_OK;
}

AdabcoStatus length_along_body(AdabcoContext *context, const double *vector, double *length) {
    const size_t dim = context->body->dim;
    double *along = adabco_doubles(context, dim);
    ADABCO_TRY(adabco_allocated(context));
    memcpy(along, vector, dim * sizeof *along);
    adabco_body_flatten(context->body, along);
    *length = adabco_norm(dim, along);
    /* Of a vector across the hull, such as equal price ratios on a simplex, only rounding is left.
     */
    *length = *length > 8 * DBL_EPSILON * adabco_norm(dim, vector) ? *length : 0;
    adabco_release(context, along);
    return ADABCO_OK;
}

bool affords_supports(const AdabcoBody *body, size_t count) {
    return count == 1 || (double)count * body->support_cost < SUPPORT_BUDGET;
}

AdabcoStatus support_within_budget(AdabcoContext *context, size_t count, const double *direction,
                                   double *bound) {
    const AdabcoBody *body = context->body;
    if (affords_supports(body, count)) {
        return adabco_body_support(context, direction, bound, NULL);
    }
    const double *lower = NULL;
    const double *upper = NULL;
    double reach = 0;
    ADABCO_TRY(adabco_body_extent(context, &lower, &upper));
    ADABCO_TRY(adabco_body_farthest(context, body->center, &reach));
    double on_box = 0;
    for (size_t i = 0; i < body->dim; i++) {
        on_box += direction[i] * (direction[i] > 0 ? upper[i] : lower[i]);
    }
    double slope = 0;
    ADABCO_TRY(length_along_body(context, direction, &slope));
    *bound = fmin(on_box, adabco_dot(body->dim, direction, body->center) + reach * slope);
    return ADABCO_OK;
}

AdabcoStatus confine_separable(AdabcoContext *context, double *x, bool *solved) {
    const AdabcoBody *body = context->body;
    if (!body->lower) {
        return body_contains(context, x, solved);
    }
    for (size_t i = 0; i < body->dim; i++) {
        x[i] = fmin(fmax(x[i], body->lower[i]), body->upper[i]);
    }
    *solved = true;
    return ADABCO_OK;
}
