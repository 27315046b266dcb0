#include "solvers/sparse_program.h"

#include "core/context.h"

#include <adabco/kernel.h>
#include <string.h>

enum { STEP_LIMIT = 300, PROPAGATION_PASSES = 4 };

/* On the gap, relative to the fall of the objective from the centre. */
static const double TOLERANCE = 2e-11, EXHAUSTED = 1e-18, ROUNDING = 1e-14;

/* The most by which a point may miss an equation, relative to its terms, and beyond the centre's
 * own miss. */
static const double WORST_MISS = 1e-11;

/* On the gap of a projection that rounding stops early, relative to its squared length. */
static const double WORST_PROJECTION_GAP = 1e-5;

/* Limits are widened by these shares, for the errors of the centre and of sums. */
static const double CENTER_MARGIN = 1.01, SUM_MARGIN = 1e-12;

/* An equation limits each of its variables, given the limits of the others. */
static void propagate_row(const Equations *equations, size_t i, SparseProgram *program) {
    const SparseMatrix *rows = &equations->rows;
    double least = 0, most = 0, size = equations->sizes[i];
    for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
        const double a = rows->values[k] * program->lower[rows->columns[k]];
        const double b = rows->values[k] * program->upper[rows->columns[k]];
        least += fmin(a, b);
        most += fmax(a, b);
        size += fmax(fabs(a), fabs(b));
    }
    const double below = fmax(equations->sides[i] - least, 0) + SUM_MARGIN * size;
    const double above = fmax(most - equations->sides[i], 0) + SUM_MARGIN * size;
    for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
        const size_t j = rows->columns[k];
        const double value = rows->values[k], lower = program->lower[j], upper = program->upper[j];
        program->upper[j] = fmin(upper, lower + (value > 0 ? below : above) / fabs(value));
        program->lower[j] = fmax(lower, upper - (value > 0 ? above : below) / fabs(value));
    }
}

/* The Dikin ellipsoid at the centre, enlarged by the number of bounds, contains the set. */
AdabcoStatus sparse_program_enclose(AdabcoContext *context, const PrimalDual *solver,
                                    SparseProgram *program, double *radius) {
    const StandardForm *form = &program->form;
    double *variances = solver->step;
    program->center = adabco_doubles(context, form->width);
    program->lower = adabco_doubles(context, form->width);
    program->upper = adabco_doubles(context, form->width);
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(context_report(solver->space.context,
                              null_space_variances(&solver->space, variances), &context->error));
    const double enlargement = CENTER_MARGIN * (double)form->count;
    *radius = enlargement * sqrt(adabco_sum(form->dim, variances));
    standard_form_limits(form, program->lower, program->upper);
    for (size_t j = 0; j < form->width; j++) {
        const double distance = enlargement * sqrt(variances[j]);
        program->center[j] = solver->z[j];
        program->lower[j] = fmax(program->lower[j], solver->z[j] - distance);
        program->upper[j] = fmin(program->upper[j], solver->z[j] + distance);
    }
    for (int pass = 0; pass < PROPAGATION_PASSES; pass++) {
        for (size_t i = 0; i < form->equations.rows.height; i++) {
            propagate_row(&form->equations, i, program);
        }
    }
    return ADABCO_OK;
}

/* On the set, the solver's gradient gives the same differences as the objective's. So the objective
 * can fall from z by no more than that linear function can within the limits. */
static double proven_gap(const SparseProgram *program, const PrimalDual *solver) {
    double gap = 0;
    for (size_t j = 0; j < program->form.width; j++) {
        const double limit = solver->gradient[j] > 0 ? program->lower[j] : program->upper[j];
        gap += solver->gradient[j] * (solver->z[j] - limit);
    }
    return fmax(gap, 0);
}

static bool meets_equations(const SparseProgram *program, const double *z) {
    const Equations *equations = &program->form.equations;
    const SparseMatrix *rows = &equations->rows;
    bool meets = true;
    for (size_t i = 0; meets && i < rows->height; i++) {
        double miss = equations->sides[i], central_miss = miss, size = equations->sizes[i];
        for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
            const size_t j = rows->columns[k];
            miss -= rows->values[k] * z[j];
            central_miss -= rows->values[k] * program->center[j];
            size += fabs(rows->values[k]) * (fabs(z[j]) + fabs(program->center[j]));
        }
        meets = fabs(miss) <= fabs(central_miss) + WORST_MISS * size;
    }
    return meets;
}

/* Near a degenerate vertex, rounding may take a step off the equations. That ends the solve. */
static AdabcoStatus descend(const SparseProgram *program, PrimalDual *solver) {
    ADABCO_TRY(primal_dual_descend(solver));
    return meets_equations(program, solver->z) ? ADABCO_OK : ADABCO_FAILED;
}

static AdabcoStatus start(AdabcoContext *context, const SparseProgram *program,
                          const double *direction, PrimalDual *solver) {
    const StandardForm *form = &program->form;
    ADABCO_TRY(primal_dual_create(context, form, solver));
    solver->space.starts_feasible = true;
    memcpy(solver->z, program->center, form->width * sizeof(double));
    for (size_t j = 0; j < form->dim; j++) {
        solver->gradient[j] = form->fixed[j] ? 0 : -direction[j];
    }
    return ADABCO_OK;
}

