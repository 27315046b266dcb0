/* What the Euclidean and l1 balls share: a radius about the origin. */
#ifndef DOMAINS_RADIUS_H
#define DOMAINS_RADIUS_H

#include "domains/shape.h"

typedef struct {
    uint64_t dim;
    double radius;
} RadiusKeys;

extern const AdabcoParameter radius_parameters[];

AdabcoStatus radius_measure(AdabcoContext *context, void *state, size_t default_dim,
                            AdabcoDomainSize *size);

/* Fills in all but the shape and its operations. */
AdabcoStatus radius_create(AdabcoContext *context, const RadiusKeys *keys, AdabcoBody *body);

AdabcoStatus radius_extent(AdabcoContext *context, const double **lower, const double **upper);
AdabcoStatus radius_diameter(AdabcoContext *context, double *diameter);

#endif
