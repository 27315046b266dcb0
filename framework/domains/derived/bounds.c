/* A box around a body, and a ball inside it. In the norm of the Hessian at the barrier's minimiser,
 * the body holds the unit ball and lies within a ball of known radius. Support values and chords
 * improve on both where they are affordable. */
#include "domains/derived/derived.h"

#include "linalg/matrix.h"

#include <string.h>

enum { MOST_SOLVES = 5000, MOST_CHORDS = 300, SMALL_DIM = 30 };

static const double EXTENT_TOLERANCE = 1e-4, QUICK_TOLERANCE = 3e-3;
static const double EXTENT_BUDGET = 2e9; /* operations */
static const double FORMULA_OPERATIONS =
    20; /* of a support function in closed form, a coordinate */

static AdabcoStatus enclose_ellipsoid(AdabcoContext *owner, Body *body, void *unused) {
    (void)unused;
    Newton *newton = &body->newton;
    ADABCO_TRY(derived_restart(owner, body));
    const double radius = derived_outer_radius(body);
    for (size_t i = 0; i < newton->dim; i++) {
        double width = body->scale; /* the root of the inverse Hessian's trace */
        if (newton->dim <= MOST_SOLVES) {
            memset(newton->step, 0, newton->dim * sizeof(double));
            newton->step[i] = 1;
            newton->factor->operations->solve(owner, newton->factor, newton->step, newton->step);
            width = sqrt(fabs(newton->step[i]));
        }
        body->extent.lower[i] = body->minimizer[i] - radius * width;
        body->extent.upper[i] = body->minimizer[i] + radius * width;
    }
    return ADABCO_OK;
}

/* The bound on sign * x_index. */
static AdabcoStatus support_along_axis(AdabcoContext *context, size_t index, double sign,
                                       double *bound) {
    double *axis = memset(body_of(context)->work, 0, context->body->dim * sizeof *axis);
    axis[index] = sign;
    return context->body->operations->support
               ? adabco_body_support(context, axis, bound, NULL)
               : derived_support_within(context, axis, EXTENT_TOLERANCE, bound, NULL);
}

AdabcoStatus derived_extent(AdabcoContext *context, const double **lower, const double **upper) {
    Extent *extent = &body_of(context)->extent;
    *lower = extent->lower;
    *upper = extent->upper;
    if (extent->known) {
        return ADABCO_OK;
    }
    const size_t dim = context->body->dim;
    const double each = fmax(context->body->support_cost, FORMULA_OPERATIONS * (double)dim);
    const bool affordable = extent->lower && 2 * (double)dim * each <= EXTENT_BUDGET;
    ADABCO_TRY(affordable ? ADABCO_OK : derived_call(context, enclose_ellipsoid, NULL));
    for (size_t i = 0; affordable && i < dim; i++) {
        ADABCO_TRY(support_along_axis(context, i, 1, &extent->upper[i]));
        ADABCO_TRY(support_along_axis(context, i, -1, &extent->lower[i]));
        extent->lower[i] = -extent->lower[i];
    }
    extent->known = true;
    return ADABCO_OK;
}

AdabcoStatus derived_farthest(AdabcoContext *context, const double *point, double *distance) {
    const double *lower = NULL, *upper = NULL;
    ADABCO_TRY(adabco_body_extent(context, &lower, &upper));
    *distance = farthest_corner(context->body->dim, lower, upper, point);
    return ADABCO_OK;
}

AdabcoStatus derived_diameter(AdabcoContext *context, double *diameter) {
    const double *lower = NULL, *upper = NULL;
    double radius = 0;
    ADABCO_TRY(adabco_body_extent(context, &lower, &upper));
    ADABCO_TRY(adabco_body_farthest(context, context->body->center, &radius));
    *diameter = fmin(2 * radius, sqrt(adabco_squared_distance(context->body->dim, lower, upper)));
    return ADABCO_OK;
}

/* The shortest axis of the Dikin ellipsoid at the centre, by a bound on the Hessian's largest
 * eigenvalue. It is 0 unless the Hessian is structured. */
