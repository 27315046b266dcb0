/* The Cartesian product of bodies, whose coordinates follow one another. */
#include "domains/composite/parts.h"
#include "linalg/blocks/hull.h"

#include <string.h>

static double gauge(const AdabcoContext *context, const double *x) {
    AdabcoContext on_part = *context;
    double largest = -INFINITY;
    for (const AdabcoPart *part = context->body->parts; part < parts_end(context->body); part++) {
        on_part.body = part->body;
        const double own = adabco_body_gauge(&on_part, x + part->coordinates.first);
        largest = own > largest || isnan(own) ? own : largest;
    }
    return largest;
}

static AdabcoStatus support(AdabcoContext *context, const double *direction, double *bound,
                            double *point) {
    *bound = 0;
    for (const AdabcoPart *part = context->body->parts; part < parts_end(context->body); part++) {
        const size_t first = part->coordinates.first;
        double own = 0;
        TRY_ON_PART(part, adabco_body_support(context, direction + first, &own,
                                              point ? point + first : NULL));
        *bound += own;
    }
    return ADABCO_OK;
}

/* Takes a part's entries from the front of the vector. */
static AdabcoSparseVector take_entries(AdabcoSparseVector *vector, AdabcoCoordinates coordinates,
                                       uint32_t *indices) {
    AdabcoSparseVector own = {vector->indices ? 0 : coordinates.count,
                              vector->indices ? indices : NULL, vector->values};
    while (own.indices && own.count < vector->count &&
           vector->indices[own.count] < coordinates.first + coordinates.count) {
        indices[own.count] = vector->indices[own.count] - (uint32_t)coordinates.first;
        own.count++;
    }
    *vector = (AdabcoSparseVector){vector->count - own.count,
                                   own.indices ? vector->indices + own.count : NULL,
                                   vector->values + own.count};
    return own;
}

static AdabcoStatus range(AdabcoContext *context, AdabcoSparseVector vector, double *low,
                          double *high) {
    const Composite *self = context->body->details;
    *low = *high = 0;
    for (const AdabcoPart *part = context->body->parts; part < parts_end(context->body); part++) {
        const AdabcoSparseVector own = take_entries(&vector, part->coordinates, self->indices);
        double least = 0, greatest = 0;
        TRY_ON_PART(part,
                    own.count ? adabco_body_range(context, own, &least, &greatest) : ADABCO_OK);
        *low += least;
        *high += greatest;
    }
    return ADABCO_OK;
}

static AdabcoStatus extent(AdabcoContext *context, const double **lower, const double **upper) {
    Extent *limits = &((Composite *)context->body->details)->extent;
    for (const AdabcoPart *part = context->body->parts;
         !limits->known && part < parts_end(context->body); part++) {
        TRY_ON_PART(part, adabco_body_extent(context, lower, upper));
        memcpy(limits->lower + part->coordinates.first, *lower, part->body->dim * sizeof(double));
        memcpy(limits->upper + part->coordinates.first, *upper, part->body->dim * sizeof(double));
    }
    limits->known = true;
    *lower = limits->lower;
    *upper = limits->upper;
    return ADABCO_OK;
}

static AdabcoStatus farthest(AdabcoContext *context, const double *point, double *distance) {
    *distance = 0;
    for (const AdabcoPart *part = context->body->parts; part < parts_end(context->body); part++) {
        double own = 0;
        TRY_ON_PART(part, adabco_body_farthest(context, point + part->coordinates.first, &own));
        *distance = hypot(*distance, own);
    }
    return ADABCO_OK;
}

static AdabcoStatus farthest_l1(AdabcoContext *context, const double *point, double *distance) {
    *distance = 0;
    for (const AdabcoPart *part = context->body->parts; part < parts_end(context->body); part++) {
        double own = 0;
        TRY_ON_PART(part, adabco_body_farthest_l1(context, point + part->coordinates.first, &own));
        *distance += own;
    }
    return ADABCO_OK;
}

static AdabcoStatus inner_radius(AdabcoContext *context, double *radius) {
    *radius = INFINITY;
    for (const AdabcoPart *part = context->body->parts; part < parts_end(context->body); part++) {
        double own = 0;
        TRY_ON_PART(part, adabco_body_inner_radius(context, &own));
        *radius = fmin(*radius, own);
    }
    return ADABCO_OK;
}

static AdabcoStatus diameter(AdabcoContext *context, double *length) {
    *length = 0;
    for (const AdabcoPart *part = context->body->parts; part < parts_end(context->body); part++) {
        double own = 0;
        TRY_ON_PART(part, adabco_body_diameter(context, &own));
        *length = hypot(*length, own);
    }
    return ADABCO_OK;
}

static AdabcoStatus project(AdabcoContext *context, AdabcoProjector *projector, double shrink,
                            double *x) {
    AdabcoProjector *const *own = projector->state;
    for (size_t k = 0; own[k]; k++) {
        ADABCO_TRY(
            adabco_project(context, own[k], shrink, x + context->body->parts[k].coordinates.first));
    }
    return ADABCO_OK;
}

static const AdabcoBodyOperations operations = {.gauge = gauge,
                                                .chord = composite_chord,
                                                .chords = composite_chords,
                                                .support = support,
                                                .range = range,
                                                .extent = extent,
                                                .farthest = farthest,
                                                .farthest_l1 = farthest_l1,
                                                .inner_radius = inner_radius,
                                                .diameter = diameter,
                                                .project = project,
                                                .start_projector = composite_start_projector,
                                                .visit_projector = composite_visit_projector};

static AdabcoStatus measure(AdabcoContext *context, void *state, size_t default_dim,
                            AdabcoDomainSize *size) {
    const Composite *self = state;
    ADABCO_TRY(composite_check(context, self));
    for (size_t k = 0; k < self->parts.count; k++) {
        AdabcoDomainSize part;
        ADABCO_TRY(adabco_domain_measure(context, self->parts.items[k],
                                         self->parts.count == 1 ? default_dim : 0, &part));
        size->dim += part.dim;
    }
    return composite_size(context, self, size);
}

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoBody *body) {
    Composite *self = state;
    double *center = adabco_doubles(context, body->dim);
    self->indices = adabco_allocate(context, body->dim, sizeof *self->indices);
    ADABCO_TRY(composite_build(context, self, body));
    for (const AdabcoPart *part = body->parts; part < parts_end(body); part++) {
        memcpy(center + part->coordinates.first, part->body->center,
               part->body->dim * sizeof *center);
        body->support_cost += part->body->support_cost;
    }
    body->center = center;
    body->operations = &operations;
    return block_hull_create(context, body->dim, body->parts, body->part_count, &body->hull);
}

static const AdabcoParameter parameters[] = {
    PARTS_PARAMETER("the domains, whose coordinates follow one another"), {0}};

const AdabcoDomain product_domain = {.module = {.name = "product",
                                                .summary = "the Cartesian product of other domains",
                                                .parameters = parameters,
                                                .state_size = sizeof(Composite),
                                                .stateless = true},
                                     .measure = measure,
                                     .create = create};
