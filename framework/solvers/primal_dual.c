#include "solvers/primal_dual.h"

#include "solvers/region.h"

#include <adabco/kernel.h>
#include <string.h>

/* A slack below this share of its limit would lose digits if it were computed from z. */
static const double RESOLVED = 1e-3;

/* A whole step must leave this share of every slack for its end to count as interior. */
static const double SPARE = 0.05;

void standard_form_limits(const StandardForm *form, double *lower, double *upper) {
    for (size_t j = 0; j < form->width; j++) {
        lower[j] = -INFINITY;
        upper[j] = INFINITY;
    }
    for (size_t k = 0; k < form->count; k++) {
        const Bound *bound = &form->bounds[k];
        if (bound->sign > 0) {
            upper[bound->variable] = fmin(upper[bound->variable], bound->limit);
        } else {
            lower[bound->variable] = fmax(lower[bound->variable], -bound->limit);
        }
    }
}

AdabcoStatus primal_dual_create(AdabcoContext *context, const StandardForm *form,
                                PrimalDual *solver) {
    *solver = (PrimalDual){.form = form,
                           .z = adabco_doubles(context, form->width),
                           .slacks = adabco_doubles(context, form->count),
                           .duals = adabco_doubles(context, form->count),
                           .gradient = adabco_doubles(context, form->width),
                           .step = adabco_doubles(context, form->width),
                           .slack_steps = adabco_doubles(context, form->count),
                           .dual_steps = adabco_doubles(context, form->count),
                           .normal = adabco_doubles(context, form->width)};
    ADABCO_TRY(null_space_create(context, &form->equations, &solver->space));
    solver->space.point = solver->z;
    return ADABCO_OK;
}

void primal_dual_start(PrimalDual *solver, double product) {
    for (size_t k = 0; k < solver->form->count; k++) {
        const Bound *bound = &solver->form->bounds[k];
        solver->slacks[k] = bound->limit - bound->sign * solver->z[bound->variable];
        solver->duals[k] = product / solver->slacks[k];
    }
    solver->gap = product * (double)solver->form->count;
    solver->feasible = false;
}

void primal_dual_weigh(PrimalDual *solver) {
    const StandardForm *form = solver->form;
    double *scales = solver->space.scales;
    for (size_t j = 0; j < form->width; j++) {
        scales[j] = j < form->dim ? solver->ridge : 0;
    }
    for (size_t k = 0; k < form->count; k++) {
        scales[form->bounds[k].variable] += solver->duals[k] / solver->slacks[k];
    }
    for (size_t j = 0; j < form->width; j++) {
        scales[j] = form->fixed[j] ? 0 : 1 / sqrt(scales[j]);
    }
}

static AdabcoStatus factor(PrimalDual *solver) {
    primal_dual_weigh(solver);
    ADABCO_TRY(null_space_refactor(&solver->space));
    null_space_measure_point(&solver->space);
    return ADABCO_OK;
}

/* The Newton step towards products that all equal `target`. The corrector allows for the second-
 * order term of the step before. */
static void find_step(PrimalDual *solver, double target, bool corrector) {
    const StandardForm *form = solver->form;
    const double *scales = solver->space.scales;
    memcpy(solver->normal, solver->gradient, form->width * sizeof(double));
    for (size_t k = 0; k < form->count; k++) {
        const double cross = corrector ? solver->slack_steps[k] * solver->dual_steps[k] : 0;
        solver->dual_steps[k] = (target - cross) / solver->slacks[k];
        solver->normal[form->bounds[k].variable] += form->bounds[k].sign * solver->dual_steps[k];
    }
    for (size_t j = 0; j < form->width; j++) {
        solver->step[j] = -scales[j] * solver->normal[j];
    }
    null_space_project_to_equations(&solver->space, solver->step);
    for (size_t j = 0; j < form->width; j++) {
        solver->normal[j] += form->fixed[j] ? 0 : solver->step[j] / scales[j];
        solver->step[j] *= scales[j];
    }
    for (size_t k = 0; k < form->count; k++) {
        solver->slack_steps[k] = -form->bounds[k].sign * solver->step[form->bounds[k].variable];
        solver->dual_steps[k] -=
            solver->duals[k] * (1 + solver->slack_steps[k] / solver->slacks[k]);
    }
}