static AdabcoStatus dikin_radius(AdabcoContext *owner, Body *body, void *argument) {
    const size_t dim = body->body.dim;
    AdabcoMatrix hessian;
    ADABCO_TRY(adabco_barrier_load(owner, body->newton.barrier, body->body.center));
    ADABCO_TRY(adabco_barrier_hessian(owner, body->newton.barrier, &hessian));
    double largest = adabco_matrix_is_structured(&hessian) ? 0 : INFINITY;
    for (size_t i = 0; i < dim; i++) {
        largest = fmax(largest, matrix_diagonal_part(&hessian, i));
    }
    for (size_t k = 0; k < hessian.rank; k++) {
        const double *vector = hessian.vectors + k * dim;
        largest += fmax(hessian.scale * hessian.weights[k], 0) * adabco_dot(dim, vector, vector);
    }
    *(double *)argument = 1 / sqrt(largest);
    return ADABCO_OK;
}

/* The ends of the chords along an orthonormal basis span a cross-polytope inside the body. */
AdabcoStatus derived_inner_radius(AdabcoContext *context, double *radius) {
    const AdabcoBody *body = context->body;
    ADABCO_TRY(derived_call(context, dikin_radius, radius));
    if (*radius > 0 && body->intrinsic_dim > MOST_CHORDS) {
        return ADABCO_OK;
    }
    double *axis = body_of(context)->offset, sum = 0;
    for (size_t i = 0; i < body->intrinsic_dim; i++) {
        double forward = 0, backward = 0;
        memset(axis, 0, body->dim * sizeof *axis);
        axis[i] = 1;
        adabco_body_expand(body, axis, axis);
        adabco_body_chords(context, body->center, axis, &forward, &backward);
        sum += pow(fmin(forward, backward), -2);
    }
    *radius = fmax(*radius, 1 / sqrt(sum));
    return ADABCO_OK;
}

static AdabcoStatus support_of_enclosure(AdabcoContext *context, const double *direction,
                                         double *bound) {
    const AdabcoBody *body = context->body;
    double *radius = &body_of(context)->outer_radius, corner = 0;
    const double *lower = NULL, *upper = NULL;
    ADABCO_TRY(adabco_body_extent(context, &lower, &upper));
    ADABCO_TRY(*radius > 0 ? ADABCO_OK : adabco_body_farthest(context, body->center, radius));
    for (size_t i = 0; i < body->dim; i++) {
        corner += direction[i] * ((direction[i] > 0 ? upper[i] : lower[i]) - body->center[i]);
    }
    *bound = fmin(corner, *radius * adabco_norm(body->dim, direction));
    return ADABCO_OK;
}

static AdabcoStatus support_of_product(AdabcoContext *context, const double *direction,
                                       double *bound) {
    const AdabcoBody *body = context->body;
    AdabcoStatus status = ADABCO_OK;
    *bound = 0;
    for (size_t k = 0; status == ADABCO_OK && k < body->part_count; k++) {
        double own = 0;
        adabco_body_select(context, body->parts[k].body);
        status =
            adabco_body_quick_support(context, direction + body->parts[k].coordinates.first, &own);
        *bound += own;
    }
    adabco_body_select(context, body);
    return status;
}

AdabcoStatus adabco_body_quick_support(AdabcoContext *context, const double *direction,
                                       double *bound) {
    const AdabcoBody *body = context->body;
    const Factor *factor = body_of(context)->newton.factor;
    if (body->support_cost == 0) {
        ADABCO_TRY(adabco_body_support(context, direction, bound, NULL));
    } else if (body->part_count > 0 && !body->intersects) {
        return support_of_product(context, direction, bound);
    } else if (!body->operations->support && factor && (factor->cheap || body->dim <= SMALL_DIM)) {
        ADABCO_TRY(derived_support_within(context, direction, QUICK_TOLERANCE, bound, NULL));
    } else {
        return support_of_enclosure(context, direction, bound);
    }
    *bound -= adabco_dot(body->dim, direction, body->center);
    return ADABCO_OK;
}
