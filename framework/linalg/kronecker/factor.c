/* With S = V D V', the metric multiplies entry (i, j) of V' U V by a_ij = d_i d_j + ridge. F
 * rotates by V, removes the whitened normal of the trace, divides by sqrt a_ij and rotates back. So
 * it does not depend on which eigenvectors were chosen. */
#include "linalg/kronecker/factor.h"

#include "linalg/kronecker/hull.h"
#include "linalg/lapack.h"
#include "linalg/matrix.h"

#include <adabco/kernel.h>
#include <float.h>
#include <string.h>

enum { PANELS = 6, LEAST_PANEL = 7 };

typedef struct {
    Factor base;
    size_t order;
    double *vectors; /* V */
    double *roots;   /* 1 / sqrt a_ij */
    double *normal;  /* their diagonal, scaled to length 1 */
    double *rotated, *half, *traced;
} KroneckerFactor;

static bool is_scalar(const AdabcoMatrix *term) {
    return matrix_is_diagonal(term) && !term->diagonal;
}

static bool terms_fit(const AdabcoMatrix *terms, size_t count, size_t order) {
    if (count == 0 || !terms->kronecker || terms->kronecker->order != order) {
        return false;
    }
    AdabcoMatrix rest = *terms;
    rest.kronecker = NULL;
    bool fits = is_scalar(&rest);
    for (size_t k = 1; k < count; k++) {
        fits = fits && is_scalar(&terms[k]);
    }
    return fits;
}

static bool can_trace(const AdabcoMatrix *matrix) {
    return !matrix || (adabco_matrix_is_structured(matrix) && !matrix->diagonal);
}

bool kronecker_factor_serves(const FactorRequest *request) {
    return terms_fit(request->terms, request->count, symmetric_hull_order(request->hull)) &&
           can_trace(request->traced) && !request->spectrum;
}

/* Returns the sum of the roots, which is not finite unless every entry is positive. */
ADABCO_KERNEL static double find_roots(size_t order, const double *values, double weight,
                                       double ridge, double *roots) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < order; i++) {
        const double entry = weight * values[i] + ridge;
        roots[i] = adabco_inverse_root(entry);
        sum += entry >= DBL_MIN && entry <= DBL_MAX ? roots[i] : INFINITY;
    }
    return sum;
}

static AdabcoStatus compute(AdabcoContext *context, Factor *factor, const AdabcoMatrix *terms,
                            size_t count) {
    KroneckerFactor *self = (KroneckerFactor *)factor;
    const size_t order = self->order;
    if (!terms_fit(terms, count, order)) {
        return adabco_fail(
            context, "the factor of a Kronecker product takes only a multiple of I beside it");
    }
    const double *values = terms->kronecker->values;
    double ridge = 0, sum = 0;
    for (size_t k = 0; k < count; k++) {
        ridge += terms[k].scale * terms[k].identity;
    }
    for (size_t j = 0; j < order; j++) {
        sum += find_roots(order, values, terms->scale * values[j], ridge, self->roots + j * order);
        self->normal[j] = self->roots[j + j * order];
    }
    adabco_scale(order, 1 / adabco_norm(order, self->normal), self->normal, self->normal);
    memcpy(self->vectors, terms->kronecker->vectors, factor->dim * sizeof(double));
    return isfinite(sum) ? ADABCO_OK
                         : adabco_fail(context, "the metric is not finite and positive definite");
}

/* out = op(a) op(b), which is known to be symmetric. It multiplies little more than a triangle. */
static void multiply_symmetric(size_t k, char op_a, const double *a, char op_b, const double *b,
                               double *out) {
    const size_t panel = k / PANELS + LEAST_PANEL;
    for (size_t first = 0; first < k; first += panel) {
        const size_t width = smaller(panel, k - first);
        blas_multiply(op_a, op_b, first + width, width, k, 1, a, k,
                      b + first * (op_b == 'T' ? 1 : k), k, 0, out + first * k, k);
    }
    mirror_upper_triangle(k, out);
}

/* rotated = V' U V, for the symmetric part U of the matrix. */
static void rotate(KroneckerFactor *self, const double *matrix) {
    const size_t k = self->order;
    symmetrize(k, matrix, self->rotated);
    blas_multiply('N', 'N', k, k, k, 1, self->rotated, k, self->vectors, k, 0, self->half, k);
    multiply_symmetric(k, 'T', self->vectors, 'N', self->half, self->rotated);
}

