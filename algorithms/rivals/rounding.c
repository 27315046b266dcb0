#include "rounding.h"

#include "common.h"

/* Eigenvalues below this share of the largest are lost in rounding errors. */
static const double LEAST_EIGENVALUE = 1e-14;

/* The log barrier's Hessian at the centre, within the hull. */
static AdabcoStatus central_hessian(AdabcoContext *context, double *unit, double *entries) {
    const AdabcoBody *body = context->body;
    AdabcoBoundBarrier *barrier = NULL;
    AdabcoMatrix hessian;
    ADABCO_TRY(adabco_barrier_create(context, body, "log", &barrier));
    ADABCO_TRY(adabco_barrier_load(context, barrier, body->center));
    ADABCO_TRY(adabco_barrier_hessian(context, barrier, &hessian));
    for (size_t i = 0; i < body->dim; i++) {
        double *row = entries + i * body->dim;
        memset(unit, 0, body->dim * sizeof *unit);
        unit[i] = 1;
        adabco_body_flatten(body, unit);
        ADABCO_TRY(adabco_matrix_apply(context, &hessian, body->dim, unit, row));
        adabco_body_flatten(body, row);
    }
    return ADABCO_OK;
}

AdabcoStatus rival_rounding(AdabcoContext *context, double *stretch, double *inverse,
                            double *longest) {
    const size_t dim = context->body->dim, outside = dim - context->body->intrinsic_dim;
    double *values = adabco_doubles(context, dim);
    ADABCO_TRY(adabco_allocated(context));
    AdabcoEigen *eigen = NULL;
    ADABCO_TRY(central_hessian(context, values, stretch));
    ADABCO_TRY(adabco_eigen_create(context, dim, &eigen));
    ADABCO_TRY(adabco_eigen_solve(context, eigen, stretch, values));
    const double largest = values[dim - 1];
    for (size_t i = 0; i < dim; i++) {
        values[i] = i < outside ? 1 : sqrt(greater(values[i] / largest, LEAST_EIGENVALUE));
    }
    adabco_eigen_compose(eigen, values, inverse);
    for (size_t i = 0; i < dim; i++) {
        values[i] = 1 / values[i];
    }
    adabco_eigen_compose(eigen, values, stretch);
    *longest = values[outside];
    return ADABCO_OK;
}
