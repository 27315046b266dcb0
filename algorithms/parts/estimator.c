#include "../compare.h"

#include <adabco/estimator.h>
#include <adabco/kernel.h>

/* A mean of weight w adds w/2 to the residual's variance, and measures V to about sqrt(w). */
AdabcoEstimator adabco_estimator_start(int kind) {
    return (AdabcoEstimator){.kind = kind, .baseline_weight = 0.1, .variance_weight = 0.02};
}

double adabco_estimator_residual(AdabcoEstimator *estimator, double feedback) {
    if (estimator->rounds++ == 0 && estimator->kind != ADABCO_BASELINE_NONE) {
        estimator->baseline = feedback;
        return 0;
    }
    const double residual = feedback - estimator->baseline;
    if (estimator->kind == ADABCO_BASELINE_MEAN) {
        estimator->baseline +=
            mean_weight(estimator->rounds, estimator->baseline_weight) * residual;
    } else if (estimator->kind == ADABCO_BASELINE_PREVIOUS) {
        estimator->baseline = feedback;
    }
    estimator->variance += mean_weight(++estimator->residuals, estimator->variance_weight) *
                           (residual * residual - estimator->variance);
    return residual;
}

double adabco_draw_direction(const AdabcoBody *body, AdabcoRandom *random, int directions,
                             uint64_t index, double *direction) {
    uint64_t position = index * body->dim;
    if (directions == ADABCO_DIRECTIONS_SIGNS) {
        adabco_signs(random, position, body->dim, direction);
        adabco_body_flatten(body, direction);
        return sqrt((double)body->intrinsic_dim);
    }
    /* Normals have single precision, so in a hull of one dimension they can cancel exactly. */
    double length = 0;
    do {
        adabco_normals(random, position++, body->dim, direction);
        adabco_body_flatten(body, direction);
        length = adabco_norm(body->dim, direction);
    } while (length < 1e-10);
    return length;
}
