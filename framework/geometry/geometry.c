#include "geometry/geometry.h"

#include "core/snapshot.h"
#include "geometry/reuse.h"
#include "linalg/structured/factor.h"

AdabcoStatus geometry_create(AdabcoContext *context, Barrier *barrier, FactorKind kind,
                             double drift, AdabcoGeometry **geometry) {
    AdabcoGeometry *self = adabco_allocate(context, 1, sizeof *self);
    ADABCO_TRY(adabco_allocated(context));
    self->barrier = barrier;
    self->kind = kind;
    self->drift = drift;
    adabco_random_start(&self->random, context->seed, context->replicate, "directions");
    *geometry = self;
    return ADABCO_OK;
}

/* Why the structured factor cannot serve, or NULL if it can. */
static const char *need_for_dense(const AdabcoBody *body, const AdabcoGeometry *geometry,
                                  const AdabcoMatrix *hessian, const AdabcoMatrix *smoothness) {
    const AdabcoMatrix *curvature = &geometry->leader.curvature.total;
    if (!barrier_hessian_is_structured(body, hessian)) {
        return "the barrier's Hessian on this domain is dense";
    }
    if (!adabco_matrix_is_structured(curvature) ||
        (smoothness && !adabco_matrix_is_structured(smoothness))) {
        return "the loss's matrices are dense";
    }
    const bool diagonal = body->shape == ADABCO_BOX && hessian->rank == 0;
    const bool round = body->shape == ADABCO_ELLIPSOID && !hessian->diagonal &&
                       hessian->rank <= 1 && !curvature->diagonal;
    if (geometry->uses & (ADABCO_USE_SPECTRUM | ADABCO_USE_AXES) &&
        !((diagonal || round) && curvature->rank == 0)) {
        return "the algorithm needs the metric's eigenvalues, which here take an eigen-solve";
    }
    return NULL;
}

static AdabcoStatus choose_factor(AdabcoContext *context, AdabcoGeometry *geometry,
                                  const AdabcoConstants *constants) {
    const AdabcoBody *body = context->body;
    AdabcoMatrix hessian = {0};
    ADABCO_TRY(geometry->barrier->type->hessian(context, geometry->barrier->state, &hessian));
    const char *reason = need_for_dense(body, geometry, &hessian, constants->smoothness_matrix);
    if (geometry->kind == FACTOR_AUTO) {
        geometry->kind = reason ? FACTOR_EIGEN : FACTOR_STRUCTURED;
    }
    if (geometry->kind == FACTOR_STRUCTURED && reason) {
        return adabco_reject(context, "geometry.factor: structured does not apply, because %s",
                             reason);
    }
    if (geometry->kind == FACTOR_CHOLESKY &&
        geometry->uses & (ADABCO_USE_SPECTRUM | ADABCO_USE_AXES)) {
        return adabco_reject(context, "geometry.factor: cholesky does not apply, because the "
                                      "algorithm needs the metric's eigenvalues");
    }
    Factor **factor = &geometry->leader.factor;
    return geometry->kind == FACTOR_STRUCTURED
               ? structured_factor_create(context, body->dim, body->hull, factor)
               : dense_factor_create(context, geometry->kind, body->dim, body->hull, factor);
}

AdabcoStatus adabco_geometry_start(AdabcoContext *context, AdabcoGeometry *geometry, unsigned uses,
                                   const AdabcoConstants *constants) {
    const AdabcoBody *body = context->body;
    Barrier *barrier = geometry->barrier;
    geometry->uses = uses;
    geometry->origin = adabco_norm(body->dim, body->center) > 0 ? body->center : NULL;
    geometry->y = adabco_doubles(context, body->dim);
    geometry->step = adabco_doubles(context, body->dim);
    geometry->dual = adabco_doubles(context, body->dim);
    geometry->spectrum = adabco_doubles(context, body->intrinsic_dim);
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(leader_create(context, barrier, uses & ADABCO_USE_CURVATURE ? constants : NULL,
                             &geometry->leader));
    ADABCO_TRY(choose_factor(context, geometry, constants));
    ADABCO_TRY(leader_center(context, &geometry->leader));
    ADABCO_TRY(barrier->type->value(context, barrier->state, &geometry->minimum));
    geometry->path = geometry->kind == FACTOR_STRUCTURED ? &structured_path : &dense_path;
    return geometry->path == &dense_path && geometry->drift > 1 ? reuse_start(context, geometry)
                                                                : ADABCO_OK;
}

