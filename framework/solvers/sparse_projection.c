/* A semismooth Newton method on the dual. The answer is x = clip(w), where w is the target plus a
 * combination of the equalities' rows M, chosen so that M x = 0. Its matrix is M D M', where D is 1
 * for a variable that is not clipped and nearly 0 for one that is. */
#include "solvers/sparse_projection.h"

#include "linalg/sparse/hull.h"

#include <adabco/kernel.h>
#include <float.h>
#include <string.h>

/* The miss of the equalities that counts as none, relative to w; and the most that an answer may
 * have, relative to its own size. */
static const double TOLERANCE = 1e-15, WORST_MISS = 1e-15;

/* D for a clipped variable is this share of the relative miss, and no less than the least. */
static const double RIDGE_SHARE = 0.01, LEAST_RIDGE = 1e-12;

/* A line search ends once the slope has fallen to this share. */
static const double SLOPE_SHARE = 0.2;

enum { MOST_STEPS = 150, MOST_SEARCHES = 30 };

struct SparseProjection {
    const Polytope *polytope;
    size_t dim;
    NormalEquations normal;
    double *lower, *upper; /* on offsets; both are 0 for a fixed variable */
    double *shift;         /* w less the target */
    double *w, *step, *scales;
};

bool sparse_projection_applies(const Polytope *polytope) {
    const StandardForm *form = polytope->sparse ? &polytope->sparse->form : NULL;
    bool applies = form != NULL;
    for (size_t k = 0; applies && k < form->count; k++) {
        applies = form->bounds[k].variable < form->dim;
    }
    return applies;
}

AdabcoStatus sparse_projection_create(AdabcoContext *context, const Polytope *polytope,
                                      SparseProjection **projection) {
    const StandardForm *form = &polytope->sparse->form;
    SparseProjection *self = *projection = adabco_allocate(context, 1, sizeof *self);
    ADABCO_TRY(adabco_allocated(context));
    *self = (SparseProjection){.polytope = polytope,
                               .dim = form->dim,
                               .lower = adabco_doubles(context, form->width),
                               .upper = adabco_doubles(context, form->width),
                               .shift = adabco_doubles(context, form->dim),
                               .w = adabco_doubles(context, form->dim),
                               .step = adabco_doubles(context, form->dim),
                               .scales = adabco_doubles(context, form->dim)};
    ADABCO_TRY(adabco_allocated(context));
    standard_form_limits(form, self->lower, self->upper);
    for (size_t j = 0; j < form->dim; j++) {
        self->lower[j] = form->fixed[j] ? 0 : self->lower[j] - polytope->center[j];
        self->upper[j] = form->fixed[j] ? 0 : self->upper[j] - polytope->center[j];
    }
    return normal_create(context, &sparse_hull_of(polytope->region.hull)->equations, &self->normal);
}

void sparse_projection_visit(SparseProjection *projection, AdabcoSnapshot *snapshot) {
    adabco_keep(snapshot, projection->shift, projection->dim * sizeof(double));
}

static inline double clip(double value, double lower, double upper) {
    const double raised = value < lower ? lower : value;
    return raised > upper ? upper : raised;
}

/* The dual objective's first two derivatives at w + length step. */
ADABCO_KERNEL static double dual_slope(const SparseProjection *self, double length,
                                       double *curvature) {
    const double *w = self->w, *step = self->step, *lower = self->lower, *upper = self->upper;
    const size_t dim = self->dim;
    double slope = 0, squares = 0;
#pragma omp simd reduction(+ : slope, squares)
    for (size_t j = 0; j < dim; j++) {
        const double moved = w[j] + length * step[j], x = clip(moved, lower[j], upper[j]);
        slope += step[j] * x;
        squares += x == moved ? step[j] * step[j] : 0;
    }
    *curvature = squares;
    return slope;
}

/* The slope is piecewise linear and increasing, so Newton's method, kept in a bracket, finds its
 * root. */
