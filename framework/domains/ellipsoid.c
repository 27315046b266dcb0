#include "domains/ellipsoid.h"

#include "domains/ellipsoid_projection.h"

#include <string.h>

enum { NEWTON_LIMIT = 100, BISECTIONS = 60 };

typedef struct {
    const double *squares, *inverse_squares, *directions;
    double least_square, largest_square;
    double *offset, *along, *rotated; /* work space */
    Extent extent;
    AdabcoBodyOperations operations; /* more than the others have, if it lies along the axes */
} Ellipsoid;

/* The components of a vector along the axes: `buffer`, or the vector itself. */
static const double *to_axes(const AdabcoBody *body, const double *vector, double *buffer) {
    const Ellipsoid *self = body->details;
    for (size_t k = 0; self->directions && k < body->dim; k++) {
        buffer[k] = adabco_dot(body->dim, self->directions + k * body->dim, vector);
    }
    return self->directions ? buffer : vector;
}

static const double *offset_along_axes(const AdabcoBody *body, const double *x) {
    const Ellipsoid *self = body->details;
    adabco_add_scaled(body->dim, x, -1, body->center, self->offset);
    return to_axes(body, self->offset, self->along);
}

/* x = center + weight * the vector that has these components. */
static void from_axes(const AdabcoBody *body, double weight, const double *along, double *x) {
    const Ellipsoid *self = body->details;
    const size_t dim = body->dim;
    if (self->directions) {
        memset(self->offset, 0, dim * sizeof *x);
        for (size_t k = 0; k < dim; k++) {
            adabco_add_scaled(dim, self->offset, along[k], self->directions + k * dim,
                              self->offset);
        }
    }
    adabco_add_scaled(dim, body->center, weight, self->directions ? self->offset : along, x);
}

ADABCO_KERNEL static double weighted_dot(size_t dim, const double *weights, const double *a,
                                         const double *b) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < dim; i++) {
        sum += weights[i] * a[i] * b[i];
    }
    return sum;
}

static double gauge(const AdabcoContext *context, const double *x) {
    const AdabcoBody *body = context->body;
    const Ellipsoid *self = body->details;
    const double *along = offset_along_axes(body, x);
    return sqrt(weighted_dot(body->dim, self->inverse_squares, along, along));
}

static double chord(const AdabcoContext *context, const double *x, const double *direction) {
    const AdabcoBody *body = context->body;
    const Ellipsoid *self = body->details;
    const double *along = offset_along_axes(body, x), *form = self->inverse_squares;
    const double *rotated = to_axes(body, direction, self->rotated);
    return sphere_exit(weighted_dot(body->dim, form, rotated, rotated),
                       weighted_dot(body->dim, form, along, rotated),
                       1 - weighted_dot(body->dim, form, along, along));
}

ADABCO_KERNEL static AdabcoStatus support(AdabcoContext *context, const double *direction,
                                          double *bound, double *point) {
    const AdabcoBody *body = context->body;
    const Ellipsoid *self = body->details;
    const size_t dim = body->dim;
    const double *rotated = to_axes(body, direction, self->rotated), *squares = self->squares;
    const double width = sqrt(weighted_dot(dim, squares, rotated, rotated));
    *bound = adabco_dot(dim, direction, body->center) + width;
    if (point) {
        double *along = self->along;
#pragma omp simd
        for (size_t i = 0; i < dim; i++) {
            along[i] = squares[i] * rotated[i];
        }
        from_axes(body, width > 0 ? 1 / width : 0, along, point);
    }
    return ADABCO_OK;
}

static AdabcoStatus extent(AdabcoContext *context, const double **lower, const double **upper) {
    const AdabcoBody *body = context->body;
    Ellipsoid *self = body->details;
    for (size_t i = 0; !self->extent.known && i < body->dim; i++) {
        const double half_width = sqrt(
            self->directions ? body->inverse_form.dense[i * (body->dim + 1)] : self->squares[i]);
        self->extent.lower[i] = body->center[i] - half_width;
        self->extent.upper[i] = body->center[i] + half_width;
    }
    self->extent.known = true;
    *lower = self->extent.lower;
    *upper = self->extent.upper;
    return ADABCO_OK;
}

/* By duality, every m above the largest a_i^2 bounds the squared distance from the offset d by
 * m + sum of d_i^2 m / (m - a_i^2), and the best m gives it exactly. Here m = largest + excess. */
ADABCO_KERNEL static double distance_bound(const Ellipsoid *self, size_t dim, const double *along,
                                           double excess, double *slope) {
    const double *squares = self->squares, largest = self->largest_square;
    double sum = 0, fall = 0;
#pragma omp simd reduction(+ : sum, fall)
    for (size_t i = 0; i < dim; i++) {
        const double ratio = along[i] / (largest - squares[i] + excess);
        sum += ratio * along[i];
        fall += ratio * ratio * squares[i];
    }
    *slope = 1 - fall;
    return (largest + excess) * (1 + sum);
}

static AdabcoStatus farthest(AdabcoContext *context, const double *point, double *distance) {
    const AdabcoBody *body = context->body;
    const Ellipsoid *self = body->details;
    const double *along = offset_along_axes(body, point), longest = sqrt(self->largest_square);
    const double offset = adabco_norm(body->dim, along);
    double low = 0, high = longest * offset;
    *distance = longest + offset;
    for (int step = 0; offset > 0 && step < BISECTIONS; step++) {
        const double middle = (low + high) / 2;
        double slope = 0;
        *distance = fmin(*distance, sqrt(distance_bound(self, body->dim, along, middle, &slope)));
        *(slope < 0 ? &low : &high) = middle;
    }
    return ADABCO_OK;
}

