#include "geometry/leader.h"

#include "core/context.h"
#include "core/snapshot.h"
#include "geometry/part_facets.h"

/* With a fresh factor, and unless drift is 1, Newton's method stops at this share of delta, and the
 * certificate pays for the rest. That often saves a quadrature. */
static const double LOOSE_TOLERANCE = 1e-4;

/* Stands for delta in the tolerances of a round that plays nothing. */
static const double USUAL_RADIUS = 0.1;

static AdabcoStatus visit_on_body(AdabcoContext *context, AdabcoLeader *self,
                                  AdabcoSnapshot *snapshot) {
    Objective *objective = &self->objective;
    adabco_barrier_visit(objective->barrier, snapshot);
    objective_visit(objective, snapshot);
    ADABCO_KEEP(snapshot, self->estimates.paid);
    ADABCO_KEEP(snapshot, objective->metric->kept);
    if (self->reuse) {
        reuse_visit(self->reuse, snapshot);
    }
    if (!adabco_restoring(snapshot) || snapshot->incomplete) {
        return ADABCO_OK;
    }
    if (self->reuse) {
        ADABCO_TRY(reuse_reload(context, self->reuse));
    }
    return objective_reload(context, objective);
}

static AdabcoStatus visit(AdabcoContext *context, void *object, AdabcoSnapshot *snapshot) {
    AdabcoLeader *self = object;
    const AdabcoBody *whole = adabco_body_select(context, self->objective.barrier->body);
    const AdabcoStatus status = visit_on_body(context, self, snapshot);
    adabco_body_select(context, whole);
    return status;
}

/* `terms` holds the Hessian at the centre, and gets the curvature. */
static FactorRequest factor_request(const AdabcoBody *body, FactorKind kind,
                                    const Objective *objective, AdabcoMatrix terms[2]) {
    terms[1] = objective->curvature.total;
    /* At the centre, symmetry may hide outer products that appear elsewhere. */
    const bool separable = body->lower && terms[0].rank == 0;
    const bool radial = body->form.scale > 0 && !terms[0].diagonal;
    return (FactorRequest){.kind = kind,
                           .terms = terms,
                           .count = objective->curvature.form == CURVATURE_NONE ? 1 : 2,
                           .rank_may_grow = !separable && !radial,
                           .symmetric = true};
}

static double tilt_term(const AdabcoLeader *self) {
    const Objective *objective = &self->objective;
    return objective->tilt ? adabco_dot(objective->dim, objective->tilt,
                                        estimates_offset(&self->estimates, objective->x))
                           : 0;
}

static AdabcoStatus measure_start(AdabcoContext *context, AdabcoLeader *self) {
    const Objective *objective = &self->objective;
    ADABCO_TRY(objective->barrier->type->value(context, objective->barrier->state, &self->minimum));
    if (objective->tilt) {
        self->minimum -= tilt_term(self);
        adabco_scale(objective->dim, -1, objective->tilt, objective->work);
        ADABCO_TRY(adabco_body_support(context, objective->work, &self->tilt_range, NULL));
        self->tilt_range += adabco_dot(objective->dim, objective->tilt, objective->x);
    }
    return ADABCO_OK;
}

AdabcoStatus leader_create(AdabcoContext *context, AdabcoGeometry *geometry, Barrier *barrier,
                           const AdabcoLeaderOptions *options, AdabcoLeader **leader) {
    AdabcoLeader *self = *leader = adabco_allocate(context, 1, sizeof *self);
    double *y = adabco_doubles(context, context->body->dim);
    ADABCO_TRY(adabco_allocated(context));
    *self = (AdabcoLeader){.drift = geometry->drift, .y = y};
    Objective *objective = &self->objective;
    ADABCO_TRY(objective_create(context, barrier, options->curvature, objective));
    AdabcoMatrix terms[2];
    ADABCO_TRY(objective_terms(context, objective, 0, terms, &(size_t){0}));
    const FactorRequest request = factor_request(context->body, geometry->kind, objective, terms);
    if (product_leader_serves(context, objective, &request, options)) {
        return product_leader_start(context, geometry, request, options, self);
    }
    self->estimates = estimates_start(context->body, objective->linear, objective->residual);
    ADABCO_TRY(metric_create(context, request, &options->metric, &objective->metric));
    /* Only Newton's method uses a factor after the barrier has moved on. */
    objective->metric->factor->borrows = objective->method == METHOD_DIRECT;
    ADABCO_TRY(objective_center(context, objective, options->start));
    ADABCO_TRY(measure_start(context, self));
    /* A sampled part's facets are tested against each fresh factor. */
    const bool sampled_parts = barrier->traits.approximate && context->body->part_count > 0;
    if (!objective->metric->factor->cheap && self->drift > 1 && !sampled_parts) {
        ADABCO_TRY(reuse_create(context, objective, self->drift, options, &self->reuse));
    }
    objective->metric->seconds = 0; /* so far it was set-up */
    return geometry_add_part(
        context, geometry,
        (GeometryPart){.object = self, .visit = visit, .metric = objective->metric});
}

