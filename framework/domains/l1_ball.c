/* The points with |x|_1 <= radius. */
#include "domains/radius.h"
#include "solvers/threshold.h"

#include <string.h>

ADABCO_KERNEL static double sum_of_sizes(size_t dim, const double *x) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < dim; i++) {
        sum += fabs(x[i]);
    }
    return sum;
}

ADABCO_KERNEL static double largest_size(size_t dim, const double *x) {
    double largest = 0;
#pragma omp simd reduction(max : largest)
    for (size_t i = 0; i < dim; i++) {
        largest = fabs(x[i]) > largest ? fabs(x[i]) : largest;
    }
    return largest;
}

static double gauge(const AdabcoContext *context, const double *x) {
    return sum_of_sizes(context->body->dim, x) / context->body->radius;
}

/* Newton's method from outside: each step goes to the facet of the current orthant. */
ADABCO_KERNEL static double chord(const AdabcoContext *context, const double *x,
                                  const double *direction) {
    const size_t dim = context->body->dim;
    const double radius = context->body->radius;
    double step = 3 * radius / sum_of_sizes(dim, direction);
    while (isfinite(step) && step > 0) {
        double offset = 0, slope = 0;
#pragma omp simd reduction(+ : offset, slope)
        for (size_t i = 0; i < dim; i++) {
            const double sign = x[i] + step * direction[i] < 0 ? -1.0 : 1.0;
            offset += sign * x[i];
            slope += sign * direction[i];
        }
        const double next = (radius - offset) / slope;
        if (!(slope > 0 && next < step)) {
            break;
        }
        step = next;
    }
    return fmax(step, 0);
}

static AdabcoStatus support(AdabcoContext *context, const double *direction, double *bound,
                            double *point) {
    const AdabcoBody *body = context->body;
    const double largest = largest_size(body->dim, direction);
    *bound = body->radius * largest;
    if (point) {
        size_t best = 0;
        while (fabs(direction[best]) < largest) {
            best++;
        }
        const double value = largest > 0 ? copysign(body->radius, direction[best]) : 0;
        memset(point, 0, body->dim * sizeof *point);
        point[best] = value;
    }
    return ADABCO_OK;
}

static AdabcoStatus farthest(AdabcoContext *context, const double *point, double *distance) {
    const size_t dim = context->body->dim;
    const double radius = context->body->radius;
    *distance =
        sqrt(adabco_dot(dim, point, point) + radius * (2 * largest_size(dim, point) + radius));
    return ADABCO_OK;
}

static AdabcoStatus inner_radius(AdabcoContext *context, double *radius) {
    *radius = context->body->radius / sqrt((double)context->body->dim);
    return ADABCO_OK;
}

ADABCO_KERNEL static AdabcoStatus project(AdabcoContext *context, AdabcoProjector *projector,
                                          double shrink, double *x) {
    (void)projector;
    const size_t dim = context->body->dim;
    const double radius = shrink * context->body->radius;
    if (sum_of_sizes(dim, x) <= radius) {
        return ADABCO_OK;
    }
    const Threshold threshold = threshold_find(dim, x, true, radius);
#pragma omp simd
    for (size_t i = 0; i < dim; i++) {
        x[i] = copysign(threshold_excess(threshold, fabs(x[i])), x[i]);
    }
    return ADABCO_OK;
}

static AdabcoStatus range(AdabcoContext *context, AdabcoSparseVector vector, double *low,
                          double *high) {
    ScaledNorms norms;
    ADABCO_TRY(scaled_norms(context, vector, &norms));
    *low = norms.middle - norms.largest;
    *high = norms.middle + norms.largest;
    return ADABCO_OK;
}

static AdabcoStatus farthest_l1(AdabcoContext *context, const double *point, double *distance) {
    *distance = sum_of_sizes(context->body->dim, point) + context->body->radius;
    return ADABCO_OK;
}

static void project_weighted(const AdabcoBody *body, const double *weights, double *x) {
    threshold_weighted(body->dim, weights, false, body->radius, x);
}

static const AdabcoBodyOperations operations = {.project_weighted = project_weighted,
                                                .range = range,
                                                .farthest_l1 = farthest_l1,
                                                .gauge = gauge,
                                                .chord = chord,
                                                .support = support,
                                                .extent = radius_extent,
                                                .farthest = farthest,
                                                .inner_radius = inner_radius,
                                                .diameter = radius_diameter,
                                                .project = project};

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoBody *body) {
    ADABCO_TRY(radius_create(context, state, body));
    body->shape = ADABCO_L1_BALL;
    body->operations = &operations;
    return ADABCO_OK;
}

const AdabcoDomain l1_ball_domain = {
    .module = {.name = "l1-ball",
               .summary = "the points whose absolute values sum to at most the radius",
               .parameters = radius_parameters,
               .state_size = sizeof(RadiusKeys),
               .stateless = true},
    .measure = radius_measure,
    .create = create};
