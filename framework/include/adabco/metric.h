/* A metric is a symmetric matrix A that is positive definite on the directions of the body's affine
 * hull, held as a root F of its inverse:
 *
 *     F F' = A^-1.
 *
 * For a random vector u with E[u u'] = I / n, where n is the hull's dimension, the direction F u
 * and its dual F^-T u = A F u give the one-point estimate of a gradient:
 *
 *     y = x + delta F u,    g = (n / delta) f(y) F^-T u.
 *
 * Every leader has a metric (see <adabco/leader.h>), and a module may make others from matrices of
 * its own. All vectors have body->dim entries. Every rank of a run must make the same calls. */
#ifndef ADABCO_METRIC_H
#define ADABCO_METRIC_H

#include <adabco/matrix.h>

ADABCO_BEGIN_C

typedef struct AdabcoMetric AdabcoMetric;

/* The law of u. */
typedef enum {
    ADABCO_SPHERE,   /* uniform on the unit sphere */
    ADABCO_SIGNS,    /* entries of +-1 / sqrt(n), projected onto the hull; cheapest to draw */
    ADABCO_GAUSSIAN, /* independent normal entries of variance 1 / n */
    ADABCO_AXES      /* a unit eigenvector of A, with a random sign */
} AdabcoDirections;

/* Zero is a good default for each. */
typedef struct {
    AdabcoDirections directions;
    const char *stream;         /* names the random numbers; metrics of one name draw the same u */
    const AdabcoMatrix *traced; /* one with the parts of those that adabco_metric_trace will get */
    bool spectrum;              /* adabco_metric_root_trace will be called */
} AdabcoMetricOptions;

/* Makes a metric and factors the sum of `count` terms. Their parts choose the method: diagonal plus
 * low rank costs O(dim), and anything else O(dim^3), spread over the run's ranks. `options` may be
 * NULL. A metric is not saved in checkpoints: its owner keeps the matrix and factors it again. */
AdabcoStatus adabco_metric_create(AdabcoContext *context, const AdabcoMatrix *terms, size_t count,
                                  const AdabcoMetricOptions *options, AdabcoMetric **metric);

/* Makes A the sum of new terms, which have parts of the same kinds as the first and may change
 * afterwards. Fails unless A is finite and positive definite. Not for a leader's metric. */
AdabcoStatus adabco_metric_factor(AdabcoContext *context, AdabcoMetric *metric,
                                  const AdabcoMatrix *terms, size_t count);

/* x = A^-1 b, within the hull. `x` may be `b`. */
void adabco_metric_solve(const AdabcoContext *context, AdabcoMetric *metric, const double *b,
                         double *x);

/* tr(F' H F), which is n times the mean of (F u)' H (F u). `matrix` is H, or NULL for I. */
AdabcoStatus adabco_metric_trace(AdabcoContext *context, AdabcoMetric *metric,
                                 const AdabcoMatrix *matrix, double *trace);

/* The sum of the eigenvalues of A^(-1/2), given the option `spectrum`. */
double adabco_metric_root_trace(AdabcoMetric *metric);

/* Whether F is known to be a diagonal matrix, and whether it is one plus a term of low rank. */
bool adabco_metric_is_diagonal(const AdabcoMetric *metric);
bool adabco_metric_is_structured(const AdabcoMetric *metric);

/* Changes the law of u, before the first draw. ADABCO_AXES needs the option `spectrum`. */
void adabco_metric_set_directions(AdabcoMetric *metric, AdabcoDirections directions);

/* Draws u, which depends only on the seed, the replicate, the stream and `index`. Give the round
 * as the index or, for k draws a round, k * round + j. The draw serves the calls below until the
 * next draw, or until the metric is factored or its leader is updated. */
AdabcoStatus adabco_metric_draw(AdabcoContext *context, AdabcoMetric *metric, uint64_t index);

/* F u and F^-T u. With equalities, only the dual's action within the hull has a meaning. */
const double *adabco_metric_direction(AdabcoMetric *metric);
const double *adabco_metric_dual(AdabcoMetric *metric);

/* y = x + delta F u. It and the updates of leaders, mirrors and certificates never store F u or
 * F^-T u where they can do without, which saves passes over memory. */
void adabco_metric_step(AdabcoMetric *metric, const double *x, double delta, double *y);

/* |F u|^2 if that is known without a pass over the coordinates, else NaN. */
double adabco_metric_known_square(AdabcoMetric *metric);

/* The largest t with both x + t F u and x - t F u in K, for x in K. It is the same for u and -u, so
 * a radius that depends on it leaves the estimate unbiased for linear and quadratic losses. On a
 * body that has no formula for its chords, it may be 0.5% less. */
double adabco_metric_chord(const AdabcoContext *context, AdabcoMetric *metric, const double *x);

/* Replaces x, which may be anywhere, by the w that minimises (w - x)' A (w - x) over
 * center + shrink (K - center). `matrix` is A, positive definite, and 0 <= shrink <= 1. A point
 * outside that set costs one factorisation on a body with facets, a few on an ellipsoid, and some
 * dozens on any other. With only a `diagonal`, it costs O(dim) on a box, ball, simplex or l1 ball.
 */
AdabcoStatus adabco_project_in_norm(AdabcoContext *context, const AdabcoMatrix *matrix,
                                    double shrink, double *x);

ADABCO_END_C

#endif
