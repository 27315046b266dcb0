/* Projection by Goldfarb and Idnani's dual active-set method, started from the facets that were
 * active last time. Points are offsets from the centre, and normals are unit vectors in the hull.
 */
#include "solvers/projection.h"

#include "core/context.h"
#include "core/sizes.h"
#include "solvers/active_set.h"
#include "solvers/interior.h"
#include "solvers/sparse_projection.h"

#include <adabco/kernel.h>
#include <string.h>

enum {
    MOST_STORED = 1 << 22, /* numbers in Q */
    MOST_UPDATES = 2000,   /* updates for each place in the set, before it is rebuilt */
};

static const double TOLERANCE = 4e-15; /* on violations, relative to the target's size */
static const double SPARSE_BUDGET =
    2e9; /* operations, past which the other method is far cheaper */
static const double DEPENDENCE = 1e-11;

struct Projection {
    const Polytope *polytope;
    SparseProjection *dual; /* NULL, or it takes the place of the active set */
    ActiveSet set;
    double *target, *x;
    double *normal, *rest, *along, *exchange;
    double tolerance, inner_radius;

    /* On a sparse polytope, each failure doubles the wait before the method is tried again. */
    struct {
        uint64_t wait, left;
    } kept;
};

AdabcoStatus projection_create(AdabcoContext *context, const Polytope *polytope,
                               Projection **projection) {
    const Region *region = &polytope->region;
    const size_t dim = region->dim;
    const bool by_dual = sparse_projection_applies(polytope);
    const size_t capacity =
        by_dual ? 0 : smaller(dim - hull_codimension(region->hull), MOST_STORED / dim);
    Projection *self = *projection = adabco_allocate(context, 1, sizeof *self);
    ADABCO_TRY(adabco_allocated(context));
    *self = (Projection){.polytope = polytope,
                         .target = adabco_doubles(context, dim),
                         .x = adabco_doubles(context, dim),
                         .normal = adabco_doubles(context, dim),
                         .rest = adabco_doubles(context, dim),
                         .along = adabco_doubles(context, capacity),
                         .exchange = adabco_doubles(context, capacity)};
    self->inner_radius = polytope_inner_radius(polytope);
    ADABCO_TRY(by_dual ? sparse_projection_create(context, polytope, &self->dual) : ADABCO_OK);
    return active_set_create(context, dim, capacity, &self->set);
}

void projection_visit(void *projection, AdabcoSnapshot *snapshot) {
    Projection *self = projection;
    active_set_visit(&self->set, snapshot);
    ADABCO_KEEP(snapshot, self->kept);
    if (self->dual) {
        sparse_projection_visit(self->dual, snapshot);
    }
}

static double distance_of(const Polytope *polytope, size_t facet) {
    return polytope->slacks[facet] / polytope->lengths[facet];
}

/* Projects onto the active facets' intersection, less those whose multipliers turn negative. */
static void restart(const Polytope *polytope, Projection *self) {
    ActiveSet *set = &self->set;
    if (set->updates > MOST_UPDATES * set->capacity) {
        set->count = set->updates = 0;
    }
    for (size_t k = 0; k < set->count; k++) {
        self->along[k] = distance_of(polytope, set->facets[k]);
    }
    active_set_solve_transposed(set, self->along);
    active_set_measure(set, self->target, set->components);
    adabco_add_scaled(set->count, set->components, -1, self->along, set->components);
    while (set->count > 0) {
        memcpy(set->multipliers, set->components, set->count * sizeof(double));
        active_set_solve(set, set->multipliers);
        size_t worst = 0;
        for (size_t k = 1; k < set->count; k++) {
            worst = set->multipliers[k] < set->multipliers[worst] ? k : worst;
        }
        if (set->multipliers[worst] >= 0) {
            break;
        }
        active_set_drop(set, worst);
    }
    memcpy(self->x, self->target, set->dim * sizeof(double));
    active_set_combine(set, -1, set->components, self->x);
}

