#include "linalg/sparse/null_space.h"

#include "core/context.h"

#include <float.h>
#include <math.h>

/* Below this pivot, the rows are rewritten. Each refinement gains about pivot / DBL_EPSILON. */
static const double LEAST_PIVOT = 1e-9;

static const double FREE_SCALE = 1e5; /* times the largest of the others */

enum { MOST_CORRECTIONS = 4 };

AdabcoStatus null_space_create(AdabcoContext *context, const Equations *given, NullSpace *space) {
    const SparseMatrix *rows = &given->rows;
    *space = (NullSpace){.context = context,
                         .given = given,
                         .scales = adabco_doubles(context, rows->width),
                         .units = adabco_doubles(context, rows->width)};
    ADABCO_TRY(adabco_allocated(context));
    return sparse_column_units(context, rows, space->units);
}

static void limit_free_scales(const NullSpace *space) {
    const size_t width = space->given->rows.width;
    double largest = 0;
    size_t free = 0;
    for (size_t j = 0; j < width; j++) {
        free += space->scales[j] == INFINITY;
    }
    for (size_t j = 0; free > 0 && j < width; j++) {
        largest = fmax(largest, isinf(space->scales[j]) ? 0 : space->scales[j] / space->units[j]);
    }
    for (size_t j = 0; free > 0 && j < width; j++) {
        if (space->scales[j] == INFINITY) {
            space->scales[j] = FREE_SCALE * (largest > 0 ? largest : 1) * space->units[j];
        }
    }
}

AdabcoStatus null_space_eliminate(AdabcoContext *owner, NullSpace *space, Elimination *result) {
    limit_free_scales(space);
    return eliminate(owner, space->given, space->scales, space->point, result);
}

AdabcoStatus null_space_adopt(NullSpace *space, const Equations *equations) {
    normal_release(space->context, &space->rewritten);
    space->normal = &space->rewritten;
    return normal_create(space->context, equations, space->normal);
}

static AdabcoStatus rewrite(AdabcoContext *scratch, NullSpace *space) {
    Elimination result = {0};
    const AdabcoStatus status = null_space_eliminate(scratch, space, &result);
    ADABCO_TRY(context_report(scratch, status, &space->context->error));
    return null_space_adopt(space, &result.equations);
}

AdabcoStatus null_space_refactor(NullSpace *space) {
    limit_free_scales(space);
    if (!space->normal) {
        if (!space->plain.values) {
            ADABCO_TRY(normal_create(space->context, space->given, &space->plain));
        }
        space->normal = &space->plain;
    }
    normal_factor(space->normal, space->scales);
    if (space->normal->least_pivot >= (space->keeps_rows ? DBL_MIN : LEAST_PIVOT)) {
        return ADABCO_OK;
    }
    AdabcoContext scratch = context_scratch(space->context);
    const AdabcoStatus status = rewrite(&scratch, space);
    context_close(&scratch);
    ADABCO_TRY(status);
    normal_factor(space->normal, space->scales);
    if (space->normal->least_pivot > 0) {
        return ADABCO_OK;
    }
    return adabco_fail(space->context, "the polytope's equations are too ill conditioned to "
                                       "factor in double precision");
}

AdabcoStatus null_space_factor(NullSpace *space) {
    const bool first = !space->plain.values;
    space->normal = NULL;
    ADABCO_TRY(null_space_refactor(space));
    if (first && space->normal == &space->rewritten) {
        normal_release(space->context, &space->plain);
        space->plain = space->rewritten;
        space->rewritten = (NormalEquations){0};
        space->normal = &space->plain;
    }
    return ADABCO_OK;
}

static void project(const NullSpace *space, size_t lanes, bool with_targets, double *x) {
    for (int pass = 0;
         pass < MOST_CORRECTIONS && !normal_residuals(space->normal, lanes, x, with_targets);
         pass++) {
        normal_correct(space->normal, lanes, x);
    }
}

void null_space_project(const NullSpace *space, size_t lanes, double *x) {
    project(space, lanes, false, x);
}

void null_space_project_to_equations(const NullSpace *space, double *x) {
    project(space, 1, true, x);
}

/* A miss that rounding explains counts as none: it may be more than the variables can move. */
void null_space_measure_point(const NullSpace *space) {
    const Equations *equations = &space->normal->equations;
    const SparseMatrix *rows = &equations->rows;
    const bool trusted = !space->starts_feasible || space->normal != &space->rewritten;
    for (size_t i = 0; i < rows->height; i++) {
        long double miss = equations->sides[i];
        double size = equations->sizes[i];
        for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
            const double term = rows->values[k] * space->point[rows->columns[k]];
            miss -= term;
            size += fabs(term);
        }
        const bool real = trusted && fabs((double)miss) > 4 * DBL_EPSILON * size;
        space->normal->targets[i] = real ? (double)miss * space->normal->row_scales[i] : 0;
    }
}

AdabcoStatus null_space_variances(const NullSpace *space, double *variances) {
    ADABCO_TRY(normal_leverages(space->context, space->normal, variances));
    const double rounding = 100 * DBL_EPSILON / space->normal->least_pivot;
    for (size_t j = 0; j < space->given->rows.width; j++) {
        const double error = rounding * space->normal->copy_counts[j];
        const double share = fmin(fmax(1 - variances[j], 0) + error, 1);
        variances[j] = share * space->scales[j] * space->scales[j];
    }
    return ADABCO_OK;
}
