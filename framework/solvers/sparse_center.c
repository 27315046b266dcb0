/* Phase one is the interior-point method with no objective. Either a step ends inside the set, or
 * some slacks fall with the gap while their duals do not: those bounds hold with equality on the
 * whole set. Their variables are fixed, elimination finds what that determines, and the method goes
 * on. If the set is empty, this ends in a contradiction. */
#include "solvers/sparse_center.h"

#include "core/context.h"

#include <adabco/kernel.h>
#include <string.h>

enum { PHASE_ONE_LIMIT = 500, NEWTON_LIMIT = 200 };

/* A slack counts as zero below these shares of its limit, and of the smallest number in the data.
 */
static const double TIGHT = 1e-12, TIGHT_AT_ZERO = 1e-16;

static const double VIOLATION = 1e-9; /* allowed, relative to the terms of a bound */
static const double TOLERANCE = 1e-11, ROUNDING_FLOOR = 1e-3;
static const double DIVERGED = 1e20; /* times the largest number in the data */

typedef struct {
    AdabcoContext *context;
    StandardForm *form;
    PrimalDual *solver;
    CenterVerdict verdict;
    double smallest, largest; /* of the limits and sides that are not 0, in the columns' units */
    double *values, *sizes;   /* as in an Elimination */
} Search;

static void note_datum(Search *search, double size) {
    if (size > 0 && isfinite(size)) {
        search->smallest = search->largest > 0 ? fmin(search->smallest, size) : size;
        search->largest = fmax(search->largest, size);
    }
}

static void measure_data(Search *search) {
    const StandardForm *form = search->form;
    const SparseMatrix *rows = &form->equations.rows;
    const double *units = search->solver->space.units;
    for (size_t k = 0; k < form->count; k++) {
        note_datum(search, fabs(form->bounds[k].limit) / units[form->bounds[k].variable]);
    }
    for (size_t i = 0; i < rows->height; i++) {
        double length = 0;
        for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
            length = fmax(length, fabs(rows->values[k]) * units[rows->columns[k]]);
        }
        note_datum(search, fabs(form->equations.sides[i]) / length);
    }
    note_datum(search, search->largest > 0 ? 0 : 1);
}

/* Starts each variable midway between its bounds, or far inside a single one. */
static void choose_start(Search *search) {
    StandardForm *form = search->form;
    double *lower = search->values, *upper = search->sizes, *z = search->solver->z;
    standard_form_limits(form, lower, upper);
    for (size_t j = 0; j < form->width; j++) {
        const double far = search->largest * search->solver->space.units[j];
        const double width = upper[j] - lower[j], size = fmax(fabs(lower[j]), fabs(upper[j]));
        if (isinf(width)) {
            z[j] = isfinite(lower[j]) ? lower[j] + far : isfinite(upper[j]) ? upper[j] - far : 0;
            continue;
        }
        z[j] = lower[j] + width / 2;
        form->fixed[j] = width <= 1e-15 * size;
        if (!form->fixed[j] && width <= 10 * TIGHT * size) {
            search->verdict = CENTER_TOO_THIN;
        }
    }
}

/* The bounds of fixed variables are checked and removed. */
static void drop_bounds(Search *search) {
    StandardForm *form = search->form;
    PrimalDual *solver = search->solver;
    size_t kept = 0;
    for (size_t k = 0; k < form->count; k++) {
        const Bound bound = form->bounds[k];
        double *value = &solver->z[bound.variable];
        if (!form->fixed[bound.variable]) {
            solver->slacks[kept] = solver->slacks[k];
            solver->duals[kept] = solver->duals[k];
            form->bounds[kept++] = bound;
        } else if (bound.sign * *value > bound.limit) {
            const double size = fabs(bound.limit) + search->sizes[bound.variable];
            if (bound.sign * *value - bound.limit > VIOLATION * size) {
                search->verdict = CENTER_EMPTY;
            }
            *value = bound.sign * bound.limit;
        }
    }
    form->count = kept;
    solver->gap = adabco_dot(kept, solver->slacks, solver->duals);
}

static AdabcoStatus eliminate_once(AdabcoContext *scratch, Search *search, bool *again) {
    StandardForm *form = search->form;
    PrimalDual *solver = search->solver;
    Elimination result = {.values = search->values, .sizes = search->sizes};
    drop_bounds(search);
    primal_dual_weigh(solver);
    ADABCO_TRY(null_space_eliminate(scratch, &solver->space, &result));
    size_t varying = 0;
    *again = false;
    for (size_t j = 0; j < form->width; j++) {
        if (!isnan(result.values[j])) {
            *again = form->fixed[j] = true;
            solver->z[j] = result.values[j];
        }
        varying += !form->fixed[j];
    }
    if (!result.consistent) {
        search->verdict = CENTER_EMPTY;
    } else if (!*again && varying == 0 && search->verdict == CENTER_FOUND) {
        search->verdict = CENTER_POINT;
    }
    return *again ? ADABCO_OK
                  : context_report(search->context,
                                   null_space_adopt(&solver->space, &result.equations),
                                   &scratch->error);
}

