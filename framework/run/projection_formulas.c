#include "run/projection.h"

#include <adabco/kernel.h>
#include <adabco/metric.h>

enum { MOST_STEPS = 60 };
static const double TOLERANCE = 1e-13;

/* The nearest point of the ellipsoid z'Mz <= 1 is z = (P + tau M)^-1 P z_0 for some tau >= 0. Since
 * 1 / gauge is concave in tau, Newton's steps on it rise to the root. `slope` is
 * (Mz)' (P + tau M)^-1 (Mz). */
static double multiplier_step(double squared_gauge, double slope) {
    return (sqrt(squared_gauge) - 1) * squared_gauge / slope;
}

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
    for (int step = 0; step < MOST_STEPS; step++) {
        ADABCO_TRY(adabco_matrix_apply(context, &body->form, dim, z, normal));
        const double squared_gauge = adabco_dot(dim, z, normal);
        if (squared_gauge <= 1 + TOLERANCE) {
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

static double form_entry(const AdabcoBody *body, size_t i) {
    return body->form.diagonal ? body->form.diagonal[i] : body->form.identity;
}

static void shrink_axes(const AdabcoBody *body, const double *weights, double *x) {
    double tau = 0;
    for (int step = 0; step < MOST_STEPS; step++) {
        double squared_gauge = 0, slope = 0;
        for (size_t i = 0; i < body->dim; i++) {
            const double m = form_entry(body, i), inverse = 1 / (weights[i] + tau * m);
            const double z = (x[i] - body->center[i]) * weights[i] * inverse;
            squared_gauge += m * z * z;
            slope += m * z * m * z * inverse;
        }
        if (squared_gauge <= 1 + TOLERANCE) {
            break;
        }
        tau += multiplier_step(squared_gauge, slope);
    }
    for (size_t i = 0; i < body->dim; i++) {
        const double share = weights[i] / (weights[i] + tau * form_entry(body, i));
        x[i] = body->center[i] + share * (x[i] - body->center[i]);
    }
}

/* Finds the tau at which the sizes max(0, s_i - tau / weight_i) have the given sum, where s_i is
 * x_i or |x_i|. Each pass drops the coordinates that reach 0, as Michelot's method does. */
static void threshold(size_t dim, const double *weights, bool signed_sizes, double total,
                      double *x) {
    double tau = -INFINITY;
    for (;;) {
        double sum = 0, rate = 0;
        for (size_t i = 0; i < dim; i++) {
            const double size = signed_sizes ? x[i] : fabs(x[i]);
            if (size * weights[i] > tau) {
                sum += size;
                rate += 1 / weights[i];
            }
        }
        const double next = (sum - total) / rate;
        if (!(next > tau)) {
            break;
        }
        tau = next;
    }
    for (size_t i = 0; i < dim; i++) {
        const double size = fmax(0, (signed_sizes ? x[i] : fabs(x[i])) - tau / weights[i]);
        x[i] = signed_sizes ? size : copysign(size, x[i]);
    }
}

bool project_diagonally(const AdabcoBody *body, const double *weights, double *x) {
    if (body->lower) {
        for (size_t i = 0; i < body->dim; i++) {
            x[i] = fmin(fmax(x[i], body->lower[i]), body->upper[i]);
        }
    } else if (body->shape == ADABCO_SIMPLEX) {
        threshold(body->dim, weights, true, 1, x);
    } else if (body->shape == ADABCO_L1_BALL) {
        threshold(body->dim, weights, false, body->radius, x);
    } else if (body->shape == ADABCO_ELLIPSOID && !body->form.dense) {
        shrink_axes(body, weights, x);
    } else {
        return false;
    }
    return true;
}
