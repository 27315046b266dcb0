#include "domains/derived/derived.h"

#include "core/context.h"
#include "domains/sum_barrier.h"

#include <string.h>

static const double CENTER_TOLERANCE = 1e-12;

/* For `support_cost`: the operations that following the central path takes for each coordinate, and
 * its number of factorisations. */
static const double PATH_OPERATIONS = 3e4, PATH_FACTORS = 50;

static bool is_complete(const AdabcoBodyOperations *has) {
    return has->gauge && (has->chord || has->chords) && has->support && has->extent &&
           has->inner_radius && has->project;
}

static AdabcoStatus find_minimizer(AdabcoContext *context, Body *self) {
    const AdabcoBody *body = &self->body;
    const size_t bytes = body->dim * sizeof(double);
    memcpy(self->newton.x, body->center, bytes);
    const AdabcoStatus status = newton_solve(context, &self->newton, CENTER_TOLERANCE);
    if (status == ADABCO_OUTSIDE) {
        return adabco_reject(context,
                             "domain.kind: the `center` that the %s gives is not an interior "
                             "point, according to its barrier",
                             body->kind);
    }
    if (status == ADABCO_FAILED && body->intersects) {
        return adabco_reject(
            context, "domain.parts: the intersection is too nearly flat for double precision: %s",
            context->error.message);
    }
    if (status == ADABCO_FAILED) {
        return adabco_reject(
            context,
            "domain.kind: the barrier of the %s has no minimum that Newton's method "
            "can find, so the body is unbounded or the barrier's derivatives are wrong: %s",
            body->kind, context->error.message);
    }
    memcpy(self->minimizer, self->newton.x, bytes);
    return status;
}

AdabcoStatus derived_create(AdabcoContext *context, Body *self) {
    AdabcoBody *body = &self->body;
    self->owner = context;
    self->work = adabco_doubles(context, body->dim);
    if (is_complete(body->operations)) {
        return adabco_allocated(context);
    }
    self->minimizer = adabco_doubles(context, body->dim);
    self->offset = adabco_doubles(context, body->dim);
    self->extent = extent_reserve(context, body->dim);
    Barrier *barrier = NULL;
    ADABCO_TRY(path_barrier_create(context, body, &barrier));
    ADABCO_TRY(newton_create(context, barrier, &self->newton));
    ADABCO_TRY(find_minimizer(context, self));
    const Factor *factor = self->newton.factor;
    ADABCO_TRY(factor->operations->trace(context, self->newton.factor, NULL, &self->scale));
    self->scale = sqrt(self->scale);
    if (!body->operations->gauge) {
        body->center = self->minimizer;
    }
    if (!body->operations->support) {
        const double dim = (double)body->dim;
        body->support_cost = SOLVER_OVERHEAD + PATH_OPERATIONS * dim +
                             (!factor->cheap ? PATH_FACTORS * dim * dim * (dim + 100) : 0);
    }
    return ADABCO_OK;
}

AdabcoStatus derived_call(AdabcoContext *context, BodyFunction *function, void *argument) {
    Body *self = body_of(context);
    if (!self->newton.factor) {
        return adabco_reject(
            context, "domain.kind: the %s or its barrier asks about the body before it is complete",
            self->body.kind);
    }
    const AdabcoBody *previous = adabco_body_select(self->owner, &self->body);
    const AdabcoStatus status = function(self->owner, self, argument);
    adabco_body_select(self->owner, previous);
    return context_report(self->owner, status, &context->error);
}

AdabcoStatus derived_restart(AdabcoContext *owner, Body *self) {
    Newton *newton = &self->newton;
    newton->pull = newton->target = NULL;
    memcpy(newton->x, self->minimizer, newton->dim * sizeof(double));
    return newton_solve(owner, newton, 1);
}

/* About the exact minimiser the radius is nu + 2 sqrt nu (Nesterov, Theorem 4.2.6), and a point
 * with the decrement d is within d / (1 - d) of that. */
double derived_outer_radius(const Body *self) {
    const double nu = self->newton.barrier->traits.nu;
    const double miss = self->newton.decrement / (1 - self->newton.decrement);
    return miss + (nu + 2 * sqrt(nu)) / (1 - miss);
}
