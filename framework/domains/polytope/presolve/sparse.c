#include "domains/polytope/presolve/sparse.h"

#include "core/context.h"
#include "domains/polytope/bounds.h"
#include "domains/polytope/polytope.h"
#include "domains/polytope/presolve/refusals.h"
#include "linalg/sparse/hull.h"
#include "solvers/sparse_center.h"

#include <string.h>

/* A linear program's work for each entry of the rows and the factor, in `support_cost`'s units. */
static const double PROGRAM_COST = 1000;

typedef struct {
    const Constraints *constraints;
    const StandardForm *form;
    const PrimalDual *solver;
    const SparseHull *hull;
} Presolved;

static AdabcoStatus explain(AdabcoContext *context, const Constraints *constraints,
                            CenterVerdict verdict) {
    static const Refusal refusals[] = {[CENTER_EMPTY] = REFUSAL_EMPTY,
                                       [CENTER_POINT] = REFUSAL_POINT,
                                       [CENTER_UNBOUNDED] = REFUSAL_UNBOUNDED,
                                       [CENTER_TOO_THIN] = REFUSAL_THIN,
                                       [CENTER_NOT_FOUND] = REFUSAL_BADLY_SCALED};
    return verdict == CENTER_FOUND ? ADABCO_OK
                                   : refuse_polytope(context, constraints, refusals[verdict]);
}

/* The equalities are the rows that have no variable of their own, or a fixed one. */
static AdabcoStatus list_equalities(AdabcoContext *context, const StandardForm *form,
                                    SparseMatrix *equalities) {
    const SparseMatrix *rows = &form->equations.rows;
    *equalities = (SparseMatrix){.width = form->dim};
    for (size_t i = 0; i < rows->height; i++) {
        const size_t start = rows->starts[i], end = rows->starts[i + 1];
        if (start == end ||
            (rows->columns[end - 1] >= form->dim && !form->fixed[rows->columns[end - 1]])) {
            continue;
        }
        for (size_t k = start; k < end && rows->columns[k] < form->dim; k++) {
            sparse_add_entry(context, equalities, rows->columns[k], rows->values[k]);
        }
        sparse_end_row(context, equalities);
    }
    return adabco_allocated(context);
}

static AdabcoStatus keep_program(AdabcoContext *owner, const Presolved *presolved,
                                 SparseProgram *program, double *radius) {
    const StandardForm *form = presolved->form;
    const PrimalDual *solver = presolved->solver;
    Bound *bounds = adabco_allocate(owner, form->count, sizeof *bounds);
    bool *fixed = adabco_allocate(owner, form->width, sizeof *fixed);
    ADABCO_TRY(adabco_allocated(owner));
    Elimination independent = {0};
    ADABCO_TRY(eliminate(owner, &form->equations, solver->space.scales, solver->z, &independent));
    if (!independent.consistent) { /* earlier tests were made at points that may be far larger */
        return refuse_polytope(owner, presolved->constraints, REFUSAL_EMPTY);
    }
    program->form = *form;
    program->form.equations = independent.equations;
    program->form.bounds = memcpy(bounds, form->bounds, form->count * sizeof *bounds);
    program->form.fixed = memcpy(fixed, form->fixed, form->width * sizeof *fixed);
    return sparse_program_enclose(owner, solver, program, radius);
}

static size_t read_facet(void *source, size_t row, size_t *columns, double *values) {
    const Presolved *presolved = source;
    double bound = 0;
    return constraints_read(presolved->constraints, presolved->form->bounds[row].constraint,
                            columns, values, &bound);
}

