#include "domains/polytope/polytope.h"

#include "domains/polytope/bounds.h"
#include "solvers/linear_program.h"
#include "solvers/projection.h"

static double gauge(const AdabcoContext *context, const double *x) {
    const Polytope *self = context->body->details;
    adabco_add_scaled(self->region.dim, x, -1, self->center, self->offset);
    return polytope_offset_gauge(context, self, self->offset);
}

static double chord(const AdabcoContext *context, const double *x, const double *direction) {
    const Polytope *self = context->body->details;
    adabco_facets_slacks(context, &context->body->facets, x, self->work);
    adabco_rows_apply(context, self->region.rows, direction, self->products);
    double shortest = INFINITY;
    for (size_t i = 0; i < self->region.count; i++) {
        if (self->products[i] > 0) {
            shortest = fmin(shortest, self->work[i] / self->products[i]);
        }
    }
    return fmax(shortest, 0);
}

static AdabcoStatus inner_radius(AdabcoContext *context, double *radius) {
    *radius = polytope_inner_radius(context->body->details);
    return ADABCO_OK;
}

static AdabcoStatus list_facets(AdabcoContext *context, AdabcoFacets *facets) {
    *facets = context->body->facets;
    return ADABCO_OK;
}

static AdabcoStatus support(AdabcoContext *context, const double *direction, double *bound,
                            double *point) {
    ADABCO_TRY(polytope_enclose(context));
    return polytope_support(context, context->body->details, direction, bound, point);
}

static AdabcoStatus start_projector(AdabcoContext *context, AdabcoProjector *projector) {
    Projection *projection = NULL;
    ADABCO_TRY(projection_create(context, context->body->details, &projection));
    projector->state = projection;
    return ADABCO_OK;
}

static AdabcoStatus project(AdabcoContext *context, AdabcoProjector *projector, double shrink,
                            double *x) {
    return projection_apply(context, projector->state, shrink, x);
}

static Enclosure reserve_enclosure(AdabcoContext *context, size_t dim) {
    return (Enclosure){.lower = adabco_doubles(context, dim),
                       .upper = adabco_doubles(context, dim)};
}

static const AdabcoBodyOperations operations = {.gauge = gauge,
                                                .chord = chord,
                                                .support = support,
                                                .extent = polytope_extent,
                                                .farthest = polytope_farthest,
                                                .inner_radius = inner_radius,
                                                .diameter = polytope_diameter,
                                                .project = project,
                                                .facets = list_facets,
                                                .start_projector = start_projector,
                                                .visit_projector = projection_visit};

AdabcoStatus polytope_allocate(AdabcoContext *context, Region region, AdabcoBody *body) {
    Polytope *self = adabco_allocate(context, 1, sizeof *self);
    ADABCO_TRY(adabco_allocated(context));
    *self = (Polytope){.region = region,
                       .bounds = adabco_doubles(context, region.count),
                       .lengths = adabco_doubles(context, region.count),
                       .center = adabco_doubles(context, region.dim),
                       .slacks = adabco_doubles(context, region.count),
                       .rough = reserve_enclosure(context, region.dim),
                       .tight = reserve_enclosure(context, region.dim),
                       .offset = adabco_doubles(context, region.dim),
                       .products = adabco_doubles(context, region.count),
                       .work = adabco_doubles(context, region.count)};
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
