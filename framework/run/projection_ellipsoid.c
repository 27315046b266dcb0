#include "run/projection.h"

#include "domains/ellipsoid_projection.h"

#include <adabco/kernel.h>
#include <adabco/metric.h>

AdabcoStatus project_on_ellipsoid(AdabcoContext *context, const AdabcoMatrix *matrix, double *x,
                                  bool *found) {
    const AdabcoBody *body = context->body;
    const size_t dim = body->dim;
    double *z = adabco_doubles(context, dim), *pull = adabco_doubles(context, dim);
    double *normal = adabco_doubles(context, dim), *solved = adabco_doubles(context, dim);
    ADABCO_TRY(adabco_allocated(context));
    adabco_add_scaled(dim, x, -1, body->center, z);
    ADABCO_TRY(adabco_matrix_apply(context, matrix, dim, z, pull));
    AdabcoMatrix terms[2] = {*matrix, body->form};
    terms[1].scale = 0;
    AdabcoMetric *metric = NULL;
    ADABCO_TRY(adabco_metric_create(context, terms, 2, NULL, &metric));
    for (int step = 0; step < MULTIPLIER_STEPS; step++) {
        ADABCO_TRY(adabco_matrix_apply(context, &body->form, dim, z, normal));
        const double squared_gauge = adabco_dot(dim, z, normal);
        if (squared_gauge <= 1 + MULTIPLIER_TOLERANCE) {
            adabco_add_scaled(dim, body->center, 1, z, x);
            *found = true;
            break;
        }
        adabco_metric_solve(context, metric, normal, solved);
        terms[1].scale += multiplier_step(squared_gauge, adabco_dot(dim, normal, solved));
        ADABCO_TRY(adabco_metric_factor(context, metric, terms, 2));
        adabco_metric_solve(context, metric, pull, z);
    }
    return ADABCO_OK;
}
