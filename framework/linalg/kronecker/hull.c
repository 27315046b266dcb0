/* The reduced coordinates are the entries above the diagonal, times sqrt 2, and then the diagonal
 * in a basis of the vectors whose sum is zero. */
#include "linalg/kronecker/hull.h"

#include "core/sizes.h"

#include <math.h>
#include <string.h>

enum { TILE = 16 };

typedef struct {
    Hull base;
    size_t order;
    const Hull *diagonal;
    double *work;
} SymmetricHull;

void symmetrize(size_t order, const double *matrix, double *out) {
    for (size_t first = 0; first < order; first += TILE) {
        for (size_t j = first; j < order; j++) {
            for (size_t i = first; i < smaller(first + TILE, j + 1); i++) {
                const double mean = (matrix[i + j * order] + matrix[j + i * order]) / 2;
                out[i + j * order] = out[j + i * order] = mean;
            }
        }
    }
}

void mirror_upper_triangle(size_t order, double *matrix) {
    for (size_t j = 0; j < order; j++) {
        for (size_t i = j + 1; i < order; i++) {
            matrix[i + j * order] = matrix[j + i * order];
        }
    }
}

static void reduce(const Hull *hull, size_t dim, const double *matrix, double *reduced) {
    const SymmetricHull *self = (const SymmetricHull *)hull;
    const size_t order = self->order;
    double *next = self->work, *diagonal = self->work + order * (order - 1) / 2;
    for (size_t j = 0; j < order; j++) {
        for (size_t i = 0; i < j; i++) {
            *next++ = M_SQRT1_2 * (matrix[i + j * order] + matrix[j + i * order]);
        }
        diagonal[j] = matrix[j + j * order];
    }
    hull_reduce(self->diagonal, order, diagonal, diagonal);
    memcpy(reduced, self->work, (dim - hull->codimension) * sizeof *reduced);
}

static void expand(const Hull *hull, size_t dim, const double *reduced, double *matrix) {
    const SymmetricHull *self = (const SymmetricHull *)hull;
    const size_t order = self->order;
    const double *next = memcpy(self->work, reduced, (dim - hull->codimension) * sizeof *reduced);
    double *diagonal = self->work + order * (order - 1) / 2;
    hull_expand(self->diagonal, order, diagonal, diagonal);
    for (size_t j = 0; j < order; j++) {
        for (size_t i = 0; i < j; i++) {
            matrix[i + j * order] = matrix[j + i * order] = M_SQRT1_2 * *next++;
        }
        matrix[j + j * order] = diagonal[j];
    }
}

void remove_trace(size_t order, double *matrix) {
    double trace = 0;
    for (size_t i = 0; i < order; i++) {
        trace += matrix[i + i * order];
    }
    for (size_t i = 0; i < order; i++) {
        matrix[i + i * order] -= trace / (double)order;
    }
}

static void flatten(const Hull *hull, size_t dim, double *matrix) {
    (void)dim;
    const size_t order = ((const SymmetricHull *)hull)->order;
    symmetrize(order, matrix, matrix);
    remove_trace(order, matrix);
}

static const HullOperations operations = {
    .reduce = reduce, .expand = expand, .flatten = flatten, .exact = true};

AdabcoStatus symmetric_hull_create(AdabcoContext *context, size_t order, const Hull **hull) {
    SymmetricHull *self = adabco_allocate(context, 1, sizeof *self);
    double *work = adabco_doubles(context, order * (order + 1) / 2);
    ADABCO_TRY(adabco_allocated(context));
    *self = (SymmetricHull){
        {.operations = &operations, .codimension = order * (order - 1) / 2 + 1}, order, NULL, work};
    *hull = &self->base;
    for (size_t i = 0; i < order; i++) {
        work[i] = 1;
    }
    return hull_create(context, order, 1, work, 0.5, &self->diagonal);
}

size_t symmetric_hull_order(const Hull *hull) {
    return hull && hull->operations == &operations ? ((const SymmetricHull *)hull)->order : 0;
}