static double search_line(const SparseProjection *self) {
    double curvature = 0, low = 0, high = INFINITY, length = 1;
    const double first = dual_slope(self, 0, &curvature);
    for (int search = 0; first < 0 && search < MOST_SEARCHES; search++) {
        const double slope = dual_slope(self, length, &curvature);
        if (fabs(slope) <= -SLOPE_SHARE * first) {
            break;
        }
        *(slope < 0 ? &low : &high) = length;
        const double next = length - slope / curvature;
        const double guess = isinf(high) ? 10 * length : low == 0 ? high / 10 : (low + high) / 2;
        length = next > low && next < fmin(high, 10 * length) ? next : guess;
    }
    return length;
}

/* step = -M' (M D M')^-1 M x. False if the matrix is singular. */
static bool find_step(SparseProjection *self, const double *x, double ridge) {
    const double small = sqrt(ridge);
    for (size_t j = 0; j < self->dim; j++) {
        self->scales[j] = self->lower[j] == self->upper[j] ? 0 : x[j] == self->w[j] ? 1 : small;
        self->step[j] = self->scales[j] > 0 ? x[j] / self->scales[j] : 0;
    }
    normal_factor(&self->normal, self->scales);
    normal_residuals(&self->normal, 1, self->step, false);
    memset(self->step, 0, self->dim * sizeof *self->step);
    normal_correct(&self->normal, 1, self->step);
    for (size_t j = 0; j < self->dim; j++) {
        self->step[j] = self->scales[j] > 0 ? self->step[j] / self->scales[j] : 0;
    }
    return self->normal.least_pivot > 0;
}

/* |M x|, for rows of length 1. */
static double measure_miss(const SparseProjection *self, const double *x) {
    const NormalEquations *euclidean =
        sparse_hull_of(self->polytope->region.hull)->euclidean.normal;
    normal_residuals(euclidean, 1, x, false);
    return adabco_norm(euclidean->scaled.height, euclidean->residuals);
}

/* Rounding would slowly take the shift out of the span of the rows. */
static void start_from_shift(SparseProjection *self, const double *target) {
    memcpy(self->step, self->shift, self->dim * sizeof *self->step);
    hull_flatten(self->polytope->region.hull, self->dim, self->step);
    adabco_add_scaled(self->dim, self->shift, -1, self->step, self->shift);
    adabco_add_scaled(self->dim, target, 1, self->shift, self->w);
}

/* x has the rounding errors of w, which may be far larger. A last step on x itself removes them. */
static bool polish(SparseProjection *self, double miss, double *x) {
    const double size = adabco_norm(self->dim, x);
    if (miss > DBL_EPSILON * size && find_step(self, x, LEAST_RIDGE)) {
        for (size_t j = 0; j < self->dim; j++) {
            const double move = self->scales[j] * self->scales[j] * self->step[j];
            x[j] = clip(x[j] + move, self->lower[j], self->upper[j]);
        }
        miss = measure_miss(self, x);
    }
    return miss <= WORST_MISS * size;
}

bool sparse_projection_solve(SparseProjection *projection, const double *target, double *x) {
    SparseProjection *self = projection;
    const size_t dim = self->dim;
    start_from_shift(self, target);
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        for (size_t j = 0; j < dim; j++) {
            x[j] = clip(self->w[j], self->lower[j], self->upper[j]);
        }
        const double miss = measure_miss(self, x), size = adabco_norm(dim, self->w);
        if (miss <= TOLERANCE * size) {
            adabco_add_scaled(dim, self->w, -1, target, self->shift);
            return polish(self, miss, x);
        }
        if (!find_step(self, x, fmax(LEAST_RIDGE, RIDGE_SHARE * miss / size))) {
            break;
        }
        adabco_add_scaled(dim, self->w, search_line(self), self->step, self->w);
    }
    memset(self->shift, 0, dim * sizeof *self->shift);
    return false;
}
