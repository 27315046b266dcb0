/* The round as the textbook has it: a fresh factor, and the leader solved for. */
#include "geometry/geometry.h"

#include "core/context.h"
#include "linalg/structured/factor.h"

/* Unless drift is 1, Newton's method stops at this share of delta, and `gap` pays for the rest.
 * That often saves a quadrature. */
static const double LOOSE_TOLERANCE = 1e-4;

static AdabcoStatus value(AdabcoContext *context, AdabcoGeometry *geometry, double *result) {
    return geometry->barrier->type->value(context, geometry->barrier->state, result);
}

/* A self-concordant function is within its squared Newton decrement of its minimum. */
static AdabcoStatus gap(AdabcoContext *context, AdabcoGeometry *geometry, double *result) {
    (void)context;
    *result = geometry->leader.decrement * geometry->leader.decrement;
    return ADABCO_OK;
}

static AdabcoStatus reload(AdabcoContext *context, AdabcoGeometry *geometry) {
    return leader_reload(context, &geometry->leader);
}

static AdabcoStatus move(AdabcoContext *context, AdabcoGeometry *geometry, double eta) {
    const double tolerance = geometry->drift > 1 ? LOOSE_TOLERANCE * geometry->delta : 0;
    return eta > 0 ? leader_solve(context, &geometry->leader, eta, tolerance) : ADABCO_OK;
}

static AdabcoStatus prepare_structured(AdabcoContext *context, AdabcoGeometry *geometry, double eta,
                                       double *room) {
    /* Only Newton's method uses a factor after the barrier has moved on. */
    ((Structured *)geometry->leader.factor)->borrows = geometry->leader.method == LEADER_DIRECT;
    ADABCO_TRY(leader_factor(context, &geometry->leader, eta));
    if (geometry->uses & (ADABCO_USE_SPECTRUM | ADABCO_USE_AXES) &&
        !structured_knows_axes((const Structured *)geometry->leader.factor)) {
        return adabco_fail(context, "the metric's eigenvalues are no longer known; set "
                                    "geometry.factor=eigen");
    }
    *room = 1;
    return ADABCO_OK;
}

static AdabcoStatus play_structured(AdabcoContext *context, AdabcoGeometry *geometry,
                                    double delta) {
    Structured *factor = (Structured *)geometry->leader.factor;
    if (geometry->uses & ADABCO_USE_AXES) {
        double sign = 0;
        const size_t axis = geometry_axis(context, geometry, geometry->round, &sign);
        structured_draw_axis(factor, axis, sign);
    } else {
        structured_draw(factor, &geometry->random, geometry_position(geometry, geometry->round));
    }
    structured_step(factor, geometry->leader.x, delta, geometry->y);
    return ADABCO_OK;
}

static AdabcoStatus update_structured(AdabcoContext *context, AdabcoGeometry *geometry,
                                      double weight, double eta) {
    Leader *leader = &geometry->leader;
    const bool scalar = leader->curvature.form <= CURVATURE_SCALAR;
    const double ridge = scalar ? leader->curvature.latest.scale : 0;
    geometry->paid += structured_accumulate((Structured *)leader->factor, weight, ridge, leader->x,
                                            geometry->origin, leader->linear);
    Mirror *mirror = geometry->mirror;
    if (mirror) {
        mirror->kept.paid += structured_accumulate((Structured *)leader->factor, mirror->weight,
                                                   mirror->strong_convexity, leader->x,
                                                   geometry->origin, mirror->linear);
    }
    if (!scalar) {
        ADABCO_TRY(geometry_add_curvature(context, geometry));
    }
    return move(context, geometry, eta);
}

const GeometryPath structured_path = {.prepare = prepare_structured,
                                      .play = play_structured,
                                      .update = update_structured,
                                      .value = value,
                                      .gap = gap,
                                      .reload = reload};

/* A sampled Hessian's ellipsoid may cross a facet, so each facet is tested. */
static AdabcoStatus facet_room(AdabcoContext *context, AdabcoGeometry *geometry, double *room) {
    AdabcoFacets facets;
    ADABCO_TRY(adabco_body_facets(context, &facets));
    double *slacks = adabco_doubles(context, facets.count);
    double *lengths = adabco_doubles(context, facets.count);
    ADABCO_TRY(adabco_allocated(context));
    Factor *factor = geometry->leader.factor;
    ADABCO_TRY(factor->operations->row_lengths(context, factor, facets.rows, lengths));
    if (!adabco_facets_slacks(context, &facets, geometry->leader.x, slacks)) {
        return adabco_fail(context, "the iterate has reached the boundary");
    }
    for (size_t i = 0; i < facets.count; i++) {
        *room = fmin(*room, slacks[i] / lengths[i]);
    }
    return ADABCO_OK;
}

static AdabcoStatus prepare_dense(AdabcoContext *context, AdabcoGeometry *geometry, double eta,
                                  double *room) {
    ADABCO_TRY(leader_factor(context, &geometry->leader, eta));
    *room = 1;
    if (!geometry->barrier->traits.approximate) {
        return ADABCO_OK;
    }
    AdabcoContext scratch = context_scratch(context);
    return context_finish(&scratch, context, facet_room(&scratch, geometry, room));
}

static AdabcoStatus play_dense(AdabcoContext *context, AdabcoGeometry *geometry, double delta) {
    ADABCO_TRY(
        geometry_directions(context, geometry, geometry->round, 1, geometry->step, geometry->dual));
    adabco_add_scaled(geometry->leader.dim, geometry->leader.x, delta, geometry->step, geometry->y);
    return ADABCO_OK;
}

static AdabcoStatus update_dense(AdabcoContext *context, AdabcoGeometry *geometry, double weight,
                                 double eta) {
    geometry_add_estimate(geometry, weight, geometry->dual);
    ADABCO_TRY(geometry_add_curvature(context, geometry));
    return move(context, geometry, eta);
}

const GeometryPath dense_path = {.prepare = prepare_dense,
                                 .play = play_dense,
                                 .update = update_dense,
                                 .value = value,
                                 .gap = gap,
                                 .reload = reload};
