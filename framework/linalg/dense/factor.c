#include "linalg/dense/factor.h"

#include "core/group.h"
#include "core/sizes.h"

#include <adabco/kernel.h>
#include <adabco/random.h>
#include <limits.h>
#include <string.h>

/* A shift must leave this share of every eigenvalue. */
static const double LEAST_SHIFTED_SHARE = 0.01;

static void reduce_all(const DenseFactor *factor, size_t width, double *panel) {
    const size_t dim = factor->base.dim;
    for (size_t j = 0; factor->base.hull && j < width; j++) {
        hull_reduce(factor->base.hull, dim, panel + j * dim, panel + j * dim);
    }
}

static void expand_all(const DenseFactor *factor, size_t width, double *panel) {
    const size_t dim = factor->base.dim;
    for (size_t j = 0; factor->base.hull && j < width; j++) {
        hull_expand(factor->base.hull, dim, panel + j * dim, panel + j * dim);
        hull_flatten(factor->pattern, dim, panel + j * dim);
    }
}

ADABCO_KERNEL static void multiply_by_scales(const DenseFactor *factor, size_t width,
                                             double *panel) {
    const double *scales = factor->scales;
    const size_t n = factor->n;
    for (size_t j = 0; scales && j < width; j++) {
        double *vector = panel + j * factor->base.dim;
#pragma omp simd
        for (size_t i = 0; i < n; i++) {
            vector[i] *= scales[i];
        }
    }
}

ADABCO_KERNEL static void divide(size_t count, const double *a, const double *b, double *out) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        out[i] = a[i] / b[i];
    }
}

static void apply_basis(const AdabcoContext *context, const DenseFactor *factor, char op,
                        size_t width, const double *panel, double *out) {
    cyclic_multiply(context, &factor->basis, factor->shape, op, width, panel, out,
                    factor->base.dim);
}

void dense_root_apply(const AdabcoContext *context, const DenseFactor *factor, size_t width,
                      double *panel, double *out) {
    multiply_by_scales(factor, width, panel);
    apply_basis(context, factor, 'N', width, panel, out);
    expand_all(factor, width, out);
}

void dense_root_apply_transpose(const AdabcoContext *context, const DenseFactor *factor,
                                size_t width, double *panel, double *out) {
    reduce_all(factor, width, panel);
    apply_basis(context, factor, 'T', width, panel, out);
    multiply_by_scales(factor, width, out);
}

size_t dense_root_columns(const AdabcoContext *context, DenseFactor *factor, size_t column) {
    const size_t dim = factor->base.dim, width = smaller(PANEL_WIDTH, factor->n - column);
    cyclic_read_columns(context, &factor->basis, column, width, factor->panel, dim);
    for (size_t j = 0; factor->scales && j < width; j++) {
        double *vector = factor->panel + j * dim;
        adabco_scale(factor->n, factor->scales[column + j], vector, vector);
    }
    expand_all(factor, width, factor->panel);
    return width;
}

static void solve_block(const AdabcoContext *context, Factor *base, size_t count, double *vectors) {
    const DenseFactor *factor = (const DenseFactor *)base;
    for (size_t from = 0; from < count; from += PANEL_WIDTH) {
        const size_t width = smaller(PANEL_WIDTH, count - from);
        double *panel = vectors + from * base->dim;
        dense_root_apply_transpose(context, factor, width, panel, factor->panel);
        dense_root_apply(context, factor, width, factor->panel, panel);
    }
}

static void solve(const AdabcoContext *context, Factor *base, const double *b, double *x) {
    const DenseFactor *factor = (const DenseFactor *)base;
    memmove(x, b, base->dim * sizeof *b);
    if (!base->unchecked || base->kind != FACTOR_CHOLESKY || factor->n == 0) {
        solve_block(context, base, 1, x);
        return;
    }
    reduce_all(factor, 1, x);
    triangle_solve(context, &factor->triangle, x);
    expand_all(factor, 1, x);
}

static void normalize(size_t n, double *vector) {
    const double norm = adabco_norm(n, vector);
    if (norm > 0) {
        adabco_scale(n, 1 / norm, vector, vector);
    } else { /* the normals were orthogonal to the hull */
        vector[0] = 1;
    }
}

