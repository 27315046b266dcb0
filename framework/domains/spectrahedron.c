/* The symmetric positive semidefinite matrices of trace 1. A point is a matrix, row by row. Its
 * eigenvalues lie in a simplex, and every operation is that of the simplex on them. */
#include "domains/shape.h"
#include "linalg/kronecker/extremes.h"
#include "linalg/kronecker/hull.h"
#include "solvers/threshold.h"

#include <float.h>

enum { DEFAULT_ORDER = 4 };

typedef struct {
    uint64_t order;
    ExtremeSolver extremes;
    AdabcoEigen *eigen;
    double *values;
    Extent extent;
} Spectrahedron;

static Spectrahedron *details(const AdabcoContext *context) {
    return context->body->details;
}

/* A limit on the error of a computed eigenvalue, relative to the largest. */
static double rounding(const Spectrahedron *self) {
    return 4 * (double)self->order * DBL_EPSILON;
}

static double gauge(const AdabcoContext *context, const double *x) {
    const Spectrahedron *self = details(context);
    return 1 - (double)self->order * extremes_of(&self->extremes, x).least;
}

/* X + s D is semidefinite as long as 1 + s t >= 0 for each eigenvalue t of X^-1 D. */
static void chords(const AdabcoContext *context, const double *x, const double *direction,
                   double *forward, double *backward) {
    const Spectrahedron *self = details(context);
    Extremes rates = {-INFINITY, INFINITY};
    if (!extremes_relative(&self->extremes, direction, x, 0, &rates)) { /* x is on the boundary */
        extremes_relative(&self->extremes, direction, x, rounding(self), &rates);
    }
    *forward = rates.least >= 0 ? INFINITY : -1 / rates.least;
    *backward = rates.greatest <= 0 ? INFINITY : 1 / rates.greatest;
}

static AdabcoStatus support(AdabcoContext *context, const double *direction, double *bound,
                            double *point) {
    const Spectrahedron *self = details(context);
    const size_t order = self->order;
    const Extremes extremes = extremes_of(&self->extremes, direction);
    *bound = extremes.greatest + rounding(self) * fmax(extremes.greatest, -extremes.least);
    if (point) {
        ADABCO_TRY(adabco_eigen_solve(context, self->eigen, direction, self->values));
        const double *top = adabco_eigen_vectors(self->eigen) + (order - 1) * order;
        for (size_t j = 0; j < order; j++) {
            adabco_scale(order, top[j], top, point + j * order);
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus extent(AdabcoContext *context, const double **lower, const double **upper) {
    Spectrahedron *self = details(context);
    extent_fill(&self->extent, context->body->dim, -0.5, 0.5);
    for (size_t i = 0; i < context->body->dim; i += self->order + 1) {
        self->extent.lower[i] = 0;
        self->extent.upper[i] = 1;
    }
    *lower = self->extent.lower;
    *upper = self->extent.upper;
    return ADABCO_OK;
}

/* The farthest point has rank one, and so length 1. */
static AdabcoStatus farthest(AdabcoContext *context, const double *point, double *distance) {
    const Spectrahedron *self = details(context);
    const double squared = adabco_dot(context->body->dim, point, point) + 1;
    *distance =
        sqrt(squared * (1 + rounding(self)) - 2 * extremes_of(&self->extremes, point).least);
    return ADABCO_OK;
}

static AdabcoStatus inner_radius(AdabcoContext *context, double *radius) {
    const double order = (double)details(context)->order;
    *radius = 1 / sqrt(order * (order - 1));
    return ADABCO_OK;
}

static AdabcoStatus diameter(AdabcoContext *context, double *length) {
    (void)context;
    *length = sqrt(2);
    return ADABCO_OK;
}

static AdabcoStatus project(AdabcoContext *context, AdabcoProjector *projector, double shrink,
                            double *x) {
    (void)projector;
    const Spectrahedron *self = details(context);
    ADABCO_TRY(adabco_eigen_solve(context, self->eigen, x, self->values));
    const Threshold threshold = threshold_find(self->order, self->values, false, shrink);
    for (size_t i = 0; i < self->order; i++) {
        self->values[i] =
            (1 - shrink) / (double)self->order + threshold_excess(threshold, self->values[i]);
    }
    adabco_eigen_compose(self->eigen, self->values, x);
    return ADABCO_OK;
}

static const AdabcoBodyOperations operations = {.gauge = gauge,
                                                .chords = chords,
                                                .support = support,
                                                .extent = extent,
                                                .farthest = farthest,
                                                .inner_radius = inner_radius,
                                                .diameter = diameter,
                                                .project = project};

static AdabcoStatus measure(AdabcoContext *context, void *state, size_t default_dim,
                            AdabcoDomainSize *size) {
    (void)context;
    Spectrahedron *self = state;
    const size_t root = (size_t)lround(sqrt((double)default_dim));
    if (self->order == 0) {
        self->order = root > 1 && root * root == default_dim ? root : DEFAULT_ORDER;
    }
    size->dim = self->order * self->order;
    size->eigen_order = self->order;
    return ADABCO_OK;
}

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoBody *body) {
    Spectrahedron *self = state;
    double *center = adabco_doubles(context, body->dim);
    self->values = adabco_doubles(context, self->order);
    self->extent = extent_reserve(context, body->dim);
    ADABCO_TRY(extreme_solver_create(context, self->order, &self->extremes));
    for (size_t i = 0; i < body->dim; i += self->order + 1) {
        center[i] = 1 / (double)self->order;
    }
    body->center = center;
    body->operations = &operations;
    ADABCO_TRY(symmetric_hull_create(context, self->order, &body->hull));
    return adabco_eigen_create(context, self->order, &self->eigen);
}

static const AdabcoParameter parameters[] = {
    {"order", ADABCO_COUNT, offsetof(Spectrahedron, order), "auto", "[2, 10000]", NULL,
     "the rows of a matrix, whose entries are the coordinates: by default what the loss's data "
     "imply, else 4"},
    {0}};

const AdabcoDomain spectrahedron_domain = {
    .module = {.name = "spectrahedron",
               .summary = "symmetric positive semidefinite matrices of trace 1",
               .parameters = parameters,
               .state_size = sizeof(Spectrahedron),
               .stateless = true},
    .measure = measure,
    .create = create};