/* The objective's fall across the Dikin ellipsoid. Removing the gradient's normal part, which may
 * be far larger, leaves an equivalent objective. */
static AdabcoStatus measure_fall(PrimalDual *solver, double *fall) {
    const StandardForm *form = solver->form;
    const double *scales = solver->space.scales;
    primal_dual_start(solver, 1);
    primal_dual_weigh(solver);
    ADABCO_TRY(null_space_refactor(&solver->space));
    for (size_t j = 0; j < form->width; j++) {
        solver->step[j] = scales[j] * solver->gradient[j];
    }
    const double whole = adabco_norm(form->width, solver->step);
    null_space_project(&solver->space, 1, solver->step);
    *fall = adabco_norm(form->width, solver->step);
    for (size_t j = 0; *fall <= 1e-14 * whole && j < form->width; j++) {
        solver->gradient[j] = form->fixed[j] ? 0 : solver->step[j] / scales[j];
    }
    return ADABCO_OK;
}

static AdabcoStatus maximize(AdabcoContext *context, const SparseProgram *program,
                             const double *direction, double *x, double *gap) {
    const size_t dim = program->form.dim;
    PrimalDual solver;
    double fall = 0;
    ADABCO_TRY(start(context, program, direction, &solver));
    ADABCO_TRY(measure_fall(&solver, &fall));
    memcpy(x, program->center, dim * sizeof *x);
    *gap = proven_gap(program, &solver);
    primal_dual_start(&solver, fall);
    for (int step = 0; fall > 0 && step < STEP_LIMIT; step++) {
        const AdabcoStatus status = descend(program, &solver);
        if (status == ADABCO_FAILED) {
            break;
        }
        ADABCO_TRY(status);
        const double latest = proven_gap(program, &solver);
        if (latest < *gap) {
            *gap = latest;
            memcpy(x, solver.z, dim * sizeof *x);
        }
        const double value = adabco_dot(dim, direction, solver.z);
        const double rise = fmax(value - adabco_dot(dim, direction, program->center), fall);
        if (*gap <= TOLERANCE * fmin(rise, fmax(fabs(value), 1e-5 * rise)) ||
            solver.gap <= EXHAUSTED * rise) {
            break;
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus find_support(AdabcoContext *context, const SparseProgram *program,
                                 const double *direction, double *bound, double *x) {
    const size_t dim = program->form.dim;
    double *best = adabco_doubles(context, dim);
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(maximize(context, program, direction, best, bound));
    for (size_t j = 0; j < dim; j++) {
        *bound += ROUNDING * fabs(direction[j] * best[j]);
    }
    *bound += adabco_dot(dim, direction, best);
    memcpy(x, best, dim * sizeof *x);
    return ADABCO_OK;
}

AdabcoStatus sparse_program_maximize(AdabcoContext *context, const SparseProgram *program,
                                     const double *direction, double *bound, double *x) {
    AdabcoContext scratch = context_scratch(context);
    return context_finish(&scratch, context, find_support(&scratch, program, direction, bound, x));
}

/* Replaces `offset` by each iterate whose gap is below *gap, which then follows it. */
static AdabcoStatus approach(AdabcoContext *context, const SparseProgram *program,
                             const double *target, bool keeps_rows, double *offset, double *gap) {
    const size_t dim = program->form.dim;
    PrimalDual solver;
    ADABCO_TRY(start(context, program, target, &solver));
    solver.ridge = 1;
    solver.space.keeps_rows = keeps_rows;
    primal_dual_start(&solver, adabco_dot(dim, target, target) / (double)program->form.count);
    /* The squared error is at most twice the duality gap. */
    for (int step = 0; step<STEP_LIMIT && * gap> 1e-20 * adabco_dot(dim, offset, offset); step++) {
        const AdabcoStatus status = descend(program, &solver);
        if (status != ADABCO_OK) {
            return status == ADABCO_FAILED ? ADABCO_OK : status;
        }
        if (solver.gap < *gap) {
            adabco_add_scaled(dim, solver.z, -1, program->center, offset);
            *gap = solver.gap;
        }
    }
    return ADABCO_OK;
}

/* Where rewritten rows have left the equations early, the given ones may go further. */
static AdabcoStatus project(AdabcoContext *context, const SparseProgram *program, double *offset) {
    const size_t dim = program->form.dim;
    double *target = adabco_doubles(context, dim), gap = adabco_dot(dim, offset, offset);
    ADABCO_TRY(adabco_allocated(context));
    memcpy(target, offset, dim * sizeof *offset);
    memset(offset, 0, dim * sizeof *offset);
    ADABCO_TRY(approach(context, program, target, false, offset, &gap));
    if (gap > 1e-12 * adabco_dot(dim, offset, offset)) {
        ADABCO_TRY(approach(context, program, target, true, offset, &gap));
    }
    return gap <= WORST_PROJECTION_GAP * adabco_dot(dim, offset, offset)
               ? ADABCO_OK
               : adabco_fail(context, "rounding error prevents a projection onto the polytope");
}

AdabcoStatus sparse_program_project(AdabcoContext *context, const SparseProgram *program,
                                    double *offset) {
    AdabcoContext scratch = context_scratch(context);
    return context_finish(&scratch, context, project(&scratch, program, offset));
}
