/* Q_{1:t}, kept in the cheapest form that the loss's declarations allow. */
#ifndef GEOMETRY_CURVATURE_H
#define GEOMETRY_CURVATURE_H

#include "linalg/dense/sum.h"

#include <adabco/constants.h>

typedef enum {
    CURVATURE_NONE,
    CURVATURE_SCALAR,   /* total.scale times I */
    CURVATURE_FIXED,    /* total.scale times one matrix */
    CURVATURE_DIAGONAL, /* any sum of diagonal matrices */
    CURVATURE_DENSE     /* any sum at all */
} CurvatureForm;

typedef struct {
    CurvatureForm form;
    size_t dim;
    AdabcoMatrix total;
    AdabcoMatrix latest; /* Q_t, valid until the round ends */
    double *diagonal;
    DenseSum *dense;
} Curvature;

/* From the run's constants, or NULL to ignore curvature. */
AdabcoStatus curvature_create(AdabcoContext *context, const AdabcoConstants *constants,
                              Curvature *curvature);

/* Adds a round's Q_t, with NULL for none. */
AdabcoStatus curvature_add(AdabcoContext *context, Curvature *curvature,
                           const AdabcoConstants *constants);

/* A second sum of the same form, and a copy into it. */
AdabcoStatus curvature_clone(AdabcoContext *context, const Curvature *curvature, Curvature *clone);
void curvature_copy(const Curvature *curvature, Curvature *clone);

void curvature_visit(Curvature *curvature, AdabcoSnapshot *snapshot);

#endif