double adabco_geometry_nu(const AdabcoGeometry *geometry) {
    return geometry->barrier->traits.nu;
}

bool adabco_geometry_is_exact(const AdabcoGeometry *geometry) {
    return !geometry->barrier->traits.approximate;
}

const double *adabco_geometry_point(const AdabcoGeometry *geometry) {
    return geometry->leader.x;
}

AdabcoStatus adabco_geometry_prepare(AdabcoContext *context, AdabcoGeometry *geometry,
                                     uint64_t round, double eta, const AdabcoConstants *constants,
                                     double *room) {
    geometry->round = round;
    ADABCO_TRY(curvature_add(context, &geometry->leader.curvature, constants));
    return geometry->path->prepare(context, geometry, eta, room);
}

AdabcoStatus adabco_geometry_trace(AdabcoContext *context, AdabcoGeometry *geometry,
                                   const AdabcoMatrix *matrix, double *trace) {
    Factor *factor = geometry->leader.factor;
    return factor->operations->trace(context, factor, matrix, trace);
}

const double *geometry_spectrum(AdabcoGeometry *geometry) {
    const Factor *factor = geometry->leader.factor;
    if (geometry->kind != FACTOR_EIGEN) {
        return NULL;
    }
    factor->operations->spectrum(factor, geometry->spectrum);
    return geometry->spectrum;
}

double adabco_geometry_root_trace(AdabcoGeometry *geometry) {
    const Factor *factor = geometry->leader.factor;
    if (geometry->kind == FACTOR_STRUCTURED) {
        return structured_root_trace((const Structured *)factor);
    }
    return adabco_sum(factor->dim - hull_codimension(factor->hull), geometry_spectrum(geometry));
}

uint64_t geometry_position(const AdabcoGeometry *geometry, uint64_t round) {
    return round * geometry->leader.dim;
}

size_t geometry_axis(const AdabcoContext *context, AdabcoGeometry *geometry, uint64_t round,
                     double *sign) {
    const double choices = 2 * (double)context->body->intrinsic_dim;
    const size_t choice = (size_t)(adabco_uniform(&geometry->random, round) * choices);
    *sign = choice % 2 ? -1 : 1;
    return choice / 2;
}

AdabcoStatus geometry_directions(AdabcoContext *context, AdabcoGeometry *geometry, uint64_t first,
                                 size_t count, double *steps, double *duals) {
    Factor *factor = geometry->leader.factor;
    const size_t dim = factor->dim;
    if (!(geometry->uses & ADABCO_USE_AXES)) {
        adabco_normals(&geometry->random, geometry_position(geometry, first), count * dim, steps);
        return factor->operations->sample(context, factor, count, steps, duals);
    }
    for (size_t k = 0; k < count; k++) {
        double sign = 0, *step = steps + k * dim, *dual = duals + k * dim;
        const size_t axis = geometry_axis(context, geometry, first + k, &sign);
        factor->operations->axis(context, factor, axis, step, dual);
        adabco_scale(dim, sign, step, step);
        adabco_scale(dim, sign, dual, dual);
    }
    return ADABCO_OK;
}

AdabcoStatus adabco_geometry_play(AdabcoContext *context, AdabcoGeometry *geometry, double delta,
                                  const double **y) {
    *y = geometry->y;
    geometry->delta = delta;
    return geometry->path->play(context, geometry, delta);
}

/* The iterate less the origin, in the leader's `step` if it must be stored. */
static const double *offset(AdabcoGeometry *geometry) {
    Leader *leader = &geometry->leader;
    if (!geometry->origin) {
        return leader->x;
    }
    adabco_add_scaled(leader->dim, leader->x, -1, geometry->origin, leader->step);
    return leader->step;
}

