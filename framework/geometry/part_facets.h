/* The test of a sampled Hessian's ellipsoid against the facets of a product's parts. */
#ifndef GEOMETRY_PART_FACETS_H
#define GEOMETRY_PART_FACETS_H

#include "domains/barrier.h"
#include "linalg/factor.h"

/* Lowers `radius` until x + radius F u stays within the facets of every sampled part, for all unit
 * u. It allocates in the context. */
AdabcoStatus limit_by_part_facets(AdabcoContext *context, const Barrier *barrier, Factor *factor,
                                  const double *x, double *radius);

#endif
