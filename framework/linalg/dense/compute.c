/* Computing a dense factor, and making sure that it is right.
 *
 * Assembling A rounds away its small eigenvalues: the factor's relative error is eps cond(A).
 * Multiplying by A part by part loses only eps sqrt(cond(A)). So every factor is tested that way,
 * and one that fails is refined as in shifted CholeskyQR3 (Fukaya et al.): G'AG is formed by such
 * products and factored in its turn. Eigenvectors then come from the singular vectors of G. */
#include "core/context.h"
#include "core/group.h"
#include "linalg/dense/factor.h"
#include "linalg/lapack.h"
#include "linalg/matrix.h"

#include <adabco/kernel.h>
#include <string.h>

/* Errors in G'AG = I: one that needs no refinement, and the most that refinement may leave. */
static const double TRUSTED_ERROR = 1e-7, ACCEPTED_ERROR = 1e-3;

enum { MOST_REFINEMENTS = 5 };

typedef struct {
    const AdabcoMatrix *terms;
    size_t count;
} Metric;

static AdabcoStatus not_definite(AdabcoContext *context) {
    return adabco_fail(context, "the metric is not positive definite, or is too ill conditioned "
                                "to factor in double precision");
}

/* (I - V W') A (I - W V') = A - V Z' - Z V', where Z = A W - V (W'A W) / 2. */
static void reduce_to_hull(const AdabcoContext *context, const DenseFactor *factor, Metric metric,
                           Cyclic *target) {
    const size_t dim = factor->base.dim, count = dim - factor->n;
    const double *w, *v;
    hull_reflections(factor->base.hull, &w, &v);
    double *z = factor->hull_work, *core = z + dim * count;
    for (size_t from = 0; from < count; from += PANEL_WIDTH) {
        matrix_multiply(context, metric.terms, metric.count, dim,
                        smaller(PANEL_WIDTH, count - from), w + from * dim, z + from * dim);
    }
    blas_multiply('T', 'N', count, count, dim, 1, w, dim, z, dim, 0, core, count);
    blas_multiply('N', 'N', factor->n, count, count, -0.5, v, dim, core, count, 1, z, dim);
    cyclic_add_outer(target, -1, NULL, count, v, z, dim);
    cyclic_add_outer(target, -1, NULL, count, z, v, dim);
}

/* LAPACK passes NaNs through with no complaint. */
static AdabcoStatus check_finite(AdabcoContext *context, const Cyclic *matrix) {
    double sum = adabco_sum(matrix->rows.held * matrix->columns.held, matrix->values);
    adabco_sum_over_ranks(context, &sum, 1);
    return isfinite(sum) ? ADABCO_OK : adabco_fail(context, "the metric is not finite");
}

static AdabcoStatus assemble(AdabcoContext *context, const DenseFactor *factor, Metric metric,
                             Cyclic *target) {
    cyclic_clear(target);
    for (size_t k = 0; k < metric.count; k++) {
        matrix_assemble(context, &metric.terms[k], factor->base.dim, SHAPE_UPPER, factor->panel,
                        target);
    }
    if (factor->base.hull) {
        reduce_to_hull(context, factor, metric, target);
    }
    return check_finite(context, target);
}

/* Replaces vectors in factor->panel by G'N'A times them. */
static void multiply_back(const AdabcoContext *context, DenseFactor *factor, Metric metric,
                          size_t width) {
    matrix_multiply(context, metric.terms, metric.count, factor->base.dim, width, factor->panel,
                    factor->other_panel);
    dense_root_apply_transpose(context, factor, width, factor->other_panel, factor->panel);
}

/* |G'AG p - p| for the probe p. Its entries are near 1, so this estimates the Frobenius norm. */
static double probe_error(const AdabcoContext *context, DenseFactor *factor, Metric metric) {
    memcpy(factor->other_panel, factor->probe, factor->n * sizeof(double));
    dense_root_apply(context, factor, 1, factor->other_panel, factor->panel);
    multiply_back(context, factor, metric, 1);
    adabco_add_scaled(factor->n, factor->panel, -1, factor->probe, factor->panel);
    return adabco_norm(factor->n, factor->panel);
}

static double largest_diagonal(const AdabcoContext *context, const Cyclic *matrix) {
    double largest = 0;
    for (size_t i = 0; i < matrix->order; i++) {
        const double *entry = cyclic_diagonal(matrix, i);
        largest = entry ? fmax(largest, *entry) : largest;
    }
    group_maximum(context, &largest, 1);
    return largest;
}

/* Factors the matrix plus the least multiple of I that makes up for rounding errors. */
static AdabcoStatus shifted_cholesky(AdabcoContext *context, Cyclic *matrix, Cyclic *spare,
                                     bool *shifted) {
    const double largest = largest_diagonal(context, matrix);
    const double shifts[] = {0, 1e-14, 1e-11, 1e-8, 1e-4};
    cyclic_copy(matrix, spare);
    for (size_t k = 0; k < sizeof shifts / sizeof *shifts; k++) {
        const AdabcoMatrix shift = {.scale = largest, .identity = shifts[k]};
        cyclic_copy(spare, matrix);
        matrix_assemble(context, &shift, matrix->order, SHAPE_UPPER, NULL, matrix);
        if (decompose_cholesky(context, matrix, NULL)) {
            *shifted = k > 0;
            return ADABCO_OK;
        }
    }
    return not_definite(context);
}

