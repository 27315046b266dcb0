/* The convex body K, always in the user's coordinates. */
#ifndef ADABCO_BODY_H
#define ADABCO_BODY_H

#include <adabco/matrix.h>

typedef enum {
    ADABCO_BOX = 1,
    ADABCO_ELLIPSOID = 2, /* balls too */
    ADABCO_SIMPLEX = 4,
    ADABCO_L1_BALL = 8,
    ADABCO_POLYTOPE = 16
} AdabcoShape;

/* The inequalities a_i . x <= b_i, without those that are constant on the body. */
typedef struct {
    size_t count;
    const AdabcoRows *rows;
    const double *bounds;
} AdabcoFacets;

struct AdabcoBody {
    AdabcoShape shape;
    size_t dim;           /* coordinates of a point */
    size_t intrinsic_dim; /* n, the dimension of the affine hull */
    const double *center; /* the analytic centre */

    const double *lower, *upper; /* box */
    bool uniform;                /* box: every coordinate has the same two limits */
    double radius;               /* l1 ball, about the origin */
    AdabcoMatrix form;           /* ellipsoid: (x - center)' form (x - center) <= 1. Its scale is 1
                                    and it has one part: identity, diagonal or dense */
    AdabcoMatrix inverse_form;   /* ellipsoid: likewise */
    AdabcoFacets facets;         /* polytope */

    const double *objective; /* the cost vector of an MPS file, else NULL */
    double objective_offset;

    /* The rest belongs to the framework. */
    const struct AdabcoHull *hull; /* NULL when there are no equalities */
    const struct BodyOperations *operations;
    void *details;
};

/* The facets of a polytope, box or simplex. */
AdabcoStatus adabco_body_facets(AdabcoContext *context, AdabcoFacets *facets);

/* slacks[i] = b_i - a_i . x. Returns whether all are positive. */
bool adabco_facets_slacks(const AdabcoContext *context, const AdabcoFacets *facets, const double *x,
                          double *slacks);

/* Directions within the affine hull: a direction's intrinsic_dim coordinates in an orthonormal
 * basis, the way back, and the projection of any vector onto those directions, in place. */
void adabco_body_reduce(const AdabcoBody *body, const double *direction, double *reduced);
void adabco_body_expand(const AdabcoBody *body, const double *reduced, double *direction);
void adabco_body_flatten(const AdabcoBody *body, double *direction);

/* The least g with x - center in g (K - center), for x in the affine hull: below 1 inside. */
double adabco_body_gauge(const AdabcoContext *context, const double *x);

/* The largest s with x + s direction in K, for x in K. */
double adabco_body_chord(const AdabcoContext *context, const double *x, const double *direction);

/* A proven upper bound on the maximum of direction . x over K, exact up to a solver's tolerance.
 * `point`, unless NULL, receives a point of K that nearly attains it. */
AdabcoStatus adabco_body_support(AdabcoContext *context, const double *direction, double *bound,
                                 double *point);

/* Proven limits on each coordinate over K. They may be loose for a large polytope. */
AdabcoStatus adabco_body_extent(AdabcoContext *context, const double **lower, const double **upper);

/* A proven upper bound on the Euclidean distance from `point` to any point of K. */
AdabcoStatus adabco_body_farthest(AdabcoContext *context, const double *point, double *distance);

/* The radius of the largest ball about the centre that fits in K within its affine hull. */
AdabcoStatus adabco_body_inner_radius(AdabcoContext *context, double *radius);

/* A proven upper bound on the diameter. */
AdabcoStatus adabco_body_diameter(AdabcoContext *context, double *diameter);

/* Euclidean projection, in place, onto center + shrink (K - center), for 0 <= shrink <= 1. A
 * projector may remember its last answer, so its owner's `visit` must visit it. */
typedef struct AdabcoProjector AdabcoProjector;

AdabcoStatus adabco_projector_create(AdabcoContext *context, AdabcoProjector **projector);
AdabcoStatus adabco_project(AdabcoContext *context, AdabcoProjector *projector, double shrink,
                            double *x);
void adabco_projector_visit(AdabcoProjector *projector, AdabcoSnapshot *snapshot);

#endif
