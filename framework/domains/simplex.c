/* The simplex of dim weights that sum to 1. */
#include "domains/keys.h"
#include "domains/shape.h"
#include "linalg/hull.h"
#include "linalg/rows.h"
#include "solvers/threshold.h"

#include <string.h>

typedef struct {
    uint64_t dim;
} Simplex;

/* The least of sign * x_i, or NaN if any is not finite. */
ADABCO_KERNEL static double least(size_t dim, double sign, const double *x) {
    double smallest = INFINITY, poison = 0;
#pragma omp simd reduction(min : smallest) reduction(+ : poison)
    for (size_t i = 0; i < dim; i++) {
        const double value = sign * x[i];
        smallest = value < smallest ? value : smallest;
        poison += 0 * value;
    }
    return smallest + poison;
}

static double gauge(const AdabcoContext *context, const double *x) {
    const size_t dim = context->body->dim;
    return 1 - (double)dim * least(dim, 1, x);
}

typedef struct {
    const double *x, *direction;
} Line;

ADABCO_KERNEL static AdabcoPair range_chords(const void *arguments, size_t first, size_t count) {
    const double *x = ((const Line *)arguments)->x + first;
    const double *direction = ((const Line *)arguments)->direction + first;
    double ahead = INFINITY, behind = INFINITY;
#pragma omp simd reduction(min : ahead, behind)
    for (size_t i = 0; i < count; i++) {
        const double step = x[i] / direction[i];
        const double along = direction[i] < 0 ? -step : INFINITY;
        const double against = direction[i] > 0 ? step : INFINITY;
        ahead = along < ahead ? along : ahead;
        behind = against < behind ? against : behind;
    }
    return (AdabcoPair){ahead, behind};
}

static void chords(const AdabcoContext *context, const double *x, const double *direction,
                   double *forward, double *backward) {
    const AdabcoPair pair = adabco_parallel_pair(context->body->dim, range_chords,
                                                 &(Line){x, direction}, ADABCO_JOIN_LEAST);
    *forward = fmax(pair.first, 0);
    *backward = fmax(pair.second, 0);
}

static double chord(const AdabcoContext *context, const double *x, const double *direction) {
    double forward = 0, backward = 0;
    chords(context, x, direction, &forward, &backward);
    return forward;
}

static AdabcoStatus support(AdabcoContext *context, const double *direction, double *bound,
                            double *point) {
    const size_t dim = context->body->dim;
    *bound = -least(dim, -1, direction);
    if (point) {
        size_t best = 0;
        while (direction[best] < *bound) {
            best++;
        }
        memset(point, 0, dim * sizeof *point);
        point[best] = 1;
    }
    return ADABCO_OK;
}

static AdabcoStatus extent(AdabcoContext *context, const double **lower, const double **upper) {
    Extent *limits = context->body->details;
    extent_fill(limits, context->body->dim, 0, 1);
    *lower = limits->lower;
    *upper = limits->upper;
    return ADABCO_OK;
}

static AdabcoStatus farthest(AdabcoContext *context, const double *point, double *distance) {
    const size_t dim = context->body->dim;
    *distance = sqrt(adabco_dot(dim, point, point) - 2 * least(dim, 1, point) + 1);
    return ADABCO_OK;
}

static AdabcoStatus inner_radius(AdabcoContext *context, double *radius) {
    const double dim = (double)context->body->dim;
    *radius = 1 / sqrt(dim * (dim - 1));
    return ADABCO_OK;
}

static AdabcoStatus diameter(AdabcoContext *context, double *length) {
    (void)context;
    *length = sqrt(2);
    return ADABCO_OK;
}

ADABCO_KERNEL static AdabcoStatus project(AdabcoContext *context, AdabcoProjector *projector,
                                          double shrink, double *x) {
    (void)projector;
    const size_t dim = context->body->dim;
    const double lowest = (1 - shrink) / (double)dim;
    const Threshold threshold = threshold_find(dim, x, false, shrink);
#pragma omp simd
    for (size_t i = 0; i < dim; i++) {
        x[i] = lowest + threshold_excess(threshold, x[i]);
    }
    return ADABCO_OK;
}

