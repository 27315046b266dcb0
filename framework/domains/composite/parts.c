#include "domains/composite/parts.h"

#include "core/context.h"

AdabcoStatus composite_check(AdabcoContext *context, const Composite *self) {
    return self->parts.count > 0
               ? ADABCO_OK
               : adabco_reject(context, "domain.parts is missing; give a list of domains, such as "
                                        "[{kind: simplex, dim: 3}, {kind: ball, dim: 3}]");
}

AdabcoStatus composite_size(AdabcoContext *context, const Composite *self, AdabcoDomainSize *size) {
    size_t dense_dim = 0;
    for (size_t k = 0; k < self->parts.count; k++) {
        const AdabcoDomainSize *part = &self->parts.items[k]->size;
        size->facets += part->facets;
        size->entries += part->entries;
        size->factor_entries += part->factor_entries;
        size->factor_operations += part->factor_operations;
        size->sparse |= part->sparse;
        dense_dim += part->dense && !part->sparse ? part->dim : 0;
        if (part->read) {
            size->read =
                size->read ? context_format(context, "%s; %s", size->read, part->read) : part->read;
        }
    }
    /* Small dense parts of a product are factored apart, and add little to its cost. */
    size->dense = 2 * dense_dim > size->dim;
    return adabco_allocated(context);
}

AdabcoStatus composite_build(AdabcoContext *context, Composite *self, AdabcoBody *body) {
    AdabcoPart *parts = adabco_allocate(context, self->parts.count, sizeof *parts);
    self->extent = extent_reserve(context, body->dim);
    ADABCO_TRY(adabco_allocated(context));
    size_t first = 0;
    for (size_t k = 0; k < self->parts.count; k++) {
        ADABCO_TRY(adabco_domain_build(context, self->parts.items[k], &parts[k].body));
        parts[k].coordinates = (AdabcoCoordinates){.count = parts[k].body->dim, .first = first};
        first += body->intersects ? 0 : parts[k].body->dim;
    }
    body->parts = parts;
    body->part_count = self->parts.count;
    return ADABCO_OK;
}

/* Unlike fmin, it keeps a NaN. */
static double shorter(double first, double second) {
    return second < first || isnan(second) ? second : first;
}

double composite_chord(const AdabcoContext *context, const double *x, const double *direction) {
    AdabcoContext on_part = *context;
    double shortest = INFINITY;
    for (const AdabcoPart *part = context->body->parts; part < parts_end(context->body); part++) {
        const size_t first = part->coordinates.first;
        on_part.body = part->body;
        shortest = shorter(shortest, adabco_body_chord(&on_part, x + first, direction + first));
    }
    return shortest;
}

void composite_chords(const AdabcoContext *context, const double *x, const double *direction,
                      double *forward, double *backward) {
    AdabcoContext on_part = *context;
    *forward = *backward = INFINITY;
    for (const AdabcoPart *part = context->body->parts; part < parts_end(context->body); part++) {
        const size_t first = part->coordinates.first;
        double ahead = 0, behind = 0;
        on_part.body = part->body;
        adabco_body_chords(&on_part, x + first, direction + first, &ahead, &behind);
        *forward = shorter(*forward, ahead);
        *backward = shorter(*backward, behind);
    }
}

AdabcoStatus composite_start_projector(AdabcoContext *context, AdabcoProjector *projector) {
    const AdabcoBody *body = context->body;
    AdabcoProjector **own =
        adabco_allocate(context, body->part_count + 1, sizeof(AdabcoProjector *));
    ADABCO_TRY(adabco_allocated(context));
    projector->state = own;
    for (size_t k = 0; k < body->part_count; k++) {
        TRY_ON_PART(&body->parts[k], adabco_projector_create(context, &own[k]));
    }
    return ADABCO_OK;
}

void composite_visit_projector(void *state, AdabcoSnapshot *snapshot) {
    for (AdabcoProjector *const *own = state; *own; own++) {
        adabco_projector_visit(*own, snapshot);
    }
}
