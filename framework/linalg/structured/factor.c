/* Factoring a diagonal matrix plus a few outer products, and solving with it. */
#include "linalg/structured/factor.h"

#include "linalg/lapack.h"
#include "linalg/matrix.h"
#include "linalg/structured/entries.h"

#include <adabco/kernel.h>
#include <float.h>
#include <string.h>

/* Makes room for a basis of `size` vectors. */
__attribute__((cold)) static AdabcoStatus reserve(AdabcoContext *context, Structured *self,
                                                  size_t size) {
    AdabcoContext *owner = self->owner;
    adabco_release(owner, self->own_basis);
    adabco_release(owner, self->axes);
    self->own_basis = adabco_doubles(owner, size * self->base.dim);
    self->axes = adabco_doubles(owner, size * (size + 7 + ADABCO_MOST_RANGES));
    if (adabco_allocated(owner) != ADABCO_OK) {
        return adabco_fail(context, "%s", owner->error.message);
    }
    self->stretches = self->axes + size * size;
    self->coordinates = self->stretches + size;
    self->range_coordinates = self->coordinates + size;
    self->small_work = self->range_coordinates + size * ADABCO_MOST_RANGES;
    self->capacity = size;
    return ADABCO_OK;
}

static void take_diagonal(Structured *self, const AdabcoMatrix *terms, size_t count) {
    const size_t dim = self->base.dim;
    const double *diagonal = NULL;
    double shift = 0;
    double scale = 0;
    for (const AdabcoMatrix *term = terms; term < terms + count; term++) {
        shift += term->scale * term->identity;
        if (term->diagonal && diagonal) {
            adabco_scale(dim, scale, diagonal, self->roots);
            adabco_add_scaled(dim, self->roots, term->scale, term->diagonal, self->roots);
            diagonal = self->roots;
            scale = 1;
        } else if (term->diagonal) {
            diagonal = term->diagonal;
            scale = term->scale;
        }
    }
    self->scalar = !diagonal;
    if (diagonal) {
        self->root_squares = inverse_roots(dim, shift, scale, diagonal, self->roots);
    } else {
        self->scalar_root = 1 / sqrt(shift);
        self->root_squares = (double)dim * self->scalar_root * self->scalar_root + 0 * shift;
    }
}

/* out = D^(-1/2) vector */
static void whiten(const Structured *self, const double *vector, double *out) {
    if (self->scalar) {
        adabco_scale(self->base.dim, self->scalar_root, vector, out);
    } else {
        multiply_entries(self->base.dim, self->roots, vector, out);
    }
}

/* Extends the basis to span the whitened vector, and adds its coordinates to those given. */
static void extend_basis(Structured *self, const double *vector, double *coordinates) {
    const size_t dim = self->base.dim;
    double *next = self->own_basis + self->size * dim;
    const double unit = self->scalar ? self->scalar_root : 1;
    if (!self->scalar) {
        whiten(self, vector, next);
        vector = next;
    }
    /* Gram-Schmidt, repeated once if it cancels; twice is enough (Kahan and Parlett). */
    for (int pass = 0; pass < 2; pass++) {
        double removed = 0;
        for (size_t k = 0; k < self->size; k++) {
            const double along = adabco_dot(dim, self->basis + k * dim, vector);
            adabco_add_scaled(dim, vector, -along, self->basis + k * dim, next);
            vector = next;
            coordinates[k] += unit * along;
            removed += along * along;
        }
        const double left = adabco_dot(dim, vector, vector);
        if (!(left <= 0.01 * removed + DBL_MIN)) {
            if (self->base.borrows && self->capacity == 1 && self->scalar && !self->base.hull) {
                self->basis = vector;
                self->basis_scale = 1 / sqrt(left);
            } else {
                adabco_scale(dim, 1 / sqrt(left), vector, next);
            }
            coordinates[self->size++] = unit * sqrt(left);
            return;
        }
    }
}

/* Builds the basis and, in `axes`, the lower triangle of M - I on its free part. */
static void take_outer_products(Structured *self, const AdabcoMatrix *terms, size_t count) {
    const size_t dim = self->base.dim;
    const size_t stride = self->capacity;
    self->size = 0;
    for (size_t k = 0; k < hull_codimension(self->base.hull); k++) {
        extend_basis(self, self->normals + k * dim, self->coordinates);
    }
    self->fixed = self->size;
    memset(self->axes, 0, stride * stride * sizeof *self->axes);
    const double *free_part = self->coordinates + self->fixed;
    for (const AdabcoMatrix *term = terms; term < terms + count; term++) {
        for (size_t k = 0; k < term->rank; k++) {
            memset(self->coordinates, 0, stride * sizeof *self->coordinates);
            extend_basis(self, term->vectors + k * dim, self->coordinates);
            for (size_t j = 0; j < self->size - self->fixed; j++) {
                for (size_t i = j; i < self->size - self->fixed; i++) {
                    self->axes[i + j * stride] +=
                        term->scale * term->weights[k] * free_part[i] * free_part[j];
                }
            }
        }
    }
}

