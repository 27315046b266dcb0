/* Mirror descent as a regularised leader with eta = 1. A step adds a weighted estimate, and a
 * change of ridge adds curvature of either sign about the iterate, which leaves the iterate where
 * it is. */
#include "geometry/leader.h"

#include <string.h>

struct AdabcoMirror {
    AdabcoLeader *leader;
    AdabcoMatrix shape;
    double ridge;
};

static AdabcoStatus visit(AdabcoContext *context, void *object, AdabcoSnapshot *snapshot) {
    (void)context;
    AdabcoMirror *self = object;
    ADABCO_KEEP(snapshot, self->ridge);
    return ADABCO_OK;
}

AdabcoStatus adabco_mirror_create(AdabcoContext *context, AdabcoGeometry *geometry,
                                  const AdabcoMatrix *shape, const AdabcoLeaderOptions *options,
                                  AdabcoMirror **mirror) {
    AdabcoMirror *self = *mirror = adabco_allocate(context, 1, sizeof *self);
    ADABCO_TRY(adabco_allocated(context));
    self->shape = shape ? *shape : (AdabcoMatrix){0};
    self->shape.fixed = true;
    const AdabcoConstants ridge = {.declared = ADABCO_CURVATURE,
                                   .varying = ADABCO_CURVATURE,
                                   .curvature_matrix = &self->shape};
    AdabcoLeaderOptions chosen = options ? *options : (AdabcoLeaderOptions){0};
    chosen.curvature = shape ? &ridge : NULL;
    ADABCO_TRY(adabco_leader_create(context, geometry, &chosen, &self->leader));
    return geometry_add_part(context, geometry, (GeometryPart){.object = self, .visit = visit});
}

AdabcoLeader *adabco_mirror_leader(AdabcoMirror *mirror) {
    return mirror->leader;
}

AdabcoStatus adabco_mirror_prepare(AdabcoContext *context, AdabcoMirror *mirror, uint64_t round,
                                   double ridge) {
    if (ridge == mirror->ridge) {
        return adabco_leader_prepare(context, mirror->leader, round, 1, NULL);
    }
    AdabcoMatrix change = mirror->shape;
    change.scale *= ridge - mirror->ridge;
    mirror->ridge = ridge;
    const AdabcoConstants constants = {.declared = ADABCO_CURVATURE, .curvature_matrix = &change};
    return adabco_leader_prepare(context, mirror->leader, round, 1, &constants);
}

/* The same objective, written so that a return to eta = 1 shrinks it. */
static void shrink_objective(AdabcoLeader *leader, double keep) {
    Objective *objective = &leader->objective;
    adabco_scale(objective->dim, keep, objective->linear, objective->linear);
    objective->curvature.total.scale *= keep;
    objective->curvature.latest.scale *= keep;
    objective->eta /= keep;
    for (size_t k = 0; k < objective->metric->part_count; k++) {
        shrink_objective(leader->parts[k], keep);
    }
}

static void shrink(AdabcoMirror *self, double keep) {
    if (keep < 1) {
        shrink_objective(self->leader, keep);
        self->ridge *= keep;
    }
}

/* The step shrinks too: beside a face, a whole one could reverse the shrunken dual point. */
AdabcoStatus adabco_mirror_update(AdabcoContext *context, AdabcoMirror *mirror, double weight,
                                  double step, double keep) {
    shrink(mirror, keep);
    return adabco_leader_update(context, mirror->leader, keep * step * weight, 1);
}

AdabcoStatus adabco_mirror_update_gradient(AdabcoContext *context, AdabcoMirror *mirror,
                                           const double *gradient, double step, double keep) {
    shrink(mirror, keep);
    return leader_update_vector(context, mirror->leader, gradient, keep * step, 1);
}

static const double *minimizer(const AdabcoLeader *leader) {
    const Objective *objective = &leader->objective;
    for (size_t k = 0; k < objective->metric->part_count; k++) {
        memcpy(objective->work + objective->metric->parts[k].first, minimizer(leader->parts[k]),
               leader->parts[k]->objective.dim * sizeof(double));
    }
    const double *lag = leader->reuse ? reuse_lag(leader->reuse) : NULL;
    if (lag) {
        adabco_add_scaled(objective->dim, objective->x, -1, lag, objective->work);
    }
    return lag || leader->parts ? objective->work : objective->x;
}

const double *adabco_mirror_minimizer(AdabcoMirror *mirror) {
    return minimizer(mirror->leader);
}

const double *adabco_mirror_gradient_sum(const AdabcoMirror *mirror) {
    return mirror->leader->objective.linear;
}
