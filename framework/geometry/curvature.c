#include "geometry/curvature.h"

#include "linalg/matrix.h"

#include <adabco/body.h>
#include <adabco/kernel.h>
#include <string.h>

static CurvatureForm form_of(const AdabcoConstants *constants) {
    if (!constants || !(constants->declared & ADABCO_CURVATURE)) {
        return CURVATURE_NONE;
    }
    const AdabcoMatrix *matrix = constants->curvature_matrix;
    if (!matrix) {
        const bool flat =
            constants->strong_convexity == 0 && !(constants->varying & ADABCO_CURVATURE);
        return flat ? CURVATURE_NONE : CURVATURE_SCALAR;
    }
    const bool diagonal = matrix_is_diagonal(matrix);
    if (diagonal && !matrix->diagonal) {
        return CURVATURE_SCALAR;
    }
    if (matrix->fixed || !(constants->varying & ADABCO_CURVATURE)) {
        return CURVATURE_FIXED;
    }
    return diagonal ? CURVATURE_DIAGONAL : CURVATURE_DENSE;
}

AdabcoStatus curvature_create(AdabcoContext *context, const AdabcoConstants *constants,
                              Curvature *curvature) {
    *curvature = (Curvature){.form = form_of(constants), .dim = context->body->dim};
    switch (curvature->form) {
    case CURVATURE_NONE:
    case CURVATURE_SCALAR:
        curvature->total = (AdabcoMatrix){.identity = 1, .fixed = true};
        break;
    case CURVATURE_FIXED:
        curvature->total = *constants->curvature_matrix;
        curvature->total.scale = 0;
        curvature->total.fixed = true;
        break;
    case CURVATURE_DIAGONAL:
        curvature->diagonal = adabco_doubles(context, curvature->dim);
        curvature->total = (AdabcoMatrix){.scale = 1, .diagonal = curvature->diagonal};
        break;
    case CURVATURE_DENSE:
        ADABCO_TRY(dense_sum_create(context, curvature->dim, &curvature->dense));
        curvature->total = (AdabcoMatrix){.scale = 1, .distributed = curvature->dense};
        break;
    }
    curvature->latest = (AdabcoMatrix){.identity = 1};
    return adabco_allocated(context);
}

AdabcoStatus curvature_clone(AdabcoContext *context, const Curvature *curvature, Curvature *clone) {
    *clone = *curvature;
    if (curvature->diagonal) {
        clone->total.diagonal = clone->diagonal = adabco_doubles(context, curvature->dim);
    }
    if (curvature->dense) {
        ADABCO_TRY(dense_sum_create(context, curvature->dim, &clone->dense));
        clone->total.distributed = clone->dense;
    }
    return adabco_allocated(context);
}

void curvature_copy(const Curvature *curvature, Curvature *clone) {
    clone->total.scale = curvature->total.scale;
    clone->total.identity = curvature->total.identity;
    if (curvature->diagonal) {
        memcpy(clone->diagonal, curvature->diagonal, curvature->dim * sizeof(double));
    }
    if (curvature->dense) {
        dense_sum_copy(curvature->dense, clone->dense);
    }
}

/* Mirror descent withdraws curvature too, and rounding must not take the total below 0. */
static void add_scale(Curvature *curvature) {
    const double sum = curvature->total.scale + curvature->latest.scale;
    curvature->total.scale = sum < 0 ? 0 : sum;
}

AdabcoStatus curvature_add(AdabcoContext *context, Curvature *curvature,
                           const AdabcoConstants *constants) {
    if (curvature->form == CURVATURE_NONE) { /* less curvature than declared is always valid */
        return ADABCO_OK;
    }
    AdabcoMatrix *latest = &curvature->latest;
    if (!constants || !(constants->declared & ADABCO_CURVATURE)) {
        if (curvature->form == CURVATURE_SCALAR) { /* it is a multiple of I already */
            latest->scale = 0;
        } else {
            *latest = (AdabcoMatrix){.identity = 1};
        }
        return ADABCO_OK;
    }
    const AdabcoMatrix *given = constants->curvature_matrix;
    if (curvature->form == CURVATURE_SCALAR && !given) {
        latest->scale = constants->strong_convexity;
        add_scale(curvature);
        return ADABCO_OK;
    }
    *latest = given ? *given : (AdabcoMatrix){.scale = constants->strong_convexity, .identity = 1};
    const bool diagonal = matrix_is_diagonal(latest);
    if (curvature->form == CURVATURE_SCALAR && diagonal && !latest->diagonal) {
        *latest = (AdabcoMatrix){.scale = latest->scale * latest->identity, .identity = 1};
        add_scale(curvature);
    } else if (curvature->form == CURVATURE_DENSE) {
        return dense_sum_add(context, curvature->dense, latest);
    } else if (curvature->form == CURVATURE_DIAGONAL && diagonal) {
        curvature->total.identity += latest->scale * latest->identity;
        if (latest->diagonal) {
            adabco_add_scaled(curvature->dim, curvature->diagonal, latest->scale, latest->diagonal,
                              curvature->diagonal);
        }
    } else if (curvature->form == CURVATURE_FIXED && matrix_same_parts(latest, &curvature->total)) {
        add_scale(curvature);
    } else if (latest->scale != 0) {
        return adabco_reject(context, "a round's curvature matrix has other parts than the run's");
    }
    return ADABCO_OK;
}

void curvature_visit(Curvature *curvature, AdabcoSnapshot *snapshot) {
    ADABCO_KEEP(snapshot, curvature->total.scale);
    ADABCO_KEEP(snapshot, curvature->total.identity);
    if (curvature->diagonal) {
        adabco_keep(snapshot, curvature->diagonal, curvature->dim * sizeof(double));
    }
    if (curvature->dense) {
        dense_sum_visit(curvature->dense, snapshot);
    }
}
