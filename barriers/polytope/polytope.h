/* A polytope as the entropic and universal barriers hold it: whole on every rank, without its
 * redundant rows, and as {z : a_i . z <= 1} in the coordinates that turn the Dikin ellipsoid at
 * the analytic centre into the unit ball. */
#ifndef POLYTOPE_POLYTOPE_H
#define POLYTOPE_POLYTOPE_H

#include "dense.h"

enum { POLYTOPE_MOST_DIMENSIONS = 256, POLYTOPE_MOST_VARIABLES = 2048, POLYTOPE_MOST_ROWS = 4096 };

typedef uint16_t RowIndex;

typedef struct {
    size_t n, m, dim;
    double *rows; /* m x n */
    double *lift; /* dim x n: x = center + lift z */
    double *map;  /* n x dim: z = map (x - center) */

    AdabcoFacets facets; /* the user's, of which row i is number source[i] */
    RowIndex *source;
    double *center_slacks, *user_slacks;

    /* What polytope_frame writes. In the coordinates frame' z, the Dikin ellipsoid of the given
     * slacks is the unit ball, and `framed_rows` holds a_i / slack_i. */
    double *frame, *framed_rows;

    double *ones; /* m of them: the slacks at the centre */
    double *vectors, *work;
} Polytope;

AdabcoStatus polytope_create(AdabcoContext *context, Polytope *polytope);

/* The ratio of the longest axis of the Dikin ellipsoid at the centre to its shortest, or less by at
 * most a factor n. */
double polytope_aspect(const Polytope *polytope);

/* Whether each facet has a mirror image in the centre, to the accuracy of typed data. */
bool polytope_is_symmetric(const Polytope *polytope);

/* The m slacks at x, as fractions of those at the centre. Returns whether x is interior. */
bool polytope_slacks(const AdabcoContext *context, Polytope *polytope, const double *x,
                     double *slacks);

/* Near the boundary, second moments keep their accuracy only in coordinates fitted to the point. */
void polytope_frame(Polytope *polytope, const double *slacks);

/* The Hessian in the user's coordinates, given the n x n matrix F with F F' the Hessian in z. It
 * stays a sum of n squares, since a dense matrix would lose the soft directions near a facet. */
AdabcoMatrix polytope_hessian(Polytope *polytope, const double *factor);

#endif