/* Splits the normal into Q along + rest, and returns |rest|. A second pass mends cancellation. */
static double split_normal(const Polytope *polytope, Projection *self) {
    const ActiveSet *set = &self->set;
    memcpy(self->rest, self->normal, set->dim * sizeof(double));
    active_set_measure(set, self->rest, self->along);
    active_set_combine(set, -1, self->along, self->rest);
    if (adabco_norm(set->dim, self->rest) < 0.7) {
        hull_flatten(polytope->region.hull, set->dim, self->rest);
        active_set_measure(set, self->rest, self->exchange);
        active_set_combine(set, -1, self->exchange, self->rest);
        adabco_add_scaled(set->count, self->along, 1, self->exchange, self->along);
    }
    memcpy(self->exchange, self->along, set->count * sizeof(double));
    active_set_solve(set, self->exchange);
    return adabco_norm(set->dim, self->rest);
}

/* How far the new facet's multiplier can rise before that of `blocking` reaches zero. */
static double longest_dual_step(const Projection *self, size_t *blocking) {
    double step = INFINITY;
    for (size_t k = 0; k < self->set.count; k++) {
        const double multiplier = fmax(self->set.multipliers[k], 0);
        if (self->exchange[k] > 0 && multiplier < step * self->exchange[k]) {
            step = multiplier / self->exchange[k];
            *blocking = k;
        }
    }
    return step;
}

/* Moves x onto a facet if it violates it, releasing others on the way. False if it cannot. */
static bool enforce(const AdabcoContext *context, Projection *self, size_t facet) {
    const Polytope *polytope = self->polytope;
    ActiveSet *set = &self->set;
    adabco_rows_copy(context, polytope->region.rows, facet, 1, self->normal);
    hull_flatten(polytope->region.hull, set->dim, self->normal);
    adabco_scale(set->dim, 1 / polytope->lengths[facet], self->normal, self->normal);
    double violation = adabco_dot(set->dim, self->normal, self->x) - distance_of(polytope, facet);
    if (violation <= self->tolerance / 2) {
        return true;
    }
    for (double multiplier = 0;;) {
        const double length = split_normal(polytope, self);
        const bool independent = length > DEPENDENCE;
        size_t blocking = 0;
        const double needed = independent ? violation / (length * length) : INFINITY;
        const double step = fmin(needed, longest_dual_step(self, &blocking));
        if (!isfinite(step) || (step == needed && set->count == set->capacity)) {
            return false;
        }
        if (independent) {
            adabco_add_scaled(set->dim, self->x, -step, self->rest, self->x);
            violation -= step * length * length;
        }
        adabco_add_scaled(set->count, set->multipliers, -step, self->exchange, set->multipliers);
        multiplier += step;
        if (step == needed) {
            active_set_add(set, facet, self->along, self->rest, multiplier);
            return true;
        }
        active_set_drop(set, blocking);
    }
}

/* Turns polytope->products into the violations of inactive facets, in polytope->work. */
static void list_violations(const Polytope *polytope, const ActiveSet *set) {
    for (size_t i = 0; i < polytope->region.count; i++) {
        polytope->work[i] = (polytope->products[i] - polytope->slacks[i]) / polytope->lengths[i];
    }
    for (size_t k = 0; k < set->count; k++) {
        polytope->work[set->facets[k]] = 0;
    }
}

/* Takes the worst violation off the list. False if none is left. */
static bool take_violation(const Polytope *polytope, double tolerance, size_t *facet) {
    double worst = tolerance;
    for (size_t i = 0; i < polytope->region.count; i++) {
        if (polytope->work[i] > worst) {
            worst = polytope->work[i];
            *facet = i;
        }
    }
    if (worst > tolerance) {
        polytope->work[*facet] = 0;
    }
    return worst > tolerance;
}

/* A pass over all rows costs as much as several steps, so each serves a batch of them. The
 * tolerance grows if rounding makes the method circle at a degenerate vertex. */
