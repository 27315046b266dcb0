#include "solvers/active_set.h"

#include <adabco/kernel.h>
#include <string.h>

AdabcoStatus active_set_create(AdabcoContext *context, size_t dim, size_t capacity,
                               ActiveSet *set) {
    *set = (ActiveSet){.dim = dim,
                       .capacity = capacity,
                       .facets = adabco_allocate(context, capacity, sizeof(size_t)),
                       .q = adabco_doubles(context, capacity * dim),
                       .r = adabco_doubles(context, capacity * capacity),
                       .multipliers = adabco_doubles(context, capacity),
                       .components = adabco_doubles(context, capacity)};
    return adabco_allocated(context);
}

void active_set_visit(ActiveSet *set, AdabcoSnapshot *snapshot) {
    ADABCO_KEEP(snapshot, set->count);
    ADABCO_KEEP(snapshot, set->updates);
    adabco_keep(snapshot, set->facets, set->capacity * sizeof *set->facets);
    adabco_keep(snapshot, set->q, set->capacity * set->dim * sizeof *set->q);
    adabco_keep(snapshot, set->r, set->capacity * set->capacity * sizeof *set->r);
}

void active_set_measure(const ActiveSet *set, const double *vector, double *along) {
    for (size_t k = 0; k < set->count; k++) {
        along[k] = adabco_dot(set->dim, set->q + k * set->dim, vector);
    }
}

void active_set_combine(const ActiveSet *set, double weight, const double *along, double *vector) {
    for (size_t k = 0; k < set->count; k++) {
        adabco_add_scaled(set->dim, vector, weight * along[k], set->q + k * set->dim, vector);
    }
}

void active_set_solve(const ActiveSet *set, double *x) {
    for (size_t k = set->count; k-- > 0;) {
        const double *column = set->r + k * set->capacity;
        x[k] /= column[k];
        adabco_add_scaled(k, x, -x[k], column, x);
    }
}

void active_set_solve_transposed(const ActiveSet *set, double *x) {
    for (size_t k = 0; k < set->count; k++) {
        const double *column = set->r + k * set->capacity;
        x[k] = (x[k] - adabco_dot(k, column, x)) / column[k];
    }
}

void active_set_add(ActiveSet *set, size_t facet, const double *along, const double *rest,
                    double multiplier) {
    const size_t k = set->count++;
    double *column = set->r + k * set->capacity;
    memcpy(column, along, k * sizeof *column);
    column[k] = adabco_norm(set->dim, rest);
    adabco_scale(set->dim, 1 / column[k], rest, set->q + k * set->dim);
    set->facets[k] = facet;
    set->multipliers[k] = multiplier;
    set->updates++;
}

static inline void rotate_pair(double cosine, double sine, double *a, double *b) {
    const double first = cosine * *a + sine * *b;
    *b = cosine * *b - sine * *a;
    *a = first;
}

ADABCO_KERNEL static void rotate(size_t dim, double cosine, double sine, double *a, double *b) {
#pragma omp simd
    for (size_t j = 0; j < dim; j++) {
        rotate_pair(cosine, sine, a + j, b + j);
    }
}

/* Without its column R has one entry below the diagonal in each later one: rotations clear them. */
void active_set_drop(ActiveSet *set, size_t position) {
    const size_t last = --set->count, stride = set->capacity;
    for (size_t k = position; k < last; k++) {
        set->facets[k] = set->facets[k + 1];
        set->multipliers[k] = set->multipliers[k + 1];
        memcpy(set->r + k * stride, set->r + (k + 1) * stride, (k + 2) * sizeof *set->r);
    }
    for (size_t k = position; k < last; k++) {
        const double *pair = set->r + k * stride + k;
        const double length = sqrt(pair[0] * pair[0] + pair[1] * pair[1]);
        const double cosine = pair[0] / length, sine = pair[1] / length;
        for (size_t j = k; j < last; j++) {
            rotate_pair(cosine, sine, set->r + j * stride + k, set->r + j * stride + k + 1);
        }
        rotate_pair(cosine, sine, set->components + k, set->components + k + 1);
        rotate(set->dim, cosine, sine, set->q + k * set->dim, set->q + (k + 1) * set->dim);
    }
    set->updates++;
}
