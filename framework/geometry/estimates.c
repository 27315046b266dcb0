#include "geometry/estimates.h"

#include <adabco/body.h>
#include <adabco/kernel.h>

Estimates estimates_start(const AdabcoBody *body, double *linear, double *work) {
    return (Estimates){.dim = body->dim,
                       .origin = adabco_norm(body->dim, body->center) > 0 ? body->center : NULL,
                       .linear = linear,
                       .work = work};
}

const double *estimates_offset(const Estimates *estimates, const double *x) {
    if (!estimates->origin) {
        return x;
    }
    adabco_add_scaled(estimates->dim, x, -1, estimates->origin, estimates->work);
    return estimates->work;
}

void estimates_add_vector(Estimates *estimates, const double *vector, double weight, double ridge,
                          const double *x) {
    const size_t dim = estimates->dim;
    const double *z = estimates_offset(estimates, x);
    double paid = 0;
    if (vector) {
        paid = weight * adabco_dot(dim, vector, z);
        adabco_add_scaled(dim, estimates->linear, weight, vector, estimates->linear);
    }
    if (ridge != 0) {
        paid -= ridge * adabco_dot(dim, z, z) / 2;
        adabco_add_scaled(dim, estimates->linear, -ridge, x, estimates->linear);
    }
    estimates->paid += paid;
}

void estimates_add_draw(Estimates *estimates, AdabcoMetric *metric, double weight, double ridge,
                        const double *x) {
    const FusedOperations *fused = metric->factor->operations->fused;
    if (metric->postponed.x == x && metric->postponed.origin == estimates->origin) {
        fused->accumulate_twice(metric->factor, x, estimates->origin, metric->postponed.addition,
                                (Addition){weight, ridge, estimates->linear, &estimates->paid});
        metric->postponed.x = NULL;
    } else if (fused) {
        estimates->paid += fused->accumulate(metric->factor, weight, ridge, x, estimates->origin,
                                             estimates->linear);
    } else {
        estimates_add_vector(estimates, metric->dual, weight, ridge, x);
    }
}

void estimates_postpone_draw(Estimates *estimates, AdabcoMetric *metric, double weight,
                             double ridge, const double *x) {
    metric_settle(metric);
    metric->postponed =
        (Postponed){x, estimates->origin, {weight, ridge, estimates->linear, &estimates->paid}};
}

AdabcoStatus estimates_add_curvature(AdabcoContext *context, Estimates *estimates,
                                     const AdabcoMatrix *curvature, const double *x,
                                     double *product) {
    const size_t dim = estimates->dim;
    if (curvature->scale == 0) {
        return ADABCO_OK;
    }
    ADABCO_TRY(adabco_matrix_apply(context, curvature, dim, x, product));
    adabco_add_scaled(dim, estimates->linear, -1, product, estimates->linear);
    const double *z = estimates_offset(estimates, x);
    if (estimates->origin) {
        ADABCO_TRY(adabco_matrix_apply(context, curvature, dim, z, product));
    }
    estimates->paid -= adabco_dot(dim, product, z) / 2;
    return ADABCO_OK;
}
