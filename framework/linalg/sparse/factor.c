/* Each row with several entries gets a variable of its own, and an equation that ties the two. The
 * metric is then diagonal in z = (x, those variables), and every operation is a projection onto the
 * null space of the scaled equations. No root of the metric is formed: the projection of a standard
 * normal vector, at length 1 and scaled back, has the law of F u. */
#include "linalg/kinds.h"
#include "linalg/sparse/sampling.h"

#include "core/context.h"
#include "linalg/rows.h"
#include "linalg/sparse/hull.h"

#include <adabco/kernel.h>
#include <string.h>

bool sparse_factor_takes(const AdabcoMatrix *term, const AdabcoRows *facets) {
    AdabcoMatrix rest = *term;
    rest.rows = rest.rows == facets ? NULL : rest.rows;
    return adabco_matrix_is_structured(&rest) && rest.rank == 0;
}

static AdabcoStatus compute(AdabcoContext *context, Factor *base, const AdabcoMatrix *terms,
                            size_t count) {
    SparseFactor *self = (SparseFactor *)base;
    double *scales = self->space.scales, *roots = self->inverse_scales;
    memset(roots, 0, self->width * sizeof *roots);
    for (const AdabcoMatrix *term = terms; term < terms + count; term++) {
        if (!sparse_factor_takes(term, self->facets)) {
            return adabco_fail(context,
                               "the metric is no longer sparse; set geometry.factor=eigen");
        }
        for (size_t j = 0; (term->identity != 0 || term->diagonal) && j < base->dim; j++) {
            roots[j] += term->scale * (term->identity + (term->diagonal ? term->diagonal[j] : 0));
        }
        for (size_t i = 0; term->rows && i < self->count; i++) {
            roots[self->variables[i]] += term->scale * term->row_weights[i] * self->squares[i];
        }
    }
    for (size_t j = 0; j < self->width; j++) {
        roots[j] = sqrt(roots[j]);
        scales[j] = j < base->dim && self->fixed && self->fixed[j] ? 0 : 1 / roots[j];
    }
    if (!isfinite(adabco_sum(self->width, roots))) {
        return adabco_fail(context, "the metric is not finite and positive definite");
    }
    self->has_variances = false;
    ADABCO_TRY(
        context_report(self->space.context, null_space_factor(&self->space), &context->error));
    for (size_t j = 0; j < self->width; j++) {
        roots[j] = scales[j] > 0 ? 1 / scales[j] : 0;
    }
    return ADABCO_OK;
}

static void solve(const AdabcoContext *context, Factor *base, const double *b, double *x) {
    (void)context;
    const SparseFactor *self = (const SparseFactor *)base;
    const double *scales = self->space.scales;
    for (size_t j = 0; j < base->dim; j++) {
        self->vector[j] = scales[j] * b[j];
    }
    memset(self->vector + base->dim, 0, (self->width - base->dim) * sizeof(double));
    null_space_project(&self->space, 1, self->vector);
    for (size_t j = 0; j < base->dim; j++) {
        x[j] = scales[j] * self->vector[j];
    }
}

/* For any matrix H, a column of the inverse at a time. */
static AdabcoStatus trace_by_columns(AdabcoContext *context, Factor *base,
                                     const AdabcoMatrix *matrix, double *result) {
    double *column = ((SparseFactor *)base)->lanes, *product = column + base->dim;
    *result = 0;
    for (size_t j = 0; j < base->dim; j++) {
        memset(column, 0, base->dim * sizeof *column);
        column[j] = 1;
        solve(context, base, column, column);
        ADABCO_TRY(adabco_matrix_apply(context, matrix, base->dim, column, product));
        *result += product[j];
    }
    return ADABCO_OK;
}

static AdabcoStatus trace(AdabcoContext *context, Factor *base, const AdabcoMatrix *matrix,
                          double *result) {
    SparseFactor *self = (SparseFactor *)base;
    AdabcoMatrix term = matrix ? *matrix : (AdabcoMatrix){.scale = 1, .identity = 1};
    const size_t rank = term.rank;
    term.rank = 0;
    if (!sparse_factor_takes(&term, self->facets)) {
        return trace_by_columns(context, base, matrix, result);
    }
    if (!self->has_variances) {
        ADABCO_TRY(context_report(self->space.context,
                                  null_space_variances(&self->space, self->variances),
                                  &context->error));
        self->has_variances = true;
    }
    double sum = term.identity * adabco_sum(base->dim, self->variances);
    sum += term.diagonal ? adabco_dot(base->dim, term.diagonal, self->variances) : 0;
    for (size_t i = 0; term.rows && i < self->count; i++) {
        sum += term.row_weights[i] * self->squares[i] * self->variances[self->variables[i]];
    }
    for (size_t k = 0; k < rank; k++) {
        solve(context, base, term.vectors + k * base->dim, self->lanes);
        sum += term.weights[k] * adabco_dot(base->dim, term.vectors + k * base->dim, self->lanes);
    }
    *result = fmax(term.scale * sum, 0);
    return ADABCO_OK;
}

