#include "solvers/interior.h"

#include <adabco/kernel.h>
#include <string.h>

/* From this dimension on, a factorisation costs enough solves for extra correctors to pay. */
enum { COSTLY_DIM = 150, CORRECTORS = 3 };

static Steps allocate_steps(AdabcoContext *context, Region region) {
    return (Steps){adabco_doubles(context, region.dim), adabco_doubles(context, region.count),
                   adabco_doubles(context, region.count)};
}

AdabcoStatus interior_create(AdabcoContext *context, Region region, Interior *solver) {
    *solver = (Interior){.x = adabco_doubles(context, region.dim),
                         .slacks = adabco_doubles(context, region.count),
                         .duals = adabco_doubles(context, region.count),
                         .residual = adabco_doubles(context, region.dim),
                         .step = allocate_steps(context, region),
                         .spare = allocate_steps(context, region),
                         .correction = adabco_doubles(context, region.dim),
                         .curved = adabco_doubles(context, region.dim),
                         .products = adabco_doubles(context, region.count)};
    return gram_create(context, region, false, &solver->gram);
}

/* out = target - Q x - the sum of duals[i] a_i */
static AdabcoStatus find_residual(AdabcoContext *context, Interior *solver, const double *target,
                                  const double *x, const double *duals, double *out) {
    const Region *region = &solver->gram.region;
    adabco_rows_combine(context, region->rows, duals, out);
    adabco_add_scaled(region->dim, target, -1, out, out);
    if (solver->hessian) {
        ADABCO_TRY(adabco_matrix_apply(context, solver->hessian, region->dim, x, solver->curved));
        adabco_add_scaled(region->dim, out, -1, solver->curved, out);
    }
    hull_flatten(region->hull, region->dim, out);
    return ADABCO_OK;
}

static AdabcoStatus update_residual(AdabcoContext *context, Interior *solver) {
    solver->gap = adabco_dot(solver->gram.region.count, solver->duals, solver->slacks);
    return find_residual(context, solver, solver->direction, solver->x, solver->duals,
                         solver->residual);
}

AdabcoStatus interior_start(AdabcoContext *context, Interior *solver, const AdabcoMatrix *hessian,
                            const double *direction, const double *slacks, double gap) {
    const Region *region = &solver->gram.region;
    solver->hessian = hessian;
    solver->direction = direction;
    solver->gram.ridge = 0;
    memset(solver->x, 0, region->dim * sizeof(double));
    for (size_t i = 0; i < region->count; i++) {
        solver->slacks[i] = slacks[i];
        solver->duals[i] = gap / (double)region->count / slacks[i];
    }
    return update_residual(context, solver);
}

/* Adds to the steps what removes the residual, keeping each linearised product of a dual and its
 * slack. A second call is a step of iterative refinement. */
static AdabcoStatus remove_residual(AdabcoContext *context, Interior *solver) {
    const Region *region = &solver->gram.region;
    ADABCO_TRY(find_residual(context, solver, solver->residual, solver->step.x, solver->step.duals,
                             solver->correction));
    gram_solve(context, &solver->gram, solver->correction);
    adabco_add_scaled(region->dim, solver->step.x, 1, solver->correction, solver->step.x);
    adabco_rows_apply(context, region->rows, solver->correction, solver->products);
    for (size_t i = 0; i < region->count; i++) {
        solver->step.slacks[i] -= solver->products[i];
        solver->step.duals[i] += solver->gram.weights[i] * solver->products[i];
    }
    return ADABCO_OK;
}

/* The Newton step towards products that all equal `target`. The corrector allows for the second-
 * order term of the step before. */
static AdabcoStatus find_step(AdabcoContext *context, Interior *solver, double target,
                              bool corrector) {
    const Region *region = &solver->gram.region;
    for (size_t i = 0; i < region->count; i++) {
        const double cross = corrector ? solver->step.slacks[i] * solver->step.duals[i] : 0;
        solver->step.duals[i] = (target - cross) / solver->slacks[i] - solver->duals[i];
        solver->step.slacks[i] = 0;
    }
    memset(solver->step.x, 0, region->dim * sizeof(double));
    return remove_residual(context, solver);
}

typedef struct {
    double primal, dual;
    double gap; /* after the step */
} StepLengths;

