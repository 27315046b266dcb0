/* The Euclidean ball about the origin. */
#include "domains/ellipsoid.h"
#include "domains/ellipsoid_projection.h"
#include "domains/radius.h"

static double gauge(const AdabcoContext *context, const double *x) {
    return adabco_norm(context->body->dim, x) / context->body->radius;
}

static void chords(const AdabcoContext *context, const double *x, const double *direction,
                   double *forward, double *backward) {
    const size_t dim = context->body->dim;
    const double radius = context->body->radius;
    const double curvature = adabco_dot(dim, direction, direction);
    const double slope = adabco_dot(dim, x, direction);
    const double slack = radius * radius - adabco_dot(dim, x, x);
    *forward = sphere_exit(curvature, slope, slack);
    *backward = sphere_exit(curvature, -slope, slack);
}

static double chord(const AdabcoContext *context, const double *x, const double *direction) {
    double forward = 0, backward = 0;
    chords(context, x, direction, &forward, &backward);
    return forward;
}

static AdabcoStatus support(AdabcoContext *context, const double *direction, double *bound,
                            double *point) {
    const AdabcoBody *body = context->body;
    const double length = adabco_norm(body->dim, direction);
    *bound = body->radius * length;
    if (point) {
        adabco_scale(body->dim, length > 0 ? body->radius / length : 0, direction, point);
    }
    return ADABCO_OK;
}

static AdabcoStatus farthest(AdabcoContext *context, const double *point, double *distance) {
    *distance = adabco_norm(context->body->dim, point) + context->body->radius;
    return ADABCO_OK;
}

static AdabcoStatus inner_radius(AdabcoContext *context, double *radius) {
    *radius = context->body->radius;
    return ADABCO_OK;
}

static AdabcoStatus project(AdabcoContext *context, AdabcoProjector *projector, double shrink,
                            double *x) {
    (void)projector;
    const double size = gauge(context, x);
    if (size > shrink) {
        adabco_scale(context->body->dim, shrink / size, x, x);
    }
    return ADABCO_OK;
}

static const AdabcoBodyOperations operations = {.project_weighted = ellipsoid_project_weighted,
                                                .range = ellipsoid_range,
                                                .farthest_l1 = ellipsoid_farthest_l1,
                                                .gauge = gauge,
                                                .chord = chord,
                                                .chords = chords,
                                                .support = support,
                                                .extent = radius_extent,
                                                .farthest = farthest,
                                                .inner_radius = inner_radius,
                                                .diameter = radius_diameter,
                                                .project = project};

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoBody *body) {
    ADABCO_TRY(radius_create(context, state, body));
    const double square = body->radius * body->radius;
    body->shape = ADABCO_ELLIPSOID;
    body->form = (AdabcoMatrix){.scale = 1, .identity = 1 / square, .fixed = true};
    body->inverse_form = (AdabcoMatrix){.scale = 1, .identity = square, .fixed = true};
    body->operations = &operations;
    return ADABCO_OK;
}

const AdabcoDomain ball_domain = {.module = {.name = "ball",
                                             .summary = "the Euclidean ball about the origin",
                                             .parameters = radius_parameters,
                                             .state_size = sizeof(RadiusKeys),
                                             .stateless = true},
                                  .measure = radius_measure,
                                  .create = create};