static bool solve(const AdabcoContext *context, Projection *self, double *gauge) {
    const Polytope *polytope = self->polytope;
    const size_t dim = self->set.dim, batch = 1 + dim / 16, steps_a_tolerance = 2 * dim + 20;
    const double size = adabco_norm(dim, self->target);
    if (size < self->inner_radius) {
        self->set.count = self->set.updates = 0;
        memcpy(self->x, self->target, dim * sizeof(double));
        *gauge = size / self->inner_radius; /* an upper bound is enough */
        return true;
    }
    if (self->dual) {
        memcpy(self->x, self->target, dim * sizeof(double));
        *gauge = polytope_offset_gauge(context, polytope, self->x);
        return *gauge <= 1 || sparse_projection_solve(self->dual, self->target, self->x);
    }
    self->tolerance = TOLERANCE * size;
    restart(polytope, self);
    double work = 0;
    for (size_t steps = 0; steps < 8 * steps_a_tolerance;) {
        *gauge = polytope_offset_gauge(context, polytope, self->x);
        list_violations(polytope, &self->set);
        size_t taken = 0, facet = 0;
        for (; taken < batch && take_violation(polytope, self->tolerance, &facet); taken++) {
            work += (double)dim * (8 * (double)self->set.count + 200);
            if ((polytope->sparse && work > SPARSE_BUDGET) || !enforce(context, self, facet)) {
                return false;
            }
            self->tolerance *= ++steps % steps_a_tolerance ? 1 : 4;
        }
        if (taken == 0) {
            return *gauge <= 1 + 1e-7;
        }
    }
    return false;
}

static AdabcoStatus project_by_interior_point(AdabcoContext *context, const Polytope *polytope,
                                              double *offset) {
    const size_t dim = polytope->region.dim;
    if (polytope->sparse) {
        ADABCO_TRY(sparse_program_project(context, polytope->sparse, offset));
        polytope_shrink_to_fit(context, polytope, offset);
        return ADABCO_OK;
    }
    const AdabcoMatrix identity = {.scale = 1, .identity = 1};
    const double square = adabco_dot(dim, offset, offset);
    Interior solver;
    ADABCO_TRY(interior_create(context, polytope->region, &solver));
    ADABCO_TRY(interior_start(context, &solver, &identity, offset, polytope->slacks, square));
    for (int step = 0; step < INTERIOR_STEP_LIMIT; step++) {
        const AdabcoStatus status = interior_step(context, &solver);
        if (status == ADABCO_FAILED) {
            break;
        }
        ADABCO_TRY(status);
        /* The squared error is at most twice the duality gap. */
        const double gap = solver.gap + adabco_dot(dim, solver.residual, solver.residual) / 2;
        const double size = adabco_dot(dim, solver.x, solver.x);
        if (gap <= 1e-20 * size || solver.gap <= 1e-24 * size) {
            break;
        }
    }
    memcpy(offset, solver.x, dim * sizeof *offset);
    polytope_shrink_to_fit(context, polytope, offset);
    return ADABCO_OK;
}

AdabcoStatus polytope_project_afresh(AdabcoContext *context, const Polytope *polytope,
                                     double *offset) {
    AdabcoContext scratch = context_scratch(context);
    return context_finish(&scratch, context, project_by_interior_point(&scratch, polytope, offset));
}

AdabcoStatus projection_apply(AdabcoContext *context, Projection *self, double shrink, double *x) {
    const Polytope *polytope = self->polytope;
    const size_t dim = self->set.dim;
    adabco_add_scaled(dim, x, -1, polytope->center, self->target);
    adabco_scale(dim, 1 / shrink, self->target, self->target);
    hull_flatten(polytope->region.hull, dim, self->target);
    if (!isfinite(adabco_norm(dim, self->target))) {
        return adabco_fail(context, "the point to project onto the polytope is not finite");
    }
    double gauge = 0;
    const bool waiting = self->kept.left > 0;
    const bool solved = !waiting && solve(context, self, &gauge);
    if (polytope->sparse) {
        self->kept.wait = solved ? 0 : waiting ? self->kept.wait : 2 * self->kept.wait + 1;
        self->kept.left = waiting ? self->kept.left - 1 : self->kept.wait;
    }
    if (!solved) {
        self->set.count = self->set.updates = 0;
        memcpy(self->x, self->target, dim * sizeof(double));
        ADABCO_TRY(polytope_project_afresh(context, polytope, self->x));
        gauge = 1;
    } else if (self->set.count == 0 && gauge <= 1 && !polytope->region.hull) {
        return ADABCO_OK;
    }
    if (!polytope->sparse || (solved && !self->dual)) {
        hull_flatten(polytope->region.hull, dim, self->x);
    }
    if (solved && polytope->sparse) { /* its thinnest slacks may feel the rounding of that */
        gauge = polytope_offset_gauge(context, polytope, self->x);
    }
    adabco_add_scaled(dim, polytope->center, shrink / fmax(gauge, 1), self->x, x);
    return ADABCO_OK;
}
