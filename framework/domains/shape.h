/* What the built-in bodies share. */
#ifndef DOMAINS_SHAPE_H
#define DOMAINS_SHAPE_H

#include <adabco/plugin.h>

/* The part of an iterative solver's `support_cost` that even the smallest body pays. */
static const double SOLVER_OVERHEAD = 1e6;

/* Limits on coordinates that are written only if someone asks for them. */
typedef struct {
    double *lower, *upper;
    bool known;
} Extent;

Extent extent_reserve(AdabcoContext *context, size_t dim);

/* Sets every coordinate's limits, unless they are known. */
void extent_fill(Extent *extent, size_t dim, double lower, double upper);

/* out = center + factor times the part of x - center that is within the hull. `out` may be x. */
void dilate_on_hull(const AdabcoBody *body, const double *x, double factor, double *out);

/* The distance from `point` to the farthest corner of a box. */
double farthest_corner(size_t dim, const double *lower, const double *upper, const double *point);

/* The sum, the Euclidean norm and the largest of |vector_i| (upper_i - lower_i) / 2 over the body's
 * extent, and vector . center. */
typedef struct {
    double sum, length, largest, middle;
} ScaledNorms;

AdabcoStatus scaled_norms(AdabcoContext *context, AdabcoSparseVector vector, ScaledNorms *norms);

double l1_distance(size_t dim, const double *a, const double *b);

/* A bound on the l1 distance from `point`, by the extent and by the Euclidean distance. */
AdabcoStatus bound_farthest_l1(AdabcoContext *context, const double *point, double *distance);

#endif
