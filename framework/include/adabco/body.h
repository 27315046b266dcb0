/* The convex body K, always in the user's coordinates. The functions that take a context ask about
 * context->body. They work on every body: what a domain does not supply, the framework derives from
 * its barrier. adabco/domain.h is for authors of new bodies. */
#ifndef ADABCO_BODY_H
#define ADABCO_BODY_H

#include <adabco/matrix.h>

ADABCO_BEGIN_C

/* The classical bodies, for barriers that have formulas for them. Any other has the shape 0. */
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

/* One of the bodies of which another is made, and the coordinates that it has there. */
typedef struct {
    const AdabcoBody *body;
    AdabcoCoordinates coordinates;
} AdabcoPart;

/* The directions that satisfy a body's equalities. */
typedef struct AdabcoHull AdabcoHull;

typedef struct AdabcoBodyOperations AdabcoBodyOperations;

struct AdabcoBody {
    const char *kind; /* the name of its domain */
    AdabcoShape shape;
    size_t dim;           /* coordinates of a point */
    size_t intrinsic_dim; /* n, the dimension of the affine hull */
    const double *center; /* the analytic centre */

    const double *lower, *upper; /* box, else NULL; equal where a coordinate is fixed */
    bool uniform;                /* box: every coordinate has the same two limits */
    double radius;               /* ball or l1 ball, about the origin; else 0 */
    AdabcoMatrix form;           /* ellipsoid: (x - center)' form (x - center) <= 1. Its scale is 1
                                    and it has one part: identity, diagonal or dense */
    AdabcoMatrix inverse_form;   /* ellipsoid: likewise */
    AdabcoFacets facets;         /* polytope */

    const double *objective; /* the cost vector of an MPS file, else NULL */
    double objective_offset;

    /* A product or an intersection. A box with fixed coordinates has one part, the box of the
     * others. */
    size_t part_count;
    const AdabcoPart *parts;
    bool intersects;

    /* Roughly the arithmetic operations that adabco_body_support takes where it is an iterative
     * solve, and 0 where it is a formula. */
    double support_cost;

    const AdabcoHull *hull;                 /* NULL when there are no equalities */
    const AdabcoBodyOperations *operations; /* those that the domain supplies */
    void *details;                          /* the domain's own data */
};

/* Makes a further body from the YAML of a job's `domain` section, such as "{kind: ball, dim: 3}".
 * It lasts as long as the context's memory. */
AdabcoStatus adabco_body_create(AdabcoContext *context, const char *yaml, const AdabcoBody **body);

/* Makes `body` the one that the context asks about. Returns the previous one, which the caller must
 * select again before it returns. */
const AdabcoBody *adabco_body_select(AdabcoContext *context, const AdabcoBody *body);

/* The facets of a body that lists them, such as a polytope, box or simplex. Any other is refused.
 */
bool adabco_body_has_facets(const AdabcoBody *body);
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

/* The chords along `direction` and against it, which some bodies find for the price of one. */
void adabco_body_chords(const AdabcoContext *context, const double *x, const double *direction,
                        double *forward, double *backward);

/* A proven upper bound on the maximum of direction . x over K, exact up to a solver's tolerance.
 * `point`, unless NULL, receives a point of K that nearly attains it. */
AdabcoStatus adabco_body_support(AdabcoContext *context, const double *direction, double *bound,
                                 double *point);

/* A proven upper bound on direction . (x - center) over K, for a direction within the affine hull,
 * at about the cost of a round. On a polytope it is that of a box and a ball around the body. */
AdabcoStatus adabco_body_quick_support(AdabcoContext *context, const double *direction,
                                       double *bound);

/* A vector by its nonzero entries, in increasing order. Without `indices` it has them all. */
typedef struct {
    size_t count;
    const uint32_t *indices;
    const double *values;
} AdabcoSparseVector;

/* Proven limits on vector . x over K, for the cost of the vector's entries. They are infinite on a
 * body that has no such formula. */
AdabcoStatus adabco_body_range(AdabcoContext *context, AdabcoSparseVector vector, double *low,
                               double *high);

/* Proven limits on each coordinate over K. They may be loose for a large polytope. */
AdabcoStatus adabco_body_extent(AdabcoContext *context, const double **lower, const double **upper);

/* A proven upper bound on the Euclidean distance from `point` to any point of K. */
AdabcoStatus adabco_body_farthest(AdabcoContext *context, const double *point, double *distance);

/* The same in the l1 norm. */
AdabcoStatus adabco_body_farthest_l1(AdabcoContext *context, const double *point, double *distance);

/* The radius of a ball about the centre that fits in K within its affine hull: the largest, unless
 * the framework has to derive it. */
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

/* The same without a projector, and so with no memory of earlier answers. */
AdabcoStatus adabco_project_once(AdabcoContext *context, double shrink, double *x);

ADABCO_END_C

#endif
