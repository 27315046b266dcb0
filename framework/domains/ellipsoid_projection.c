#include "domains/ellipsoid_projection.h"

static double form_entry(const AdabcoBody *body, size_t i) {
    return body->form.diagonal ? body->form.diagonal[i] : body->form.identity;
}

void ellipsoid_project_weighted(const AdabcoBody *body, const double *weights, double *x) {
    double tau = 0;
    for (int step = 0; step < MULTIPLIER_STEPS; step++) {
        double squared_gauge = 0, slope = 0;
        for (size_t i = 0; i < body->dim; i++) {
            const double m = form_entry(body, i), inverse = 1 / (weights[i] + tau * m);
            const double z = (x[i] - body->center[i]) * weights[i] * inverse;
            squared_gauge += m * z * z;
            slope += m * z * m * z * inverse;
        }
        if (squared_gauge <= 1 + MULTIPLIER_TOLERANCE) {
            break;
        }
        tau += multiplier_step(squared_gauge, slope);
    }
    for (size_t i = 0; i < body->dim; i++) {
        const double share = weights[i] / (weights[i] + tau * form_entry(body, i));
        x[i] = body->center[i] + share * (x[i] - body->center[i]);
    }
}
