#include "domains/polytope/presolve/reduction.h"

#include "core/context.h"
#include "core/group.h"
#include "domains/polytope/presolve/refusals.h"
#include "linalg/lapack.h"

#include <string.h>

enum { REFINEMENTS = 2 };

/* An equality this close to the span of the others adds nothing to them. */
static const double DEPENDENCE = 1e-10;

AdabcoStatus reduction_create(AdabcoContext *context, const Constraints *constraints,
                              Reduction *reduction) {
    const size_t count = constraints->count, dim = constraints->dim;
    *reduction = (Reduction){.constraints = constraints,
                             .roles = adabco_allocate(context, count, sizeof(Role)),
                             .measures = adabco_allocate(context, count, sizeof(RowMeasure)),
                             .x = adabco_doubles(context, dim),
                             .facets = adabco_allocate(context, count, sizeof(size_t)),
                             .columns = adabco_allocate(context, dim, sizeof(size_t)),
                             .values = adabco_doubles(context, dim)};
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; constraints->equal && i < count; i++) {
        reduction->roles[i] = constraints->equal[i] ? ROLE_EQUALITY : ROLE_FACET;
    }
    return ADABCO_OK;
}

/* Of the row in the reduction's buffer. Pythagoras is quick for a sparse row, unless it cancels. */
static double flat_length(const Reduction *reduction, size_t entries, double length,
                          double *dense) {
    const size_t dim = reduction->constraints->dim;
    double square = length * length;
    for (size_t j = 0; j < hull_codimension(reduction->hull); j++) {
        const double *normal = hull_normals(reduction->hull) + j * dim;
        double along = 0;
        for (size_t k = 0; k < entries; k++) {
            along += reduction->values[k] * normal[reduction->columns[k]];
        }
        square -= along * along;
    }
    if (square >= 1e-2 * length * length) {
        return sqrt(square);
    }
    memset(dense, 0, dim * sizeof *dense);
    for (size_t k = 0; k < entries; k++) {
        dense[reduction->columns[k]] = reduction->values[k];
    }
    hull_flatten(reduction->hull, dim, dense);
    return adabco_norm(dim, dense);
}

/* Leaves the row in the reduction's buffer. Extended precision makes refinement worth while. */
static RowMeasure measure_row(const Reduction *reduction, size_t row, size_t *entries) {
    RowMeasure measure = {0};
    *entries = constraints_read(reduction->constraints, row, reduction->columns, reduction->values,
                                &measure.bound);
    long double slack = measure.bound;
    double magnitude = fabs(measure.bound);
    for (size_t k = 0; k < *entries; k++) {
        const double coordinate = reduction->x[reduction->columns[k]];
        slack -= (long double)reduction->values[k] * coordinate;
        magnitude += fabs(reduction->values[k] * coordinate);
    }
    measure.slack = (double)slack;
    measure.magnitude = magnitude;
    measure.length = adabco_norm(*entries, reduction->values);
    return measure;
}

AdabcoStatus reduction_measure(AdabcoContext *context, Reduction *reduction) {
    const Constraints *constraints = reduction->constraints;
    const size_t count = constraints->count, ranks = (size_t)context->ranks;
    const size_t rank = (size_t)context->rank;
    double *dense = adabco_doubles(context, constraints->dim);
    ADABCO_TRY(adabco_allocated(context));
    memset(reduction->measures, 0, count * sizeof *reduction->measures);
    for (size_t i = count * rank / ranks; i < count * (rank + 1) / ranks; i++) {
        size_t entries = 0;
        RowMeasure *measure = &reduction->measures[i];
        *measure = measure_row(reduction, i, &entries);
        if (reduction->roles[i] == ROLE_FACET) {
            measure->flat_length = flat_length(reduction, entries, measure->length, dense);
        }
    }
    adabco_release(context, dense);
    adabco_sum_over_ranks(context, (double *)reduction->measures,
                          count * (sizeof(RowMeasure) / sizeof(double)));
    for (size_t i = 0; i < count; i++) {
        const RowMeasure *measure = &reduction->measures[i];
        if (measure->length > 0 && fabs(measure->bound) > FARTHEST_FACET * measure->length) {
            return refuse_far_constraint(context, constraints);
        }
    }
    return ADABCO_OK;
}

