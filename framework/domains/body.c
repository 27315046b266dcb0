/* The functions of adabco/body.h: a domain's own operation if it has one, else the framework's. */
#include "core/context.h"
#include "domains/derived/derived.h"
#include "domains/shape.h"
#include "linalg/hull.h"

#include <string.h>

#define OPERATION(name, fallback)                                                                  \
    (context->body->operations->name ? context->body->operations->name : (fallback))

const AdabcoBody *adabco_body_select(AdabcoContext *context, const AdabcoBody *body) {
    const AdabcoBody *previous = context->body;
    context->body = body;
    return previous;
}

bool adabco_body_has_facets(const AdabcoBody *body) {
    return body->operations->facets != NULL;
}

AdabcoStatus adabco_body_facets(AdabcoContext *context, AdabcoFacets *facets) {
    if (!adabco_body_has_facets(context->body)) {
        return adabco_reject(context,
                             "domain.kind: the %s has no list of facets, which the barrier or the "
                             "algorithm needs; a polytope, box or simplex has one",
                             context->body->kind);
    }
    return context->body->operations->facets(context, facets);
}

ADABCO_KERNEL static bool subtract_from(size_t count, const double *bounds, double *slacks) {
    double violated = 0;
#pragma omp simd reduction(+ : violated)
    for (size_t i = 0; i < count; i++) {
        slacks[i] = bounds[i] - slacks[i];
        violated += slacks[i] > 0 ? 0.0 : 1.0;
    }
    return violated == 0;
}

bool adabco_facets_slacks(const AdabcoContext *context, const AdabcoFacets *facets, const double *x,
                          double *slacks) {
    adabco_rows_apply(context, facets->rows, x, slacks);
    return subtract_from(facets->count, facets->bounds, slacks);
}

void adabco_body_reduce(const AdabcoBody *body, const double *direction, double *reduced) {
    hull_reduce(body->hull, body->dim, direction, reduced);
}

void adabco_body_expand(const AdabcoBody *body, const double *reduced, double *direction) {
    hull_expand(body->hull, body->dim, reduced, direction);
}

void adabco_body_flatten(const AdabcoBody *body, double *direction) {
    hull_flatten(body->hull, body->dim, direction);
}

double adabco_body_gauge(const AdabcoContext *context, const double *x) {
    return OPERATION(gauge, derived_gauge)(context, x);
}

double adabco_body_chord(const AdabcoContext *context, const double *x, const double *direction) {
    const AdabcoBodyOperations *operations = context->body->operations;
    if (operations->chord || !operations->chords) {
        return OPERATION(chord, derived_chord)(context, x, direction);
    }
    double forward = 0, backward = 0;
    operations->chords(context, x, direction, &forward, &backward);
    return forward;
}

void adabco_body_chords(const AdabcoContext *context, const double *x, const double *direction,
                        double *forward, double *backward) {
    OPERATION(chords, derived_chords)(context, x, direction, forward, backward);
}

AdabcoStatus adabco_body_support(AdabcoContext *context, const double *direction, double *bound,
                                 double *point) {
    return OPERATION(support, derived_support)(context, direction, bound, point);
}

AdabcoStatus adabco_body_range(AdabcoContext *context, AdabcoSparseVector vector, double *low,
                               double *high) {
    const AdabcoBodyOperations *operations = context->body->operations;
    *low = -INFINITY;
    *high = INFINITY;
    return operations->range ? operations->range(context, vector, low, high) : ADABCO_OK;
}

AdabcoStatus adabco_body_extent(AdabcoContext *context, const double **lower,
                                const double **upper) {
    return OPERATION(extent, derived_extent)(context, lower, upper);
}

AdabcoStatus adabco_body_farthest(AdabcoContext *context, const double *point, double *distance) {
    return OPERATION(farthest, derived_farthest)(context, point, distance);
}

AdabcoStatus adabco_body_farthest_l1(AdabcoContext *context, const double *point,
                                     double *distance) {
    return OPERATION(farthest_l1, bound_farthest_l1)(context, point, distance);
}

AdabcoStatus adabco_body_inner_radius(AdabcoContext *context, double *radius) {
    return OPERATION(inner_radius, derived_inner_radius)(context, radius);
}

AdabcoStatus adabco_body_diameter(AdabcoContext *context, double *diameter) {
    return OPERATION(diameter, derived_diameter)(context, diameter);
}

AdabcoStatus adabco_projector_create(AdabcoContext *context, AdabcoProjector **projector) {
    const AdabcoBodyOperations *operations = context->body->operations;
    *projector = adabco_allocate(context, 1, sizeof **projector);
    ADABCO_TRY(adabco_allocated(context));
    (*projector)->body = context->body;
    return operations->start_projector ? operations->start_projector(context, *projector)
                                       : ADABCO_OK;
}

AdabcoStatus adabco_project_once(AdabcoContext *context, double shrink, double *x) {
    AdabcoContext scratch = context_scratch(context);
    AdabcoProjector *projector = NULL;
    const AdabcoStatus status = adabco_projector_create(&scratch, &projector);
    return context_finish(&scratch, context,
                          status == ADABCO_OK ? adabco_project(&scratch, projector, shrink, x)
                                              : status);
}

AdabcoStatus adabco_project(AdabcoContext *context, AdabcoProjector *projector, double shrink,
                            double *x) {
    const AdabcoBody *body = projector->body;
    if (shrink <= 0) {
        memcpy(x, body->center, body->dim * sizeof *x);
        return ADABCO_OK;
    }
    const AdabcoBody *previous = adabco_body_select(context, body);
    const AdabcoStatus status = OPERATION(project, derived_project)(context, projector, shrink, x);
    adabco_body_select(context, previous);
    return status;
}

void adabco_projector_visit(AdabcoProjector *projector, AdabcoSnapshot *snapshot) {
    if (projector->body->operations->visit_projector) {
        projector->body->operations->visit_projector(projector->state, snapshot);
    }
}