AdabcoStatus adabco_leader_create(AdabcoContext *context, AdabcoGeometry *geometry,
                                  const AdabcoLeaderOptions *options, AdabcoLeader **leader) {
    if (!geometry) {
        return adabco_reject(context, "an algorithm that makes a leader must set `uses_barrier`");
    }
    AdabcoLeaderOptions chosen = options ? *options : (AdabcoLeaderOptions){0};
    chosen.start = chosen.start ? chosen.start : context->start;
    Barrier *barrier = NULL;
    ADABCO_TRY(geometry_barrier(context, geometry, &barrier));
    ADABCO_TRY(leader_create(context, geometry, barrier, &chosen, leader));
    if (!geometry->leader) {
        geometry->leader = *leader;
        geometry->metric = (*leader)->objective.metric;
    }
    return ADABCO_OK;
}

const double *adabco_leader_point(const AdabcoLeader *leader) {
    return leader->objective.x;
}

AdabcoMetric *adabco_leader_metric(AdabcoLeader *leader) {
    return leader->objective.metric;
}

/* A sampled Hessian's ellipsoid may cross a facet, so each facet is tested. */
static AdabcoStatus test_facets(AdabcoContext *context, AdabcoLeader *self) {
    Factor *factor = self->objective.metric->factor;
    if (context->body->part_count > 0) {
        return limit_by_part_facets(context, self->objective.barrier, factor, self->objective.x,
                                    &self->max_radius);
    }
    if (!factor->operations->row_lengths || !adabco_body_has_facets(context->body)) {
        return ADABCO_OK;
    }
    AdabcoFacets facets;
    ADABCO_TRY(adabco_body_facets(context, &facets));
    double *slacks = adabco_doubles(context, facets.count);
    double *lengths = adabco_doubles(context, facets.count);
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(factor->operations->row_lengths(context, factor, facets.rows, lengths));
    if (!adabco_facets_slacks(context, &facets, self->objective.x, slacks)) {
        return adabco_fail(context, "the iterate has reached the boundary");
    }
    for (size_t i = 0; i < facets.count; i++) {
        self->max_radius = fmin(self->max_radius, slacks[i] / lengths[i]);
    }
    return ADABCO_OK;
}

AdabcoStatus adabco_leader_prepare(AdabcoContext *context, AdabcoLeader *leader, uint64_t round,
                                   double eta, const AdabcoConstants *constants) {
    Objective *objective = &leader->objective;
    objective->metric->round = round;
    objective->metric->drawn = false;
    leader->prepared = true;
    leader->delta = USUAL_RADIUS;
    leader->max_radius = 1;
    ADABCO_TRY(curvature_add(context, &objective->curvature, constants));
    if (leader->parts) {
        return product_leader_prepare(context, leader, eta);
    }
    if (leader->reuse) {
        return reuse_prepare(context, leader->reuse, eta, &leader->max_radius);
    }
    ADABCO_TRY(objective_factor(context, objective, eta));
    if (!objective->barrier->traits.approximate) {
        return ADABCO_OK;
    }
    AdabcoContext scratch = context_scratch(context);
    return context_finish(&scratch, context, test_facets(&scratch, leader));
}

double adabco_leader_max_radius(const AdabcoLeader *leader) {
    const AdabcoMetric *metric = leader->objective.metric;
    return metric->factor->unnormalized ? leader->max_radius / metric->longest_draw
                                        : leader->max_radius;
}

double adabco_leader_chord(const AdabcoContext *context, AdabcoLeader *leader) {
    AdabcoMetric *metric = leader->objective.metric;
    if (leader->parts) {
        return product_leader_chord(context, leader);
    }
    return metric->products ? reuse_chord(leader->reuse)
                            : adabco_metric_chord(context, metric, leader->objective.x);
}

const double *adabco_leader_play(AdabcoLeader *leader, double delta) {
    AdabcoMetric *metric = leader->objective.metric;
    if (!metric->drawn) {
        return NULL;
    }
    leader->delta = fabs(delta);
    adabco_metric_step(metric, leader->objective.x, delta, leader->y);
    return leader->y;
}

static AdabcoStatus check_update(AdabcoContext *context, AdabcoLeader *self, double weight,
                                 double eta) {
    if (!self->prepared) {
        return adabco_fail(context, "a leader must be prepared before each update");
    }
    if (!isfinite(weight) || !isfinite(eta)) {
        return adabco_fail(context, "the gradient estimate or the step size is not finite");
    }
    self->prepared = false;
    return ADABCO_OK;
}