static void sample_panel(const AdabcoContext *context, DenseFactor *factor, size_t width,
                         double *steps, double *duals) {
    const size_t dim = factor->base.dim;
    reduce_all(factor, width, steps);
    for (size_t j = 0; j < width; j++) {
        double *u = steps + j * dim;
        if (factor->base.unnormalized) {
            adabco_scale(factor->n, 1 / sqrt((double)factor->n), u, u);
        } else {
            normalize(factor->n, u);
        }
    }
    if (factor->updated) {
        memcpy(factor->panel, steps, width * dim * sizeof *steps);
        dense_root_apply(context, factor, width, factor->panel, steps);
        return;
    }
    if (factor->base.kind == FACTOR_EIGEN) {
        apply_basis(context, factor, 'T', width, steps, factor->panel);
        for (size_t j = 0; j < width; j++) {
            divide(factor->n, factor->panel + j * dim, factor->scales, steps + j * dim);
        }
        apply_basis(context, factor, 'N', width, steps, duals);
    } else {
        memcpy(factor->panel, steps, width * dim * sizeof *steps);
        cyclic_multiply(context, &factor->triangle, SHAPE_UPPER, 'T', width, steps, duals, dim);
    }
    expand_all(factor, width, duals);
    dense_root_apply(context, factor, width, factor->panel, steps);
}

static AdabcoStatus sample(AdabcoContext *context, Factor *base, size_t count, double *steps,
                           double *duals) {
    for (size_t from = 0; from < count; from += PANEL_WIDTH) {
        sample_panel(context, (DenseFactor *)base, smaller(PANEL_WIDTH, count - from),
                     steps + from * base->dim, duals + from * base->dim);
    }
    return ADABCO_OK;
}

static void spectrum(const Factor *base, double *eigenvalues) {
    const DenseFactor *factor = (const DenseFactor *)base;
    memcpy(eigenvalues, factor->root_values, factor->n * sizeof *eigenvalues);
}

static double root_trace(const Factor *base) {
    const DenseFactor *factor = (const DenseFactor *)base;
    return adabco_sum(factor->n, factor->root_values);
}

/* The probe fixes the eigenvector's sign, which would otherwise depend on the process grid. */
static void axis(const AdabcoContext *context, Factor *base, size_t index, double *step,
                 double *dual) {
    const DenseFactor *factor = (const DenseFactor *)base;
    cyclic_read_columns(context, &factor->basis, index, 1, step, base->dim);
    const double scale =
        copysign(factor->scales[index], adabco_dot(factor->n, step, factor->probe));
    expand_all(factor, 1, step);
    adabco_scale(base->dim, 1 / scale, step, dual);
    adabco_scale(base->dim, scale, step, step);
}

static AdabcoStatus row_lengths(AdabcoContext *context, Factor *base, const AdabcoRows *rows,
                                double *lengths) {
    DenseFactor *factor = (DenseFactor *)base;
    const size_t count = adabco_rows_count(rows);
    const bool triangular = factor->shape == SHAPE_UPPER && !base->hull;
    memset(lengths, 0, count * sizeof *lengths);
    for (size_t column = 0; column < factor->n; column += PANEL_WIDTH) {
        const size_t width = dense_root_columns(context, factor, column);
        rows_add_squares(rows, triangular ? column + width : base->dim, width, factor->panel,
                         lengths);
    }
    adabco_sum_over_ranks(context, lengths, count);
    for (size_t i = 0; i < count; i++) {
        lengths[i] = sqrt(lengths[i]);
    }
    return ADABCO_OK;
}

static bool shift(Factor *base, double amount) {
    DenseFactor *factor = (DenseFactor *)base;
    const double *scales = factor->unshifted_scales;
    if (factor->updated || !(1 + amount * scales[0] * scales[0] >= LEAST_SHIFTED_SHARE)) {
        return false;
    }
    for (size_t i = 0; i < factor->n; i++) {
        factor->scales[i] = scales[i] / sqrt(1 + amount * scales[i] * scales[i]);
    }
    memset(&factor->known, 0, sizeof factor->known);
    return true;
}

#define DENSE_OPERATIONS                                                                           \
    .compute = dense_factor_compute, .solve = solve, .solve_block = solve_block,                   \
    .trace = dense_factor_trace, .sample = sample, .row_lengths = row_lengths,                     \
    .update = dense_factor_update

static const FactorOperations CHOLESKY = {DENSE_OPERATIONS};
static const FactorOperations EIGEN = {DENSE_OPERATIONS, .spectrum = spectrum,
                                       .root_trace = root_trace, .axis = axis, .shift = shift};

static double held_entries(size_t order, int ranks) {
    const Cyclic first = cyclic_layout(order, 0, ranks);
    return (double)first.rows.held * (double)first.columns.held;
}

