#include "domains/polytope/polytope.h"

double polytope_offset_gauge(const AdabcoContext *context, const double *offset) {
    const Polytope *self = context->body->details;
    adabco_rows_apply(context, self->region.rows, offset, self->products);
    const double poison = 0 * adabco_sum(self->region.dim, offset); /* a maximum drops a NaN */
    return largest_ratio(self->region.count, 1, self->products, self->slacks) + poison;
}

static double gauge(const AdabcoContext *context, const double *x) {
    const Polytope *self = context->body->details;
    adabco_add_scaled(self->region.dim, x, -1, self->center, self->offset);
    return polytope_offset_gauge(context, self->offset);
}

static double chord(const AdabcoContext *context, const double *x, const double *direction) {
    const Polytope *self = context->body->details;
    adabco_facets_slacks(context, &context->body->facets, x, self->room);
    adabco_rows_apply(context, self->region.rows, direction, self->products);
    double shortest = INFINITY;
    for (size_t i = 0; i < self->region.count; i++) {
        if (self->products[i] > 0) {
            shortest = fmin(shortest, self->room[i] / self->products[i]);
        }
    }
    return fmax(shortest, 0);
}

static AdabcoStatus inner_radius(AdabcoContext *context, double *radius) {
    const Polytope *self = context->body->details;
    *radius = 1 / largest_ratio(self->region.count, 1, self->lengths, self->slacks);
    return ADABCO_OK;
}

static AdabcoStatus list_facets(AdabcoContext *context, AdabcoFacets *facets) {
    *facets = context->body->facets;
    return ADABCO_OK;
}

static const BodyOperations operations = {.gauge = gauge,
                                          .chord = chord,
                                          .support = polytope_support,
                                          .extent = polytope_extent,
                                          .farthest = polytope_farthest,
                                          .inner_radius = inner_radius,
                                          .diameter = polytope_diameter,
                                          .project = polytope_project,
                                          .facets = list_facets,
                                          .start_projector = polytope_start_projector,
                                          .visit_projector = polytope_visit_projector};

AdabcoStatus polytope_allocate(AdabcoContext *context, Region region, AdabcoBody *body) {
    Polytope *self = adabco_allocate(context, 1, sizeof *self);
    ADABCO_TRY(adabco_allocated(context));
    *self = (Polytope){.region = region,
                       .bounds = adabco_doubles(context, region.count),
                       .lengths = adabco_doubles(context, region.count),
                       .center = adabco_doubles(context, region.dim),
                       .slacks = adabco_doubles(context, region.count),
                       .rough.box = extent_reserve(context, region.dim),
                       .tight.box = extent_reserve(context, region.dim),
                       .offset = adabco_doubles(context, region.dim),
                       .products = adabco_doubles(context, region.count),
                       .room = adabco_doubles(context, region.count)};
    *body = (AdabcoBody){.shape = ADABCO_POLYTOPE,
                         .dim = region.dim,
                         .intrinsic_dim = region.dim - hull_codimension(region.hull),
                         .center = self->center,
                         .facets = {region.count, region.rows, self->bounds},
                         .support_cost =
                             (double)region.count * (double)region.dim * (double)region.dim +
                             SOLVER_OVERHEAD,
                         .hull = region.hull,
                         .operations = &operations,
                         .details = self};
    return adabco_allocated(context);
}