static AdabcoStatus add_curvature(AdabcoContext *context, AdabcoLeader *self) {
    Objective *objective = &self->objective;
    return estimates_add_curvature(context, &self->estimates, &objective->curvature.latest,
                                   objective->x, objective->work);
}

/* `along` is NULL unless the estimate is that multiple of the draw's dual. */
static AdabcoStatus move(AdabcoContext *context, AdabcoLeader *self, const double *along,
                         double eta) {
    metric_settle(self->objective.metric);
    self->objective.metric->drawn = false;
    if (self->reuse) {
        return reuse_follow(context, self->reuse, along, eta, self->delta);
    }
    const double delta = self->delta < 1 ? self->delta : 1;
    const double tolerance = self->drift > 1 ? LOOSE_TOLERANCE * delta : 0;
    return eta > 0 ? objective_minimize(context, &self->objective, eta, tolerance) : ADABCO_OK;
}

AdabcoStatus adabco_leader_update(AdabcoContext *context, AdabcoLeader *leader, double weight,
                                  double eta) {
    Objective *objective = &leader->objective;
    if (leader->prepared && !objective->metric->drawn) {
        return weight == 0 ? leader_update_vector(context, leader, NULL, 0, eta)
                           : adabco_fail(context, "a leader's update needs a draw from its metric");
    }
    ADABCO_TRY(check_update(context, leader, weight, eta));
    if (leader->parts) {
        return product_leader_update(context, leader, true, NULL, weight, eta);
    }
    const bool at_once = objective->metric->factor->operations->fused &&
                         objective->curvature.form <= CURVATURE_SCALAR;
    estimates_add_draw(&leader->estimates, objective->metric, weight,
                       at_once ? objective->curvature.latest.scale : 0, objective->x);
    if (!at_once) {
        ADABCO_TRY(add_curvature(context, leader));
    }
    return move(context, leader, &weight, eta);
}

AdabcoStatus leader_update_vector(AdabcoContext *context, AdabcoLeader *leader,
                                  const double *vector, double weight, double eta) {
    const double size = vector ? adabco_norm(leader->objective.dim, vector) : 0;
    ADABCO_TRY(check_update(context, leader, weight * size, eta));
    if (leader->parts) {
        return product_leader_update(context, leader, false, vector, weight, eta);
    }
    estimates_add_vector(&leader->estimates, vector, weight, 0, leader->objective.x);
    ADABCO_TRY(add_curvature(context, leader));
    return move(context, leader, NULL, eta);
}

AdabcoStatus adabco_leader_update_gradient(AdabcoContext *context, AdabcoLeader *leader,
                                           const double *gradient, double eta) {
    return leader_update_vector(context, leader, gradient, 1, eta);
}

AdabcoStatus adabco_leader_barrier_value(AdabcoContext *context, AdabcoLeader *leader,
                                         double *value) {
    if (leader->parts) {
        return product_leader_sum(context, leader, adabco_leader_barrier_value, value);
    }
    const Barrier *barrier = leader->objective.barrier;
    ADABCO_TRY(leader->reuse ? reuse_barrier_value(context, leader->reuse, value)
                             : barrier->type->value(context, barrier->state, value));
    *value -= leader->minimum + tilt_term(leader);
    return ADABCO_OK;
}

AdabcoStatus adabco_leader_estimated_regret(AdabcoContext *context, AdabcoLeader *leader,
                                            double *bound) {
    if (leader->parts) {
        return product_leader_sum(context, leader, adabco_leader_estimated_regret, bound);
    }
    const Objective *objective = &leader->objective;
    const size_t dim = objective->dim;
    if (objective->barrier->traits.approximate || objective->eta == 0) {
        *bound = NAN;
        return ADABCO_OK;
    }
    double value = 0;
    ADABCO_TRY(adabco_leader_barrier_value(context, leader, &value));
    /* A self-concordant function is within its squared Newton decrement of its minimum. */
    const double gap =
        leader->reuse ? reuse_gap(leader->reuse) : objective->decrement * objective->decrement;
    const double *origin = leader->estimates.origin;
    const double *z = estimates_offset(&leader->estimates, objective->x);
    double sum = adabco_dot(dim, objective->linear, z);
    if (objective->curvature.form != CURVATURE_NONE) {
        ADABCO_TRY(
            adabco_matrix_apply(context, &objective->curvature.total, dim, z, objective->work));
        sum += adabco_dot(dim, objective->work, z) / 2;
        sum += origin ? adabco_dot(dim, objective->work, origin) : 0;
    }
    *bound = leader->estimates.paid - sum + (gap - value + leader->tilt_range) / objective->eta;
    return ADABCO_OK;
}