static AdabcoStatus refine(AdabcoContext *context, DenseFactor *factor, Metric metric,
                           Cyclic *congruent, bool *shifted) {
    cyclic_clear(congruent);
    for (size_t column = 0; column < factor->n; column += PANEL_WIDTH) {
        const size_t width = dense_root_columns(context, factor, column);
        multiply_back(context, factor, metric, width);
        cyclic_add_columns(congruent, column + width, column, width, factor->panel,
                           factor->base.dim);
    }
    ADABCO_TRY(check_finite(context, congruent));
    ADABCO_TRY(shifted_cholesky(context, congruent, &factor->basis, shifted));
    triangle_multiply(context, congruent, &factor->triangle);
    triangle_invert(context, &factor->triangle, &factor->basis);
    return ADABCO_OK;
}

/* `factor` is in Cholesky form. */
static AdabcoStatus refined_cholesky(AdabcoContext *context, DenseFactor *factor, Metric metric) {
    Cyclic congruent;
    ADABCO_TRY(group_agree(context, cyclic_create(context, factor->n, &congruent)));
    bool shifted;
    ADABCO_TRY(assemble(context, factor, metric, &factor->triangle));
    ADABCO_TRY(shifted_cholesky(context, &factor->triangle, &factor->basis, &shifted));
    triangle_invert(context, &factor->triangle, &factor->basis);
    double error = shifted ? INFINITY : probe_error(context, factor, metric);
    for (int pass = 0; pass < MOST_REFINEMENTS && !(error <= TRUSTED_ERROR); pass++) {
        const double before = error;
        ADABCO_TRY(refine(context, factor, metric, &congruent, &shifted));
        error = shifted ? INFINITY : probe_error(context, factor, metric);
        if (before < 1 && error <= ACCEPTED_ERROR) {
            break; /* G'AG was well conditioned, so another pass would gain nothing */
        }
    }
    return error <= ACCEPTED_ERROR || factor->base.best_effort ? ADABCO_OK : not_definite(context);
}

static AdabcoStatus refined_eigen(AdabcoContext *context, DenseFactor *factor, Metric metric) {
    DenseFactor cholesky = *factor;
    cholesky.shape = SHAPE_UPPER;
    cholesky.scales = NULL;
    cholesky.triangle = factor->basis;
    ADABCO_TRY(group_agree(context, cyclic_create(context, factor->n, &cholesky.basis)));
    ADABCO_TRY(refined_cholesky(context, &cholesky, metric));
    ADABCO_TRY(decompose_singular(context, &cholesky.basis, factor->scales, &factor->basis));
    return probe_error(context, factor, metric) <= ACCEPTED_ERROR ? ADABCO_OK
                                                                  : not_definite(context);
}

static bool decompose(const AdabcoContext *context, DenseFactor *factor) {
    if (factor->base.kind == FACTOR_CHOLESKY) {
        if (!decompose_cholesky(context, &factor->triangle, &factor->basis)) {
            return false;
        }
        if (!factor->base.unchecked) {
            triangle_invert(context, &factor->triangle, &factor->basis);
        }
        return true;
    }
    /* Memory is what limits a distributed run, so the solver and the panels take turns with it. */
    double *panels[] = {factor->panel, factor->basis.row_panel, factor->basis.column_panel};
    for (size_t k = 0; context->ranks > 1 && k < sizeof panels / sizeof *panels; k++) {
        context_discard(panels[k]);
    }
    const bool solved = decompose_eigen(context, &factor->solver, factor->scales, &factor->basis);
    if (context->ranks > 1) {
        context_discard(factor->solver.work);
    }
    if (!solved || !(factor->scales[0] > 0)) {
        return false;
    }
    for (size_t i = 0; i < factor->n; i++) {
        factor->scales[i] = 1 / sqrt(factor->scales[i]);
    }
    return true;
}

static AdabcoStatus compute(AdabcoContext *context, DenseFactor *factor, Metric metric) {
    const bool eigen = factor->base.kind == FACTOR_EIGEN;
    ADABCO_TRY(
        assemble(context, factor, metric, eigen ? &factor->solver.input : &factor->triangle));
    if (factor->base.unchecked) {
        return decompose(context, factor) ? ADABCO_OK : not_definite(context);
    }
    if (decompose(context, factor) && probe_error(context, factor, metric) <= TRUSTED_ERROR) {
        return ADABCO_OK;
    }
    AdabcoContext scratch = context_scratch(context);
    return context_finish(&scratch, context,
                          eigen ? refined_eigen(&scratch, factor, metric)
                                : refined_cholesky(&scratch, factor, metric));
}

AdabcoStatus dense_factor_compute(AdabcoContext *context, Factor *base, const AdabcoMatrix *terms,
                                  size_t count) {
    DenseFactor *factor = (DenseFactor *)base;
    memset(&factor->known, 0, sizeof factor->known);
    factor->updated = false;
    factor->scales = factor->root_values;
    factor->shape = factor->scales ? SHAPE_FULL : SHAPE_UPPER;
    if (factor->n == 0) {
        return ADABCO_OK;
    }
    ADABCO_TRY(compute(context, factor, (Metric){terms, count}));
    if (factor->scales) {
        memcpy(factor->unshifted_scales, factor->scales, factor->n * sizeof(double));
    }
    return ADABCO_OK;
}