/* A row's length within the hull is known for a single entry, and otherwise bounded from above. */
static AdabcoStatus measure_facets(AdabcoContext *context, const Presolved *presolved,
                                   Polytope *polytope) {
    const size_t dim = polytope->region.dim;
    size_t *columns = adabco_allocate(context, dim, sizeof *columns);
    double *values = adabco_doubles(context, dim), *variances = adabco_doubles(context, dim);
    ADABCO_TRY(adabco_allocated(context));
    const NullSpace *euclidean = &presolved->hull->euclidean;
    ADABCO_TRY(context_report(euclidean->context, null_space_variances(euclidean, variances),
                              &context->error));
    for (size_t i = 0; i < polytope->region.count; i++) {
        const size_t length =
            constraints_read(presolved->constraints, presolved->form->bounds[i].constraint, columns,
                             values, &polytope->bounds[i]);
        double sum = 0, slack = polytope->bounds[i];
        for (size_t k = 0; k < length; k++) {
            sum += fabs(values[k]) * sqrt(variances[columns[k]]);
            slack -= values[k] * polytope->center[columns[k]];
        }
        polytope->lengths[i] = fmin(sum, adabco_norm(length, values));
        polytope->slacks[i] = slack;
        if (!(slack > 0)) {
            return refuse_polytope(context, presolved->constraints, REFUSAL_THIN);
        }
    }
    return ADABCO_OK;
}

static void set_enclosure(const SparseProgram *program, double radius, Enclosure *enclosure) {
    const size_t dim = program->form.dim;
    memcpy(enclosure->lower, program->lower, dim * sizeof(double));
    memcpy(enclosure->upper, program->upper, dim * sizeof(double));
    enclosure->known = true;
    enclosure->radius =
        fmin(radius, farthest_corner(dim, program->lower, program->upper, program->center));
}

static AdabcoStatus keep_body(AdabcoContext *owner, Presolved *presolved,
                              const Equations *equalities, AdabcoBody *body) {
    const StandardForm *form = presolved->form;
    SparseProgram *program = adabco_allocate(owner, 1, sizeof *program);
    ADABCO_TRY(adabco_allocated(owner));
    double radius = 0;
    ADABCO_TRY(keep_program(owner, presolved, program, &radius));
    Elimination independent = {0};
    ADABCO_TRY(eliminate(owner, equalities, presolved->solver->space.scales, NULL, &independent));
    ADABCO_TRY(sparse_hull_create(owner, &independent.equations.rows, program->form.fixed,
                                  &presolved->hull));
    AdabcoRows *rows = NULL;
    ADABCO_TRY(rows_create(owner, form->count, form->dim, read_facet, presolved, &rows));
    ADABCO_TRY(polytope_allocate(
        owner, (Region){form->dim, form->count, rows, &presolved->hull->base}, body));
    Polytope *polytope = body->details;
    polytope->sparse = program;
    const NormalEquations *normal = presolved->solver->space.normal;
    body->support_cost =
        SOLVER_OVERHEAD + PROGRAM_COST * (double)(form->count + normal->scaled.entries +
                                                  (size_t)normal->starts[normal->scaled.height]);
    memcpy(polytope->center, program->center, form->dim * sizeof(double));
    set_enclosure(program, radius, &polytope->rough);
    set_enclosure(program, radius, &polytope->tight);
    return ADABCO_OK;
}

AdabcoStatus presolve_sparse(AdabcoContext *context, AdabcoContext *owner,
                             const Constraints *constraints, StandardForm *form, AdabcoBody *body) {
    PrimalDual solver;
    CenterVerdict verdict = CENTER_FOUND;
    form->fixed = adabco_allocate(context, form->width, sizeof(bool));
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(find_sparse_center(context, form, constraints->center, &solver, &verdict));
    ADABCO_TRY(explain(context, constraints, verdict));
    Presolved presolved = {.constraints = constraints, .form = form, .solver = &solver};
    Equations equalities = {0};
    ADABCO_TRY(list_equalities(context, form, &equalities.rows));
    ADABCO_TRY(
        context_report(owner, keep_body(owner, &presolved, &equalities, body), &context->error));
    return measure_facets(context, &presolved, body->details);
}
