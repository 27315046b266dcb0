/* tr(F'HF) for a dense factor, part by part, remembering what does not change between rounds. */
#include "linalg/dense/factor.h"
#include "linalg/lapack.h"
#include "linalg/matrix.h"

#include <adabco/kernel.h>
#include <string.h>

static double identity_trace(const AdabcoContext *context, DenseFactor *factor) {
    const Cyclic *basis = &factor->basis;
    double *sum = &factor->known.identity_trace;
    if (*sum == 0 && factor->scales) {
        *sum = adabco_dot(factor->n, factor->scales, factor->scales);
    } else if (*sum == 0) {
        *sum = adabco_dot(basis->rows.held * basis->columns.held, basis->values, basis->values);
        adabco_sum_over_ranks(context, sum, 1);
    }
    return *sum;
}

static const double *inverse_diagonal(const AdabcoContext *context, DenseFactor *factor) {
    const size_t dim = factor->base.dim;
    if (factor->known.diagonal) {
        return factor->inverse_diagonal;
    }
    memset(factor->inverse_diagonal, 0, dim * sizeof(double));
    for (size_t column = 0; column < factor->n; column += PANEL_WIDTH) {
        const size_t width = dense_root_columns(context, factor, column);
        add_squares(dim, width, factor->panel, factor->inverse_diagonal);
    }
    factor->known.diagonal = true;
    return factor->inverse_diagonal;
}

static double low_rank_trace(const AdabcoContext *context, const DenseFactor *factor,
                             const AdabcoMatrix *matrix) {
    const size_t dim = factor->base.dim;
    double sum = 0;
    for (size_t from = 0; from < matrix->rank; from += PANEL_WIDTH) {
        const size_t width = smaller(PANEL_WIDTH, matrix->rank - from);
        memcpy(factor->panel, matrix->vectors + from * dim, width * dim * sizeof(double));
        dense_root_apply_transpose(context, factor, width, factor->panel, factor->other_panel);
        for (size_t j = 0; j < width; j++) {
            const double *image = factor->other_panel + j * dim;
            sum += matrix->weights[from + j] * adabco_dot(factor->n, image, image);
        }
    }
    return sum;
}

/* Both ignore the matrix's scale. */
static double structured_trace(const AdabcoContext *context, DenseFactor *factor,
                               const AdabcoMatrix *matrix) {
    double sum = low_rank_trace(context, factor, matrix);
    if (matrix->identity != 0) {
        sum += matrix->identity * identity_trace(context, factor);
    }
    if (matrix->diagonal) {
        sum += adabco_dot(factor->base.dim, matrix->diagonal, inverse_diagonal(context, factor));
    }
    return sum;
}

static double general_trace(const AdabcoContext *context, DenseFactor *factor, AdabcoMatrix unit) {
    const size_t dim = factor->base.dim;
    double sum = 0;
    unit.scale = 1;
    for (size_t column = 0; column < factor->n; column += PANEL_WIDTH) {
        const size_t width = dense_root_columns(context, factor, column);
        matrix_multiply(context, &unit, 1, dim, width, factor->panel, factor->other_panel);
        sum += adabco_dot(dim * width, factor->panel, factor->other_panel);
    }
    return sum;
}

AdabcoStatus dense_factor_trace(AdabcoContext *context, Factor *base, const AdabcoMatrix *matrix,
                                double *trace) {
    DenseFactor *factor = (DenseFactor *)base;
    if (!matrix) {
        *trace = identity_trace(context, factor);
        return ADABCO_OK;
    }
    if (matrix->fixed && matrix_same_parts(matrix, &factor->known.fixed)) {
        *trace = matrix->scale * factor->known.fixed_trace;
        return ADABCO_OK;
    }
    double sum = adabco_matrix_is_structured(matrix) ? structured_trace(context, factor, matrix)
                                                     : general_trace(context, factor, *matrix);
    if (sum < 0) {
        AdabcoMatrix unit = *matrix;
        unit.scale = 1;
        ADABCO_TRY(
            matrix_round_trace(context, &unit, base->dim, identity_trace(context, factor), &sum));
    }
    if (matrix->fixed) {
        factor->known.fixed = *matrix;
        factor->known.fixed_trace = sum;
    }
    *trace = matrix->scale * sum;
    return ADABCO_OK;
}