void geometry_add_estimate(AdabcoGeometry *geometry, double weight, const double *dual) {
    Leader *leader = &geometry->leader;
    Mirror *mirror = geometry->mirror;
    const double *z = offset(geometry);
    const double along = adabco_dot(leader->dim, dual, z);
    geometry->paid += weight * along;
    if (mirror) {
        const double sigma = mirror->strong_convexity;
        mirror->kept.paid += mirror->weight * along - sigma * adabco_dot(leader->dim, z, z) / 2;
        adabco_add_scaled(leader->dim, mirror->linear, mirror->weight, dual, mirror->linear);
        adabco_add_scaled(leader->dim, mirror->linear, -sigma, leader->x, mirror->linear);
    }
    adabco_add_scaled(leader->dim, leader->linear, weight, dual, leader->linear);
}

AdabcoStatus geometry_add_curvature(AdabcoContext *context, AdabcoGeometry *geometry) {
    Leader *leader = &geometry->leader;
    const AdabcoMatrix *latest = &leader->curvature.latest;
    if (latest->scale == 0) {
        return ADABCO_OK;
    }
    ADABCO_TRY(adabco_matrix_apply(context, latest, leader->dim, leader->x, leader->work));
    adabco_add_scaled(leader->dim, leader->linear, -1, leader->work, leader->linear);
    const double *z = offset(geometry);
    if (geometry->origin) {
        ADABCO_TRY(adabco_matrix_apply(context, latest, leader->dim, z, leader->work));
    }
    geometry->paid -= adabco_dot(leader->dim, leader->work, z) / 2;
    return ADABCO_OK;
}

AdabcoStatus adabco_geometry_update(AdabcoContext *context, AdabcoGeometry *geometry, double weight,
                                    double eta) {
    if (!isfinite(weight) || !isfinite(eta)) {
        return adabco_fail(context, "the gradient estimate or the step size is not finite");
    }
    return geometry->path->update(context, geometry, weight, eta);
}

AdabcoStatus adabco_geometry_height(AdabcoContext *context, AdabcoGeometry *geometry,
                                    double *height) {
    ADABCO_TRY(geometry->path->value(context, geometry, height));
    *height -= geometry->minimum;
    return ADABCO_OK;
}

AdabcoStatus adabco_geometry_lead(AdabcoContext *context, AdabcoGeometry *geometry, double *lead) {
    Leader *leader = &geometry->leader;
    if (geometry->barrier->traits.approximate || leader->eta == 0) {
        *lead = NAN;
        return ADABCO_OK;
    }
    double height = 0;
    double gap = 0;
    ADABCO_TRY(adabco_geometry_height(context, geometry, &height));
    ADABCO_TRY(geometry->path->gap(context, geometry, &gap));
    const double *z = offset(geometry);
    double estimates = adabco_dot(leader->dim, leader->linear, z);
    if (leader->curvature.form != CURVATURE_NONE) {
        ADABCO_TRY(
            adabco_matrix_apply(context, &leader->curvature.total, leader->dim, z, leader->work));
        estimates += adabco_dot(leader->dim, leader->work, z) / 2;
        estimates += geometry->origin ? adabco_dot(leader->dim, leader->work, geometry->origin) : 0;
    }
    *lead = geometry->paid - estimates + (gap - height) / leader->eta;
    return ADABCO_OK;
}

AdabcoStatus geometry_visit(AdabcoContext *context, AdabcoGeometry *geometry,
                            AdabcoSnapshot *snapshot) {
    leader_visit(&geometry->leader, snapshot);
    ADABCO_KEEP(snapshot, geometry->paid);
    ADABCO_KEEP(snapshot, geometry->round);
    if (geometry->mirror) {
        mirror_visit(geometry->mirror, geometry->leader.dim, snapshot);
    }
    if (geometry->path->visit) {
        geometry->path->visit(geometry, snapshot);
    }
    const bool restored = adabco_restoring(snapshot) && !snapshot->incomplete;
    return restored ? geometry->path->reload(context, geometry) : ADABCO_OK;
}