/* Follows up the fixing of variables, and leaves the solver independent equations. */
static AdabcoStatus simplify(Search *search) {
    for (bool again = true; again && search->verdict == CENTER_FOUND;) {
        AdabcoContext scratch = context_scratch(search->context);
        ADABCO_TRY(
            context_finish(&scratch, search->context, eliminate_once(&scratch, search, &again)));
    }
    return ADABCO_OK;
}

/* A dual y proves that its slack is nowhere much more than the mean product over y. */
static bool fix_tight_bounds(Search *search) {
    StandardForm *form = search->form;
    PrimalDual *solver = search->solver;
    const double product = solver->gap / (double)form->count;
    bool found = false;
    for (size_t k = 0; k < form->count; k++) {
        const Bound *bound = &form->bounds[k];
        const size_t j = bound->variable;
        const double zero =
            TIGHT * fabs(bound->limit) + TIGHT_AT_ZERO * search->smallest * solver->space.units[j];
        if (solver->slacks[k] <= zero && product <= 100 * zero * solver->duals[k]) {
            found = form->fixed[j] = true;
            solver->z[j] = bound->sign * bound->limit + 0;
        }
    }
    return found;
}

static AdabcoStatus find_interior(Search *search) {
    PrimalDual *solver = search->solver;
    for (int step = 0; search->verdict == CENTER_FOUND && search->form->count > 0; step++) {
        const AdabcoStatus status = primal_dual_descend(solver);
        if (status == ADABCO_FAILED || step == PHASE_ONE_LIMIT) {
            search->verdict = CENTER_NOT_FOUND;
            break;
        }
        ADABCO_TRY(status);
        if (fix_tight_bounds(search)) {
            ADABCO_TRY(simplify(search));
        } else if (solver->feasible) {
            break;
        }
    }
    return ADABCO_OK;
}

/* The set holds a line if the equations leave the variables without bounds any freedom. */
static AdabcoStatus look_for_line(AdabcoContext *scratch, Search *search) {
    const StandardForm *form = search->form;
    const NullSpace *space = &search->solver->space;
    size_t unlimited = 0;
    primal_dual_weigh(search->solver);
    for (size_t j = 0; j < form->width; j++) {
        unlimited += space->scales[j] == INFINITY;
        space->scales[j] = space->scales[j] == INFINITY ? space->units[j] : 0;
    }
    Elimination result = {0};
    ADABCO_TRY(eliminate(scratch, &form->equations, space->scales, NULL, &result));
    search->verdict = result.equations.rows.height < unlimited ? CENTER_UNBOUNDED : CENTER_FOUND;
    return ADABCO_OK;
}

static bool has_diverged(const Search *search) {
    const PrimalDual *solver = search->solver;
    bool diverged = false;
    for (size_t j = 0; j < search->form->width; j++) {
        diverged |= fabs(solver->z[j]) > DIVERGED * search->largest * solver->space.units[j];
    }
    return diverged;
}

static AdabcoStatus find_center(Search *search) {
    PrimalDual *solver = search->solver;
    double previous = INFINITY;
    primal_dual_start(solver, 1);
    for (int step = 0; step < NEWTON_LIMIT; step++) {
        const AdabcoStatus status = primal_dual_center(solver);
        if (status == ADABCO_FAILED) {
            break;
        }
        ADABCO_TRY(status);
        const double change = solver->change;
        if (change * change <= TOLERANCE / 100 ||
            (change < ROUNDING_FLOOR && change > 0.9 * previous)) {
            return ADABCO_OK;
        }
        if (has_diverged(search)) {
            search->verdict = CENTER_UNBOUNDED;
            return ADABCO_OK;
        }
        previous = change;
    }
    search->verdict = CENTER_NOT_FOUND;
    return ADABCO_OK;
}

static AdabcoStatus search_for_center(Search *search) {
    for (;;) {
        ADABCO_TRY(find_interior(search));
        if (search->verdict == CENTER_FOUND) {
            AdabcoContext scratch = context_scratch(search->context);
            ADABCO_TRY(context_finish(&scratch, search->context, look_for_line(&scratch, search)));
        }
        ADABCO_TRY(search->verdict == CENTER_FOUND ? find_center(search) : ADABCO_OK);
        if (search->verdict != CENTER_FOUND || !fix_tight_bounds(search)) {
            return ADABCO_OK;
        }
        ADABCO_TRY(simplify(search));
    }
}

AdabcoStatus find_sparse_center(AdabcoContext *context, StandardForm *form, const double *known,
                                PrimalDual *solver, CenterVerdict *verdict) {
    Search search = {.context = context,
                     .form = form,
                     .solver = solver,
                     .values = adabco_doubles(context, form->width),
                     .sizes = adabco_doubles(context, form->width)};
    ADABCO_TRY(primal_dual_create(context, form, solver));
    measure_data(&search);
    choose_start(&search);
    memset(search.sizes, 0, form->width * sizeof(double));
    form->equations.value_sizes = search.sizes;
    if (known) {
        memcpy(solver->z, known, form->width * sizeof *known);
    }
    primal_dual_start(solver, 1);
    ADABCO_TRY(simplify(&search));
    ADABCO_TRY(known ? ADABCO_OK : search_for_center(&search));
    *verdict = search.verdict;
    if (search.verdict != CENTER_FOUND) {
        return ADABCO_OK;
    }
    primal_dual_start(solver, 1);
    primal_dual_weigh(solver);
    return null_space_refactor(&solver->space);
}