double reduction_tolerance(const Reduction *reduction, size_t row) {
    const RowMeasure *measure = &reduction->measures[row];
    return 1e-9 * measure->magnitude +
           1e-13 * measure->length * adabco_norm(reduction->constraints->dim, reduction->x);
}

static bool is_equality(Role role) {
    return role == ROLE_EQUALITY || role == ROLE_NEW_EQUALITY;
}

static size_t count_equalities(const Reduction *reduction) {
    size_t count = 0;
    for (size_t i = 0; i < reduction->constraints->count; i++) {
        count += is_equality(reduction->roles[i]);
    }
    return count;
}

/* Writes entry j of the k-th unit normal to zeroed matrix[k * row_step + j * column_step]. */
static void copy_equalities(const Reduction *reduction, size_t row_step, size_t column_step,
                            double *matrix, double *residuals) {
    for (size_t i = 0, k = 0; i < reduction->constraints->count; i++) {
        if (!is_equality(reduction->roles[i])) {
            continue;
        }
        size_t entries = 0;
        const RowMeasure measure = measure_row(reduction, i, &entries);
        for (size_t e = 0; e < entries; e++) {
            matrix[k * row_step + reduction->columns[e] * column_step] =
                reduction->values[e] / measure.length;
        }
        if (residuals) {
            residuals[k] = entries ? measure.slack / measure.length : 0;
        }
        k++;
    }
}

static AdabcoStatus step_to_equalities(AdabcoContext *context, Reduction *reduction, size_t count) {
    const size_t dim = reduction->constraints->dim, longer = count > dim ? count : dim;
    const int rows = (int)count, columns = (int)dim, stride = (int)longer, one = 1;
    const int work_size = 70 * (columns + 2);
    double *matrix = adabco_doubles(context, count * dim), *step = adabco_doubles(context, longer);
    double *work = adabco_doubles(context, (size_t)work_size);
    int *pivots = adabco_allocate(context, dim, sizeof *pivots), rank = 0, info = 0;
    ADABCO_TRY(adabco_allocated(context));
    copy_equalities(reduction, 1, count, matrix, step);
    if (adabco_norm(count, step) > 0) {
        dgelsy_(&rows, &columns, &one, matrix, &rows, step, &stride, pivots, &DEPENDENCE, &rank,
                work, &work_size, &info);
        adabco_add_scaled(dim, reduction->x, 1, step, reduction->x);
    }
    group_broadcast(context, reduction->x, dim * sizeof(double), 0);
    return ADABCO_OK;
}

AdabcoStatus reduction_meet_equalities(AdabcoContext *context, Reduction *reduction) {
    const size_t count = count_equalities(reduction);
    for (int pass = 0; count > 0 && pass < REFINEMENTS; pass++) {
        AdabcoContext scratch = context_scratch(context);
        ADABCO_TRY(
            context_finish(&scratch, context, step_to_equalities(&scratch, reduction, count)));
    }
    return ADABCO_OK;
}

AdabcoStatus reduction_hull(AdabcoContext *context, const Reduction *reduction, size_t extra,
                            const Hull **hull) {
    const size_t count = count_equalities(reduction), dim = reduction->constraints->dim + extra;
    double *normals = adabco_doubles(context, count * dim);
    ADABCO_TRY(adabco_allocated(context));
    copy_equalities(reduction, dim, 1, normals, NULL);
    ADABCO_TRY(hull_create(context, dim, count, normals, DEPENDENCE, hull));
    adabco_release(context, normals);
    return ADABCO_OK;
}
