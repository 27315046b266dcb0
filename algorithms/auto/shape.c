#include "shape.h"

#include "../compare.h"

static AdabcoStatus equalize_widths(AdabcoContext *context, AdabcoMatrix *shape) {
    const size_t dim = context->body->dim;
    const double *lower = NULL, *upper = NULL;
    ADABCO_TRY(adabco_body_extent(context, &lower, &upper));
    double widest = 0, narrowest = INFINITY;
    for (size_t i = 0; i < dim; i++) {
        widest = greater(widest, upper[i] - lower[i]);
        narrowest = upper[i] > lower[i] ? lesser(narrowest, upper[i] - lower[i]) : narrowest;
    }
    if (narrowest > (1 - 1e-6) * widest) { /* a multiple of I is faster on most bodies */
        shape->scale = 1 / (widest * widest);
        return ADABCO_OK;
    }
    double *diagonal = adabco_doubles(context, dim);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < dim; i++) {
        /* A coordinate that cannot move may have any weight. */
        const double width = upper[i] - lower[i];
        const bool moves = width > 1e-12 * greater(fabs(lower[i]), fabs(upper[i]));
        diagonal[i] = 1 / (moves ? width * width : widest * widest);
    }
    *shape = (AdabcoMatrix){.scale = 1, .diagonal = diagonal, .fixed = true};
    return ADABCO_OK;
}

AdabcoStatus shape_choose(AdabcoContext *context, const AdabcoConstants *constants,
                          AdabcoMatrix *shape) {
    const AdabcoMatrix *hessian = constants->smoothness_matrix;
    const bool keeps_shape =
        !hessian || hessian->fixed || !(constants->varying & ADABCO_SMOOTHNESS);
    *shape = (AdabcoMatrix){.scale = 1, .identity = 1, .fixed = true};
    if (!adabco_is_quadratic(constants) || !keeps_shape) {
        return equalize_widths(context, shape);
    }
    if (hessian && constants->smoothness > 0) {
        *shape = *hessian;
        shape->scale /= constants->smoothness;
    }
    return ADABCO_OK;
}

AdabcoStatus shape_measure_body(AdabcoContext *context, const AdabcoMatrix *shape, double *size) {
    const AdabcoBody *body = context->body;
    double *direction = adabco_doubles(context, 2 * body->dim);
    ADABCO_TRY(adabco_allocated(context));
    double *product = direction + body->dim;
    AdabcoRandom random;
    adabco_random_start(&random, context->seed, context->replicate, "first chord");
    adabco_signs(&random, 0, body->dim, direction);
    for (size_t i = 0; shape->diagonal && i < body->dim; i++) {
        direction[i] *= shape->diagonal[i] > 0 ? 1 / sqrt(shape->diagonal[i]) : 0;
    }
    adabco_body_flatten(body, direction);
    ADABCO_TRY(adabco_matrix_apply(context, shape, body->dim, direction, product));
    const double square = adabco_dot(body->dim, direction, product);
    const double chord = square > 0 ? adabco_body_chord(context, body->center, direction) : 0;
    *size = chord > 0 ? chord * chord * square : INFINITY;
    adabco_release(context, direction);
    return ADABCO_OK;
}
