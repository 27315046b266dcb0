/* Phase one: maximise t subject to a_i . x + |a_i| t <= b_i and a cap on t. A positive t gives an
 * interior point and a negative maximum means that there is none. At a maximum of zero the duals
 * sum to 1 and prove that facet i is within gap / dual_i of every point of the set. */
#include "core/context.h"
#include "domains/polytope/presolve/reduction.h"
#include "solvers/interior.h"

#include <stdlib.h>

/* All relative to the size of the point. */
static const double LEAST_DEPTH = 1e-13, FINAL_GAP = 1e-15, FLATNESS = 1e-9;

typedef struct {
    Reduction *reduction;
    size_t dim, facets;
    Interior solver;
    double start_depth;
    double least_size; /* stands in for the size of a point near the origin */
} Search;

/* Unit rows, so that the duals are comparable. */
static size_t read_row(void *source, size_t row, size_t *columns, double *values) {
    const Search *search = source;
    size_t entries = 0;
    if (row < search->facets) {
        const size_t index = search->reduction->facets[row];
        double bound = 0;
        entries = constraints_read(search->reduction->constraints, index, columns, values, &bound);
        adabco_scale(entries, 1 / search->reduction->measures[index].length, values, values);
    }
    columns[entries] = search->dim;
    values[entries] = 1;
    return entries + 1;
}

/* Starts below every facet by a typical distance: a median, which far-off facets cannot spoil. */
static void choose_start(Search *search, double *slacks, double *sizes) {
    const double noise = LEAST_DEPTH * adabco_norm(search->dim, search->reduction->x);
    size_t count = 0;
    double nearest = INFINITY;
    for (size_t i = 0; i < search->facets; i++) {
        const RowMeasure *measure = &search->reduction->measures[search->reduction->facets[i]];
        slacks[i] = measure->slack / measure->length;
        nearest = fmin(nearest, slacks[i]);
        if (fabs(slacks[i]) > noise) {
            sizes[count++] = fabs(slacks[i]);
        }
    }
    qsort(sizes, count, sizeof *sizes, compare_reals);
    const double typical = count ? sizes[(count - 1) / 2] : fmax(1, noise / LEAST_DEPTH);
    const double margin = fmax(typical, fabs(nearest));
    search->least_size = count ? fmax(sizes[0], 1e-6 * margin) : typical;
    search->start_depth = nearest - margin;
    slacks[search->facets] = 2 * margin;
    for (size_t i = 0; i <= search->facets; i++) {
        slacks[i] -= search->start_depth;
    }
}

static AdabcoStatus start(AdabcoContext *context, Search *search) {
    const size_t dim = search->dim + 1, count = search->facets + 1;
    double *slacks = adabco_doubles(context, count), *sizes = adabco_doubles(context, count);
    double *direction = adabco_doubles(context, dim);
    ADABCO_TRY(adabco_allocated(context));
    AdabcoRows *rows = NULL;
    const Hull *hull = NULL;
    ADABCO_TRY(rows_create(context, count, dim, read_row, search, &rows));
    ADABCO_TRY(reduction_hull(context, search->reduction, 1, &hull));
    ADABCO_TRY(interior_create(context, (Region){dim, count, rows, hull}, &search->solver));
    choose_start(search, slacks, sizes);
    direction[search->dim] = 1;
    double duals = 0;
    for (size_t i = 0; i < count; i++) {
        duals += 1 / slacks[i];
    }
    return interior_start(context, &search->solver, NULL, direction, slacks, (double)count / duals);
}

static double point_size(const Search *search) {
    double size = search->least_size;
    for (size_t j = 0; j < search->dim; j++) {
        size = fmax(size, fabs(search->reduction->x[j] + search->solver.x[j]));
    }
    return size;
}

static double current_depth(const Search *search) {
    return search->start_depth + search->solver.x[search->dim];
}

/* Whether t is above rounding, and within a factor of about ten of its maximum. */
static bool is_deep(const Search *search) {
    const double depth = current_depth(search);
    const double noise = LEAST_DEPTH * fmax(point_size(search), fabs(search->start_depth));
    return depth > noise && search->solver.gap <= 10 * depth;
}

static Depth mark_tight_facets(const Search *search) {
    const double size = point_size(search);
    const Interior *solver = &search->solver;
    if (current_depth(search) + solver->gap < -FLATNESS * size) {
        /* The duals rule out points only as far away as the depth over their residual. */
        const double residual = adabco_norm(search->dim + 1, solver->residual);
        return residual <= LEAST_DEPTH ? DEPTH_EMPTY : DEPTH_EMPTY_NEARBY;
    }
    Depth depth = DEPTH_UNCLEAR;
    for (size_t i = 0; i < search->facets; i++) {
        if (fmax(solver->gap, FINAL_GAP * size) <= FLATNESS * size * solver->duals[i]) {
            search->reduction->roles[search->reduction->facets[i]] = ROLE_NEW_EQUALITY;
            depth = DEPTH_FLAT;
        }
    }
    return depth;
}

static AdabcoStatus run(AdabcoContext *context, Search *search, Depth *depth) {
    ADABCO_TRY(start(context, search));
    Interior *solver = &search->solver;
    for (int step = 0; step < INTERIOR_STEP_LIMIT; step++) {
        if (is_deep(search) || solver->gap <= FINAL_GAP * point_size(search)) {
            break;
        }
        const AdabcoStatus status = interior_step(context, solver);
        if (status == ADABCO_FAILED) {
            break;
        }
        ADABCO_TRY(status);
    }
    const bool proven = adabco_norm(search->dim + 1, solver->residual) <= 1e-7;
    *depth = DEPTH_INTERIOR;
    if (!is_deep(search)) {
        *depth = proven ? mark_tight_facets(search) : DEPTH_UNCLEAR;
    }
    adabco_add_scaled(search->dim, search->reduction->x, 1, solver->x, search->reduction->x);
    return ADABCO_OK;
}

AdabcoStatus phase_one(AdabcoContext *context, Reduction *reduction, Depth *depth) {
    AdabcoContext scratch = context_scratch(context);
    Search search = {.reduction = reduction,
                     .dim = reduction->constraints->dim,
                     .facets = reduction->facet_count};
    return context_finish(&scratch, context, run(&scratch, &search, depth));
}