/* matrix = weight V matrix V', within the hull. */
static void rotate_back(KroneckerFactor *self, double weight, double *matrix) {
    const size_t k = self->order;
    blas_multiply('N', 'N', k, k, k, weight, self->vectors, k, matrix, k, 0, self->half, k);
    multiply_symmetric(k, 'N', self->half, 'T', self->vectors, matrix);
    remove_trace(k, matrix);
}

/* Near a matrix of rank one the first pass cancels nearly all, and the second removes its rounding.
 */
static void remove_normal(KroneckerFactor *self) {
    const size_t stride = self->order + 1;
    for (int pass = 0; pass < 2; pass++) {
        double along = 0;
        for (size_t i = 0; i < self->order; i++) {
            along += self->normal[i] * self->rotated[i * stride];
        }
        for (size_t i = 0; i < self->order; i++) {
            self->rotated[i * stride] -= along * self->normal[i];
        }
    }
}

ADABCO_KERNEL static void scale_entries(const KroneckerFactor *self, bool inverse, double *out) {
    const double *rotated = self->rotated, *roots = self->roots;
    const size_t dim = self->base.dim;
#pragma omp simd
    for (size_t i = 0; i < dim; i++) {
        out[i] = inverse ? rotated[i] / roots[i] : rotated[i] * roots[i];
    }
}

static void solve(const AdabcoContext *context, Factor *factor, const double *b, double *x) {
    (void)context;
    KroneckerFactor *self = (KroneckerFactor *)factor;
    rotate(self, b);
    scale_entries(self, false, self->rotated);
    remove_normal(self);
    scale_entries(self, false, x);
    rotate_back(self, 1, x);
}

/* The diagonal's share is the sum over i < j of 2 (r_ii r_jj)^2 / (the sum of the r_ii^2), in which
 * nothing cancels. */
static double inverse_trace(const KroneckerFactor *self) {
    double sum = 0, before = 0;
    for (size_t j = 0; j < self->order; j++) {
        const double *column = self->roots + j * self->order;
        sum += adabco_dot(j, column, column) + 2 * before * column[j] * column[j];
        before += self->normal[j] * self->normal[j];
    }
    return sum;
}

static AdabcoStatus trace(AdabcoContext *context, Factor *factor, const AdabcoMatrix *matrix,
                          double *result) {
    KroneckerFactor *self = (KroneckerFactor *)factor;
    if (!can_trace(matrix)) {
        return adabco_fail(context, "the factor of a Kronecker product has no trace for this "
                                    "matrix; set geometry.factor=cholesky");
    }
    *result = (matrix ? matrix->scale * matrix->identity : 1) * inverse_trace(self);
    for (size_t k = 0; matrix && k < matrix->rank; k++) {
        const double *vector = matrix->vectors + k * factor->dim;
        solve(context, factor, vector, self->traced);
        *result +=
            matrix->scale * matrix->weights[k] * adabco_dot(factor->dim, vector, self->traced);
    }
    return ADABCO_OK;
}

static AdabcoStatus sample(AdabcoContext *context, Factor *factor, size_t count, double *steps,
                           double *duals) {
    (void)context;
    KroneckerFactor *self = (KroneckerFactor *)factor;
    for (size_t k = 0; k < count; k++) {
        double *step = steps + k * factor->dim, *dual = duals + k * factor->dim;
        rotate(self, step);
        remove_normal(self);
        const double length = factor->unnormalized ? sqrt((double)factor_order(factor))
                                                   : adabco_norm(factor->dim, self->rotated);
        scale_entries(self, false, step);
        scale_entries(self, true, dual);
        rotate_back(self, 1 / length, step);
        rotate_back(self, 1 / length, dual);
    }
    return ADABCO_OK;
}

static const FactorOperations operations = {
    .compute = compute, .solve = solve, .trace = trace, .sample = sample};

AdabcoStatus kronecker_factor_create(AdabcoContext *context, const FactorRequest *request,
                                     Factor **factor) {
    const size_t dim = request->dim, order = symmetric_hull_order(request->hull);
    KroneckerFactor *self = adabco_allocate(context, 1, sizeof *self);
    ADABCO_TRY(adabco_allocated(context));
    *self = (KroneckerFactor){.base = {.operations = &operations,
                                       .kind = FACTOR_STRUCTURED,
                                       .dim = dim,
                                       .hull = request->hull,
                                       .cheap = true},
                              .order = order,
                              .vectors = adabco_doubles(context, dim),
                              .roots = adabco_doubles(context, dim),
                              .normal = adabco_doubles(context, order),
                              .rotated = adabco_doubles(context, dim),
                              .half = adabco_doubles(context, dim),
                              .traced = adabco_doubles(context, dim)};
    *factor = &self->base;
    return adabco_allocated(context);
}