/* Returns whether M is positive definite. */
static bool diagonalize_core(Structured *self) {
    const size_t order = self->size - self->fixed;
    int info = 0;
    if (order == 1) {
        self->stretches[0] = self->axes[0];
        self->axes[0] = 1;
    } else if (order > 1) {
        const int n = (int)order;
        const int stride = (int)self->capacity;
        const int work = 5 * stride;
        dsyev_("V", "L", &n, self->axes, &stride, self->stretches, self->small_work, &work, &info,
               1, 1);
    }
    bool definite = info == 0;
    for (size_t k = 0; k < order; k++) {
        self->stretches[k] += 1;
        definite = definite && self->stretches[k] > 0 && isfinite(self->stretches[k]);
    }
    return definite;
}

/* Each returns whether M is positive definite. The second is for one outer product and no hull. */
__attribute__((noinline)) static bool factor_core(Structured *self, const AdabcoMatrix *terms,
                                                  size_t count) {
    take_outer_products(self, terms, count);
    return diagonalize_core(self);
}

static bool factor_one_product(Structured *self, const AdabcoMatrix *term) {
    double length = 0;
    extend_basis(self, term->vectors, &length);
    self->axes[0] = 1;
    self->stretches[0] = term->scale * term->weights[0] * length * length + 1;
    return self->size == 0 || (self->stretches[0] > 0 && isfinite(self->stretches[0]));
}

static AdabcoStatus compute(AdabcoContext *context, Factor *factor, const AdabcoMatrix *terms,
                            size_t count) {
    Structured *self = (Structured *)factor;
    size_t size = hull_codimension(factor->hull);
    for (size_t k = 0; k < count; k++) {
        if (!adabco_matrix_is_structured(terms + k)) {
            return adabco_fail(context, "a structured factor was given a dense matrix");
        }
        size += terms[k].rank;
    }
    if (size > self->capacity) {
        ADABCO_TRY(reserve(context, self, size));
    }
    take_diagonal(self, terms, count);
    bool definite = isfinite(self->root_squares);
    if (!definite && size > hull_codimension(factor->hull)) {
        return adabco_fail(context, "the metric is not finite and positive definite, or its "
                                    "`identity` and `diagonal` alone are not; give a negative "
                                    "entry as an outer product with a negative weight");
    }
    self->size = self->fixed = 0;
    self->basis = self->own_basis;
    self->basis_scale = 1;
    if (definite && size > 0) {
        definite = size == 1 && terms->rank == 1 ? factor_one_product(self, terms)
                                                 : factor_core(self, terms, count);
    }
    if (!definite) {
        return adabco_fail(context, "the metric is not finite and positive definite");
    }
    factor->diagonal = self->size == 0;
    if (factor->needs_spectrum && !structured_knows_axes(self)) {
        return adabco_fail(context, "the metric's eigenvalues are no longer known; set "
                                    "geometry.factor=eigen");
    }
    return ADABCO_OK;
}

void structured_core_power(const Structured *factor, double power, const double *coordinates,
                           double *change) {
    const size_t fixed = factor->fixed;
    const size_t order = factor->size - fixed;
    for (size_t i = 0; i < factor->size; i++) {
        change[i] = i < fixed ? -coordinates[i] : 0;
    }
    for (size_t k = 0; k < order; k++) {
        const double *axis = factor->axes + k * factor->capacity;
        const double raised = raise_stretch(factor->stretches[k], power);
        double along = 0;
        for (size_t i = 0; i < order; i++) {
            along += axis[i] * coordinates[fixed + i];
        }
        for (size_t i = 0; i < order; i++) {
            change[fixed + i] += (raised - 1) * along * axis[i];
        }
    }
}

/* Coordinates of M^-1 z itself, which structured_power would lose against a large stretch. */
static void invert_core(const Structured *self, const double *coordinates, double *inverted) {
    const size_t order = self->size - self->fixed;
    memset(inverted, 0, self->size * sizeof *inverted);
    for (size_t k = 0; k < order; k++) {
        const double *axis = self->axes + k * self->capacity;
        const double along =
            adabco_dot(order, axis, coordinates + self->fixed) / self->stretches[k];
        adabco_add_scaled(order, inverted + self->fixed, along, axis, inverted + self->fixed);
    }
}

