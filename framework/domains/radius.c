#include "domains/radius.h"

#include "domains/keys.h"

const AdabcoParameter radius_parameters[] = {
    DIM_PARAMETER(RadiusKeys),
    {"radius", ADABCO_REAL, offsetof(RadiusKeys, radius), "1", LENGTH_RANGE, NULL, "the radius"},
    {0}};

AdabcoStatus radius_measure(AdabcoContext *context, void *state, size_t default_dim,
                            AdabcoDomainSize *size) {
    RadiusKeys *keys = state;
    ADABCO_TRY(settle_dim(context, NULL, 0, default_dim, &keys->dim));
    *size = (AdabcoDomainSize){.dim = keys->dim};
    return ADABCO_OK;
}

AdabcoStatus radius_create(AdabcoContext *context, const RadiusKeys *keys, AdabcoBody *body) {
    Extent *limits = adabco_allocate(context, 1, sizeof *limits);
    ADABCO_TRY(adabco_allocated(context));
    *limits = extent_reserve(context, keys->dim);
    *body = (AdabcoBody){.dim = keys->dim,
                         .intrinsic_dim = keys->dim,
                         .center = adabco_doubles(context, keys->dim),
                         .radius = keys->radius,
                         .details = limits};
    return adabco_allocated(context);
}

AdabcoStatus radius_extent(AdabcoContext *context, const double **lower, const double **upper) {
    const AdabcoBody *body = context->body;
    Extent *limits = body->details;
    extent_fill(limits, body->dim, -body->radius, body->radius);
    *lower = limits->lower;
    *upper = limits->upper;
    return ADABCO_OK;
}

AdabcoStatus radius_diameter(AdabcoContext *context, double *diameter) {
    *diameter = 2 * context->body->radius;
    return ADABCO_OK;
}