/* Every rank gets all the rows. */
static AdabcoStatus gather_rows(AdabcoContext *context, const AdabcoRows *rows, SparseMatrix *out) {
    const size_t count = adabco_rows_count(rows);
    size_t first = 0, held = 0, total = 0, before = 0;
    adabco_rows_local_range(rows, &first, &held);
    size_t *columns = adabco_allocate(context, out->width, sizeof *columns);
    double *values = adabco_doubles(context, out->width), *lengths = adabco_doubles(context, count);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = first; i < first + held; i++) {
        lengths[i] = (double)rows_read_local(rows, i, columns, values);
    }
    adabco_sum_over_ranks(context, lengths, count);
    for (size_t i = 0; i < count; i++) {
        before += i < first ? (size_t)lengths[i] : 0;
        total += (size_t)lengths[i];
    }
    double *pairs = adabco_doubles(context, 2 * total), *pair = pairs;
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = first; i < first + held; i++) {
        const size_t length = rows_read_local(rows, i, columns, values);
        for (size_t k = 0; k < length; k++, before++) {
            pairs[2 * before] = (double)columns[k];
            pairs[2 * before + 1] = values[k];
        }
    }
    adabco_sum_over_ranks(context, pairs, 2 * total);
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < (size_t)lengths[i]; k++, pair += 2) {
            sparse_add_entry(context, out, (size_t)pair[0], pair[1]);
        }
        sparse_end_row(context, out);
    }
    return adabco_allocated(context);
}

static AdabcoStatus add_facets(AdabcoContext *context, AdabcoContext *scratch, SparseFactor *self) {
    SparseMatrix facets = {.width = self->base.dim}, *rows = &self->equations.rows;
    ADABCO_TRY(gather_rows(scratch, self->facets, &facets));
    for (size_t i = 0; i < facets.height; i++) {
        const bool single = sparse_row_length(&facets, i) == 1;
        const double coefficient = single ? facets.values[facets.starts[i]] : 1;
        self->squares[i] = coefficient * coefficient;
        self->variables[i] = single ? facets.columns[facets.starts[i]] : (uint32_t)rows->width++;
        if (!single) {
            sparse_add_entries(context, rows, &facets, i);
            sparse_add_entry(context, rows, self->variables[i], -1);
            sparse_end_row(context, rows);
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus add_equalities(AdabcoContext *context, SparseFactor *self) {
    const SparseHull *sparse = sparse_hull_of(self->base.hull);
    const Hull *hull = sparse ? NULL : self->base.hull;
    SparseMatrix *rows = &self->equations.rows;
    ADABCO_TRY(hull_explicit(context, self->base.dim, &hull));
    for (size_t i = 0; i < hull_codimension(hull); i++) {
        const double *normal = hull_normals(hull) + i * self->base.dim;
        for (size_t j = 0; j < self->base.dim; j++) {
            if (normal[j] != 0) {
                sparse_add_entry(context, rows, j, normal[j]);
            }
        }
        sparse_end_row(context, rows);
    }
    for (size_t i = 0; sparse && i < sparse->equations.rows.height; i++) {
        sparse_add_entries(context, rows, &sparse->equations.rows, i);
        sparse_end_row(context, rows);
    }
    self->fixed = sparse ? sparse->fixed : NULL;
    self->equalities = rows->height;
    return adabco_allocated(context);
}

AdabcoStatus sparse_factor_create(AdabcoContext *context, size_t dim, const Hull *hull,
                                  const AdabcoRows *facets, Factor **factor) {
    static const FactorOperations operations = {
        .compute = compute, .solve = solve, .trace = trace, .sample = sparse_factor_sample};
    const size_t count = facets ? adabco_rows_count(facets) : 0;
    SparseFactor *self = adabco_allocate(context, 1, sizeof *self);
    ADABCO_TRY(adabco_allocated(context));
    *self = (SparseFactor){
        .base = {.operations = &operations, .kind = FACTOR_SPARSE, .dim = dim, .hull = hull},
        .facets = facets,
        .count = count,
        .variables = adabco_allocate(context, count, sizeof(uint32_t)),
        .squares = adabco_doubles(context, count),
        .equations = {.rows = {.width = dim}}};
    *factor = &self->base;
    ADABCO_TRY(add_equalities(context, self));
    if (facets) {
        AdabcoContext scratch = context_scratch(context);
        ADABCO_TRY(context_finish(&scratch, context, add_facets(context, &scratch, self)));
    }
    self->width = self->equations.rows.width;
    self->base.best_block = SPARSE_LANES;
    self->base.further_entries = self->width - dim;
    self->inverse_scales = adabco_doubles(context, self->width);
    self->lanes = adabco_doubles(context, SPARSE_LANES * self->width);
    self->vector = adabco_doubles(context, self->width);
    self->variances = adabco_doubles(context, self->width);
    return null_space_create(context, &self->equations, &self->space);
}