static void solve(const AdabcoContext *context, Factor *factor, const double *b, double *x) {
    (void)context;
    Structured *self = (Structured *)factor;
    const size_t dim = factor->dim;
    double *coordinates = self->small_work;
    double *wanted = coordinates + self->size;
    whiten(self, b, x);
    /* Near a face the change cancels nearly all of x, and a second pass removes its rounding. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t k = 0; k < self->size; k++) {
            coordinates[k] = self->basis_scale * adabco_dot(dim, self->basis + k * dim, x);
        }
        if (pass == 0) {
            invert_core(self, coordinates, wanted);
        }
        for (size_t k = 0; k < self->size; k++) {
            adabco_add_scaled(dim, x, self->basis_scale * (wanted[k] - coordinates[k]),
                              self->basis + k * dim, x);
        }
        if (adabco_norm(self->size, coordinates) <= 1e3 * adabco_norm(self->size, wanted)) {
            break;
        }
    }
    whiten(self, x, x);
}

/* Next to a vertex the terms cancel, and rounding must not leave a negative trace. */
static double keep_positive(double trace, double whole) {
    return whole > 0 && trace < DBL_EPSILON * whole ? DBL_EPSILON * whole : trace;
}

/* tr(A^-1 W) for a diagonal W, with NULL for I. */
__attribute__((noinline)) static double weighted_trace(Structured *self, const double *weights) {
    const size_t dim = self->base.dim;
    const double square = self->scalar_root * self->scalar_root;
    double whole = self->root_squares;
    if (weights && self->scalar) {
        whole = square * adabco_sum(dim, weights);
    } else if (weights) {
        multiply_entries(dim, self->roots, weights, self->work);
        whole = adabco_dot(dim, self->roots, self->work);
    }
    double trace = whole;
    double *unit = self->small_work;
    double *change = unit + self->size;
    for (size_t j = 0; j < self->size; j++) {
        for (size_t i = 0; i < self->size; i++) {
            unit[i] = i == j;
        }
        structured_power(self, -1, unit, change);
        const double *column = self->basis + j * dim;
        for (size_t i = j; i < self->size; i++) {
            const double *row = self->basis + i * dim;
            const double weight = i == j ? change[i] : 2 * change[i];
            if (weight != 0 && !self->scalar) {
                trace += weight * weighted_dot(dim, self->roots, weights, row, column);
            } else if (weight != 0 && weights) {
                multiply_entries(dim, weights, row, self->work);
                trace += weight * square * self->basis_scale * self->basis_scale *
                         adabco_dot(dim, self->work, column);
            } else if (i == j) {
                trace += weight * square;
            }
        }
    }
    return keep_positive(trace, whole);
}

static double diagonal_trace(Structured *self, const double *weights) {
    if (weights || self->fixed > 0 || self->size > (self->scalar ? 1 : 0)) {
        return weighted_trace(self, weights);
    }
    const double square = self->scalar_root * self->scalar_root;
    const double change = self->size ? (1 / self->stretches[0] - 1) * square : 0;
    return keep_positive(self->root_squares + change, self->root_squares);
}

static AdabcoStatus trace(AdabcoContext *context, Factor *factor, const AdabcoMatrix *matrix,
                          double *result) {
    Structured *self = (Structured *)factor;
    if (!matrix) {
        *result = diagonal_trace(self, NULL);
        return ADABCO_OK;
    }
    if (!adabco_matrix_is_structured(matrix)) {
        return adabco_fail(context, "a round's smoothness matrix is dense, but the run's is not");
    }
    double sum = matrix->identity != 0 ? matrix->identity * diagonal_trace(self, NULL) : 0;
    sum += matrix->diagonal ? diagonal_trace(self, matrix->diagonal) : 0;
    for (size_t k = 0; k < matrix->rank; k++) {
        const double *vector = matrix->vectors + k * factor->dim;
        solve(context, factor, vector, self->work);
        sum += matrix->weights[k] * adabco_dot(factor->dim, vector, self->work);
    }
    *result = matrix->scale * sum;
    return matrix_round_trace(context, matrix, factor->dim, self->root_squares, result);
}

static const FactorOperations operations = {.compute = compute,
                                            .solve = solve,
                                            .trace = trace,
                                            .sample = structured_sample,
                                            .root_trace = structured_root_trace,
                                            .fused = &structured_fused};

/* What flattening removes from generic vectors spans the hull's normals. */
static void find_normals(Structured *self) {
    const size_t dim = self->base.dim;
    AdabcoRandom random;
    adabco_random_start(&random, 0, 0, "hull normals");
    for (size_t k = 0; k < hull_codimension(self->base.hull); k++) {
        double *normal = self->normals + k * dim;
        adabco_normals(&random, k * dim, dim, normal);
        for (int pass = 0; pass < 2; pass++) {
            memcpy(self->work, normal, dim * sizeof *normal);
            hull_flatten(self->base.hull, dim, self->work);
            adabco_add_scaled(dim, normal, -1, self->work, normal);
        }
    }
}

AdabcoStatus structured_factor_create(AdabcoContext *context, size_t dim, const Hull *hull,
                                      Factor **factor) {
    Structured *self = adabco_allocate(context, 1, sizeof *self);
    ADABCO_TRY(adabco_allocated(context));
    self->base = (Factor){.operations = &operations,
                          .kind = FACTOR_STRUCTURED,
                          .dim = dim,
                          .hull = hull,
                          .cheap = true};
    self->owner = context;
    self->roots = adabco_doubles(context, dim);
    self->direction = adabco_doubles(context, dim);
    self->work = adabco_doubles(context, dim);
    self->normals = adabco_doubles(context, hull_codimension(hull) * dim);
    ADABCO_TRY(adabco_allocated(context));
    find_normals(self);
    *factor = &self->base;
    return reserve(context, self, 1);
}
