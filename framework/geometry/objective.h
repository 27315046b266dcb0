/* The function that a leader minimises, and the means to minimise it:
 *
 *     eta (linear . x + x' Q x / 2) + R(x) - tilt . x. */
#ifndef GEOMETRY_OBJECTIVE_H
#define GEOMETRY_OBJECTIVE_H

#include "domains/barrier.h"
#include "geometry/curvature.h"
#include "geometry/metric.h"

typedef enum {
    METHOD_DIRECT, /* the barrier's `conjugate` solves the whole problem */
    METHOD_DUAL,   /* Newton's method in theta = grad R, through `conjugate` */
    METHOD_PRIMAL  /* Newton's method in x */
} ObjectiveMethod;

typedef struct {
    Barrier *barrier;
    AdabcoMetric *metric;
    ObjectiveMethod method;
    size_t dim;
    double diameter; /* of the body, for METHOD_DUAL */

    double eta; /* of the latest solve; 0 before the first */
    double *linear;
    Curvature curvature;
    const double *tilt; /* grad R at the starting point; NULL for 0 */

    double *x;     /* always the barrier's loaded point */
    double *theta; /* for METHOD_DUAL, or its `shift` from the tilt if the barrier is `rounded`; for
                      METHOD_DIRECT with a tilt, the whole linear term */
    double *spare; /* a trial, or the start of a direct solve with a ridge */
    double *residual, *step, *work;
    double decrement;   /* Newton's, where the latest solve stopped */
    bool at_resolution; /* rounding stopped that solve short of its tolerance */

    bool long_moves; /* a solve often starts far away, and a factor costs many steps */

    uint64_t redraws; /* of a sampled barrier */

    AdabcoMatrix zero; /* copying it is quicker than clearing a matrix, which shows in a round */
} Objective;

/* Loads a first point, and allocates all but the metric. `constants` is NULL to ignore curvature.
 * The caller sets `metric` and then calls objective_center. */
AdabcoStatus objective_create(AdabcoContext *context, Barrier *barrier,
                              const AdabcoConstants *constants, Objective *objective);

/* Hess R(x) at the current point and, unless it is 0, eta Q. */
AdabcoStatus objective_terms(AdabcoContext *context, const Objective *objective, double eta,
                             AdabcoMatrix terms[2], size_t *count);

/* Factors their sum. */
AdabcoStatus objective_factor(AdabcoContext *context, Objective *objective, double eta);

/* Moves to the minimiser for eta = 0. With a `start`, it first sets the tilt that puts it there. */
AdabcoStatus objective_center(AdabcoContext *context, Objective *objective, const double *start);

/* Moves to the minimiser, to a Newton decrement of `tolerance` or 1e-7, whichever is more. The
 * metric must be a nearby one, and may be left at another. An approximate barrier resamples as it
 * needs. */
AdabcoStatus objective_minimize(AdabcoContext *context, Objective *objective, double eta,
                                double tolerance);

/* Sets `decrement` for the loaded point, in the metric. */
AdabcoStatus objective_measure(AdabcoContext *context, Objective *objective);

/* A second one on the same barrier and metric, and a copy into it of the point and the sums. */
AdabcoStatus objective_clone(AdabcoContext *context, const Objective *objective, Objective *clone);
void objective_copy(const Objective *objective, Objective *clone);

/* Keeps all but the barrier's state. After a restore, objective_reload repeats the latest load. */
void objective_visit(Objective *objective, AdabcoSnapshot *snapshot);
AdabcoStatus objective_reload(AdabcoContext *context, Objective *objective);

/* Writes argmin R to x and R there to `minimum`, and leaves that point loaded. */
AdabcoStatus barrier_minimize(AdabcoContext *context, Barrier *barrier, double *x, double *minimum);

#endif