typedef struct {
    double primal, dual;
    double gap; /* after the step */
} StepLengths;

/* Goes this share of the way to the boundary, and at most a whole step. */
static StepLengths find_lengths(const PrimalDual *solver, double share) {
    const size_t count = solver->form->count;
    StepLengths lengths = {
        .primal = fmin(1, share / largest_ratio(count, -1, solver->slack_steps, solver->slacks)),
        .dual = fmin(1, share / largest_ratio(count, -1, solver->dual_steps, solver->duals))};
    if (solver->ridge > 0) {
        lengths.primal = lengths.dual = fmin(lengths.primal, lengths.dual);
    }
    for (size_t k = 0; k < count; k++) {
        lengths.gap += (solver->slacks[k] + lengths.primal * solver->slack_steps[k]) *
                       (solver->duals[k] + lengths.dual * solver->dual_steps[k]);
    }
    return lengths;
}

static void move_point(PrimalDual *solver, double length) {
    const StandardForm *form = solver->form;
    adabco_add_scaled(form->width, solver->z, length, solver->step, solver->z);
    for (size_t k = 0; k < form->count; k++) {
        const Bound *bound = &form->bounds[k];
        solver->slacks[k] += length * solver->slack_steps[k];
        if (solver->slacks[k] > RESOLVED * fabs(bound->limit)) {
            const double slack = bound->limit - bound->sign * solver->z[bound->variable];
            solver->slacks[k] = slack > 0 ? slack : solver->slacks[k];
        } else {
            solver->z[bound->variable] = bound->sign * (bound->limit - solver->slacks[k]);
        }
    }
}

static AdabcoStatus take_step(PrimalDual *solver, double share, bool with_objective) {
    const StandardForm *form = solver->form;
    const StepLengths lengths = find_lengths(solver, share);
    if (!isfinite(lengths.gap + adabco_sum(form->width, solver->step)) || lengths.gap <= 0) {
        return adabco_fail(solver->space.context,
                           "the interior-point method broke down on the polytope");
    }
    const double fall = largest_ratio(form->count, -1, solver->slack_steps, solver->slacks);
    const double rise = largest_ratio(form->count, 1, solver->slack_steps, solver->slacks);
    solver->feasible = lengths.primal == 1 && fall <= 1 - SPARE;
    solver->change = fmax(fmax(fall, rise),
                          fmax(largest_ratio(form->count, -1, solver->dual_steps, solver->duals),
                               largest_ratio(form->count, 1, solver->dual_steps, solver->duals)));
    move_point(solver, lengths.primal);
    adabco_add_scaled(form->count, solver->duals, lengths.dual, solver->dual_steps, solver->duals);
    solver->gap = lengths.gap;
    /* Without an objective, the rounding errors of this update would act as one. */
    if (with_objective) {
        adabco_add_scaled(form->width, solver->gradient, -lengths.dual, solver->normal,
                          solver->gradient);
        adabco_add_scaled(form->dim, solver->gradient, lengths.primal * solver->ridge, solver->step,
                          solver->gradient);
    }
    return ADABCO_OK;
}

AdabcoStatus primal_dual_descend(PrimalDual *solver) {
    const StandardForm *form = solver->form;
    ADABCO_TRY(factor(solver));
    find_step(solver, 0, false);
    const StepLengths predicted = find_lengths(solver, 1);
    const double centring = pow(fmin(1, fmax(1e-2, predicted.gap / solver->gap)), 3);
    /* The second-order term of a predictor that is blocked at once is misleading. */
    const bool trusted = fmin(predicted.primal, predicted.dual) > 0.01;
    const double share = trusted ? centring : fmax(centring, 0.3);
    find_step(solver, share * solver->gap / (double)form->count, trusted);
    return take_step(solver, 1 - fmin(0.05, fmax(centring, 1e-2)),
                     adabco_norm(form->width, solver->gradient) > 0);
}

AdabcoStatus primal_dual_center(PrimalDual *solver) {
    ADABCO_TRY(factor(solver));
    find_step(solver, 1, false);
    return take_step(solver, 0.9, false);
}
