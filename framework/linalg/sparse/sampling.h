/* The state of the sparse factor, and its draws. */
#ifndef LINALG_SPARSE_SAMPLING_H
#define LINALG_SPARSE_SAMPLING_H

#include "linalg/factor.h"
#include "linalg/sparse/null_space.h"

typedef struct {
    Factor base;
    const AdabcoRows *facets;
    size_t count, width;
    uint32_t *variables; /* facet i is coefficient_i z[variables[i]] */
    double *squares;     /* of those coefficients */
    const bool *fixed;

    size_t equalities; /* the rows of the hull, which come first */
    Equations equations;
    NullSpace space;
    double *inverse_scales;

    double *lanes, *vector; /* SPARSE_LANES interleaved vectors z, and one more */
    double *variances;      /* of z */
    bool has_variances;
} SparseFactor;

AdabcoStatus sparse_factor_sample(AdabcoContext *context, Factor *base, size_t count, double *steps,
                                  double *duals);

#endif
