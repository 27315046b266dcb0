#include "linalg/sparse/hull.h"

#include <math.h>

typedef void BasisOperation(const Hull *hull, size_t dim, const double *in, double *out);

static void use_basis(const SparseHull *self, BasisOperation *operation, size_t dim,
                      const double *in, size_t count, double *out) {
    AdabcoContext *context = self->euclidean.context;
    if (*self->basis == &self->base) {
        const Hull *made = *self->basis;
        const double bytes = 32 * (double)dim * (double)self->base.codimension;
        if (adabco_expect_memory(context, bytes, "a basis") == ADABCO_OK &&
            hull_explicit(context, dim, &made) == ADABCO_OK) {
            *self->basis = made;
        }
    }
    if (*self->basis != &self->base) {
        operation(*self->basis, dim, in, out);
        return;
    }
    for (size_t j = 0; j < count; j++) {
        out[j] = NAN;
    }
}

static void reduce(const Hull *hull, size_t dim, const double *vector, double *reduced) {
    use_basis((const SparseHull *)hull, hull_reduce, dim, vector, dim - hull->codimension, reduced);
}

static void expand(const Hull *hull, size_t dim, const double *reduced, double *vector) {
    use_basis((const SparseHull *)hull, hull_expand, dim, reduced, dim, vector);
}

static void flatten(const Hull *hull, size_t dim, double *vector) {
    const SparseHull *self = (const SparseHull *)hull;
    for (size_t j = 0; j < dim; j++) {
        vector[j] = self->fixed[j] ? 0 : vector[j];
    }
    null_space_project(&self->euclidean, 1, vector);
}

static const HullOperations OPERATIONS = {.reduce = reduce, .expand = expand, .flatten = flatten};

AdabcoStatus sparse_hull_create(AdabcoContext *context, const SparseMatrix *rows, const bool *fixed,
                                const SparseHull **hull) {
    SparseHull *self = adabco_allocate(context, 1, sizeof *self);
    const Hull **basis = adabco_allocate(context, 1, sizeof(const Hull *));
    ADABCO_TRY(adabco_allocated(context));
    self->base = (Hull){.operations = &OPERATIONS, .codimension = rows->height, .costly = true};
    self->equations.rows = *rows;
    self->fixed = fixed;
    self->basis = basis;
    *basis = &self->base;
    *hull = self;
    ADABCO_TRY(null_space_create(context, &self->equations, &self->euclidean));
    for (size_t j = 0; j < rows->width; j++) {
        self->base.codimension += fixed[j];
        self->euclidean.scales[j] = fixed[j] ? 0 : 1;
    }
    return null_space_factor(&self->euclidean);
}

const SparseHull *sparse_hull_of(const Hull *hull) {
    return hull && hull->operations == &OPERATIONS ? (const SparseHull *)hull : NULL;
}