static AdabcoStatus inner_radius(AdabcoContext *context, double *radius) {
    *radius = sqrt(((const Ellipsoid *)context->body->details)->least_square);
    return ADABCO_OK;
}

static AdabcoStatus diameter(AdabcoContext *context, double *length) {
    *length = 2 * sqrt(((const Ellipsoid *)context->body->details)->largest_square);
    return ADABCO_OK;
}

/* The nearest point is d_i a_i^2 / (a_i^2 + m) for a multiplier m. Writes it and returns its gauge;
 * the squared gauge has the derivative -2 * fall in m. */
ADABCO_KERNEL static double pull_in(size_t dim, const double *squares, const double *along,
                                    double multiplier, double *nearest, double *fall) {
    double sum = 0, slope = 0;
#pragma omp simd reduction(+ : sum, slope)
    for (size_t i = 0; i < dim; i++) {
        const double inverse = 1 / (squares[i] + multiplier), ratio = along[i] * inverse;
        nearest[i] = ratio * squares[i];
        sum += ratio * nearest[i];
        slope += ratio * nearest[i] * inverse;
    }
    *fall = slope;
    return sqrt(sum);
}

/* Newton's method on 1 / gauge, which is concave in the multiplier (More and Sorensen). */
static AdabcoStatus project(AdabcoContext *context, AdabcoProjector *projector, double shrink,
                            double *x) {
    (void)projector;
    const AdabcoBody *body = context->body;
    const Ellipsoid *self = body->details;
    const double *along = offset_along_axes(body, x);
    if (weighted_dot(body->dim, self->inverse_squares, along, along) <= shrink * shrink) {
        return ADABCO_OK;
    }
    double multiplier = 0, size = 0;
    for (int step = 0; step < NEWTON_LIMIT; step++) {
        double fall = 0;
        size = pull_in(body->dim, self->squares, along, multiplier, self->rotated, &fall);
        if (!(size > shrink * (1 + 1e-13))) {
            break;
        }
        multiplier += (size / shrink - 1) * size * size / fall;
    }
    from_axes(body, shrink / size, self->rotated, x);
    return ADABCO_OK;
}

AdabcoStatus ellipsoid_range(AdabcoContext *context, AdabcoSparseVector vector, double *low,
                             double *high) {
    if (context->body->form.dense) {
        return ADABCO_OK;
    }
    ScaledNorms norms;
    ADABCO_TRY(scaled_norms(context, vector, &norms));
    *low = norms.middle - norms.length;
    *high = norms.middle + norms.length;
    return ADABCO_OK;
}

AdabcoStatus ellipsoid_farthest_l1(AdabcoContext *context, const double *point, double *distance) {
    const AdabcoBody *body = context->body;
    if (body->form.dense) {
        return bound_farthest_l1(context, point, distance);
    }
    const double *lower = NULL, *upper = NULL;
    ADABCO_TRY(adabco_body_extent(context, &lower, &upper));
    double squared_widths = 0;
    for (size_t i = 0; i < body->dim; i++) {
        squared_widths += (upper[i] - lower[i]) * (upper[i] - lower[i]);
    }
    *distance = l1_distance(body->dim, body->center, point) + sqrt(squared_widths) / 2;
    return ADABCO_OK;
}

static const AdabcoBodyOperations operations = {.range = ellipsoid_range,
                                                .farthest_l1 = ellipsoid_farthest_l1,
                                                .gauge = gauge,
                                                .chord = chord,
                                                .support = support,
                                                .extent = extent,
                                                .farthest = farthest,
                                                .inner_radius = inner_radius,
                                                .diameter = diameter,
                                                .project = project};

AdabcoStatus ellipsoid_create(AdabcoContext *context, size_t dim, const double *center,
                              const double *squares, const double *directions, AdabcoBody *body) {
    Ellipsoid *self = adabco_allocate(context, 1, sizeof *self);
    double *inverse_squares = adabco_doubles(context, dim);
    ADABCO_TRY(adabco_allocated(context));
    *self = (Ellipsoid){.squares = squares,
                        .inverse_squares = inverse_squares,
                        .directions = directions,
                        .least_square = INFINITY,
                        .offset = adabco_doubles(context, dim),
                        .along = adabco_doubles(context, dim),
                        .rotated = adabco_doubles(context, dim),
                        .extent = extent_reserve(context, dim)};
    for (size_t i = 0; i < dim; i++) {
        inverse_squares[i] = 1 / squares[i];
        self->least_square = fmin(self->least_square, squares[i]);
        self->largest_square = fmax(self->largest_square, squares[i]);
    }
    *body = (AdabcoBody){.shape = ADABCO_ELLIPSOID,
                         .dim = dim,
                         .intrinsic_dim = dim,
                         .center = center,
                         .form = {.scale = 1, .fixed = true},
                         .inverse_form = {.scale = 1, .fixed = true},
                         .operations = &operations,
                         .details = self};
    if (!directions) {
        self->operations = operations;
        self->operations.project_weighted = ellipsoid_project_weighted;
        body->operations = &self->operations;
        body->form.diagonal = inverse_squares;
        body->inverse_form.diagonal = squares;
    }
    return adabco_allocated(context);
}
