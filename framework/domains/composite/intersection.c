/* The points that several bodies have in common. Its chords are the parts' shortest, and the
 * framework derives most else from the sum of their barriers. */
#include "domains/composite/interior_point.h"
#include "domains/composite/intersection_projection.h"
#include "domains/composite/parts.h"
#include "domains/derived/derived.h"
#include "domains/keys.h"

static AdabcoStatus range(AdabcoContext *context, AdabcoSparseVector vector, double *low,
                          double *high) {
    for (const AdabcoPart *part = context->body->parts; part < parts_end(context->body); part++) {
        double least = 0, greatest = 0;
        TRY_ON_PART(part, adabco_body_range(context, vector, &least, &greatest));
        *low = fmax(*low, least);
        *high = fmin(*high, greatest);
    }
    return ADABCO_OK;
}

static AdabcoStatus extent(AdabcoContext *context, const double **lower, const double **upper) {
    const AdabcoBody *body = context->body;
    Extent *limits = &((Composite *)body->details)->extent;
    if (!limits->known) {
        ADABCO_TRY(derived_extent(context, lower, upper));
        adabco_scale(body->dim, 1, *lower, limits->lower);
        adabco_scale(body->dim, 1, *upper, limits->upper);
    }
    for (const AdabcoPart *part = body->parts; !limits->known && part < parts_end(body); part++) {
        TRY_ON_PART(part, adabco_body_extent(context, lower, upper));
        for (size_t i = 0; i < body->dim; i++) {
            limits->lower[i] = fmax(limits->lower[i], (*lower)[i]);
            limits->upper[i] = fmax(fmin(limits->upper[i], (*upper)[i]), limits->lower[i]);
        }
    }
    limits->known = true;
    *lower = limits->lower;
    *upper = limits->upper;
    return ADABCO_OK;
}

typedef AdabcoStatus Distance(AdabcoContext *context, const double *point, double *distance);

static AdabcoStatus lower_by_parts(AdabcoContext *context, Distance *bound, const double *point,
                                   double *distance) {
    for (const AdabcoPart *part = context->body->parts; part < parts_end(context->body); part++) {
        double own = 0;
        TRY_ON_PART(part, bound(context, point, &own));
        *distance = fmin(*distance, own);
    }
    return ADABCO_OK;
}

static AdabcoStatus farthest(AdabcoContext *context, const double *point, double *distance) {
    ADABCO_TRY(derived_farthest(context, point, distance));
    return lower_by_parts(context, adabco_body_farthest, point, distance);
}

static AdabcoStatus farthest_l1(AdabcoContext *context, const double *point, double *distance) {
    ADABCO_TRY(bound_farthest_l1(context, point, distance));
    return lower_by_parts(context, adabco_body_farthest_l1, point, distance);
}

static const AdabcoBodyOperations operations = {.chord = composite_chord,
                                                .chords = composite_chords,
                                                .range = range,
                                                .extent = extent,
                                                .farthest = farthest,
                                                .farthest_l1 = farthest_l1,
                                                .project = intersection_project,
                                                .start_projector = composite_start_projector,
                                                .visit_projector = composite_visit_projector};

/* Gives the first part whose dimension is not `dim`, or their number. */
static AdabcoStatus measure_parts(AdabcoContext *context, const Composite *self, size_t dim,
                                  size_t *other) {
    for (*other = 0; *other < self->parts.count; ++*other) {
        AdabcoDomainSize part;
        ADABCO_TRY(adabco_domain_measure(context, self->parts.items[*other], dim, &part));
        if (part.dim != dim) {
            break;
        }
    }
    return ADABCO_OK;
}

/* A part that does not follow the suggested dimension sets that of the others. */
static AdabcoStatus measure(AdabcoContext *context, void *state, size_t default_dim,
                            AdabcoDomainSize *size) {
    const Composite *self = state;
    AdabcoBoundDomain *const *parts = self->parts.items;
    size_t first = 0, second = self->parts.count;
    ADABCO_TRY(composite_check(context, self));
    size->dim = default_dim ? default_dim : DEFAULT_DIM;
    ADABCO_TRY(measure_parts(context, self, size->dim, &first));
    if (first < self->parts.count) {
        size->dim = parts[first]->size.dim;
        ADABCO_TRY(measure_parts(context, self, size->dim, &second));
    }
    if (second < self->parts.count) { /* the first may have had a default of its own */
        size_t third = 0;
        const size_t dim = size->dim, other = size->dim = parts[second]->size.dim;
        ADABCO_TRY(measure_parts(context, self, other, &third));
        if (third < self->parts.count) {
            return adabco_reject(context,
                                 "domain.parts: the parts of an intersection share their "
                                 "coordinates, but part %zu (%s) has %zu and part %zu (%s) has %zu",
                                 first, parts[first]->type->module.name, dim, second,
                                 parts[second]->type->module.name, other);
        }
    }
    ADABCO_TRY(composite_size(context, self, size));
    size->dense |= size->sparse; /* the sparse factor serves a polytope alone */
    size->sparse = false;
    return ADABCO_OK;
}

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoBody *body) {
    body->intersects = true;
    body->operations = &operations;
    ((Composite *)state)->points = adabco_doubles(context, 2 * body->dim);
    ADABCO_TRY(composite_build(context, state, body));
    for (const AdabcoPart *part = body->parts; part < parts_end(body) && !body->objective; part++) {
        body->objective = part->body->objective;
        body->objective_offset = part->body->objective_offset;
    }
    return find_interior_point(context, body);
}

static const AdabcoParameter parameters[] = {
    PARTS_PARAMETER("the domains, which share their coordinates"), {0}};

const AdabcoDomain intersection_domain = {
    .module = {.name = "intersection",
               .summary = "the points that other domains have in common",
               .parameters = parameters,
               .state_size = sizeof(Composite),
               .stateless = true},
    .measure = measure,
    .create = create};