static size_t read_facet(void *source, size_t row, size_t *columns, double *values) {
    (void)source;
    columns[0] = row;
    values[0] = -1;
    return 1;
}

static AdabcoStatus list_facets(AdabcoContext *context, AdabcoFacets *facets) {
    const size_t dim = context->body->dim;
    AdabcoRows *rows = NULL;
    ADABCO_TRY(rows_create(context, dim, dim, read_facet, NULL, &rows));
    *facets = (AdabcoFacets){dim, rows, adabco_doubles(context, dim)};
    return adabco_allocated(context);
}

/* vector . x lies between the vector's entries. */
static AdabcoStatus range(AdabcoContext *context, AdabcoSparseVector vector, double *low,
                          double *high) {
    const bool has_zeros = vector.count < context->body->dim;
    *low = fmin(least(vector.count, 1, vector.values), has_zeros ? 0 : INFINITY);
    *high = fmax(-least(vector.count, -1, vector.values), has_zeros ? 0 : -INFINITY);
    return ADABCO_OK;
}

/* The maximum is at a vertex. */
static AdabcoStatus farthest_l1(AdabcoContext *context, const double *point, double *distance) {
    double sum = 0, rise = -1;
    for (size_t i = 0; i < context->body->dim; i++) {
        sum += fabs(point[i]);
        rise = fmax(rise, fabs(1 - point[i]) - fabs(point[i]));
    }
    *distance = sum + rise;
    return ADABCO_OK;
}

static void project_weighted(const AdabcoBody *body, const double *weights, double *x) {
    threshold_weighted(body->dim, weights, true, 1, x);
}

static const AdabcoBodyOperations operations = {.project_weighted = project_weighted,
                                                .range = range,
                                                .farthest_l1 = farthest_l1,
                                                .gauge = gauge,
                                                .chord = chord,
                                                .chords = chords,
                                                .support = support,
                                                .extent = extent,
                                                .farthest = farthest,
                                                .inner_radius = inner_radius,
                                                .diameter = diameter,
                                                .project = project,
                                                .facets = list_facets};

static AdabcoStatus measure(AdabcoContext *context, void *state, size_t default_dim,
                            AdabcoDomainSize *size) {
    Simplex *simplex = state;
    ADABCO_TRY(settle_dim(context, NULL, 0, default_dim, &simplex->dim));
    if (simplex->dim == 1) {
        return adabco_reject(context, "domain.dim: a simplex of one weight is a single point");
    }
    *size = (AdabcoDomainSize){.dim = simplex->dim};
    return ADABCO_OK;
}

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoBody *body) {
    const size_t dim = ((const Simplex *)state)->dim;
    const double weight = 1 / (double)dim;
    const double *center = whole_vector(context, (AdabcoVector){1, &weight}, dim);
    double *normal = adabco_doubles(context, dim);
    Extent *limits = adabco_allocate(context, 1, sizeof *limits);
    ADABCO_TRY(adabco_allocated(context));
    *limits = extent_reserve(context, dim);
    *body = (AdabcoBody){.shape = ADABCO_SIMPLEX,
                         .dim = dim,
                         .intrinsic_dim = dim - 1,
                         .center = center,
                         .operations = &operations,
                         .details = limits};
    memcpy(normal, center, dim * sizeof *normal);
    ADABCO_TRY(hull_create(context, dim, 1, normal, 0.5, &body->hull));
    adabco_release(context, normal);
    return adabco_allocated(context);
}

static const AdabcoParameter parameters[] = {DIM_PARAMETER(Simplex), {0}};

const AdabcoDomain simplex_domain = {.module = {.name = "simplex",
                                                .summary = "non-negative weights that sum to 1",
                                                .parameters = parameters,
                                                .state_size = sizeof(Simplex),
                                                .stateless = true},
                                     .measure = measure,
                                     .create = create};