double dense_factor_bytes(FactorKind kind, size_t dim, int ranks) {
    const Cyclic first = cyclic_layout(dim, 0, ranks);
    const bool eigen = kind != FACTOR_CHOLESKY;
    const double matrices = eigen && ranks == 1 ? 1 : 2;
    const double panels = PANEL_WIDTH * (double)(2 * dim + first.rows.held + first.columns.held);
    return sizeof(double) * (matrices * held_entries(dim, ranks) + panels +
                             (eigen ? eigen_work_size(dim, ranks) : 0));
}

/* pdsyevd calls pdgemr2d, which up to ScaLAPACK 2.2.1 counts a rank's bytes in an int. */
static bool fits_32_bits(FactorKind kind, size_t n, int ranks) {
    if (kind != FACTOR_EIGEN) {
        return held_entries(n, ranks) <= INT_MAX;
    }
    return eigen_work_size(n, ranks) <= INT_MAX &&
           (ranks == 1 || sizeof(double) * held_entries(n, ranks) <= INT_MAX);
}

AdabcoStatus dense_factor_check(AdabcoContext *context, FactorKind kind, size_t n, int ranks) {
    if (fits_32_bits(kind, n, ranks)) {
        return ADABCO_OK;
    }
    int needed = (int)fmin((double)n * (double)n / INT_MAX, 1 << 30);
    needed = needed > ranks ? needed : ranks + 1;
    while (needed < 1 << 20 && !fits_32_bits(kind, n, needed)) {
        needed++;
    }
    return adabco_reject(context,
                         "geometry.factor: a dense factor of dimension %zu overflows the "
                         "32-bit sizes of LAPACK on %d rank%s and needs %.3g GB of memory a "
                         "rank; it takes at least %d ranks (ranks_per_run)",
                         n, ranks, ranks == 1 ? "" : "s", dense_factor_bytes(kind, n, ranks) / 1e9,
                         needed);
}

static AdabcoStatus check_size(AdabcoContext *context, FactorKind kind, size_t n) {
    ADABCO_TRY(dense_factor_check(context, kind, n, context->ranks));
    return adabco_expect_memory(context, dense_factor_bytes(kind, n, context->ranks),
                                "a dense factor of the metric");
}

static AdabcoStatus allocate(AdabcoContext *context, DenseFactor *factor) {
    const size_t n = factor->n, dim = factor->base.dim;
    ADABCO_TRY(cyclic_create(context, n, &factor->basis));
    if (factor->base.kind == FACTOR_EIGEN) {
        factor->scales = factor->root_values = adabco_doubles(context, n);
        factor->unshifted_scales = adabco_doubles(context, n);
        ADABCO_TRY(eigen_solver_create(context, &factor->basis, &factor->solver));
    } else {
        ADABCO_TRY(cyclic_create(context, n, &factor->triangle));
    }
    factor->panel = adabco_doubles(context, dim * 2 * PANEL_WIDTH);
    factor->inverse_diagonal = adabco_doubles(context, dim);
    factor->probe = adabco_doubles(context, n);
    factor->hull_work = adabco_doubles(context, (2 * dim - n) * (dim - n));
    ADABCO_TRY(adabco_allocated(context));
    factor->other_panel = factor->panel + dim * PANEL_WIDTH;
    AdabcoRandom random;
    adabco_random_start(&random, 0, 0, "factor probe");
    for (size_t i = 0; i < n; i++) {
        const double uniform = adabco_uniform(&random, i) - 0.5;
        factor->probe[i] = uniform + copysign(0.75, uniform);
    }
    return ADABCO_OK;
}

AdabcoStatus dense_factor_create(AdabcoContext *context, FactorKind kind, size_t dim,
                                 const Hull *hull, Factor **factor) {
    const size_t n = dim - hull_codimension(hull);
    ADABCO_TRY(group_agree(context, check_size(context, kind, n)));
    const Hull *pattern = hull && hull->operations->exact && !hull->costly ? hull : NULL;
    ADABCO_TRY(group_agree(context, hull_explicit(context, dim, &hull)));
    const bool eigen = kind == FACTOR_EIGEN;
    DenseFactor made = {
        .base = {.operations = eigen ? &EIGEN : &CHOLESKY, .kind = kind, .dim = dim, .hull = hull},
        .n = n,
        .pattern = pattern,
        .shape = eigen ? SHAPE_FULL : SHAPE_UPPER};
    const AdabcoStatus status = allocate(context, &made);
    DenseFactor *kept = adabco_allocate(context, 1, sizeof made);
    if (kept) {
        *kept = made;
        *factor = &kept->base;
    }
    return group_agree(context, status == ADABCO_OK ? adabco_allocated(context) : status);
}
