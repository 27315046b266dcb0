/* The factors among which factor_create chooses. Only linalg/ includes this. */
#ifndef LINALG_KINDS_H
#define LINALG_KINDS_H

#include "linalg/factor.h"

/* Diagonal plus low rank, with a positive diagonal and at most a few equalities: O(dim) work for a
 * fixed rank. */
AdabcoStatus structured_factor_create(AdabcoContext *context, size_t dim, const Hull *hull,
                                      Factor **factor);

/* FACTOR_EIGEN or FACTOR_CHOLESKY: LAPACK on one rank, ScaLAPACK on more. */
AdabcoStatus dense_factor_create(AdabcoContext *context, FactorKind kind, size_t dim,
                                 const Hull *hull, Factor **factor);

/* A diagonal plus the Gram matrix of sparse rows, with any number of sparse equalities. Its terms
 * may have the parts `identity`, `diagonal` and `rows`, the last being `facets`, which may be NULL.
 */
AdabcoStatus sparse_factor_create(AdabcoContext *context, size_t dim, const Hull *hull,
                                  const AdabcoRows *facets, Factor **factor);
bool sparse_factor_takes(const AdabcoMatrix *term, const AdabcoRows *facets);

/* The peak memory of a dense factor on each of `ranks` ranks. */
double dense_factor_bytes(FactorKind kind, size_t dim, int ranks);

/* Refuses a dense factor whose sizes would overflow the libraries' integers on `ranks` ranks. */
AdabcoStatus dense_factor_check(AdabcoContext *context, FactorKind kind, size_t n, int ranks);

#endif
