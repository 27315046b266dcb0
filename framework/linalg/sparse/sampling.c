#include "linalg/sparse/sampling.h"

#include "core/sizes.h"

#include <adabco/kernel.h>
#include <string.h>

/* Vectors go into and out of their lanes this many entries at a time, which stay in cache. */
enum { CHUNK = 256 };

/* The further variables' entries come from a stream that the given ones choose, so that no two
 * owners share it. */
static void load_further_entries(const SparseFactor *self, const double *entries, size_t index,
                                 size_t lanes, double *lane) {
    const Factor *base = &self->base;
    const size_t further = base->further_entries;
    uint64_t seed = self->space.context->seed;
    for (size_t j = 0; j < smaller(base->dim, 64); j++) {
        uint64_t bits;
        memcpy(&bits, entries + j, sizeof bits);
        seed = (seed << 29 | seed >> 35) ^ bits;
    }
    AdabcoRandom random;
    adabco_random_start(&random, seed, self->space.context->replicate, "facet directions");
    RandomEntries *draw = base->entries ? base->entries : adabco_normals;
    draw(&random, (base->first_draw + index) * further, further, self->vector);
    for (size_t j = 0; j < further; j++) {
        lane[(base->dim + j) * lanes] = self->vector[j];
    }
}

/* Spare lanes repeat the last vector. */
FOR_ANY_LANES void load_entries(const SparseFactor *self, size_t lanes, size_t used,
                                const double *entries) {
    const size_t dim = self->base.dim;
    const double *vectors[SPARSE_LANES];
    for (size_t l = 0; l < lanes; l++) {
        vectors[l] = entries + smaller(l, used - 1) * dim;
    }
    for (size_t j = 0; j < dim; j++) {
        const double varies = self->inverse_scales[j] > 0;
        for (size_t l = 0; l < lanes; l++) {
            self->lanes[j * lanes + l] = varies * vectors[l][j];
        }
    }
}

/* What each projected vector is multiplied by to give u. */
FOR_ANY_LANES void find_multiples(const SparseFactor *self, size_t lanes, double *multiples) {
    double squares[SPARSE_LANES] = {0};
    for (size_t j = 0; !self->base.unnormalized && j < self->width; j++) {
#pragma omp simd
        for (size_t l = 0; l < lanes; l++) {
            squares[l] += self->lanes[j * lanes + l] * self->lanes[j * lanes + l];
        }
    }
    for (size_t l = 0; l < lanes; l++) {
        multiples[l] =
            1 / sqrt(self->base.unnormalized ? (double)factor_order(&self->base) : squares[l]);
    }
}

/* A dual is A times its step. Equalities' normals are left in it, since no solve sees them. */
FOR_ANY_LANES void store_directions(const SparseFactor *self, size_t lanes, size_t used,
                                    double *steps, double *duals) {
    const size_t dim = self->base.dim;
    const SparseMatrix *rows = &self->equations.rows;
    const double *scales = self->space.scales, *inverses = self->inverse_scales, *z = self->lanes;
    double multiples[SPARSE_LANES];
    find_multiples(self, lanes, multiples);
    for (size_t first = 0; first < dim; first += CHUNK) {
        const size_t end = smaller(first + CHUNK, dim);
        for (size_t l = 0; l < used; l++) {
#pragma omp simd
            for (size_t j = first; j < end; j++) {
                const double u = multiples[l] * z[j * lanes + l];
                steps[l * dim + j] = u * scales[j];
                duals[l * dim + j] = u * inverses[j];
            }
        }
    }
    for (size_t i = self->equalities, j = dim; i < rows->height; i++, j++) {
        for (size_t l = 0; l < used; l++) {
            const double weight = multiples[l] * z[j * lanes + l] * inverses[j];
            for (size_t k = rows->starts[i]; k + 1 < rows->starts[i + 1]; k++) {
                duals[l * dim + rows->columns[k]] += weight * rows->values[k];
            }
        }
    }
}

FOR_ANY_LANES void sample_lanes(const SparseFactor *self, size_t lanes, size_t first, size_t used,
                                double *steps, double *duals) {
    const size_t dim = self->base.dim;
    load_entries(self, lanes, used, steps + first * dim);
    for (size_t l = 0; self->width > dim && l < lanes; l++) {
        const size_t index = first + smaller(l, used - 1);
        load_further_entries(self, steps + index * dim, index, lanes, self->lanes + l);
    }
    null_space_project(&self->space, lanes, self->lanes);
    store_directions(self, lanes, used, steps + first * dim, duals + first * dim);
}

ADABCO_KERNEL AdabcoStatus sparse_factor_sample(AdabcoContext *context, Factor *base, size_t count,
                                                double *steps, double *duals) {
    (void)context;
    const SparseFactor *self = (const SparseFactor *)base;
    size_t first = 0;
    for (; first + 2 < count; first += SPARSE_LANES) {
        sample_lanes(self, SPARSE_LANES, first, smaller(SPARSE_LANES, count - first), steps, duals);
    }
    for (; first < count; first++) {
        sample_lanes(self, 1, first, 1, steps, duals);
    }
    return ADABCO_OK;
}
