/* Projection in a matrix norm: exactly where the body allows, and otherwise as the comparator of a
 * quadratic loss. */
#include "run/projection.h"

#include "core/context.h"
#include "domains/shape.h"
#include "run/comparator.h"

#include <adabco/plugin.h>
#include <float.h>
#include <string.h>

/* A point this near the hull, relative to its size, is in it but for rounding. */
static const double HULL_ROUNDING = 1e-13;

/* The active-set method holds 3 dim^2 numbers on every rank. */
enum { MOST_ACTIVE_SET_DIM = 1000 };

typedef struct {
    const AdabcoMatrix *matrix;
    double *target, *offset;
} Distance;

static AdabcoStatus total(AdabcoContext *context, void *state, const double *x, double smoothing,
                          AdabcoTotal *result) {
    (void)smoothing;
    const Distance *self = state;
    const size_t dim = context->body->dim;
    adabco_add_scaled(dim, x, -1, self->target, self->offset);
    ADABCO_TRY(adabco_matrix_apply(context, self->matrix, dim, self->offset, result->gradient));
    result->value = result->minorant = adabco_dot(dim, self->offset, result->gradient) / 2;
    result->hessian = *self->matrix;
    return ADABCO_OK;
}

static bool is_inside(const AdabcoContext *context, const double *x, double *work) {
    const AdabcoBody *body = context->body;
    dilate_on_hull(body, x, 1, work);
    const double size = adabco_norm(body->dim, x) + adabco_norm(body->dim, body->center);
    return sqrt(adabco_squared_distance(body->dim, x, work)) <= HULL_ROUNDING * size &&
           adabco_body_gauge(context, work) <= 1;
}

/* x = center + factor (point - center) */
static void dilate(const AdabcoBody *body, const double *point, double factor, double *x) {
    adabco_add_scaled(body->dim, point, -1, body->center, x);
    adabco_add_scaled(body->dim, body->center, factor, x, x);
}

static bool is_diagonal(const AdabcoMatrix *matrix) {
    return adabco_matrix_is_structured(matrix) && matrix->diagonal && matrix->identity == 0 &&
           matrix->rank == 0;
}

/* Rounding may leave the answer just outside K or its hull, so it is drawn back in. */
static AdabcoStatus project_exactly(AdabcoContext *context, const AdabcoMatrix *matrix, double *x,
                                    bool *found) {
    const AdabcoBody *body = context->body;
    if (is_diagonal(matrix) && body->operations->project_weighted) {
        body->operations->project_weighted(body, matrix->diagonal, x);
        *found = true;
    } else if (body->form.scale > 0) {
        ADABCO_TRY(project_on_ellipsoid(context, matrix, x, found));
    } else if (adabco_body_has_facets(body) && body->dim <= MOST_ACTIVE_SET_DIM) {
        ADABCO_TRY(project_on_facets(context, matrix, x, found));
    }
    if (*found) {
        dilate_on_hull(body, x, 1, x);
        dilate(body, x, (1 - 4 * DBL_EPSILON) / fmax(1, adabco_body_gauge(context, x)), x);
    }
    return ADABCO_OK;
}

static AdabcoStatus project(AdabcoContext *context, const AdabcoMatrix *matrix, double shrink,
                            double *x) {
    static const AdabcoLoss loss = {.module.name = "projection", .total = total};
    const AdabcoBody *body = context->body;
    Distance distance = {matrix, adabco_doubles(context, body->dim),
                         adabco_doubles(context, body->dim)};
    ADABCO_TRY(adabco_allocated(context));
    dilate(body, x, 1 / shrink, distance.target);
    if (is_inside(context, distance.target, distance.offset)) {
        return ADABCO_OK;
    }
    bool found = false;
    memcpy(x, distance.target, body->dim * sizeof *x);
    ADABCO_TRY(project_exactly(context, matrix, x, &found));
    if (!found) {
        double gap = 0;
        ADABCO_TRY(comparator_find(context, &loss, &distance, x, &gap));
    }
    dilate(body, x, shrink, x);
    return ADABCO_OK;
}

AdabcoStatus adabco_project_in_norm(AdabcoContext *context, const AdabcoMatrix *matrix,
                                    double shrink, double *x) {
    if (shrink <= 0) {
        memcpy(x, context->body->center, context->body->dim * sizeof *x);
        return ADABCO_OK;
    }
    if (!isfinite(adabco_sum(context->body->dim, x))) {
        return adabco_fail(context, "the point to be projected is not finite");
    }
    AdabcoContext scratch = context_scratch(context);
    return context_finish(&scratch, context, project(&scratch, matrix, shrink, x));
}