/* Goes this share of the way to the boundary, and at most a whole step. */
static StepLengths find_lengths(const Interior *solver, double share) {
    const size_t count = solver->gram.region.count;
    StepLengths lengths = {
        .primal = fmin(1, share / largest_ratio(count, -1, solver->step.slacks, solver->slacks)),
        .dual = fmin(1, share / largest_ratio(count, -1, solver->step.duals, solver->duals))};
    if (solver->hessian) {
        lengths.primal = lengths.dual = fmin(lengths.primal, lengths.dual);
    }
    for (size_t i = 0; i < count; i++) {
        lengths.gap += (solver->slacks[i] + lengths.primal * solver->step.slacks[i]) *
                       (solver->duals[i] + lengths.dual * solver->step.duals[i]);
    }
    return lengths;
}

static void copy_steps(const Region *region, Steps from, Steps to) {
    memcpy(to.x, from.x, region->dim * sizeof(double));
    memcpy(to.slacks, from.slacks, region->count * sizeof(double));
    memcpy(to.duals, from.duals, region->count * sizeof(double));
}

/* Gondzio's correctors: each pulls the products at the end of a longer step back towards the
 * target, and is kept if the step can then be longer. */
static AdabcoStatus add_correctors(AdabcoContext *context, Interior *solver, double target) {
    const Region *region = &solver->gram.region;
    StepLengths lengths = find_lengths(solver, 1);
    for (int pass = 0; pass < CORRECTORS && fmin(lengths.primal, lengths.dual) < 0.9; pass++) {
        const double primal = fmin(1, lengths.primal + 0.25), dual = fmin(1, lengths.dual + 0.25);
        copy_steps(region, solver->step, solver->spare);
        for (size_t i = 0; i < region->count; i++) {
            const double product = (solver->slacks[i] + primal * solver->step.slacks[i]) *
                                   (solver->duals[i] + dual * solver->step.duals[i]);
            const double change = fmin(fmax(product, 0.1 * target), 10 * target) - product;
            solver->step.duals[i] += fmax(change, -10 * target) / solver->slacks[i];
        }
        ADABCO_TRY(remove_residual(context, solver));
        const StepLengths longer = find_lengths(solver, 1);
        if (!(longer.primal + longer.dual > lengths.primal + lengths.dual + 0.02)) {
            copy_steps(region, solver->spare, solver->step);
            break;
        }
        lengths = longer;
    }
    return ADABCO_OK;
}

AdabcoStatus interior_step(AdabcoContext *context, Interior *solver) {
    const size_t count = solver->gram.region.count, dim = solver->gram.region.dim;
    for (size_t i = 0; i < count; i++) {
        solver->gram.weights[i] = solver->duals[i] / solver->slacks[i];
    }
    ADABCO_TRY(gram_factor_with_ridge(context, &solver->gram, solver->hessian));
    ADABCO_TRY(find_step(context, solver, 0, false));
    const StepLengths predicted = find_lengths(solver, 1);
    const double centring = pow(fmin(1, fmax(0, predicted.gap / solver->gap)), 3);
    /* The second-order term of a predictor that is blocked at once is misleading. */
    const bool trusted = fmin(predicted.primal, predicted.dual) > 0.01;
    const double target = (trusted ? centring : fmax(centring, 0.3)) * solver->gap / (double)count;
    ADABCO_TRY(find_step(context, solver, target, trusted));
    if (dim >= COSTLY_DIM) {
        ADABCO_TRY(add_correctors(context, solver, target));
    }
    ADABCO_TRY(remove_residual(context, solver));
    const StepLengths lengths = find_lengths(solver, 1 - fmin(0.05, fmax(centring, 1e-3)));
    if (!isfinite(lengths.gap) || lengths.gap <= 0) {
        return adabco_fail(context, "the interior-point method broke down on the polytope");
    }
    adabco_add_scaled(dim, solver->x, lengths.primal, solver->step.x, solver->x);
    adabco_add_scaled(count, solver->slacks, lengths.primal, solver->step.slacks, solver->slacks);
    adabco_add_scaled(count, solver->duals, lengths.dual, solver->step.duals, solver->duals);
    return update_residual(context, solver);
}
