/* The point where the factor was last computed, and certified bounds on how far the metric
 * A = Hess R(x) + eta Q has drifted from the anchor's.
 *
 * The barrier's Hessian is within a factor k^2 of the anchor's, where k is
 * - the answer of the barrier's `drift`: for the log barrier, the largest ratio of a slack;
 * - for a diagonal Hessian, the root of the largest ratio of an entry;
 * - otherwise 1 / (1 - r), where the local distance r from the anchor x0 has
 *   r^2 / (1 + r) <= (grad R(x) - grad R(x0)) . (x - x0).
 *
 * Let the curvature term be c M, and c0 M at the anchor. For each eigenvalue mu of F'MF, one of
 * F'AF lies between 1 / k^2 + (c - c0 / k^2) mu and k^2 + (c - k^2 c0) mu. So a negligible
 * curvature never forces a new factor, and a dominant one lets the slacks move further. If M itself
 * changes, a bound on what was added joins the upper limit. Curvature grows in every direction at
 * once, so reuse.c holds its own drift to a tighter limit. */
#ifndef GEOMETRY_REUSE_ANCHOR_H
#define GEOMETRY_REUSE_ANCHOR_H

#include "geometry/objective.h"

typedef struct {
    double least, greatest;
} Range;

typedef struct {
    Objective objective; /* a copy, from which a restore repeats the load and the factorisation */
    struct {
        bool exists;
        double eta;
        double loaded_scale; /* of the curvature, when the barrier was loaded */
        double added;        /* bounds the curvature added since, relative to the anchor's metric */
        double barrier;      /* k: the barrier's Hessian is within k^2 of the anchor's */
        Range ratios;        /* of the slacks to the anchor's */
        double max_radius;   /* the least slack_i / |F' a_i| */
        double weight;       /* the factored curvature is this multiple of a matrix M */
        double lengths_weight; /* no greater: what it was when |F' a_i| was measured */
    } kept;

    /* These follow from the factor: the eigenvalues of F'MF, and a bound on those of F'F. */
    Range share;
    double mean_share, widest;

    AdabcoFacets facets;                      /* none if the count is 0 */
    double *inverse_slacks, *inverse_lengths; /* one array, unless the lengths are measured */
    double *gradient;
    double *diagonal; /* of the barrier's Hessian, if that has no other entries */
    bool is_diagonal;
    double *slacks; /* at the iterate */

    /* Of the Hessian's blocks: `weight_count` at the anchor, then as many at the iterate. */
    double *weights;
    size_t weight_count, weight_capacity;
} Anchor;

/* Without `measures_facets`, the slacks at the anchor stand in for the |F' a_i|, which they bound.
 */
AdabcoStatus anchor_create(AdabcoContext *context, const Objective *objective, bool measures_facets,
                           Anchor *anchor);

/* Moves to the leader's loaded point, whose metric has just been factored with this eta.
 * `loaded_scale` is as above. */
AdabcoStatus anchor_renew(AdabcoContext *context, Anchor *anchor, const Objective *objective,
                          double eta, double loaded_scale);

/* Fails unless all are positive. */
AdabcoStatus anchor_find_slacks(AdabcoContext *context, const Anchor *anchor, const double *x,
                                double *slacks);

/* Bring the bounds up to date: after the leader has moved and been loaded; after its slacks have
 * changed by ratios in a known range; and after a round's curvature has been added. */
AdabcoStatus anchor_measure_point(AdabcoContext *context, Anchor *anchor, Objective *objective);
void anchor_measure_slacks(Anchor *anchor, Range ratios, double max_radius);
AdabcoStatus anchor_measure_curvature(AdabcoContext *context, Anchor *anchor,
                                      const Objective *objective);

/* Measures the ratios of `slacks` to the anchor's. */
void anchor_compare_slacks(Anchor *anchor);

/* A lies between these multiples of the anchor's metric. */
Range anchor_drift(const Anchor *anchor, const Objective *objective, double eta);

/* The same for a log barrier, and tighter: its slacks bound each side apart. */
Range anchor_slack_drift(const Anchor *anchor, const Objective *objective, double eta);

/* The factor by which the change of curvature alone has stretched or shrunk the metric. */
double anchor_curvature_drift(const Anchor *anchor, const Objective *objective, double eta);

/* Where the curvature is a multiple of I, an eigen factor follows it with no new eigen-solve.
 * `done` is false if that would be inaccurate. Facets are measured again past a factor `limit`. */
bool anchor_can_shift(const Anchor *anchor);
AdabcoStatus anchor_shift(AdabcoContext *context, Anchor *anchor, double weight, double limit,
                          bool *done);

/* x + delta F u is inside for every unit u if delta is less than this, which is at most 1. */
double anchor_max_radius(const Anchor *anchor);

/* After a restore, anchor_reload computes the same factor again. It loads the anchor's point. */
void anchor_visit(Anchor *anchor, AdabcoSnapshot *snapshot);
AdabcoStatus anchor_reload(AdabcoContext *context, Anchor *anchor);

#endif
