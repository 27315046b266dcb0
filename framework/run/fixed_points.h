/* Two fixed points by which a run is judged, besides the comparator x*: its first iterate x_1, and
 * the mean of its iterates. */
#ifndef RUN_FIXED_POINTS_H
#define RUN_FIXED_POINTS_H

#include "core/sum.h"
#include "run/oracle.h"

typedef struct {
    Oracle *oracle;
    bool scored;   /* the framework can find x*, so the loss can be asked about any point */
    double *first; /* x_1; NULL unless it has to be scored in every round */
    double *sum, *mean;
    double first_loss;
    double standing_regret; /* the sum of f_t(x_1) - f_t(x*) */
    double simple_regret;   /* f(mean iterate) - f(x*); a changing f is averaged over the run */
    CompensatedSum comparator_total; /* of a changing loss */
} FixedPoints;

/* Declares the columns `standing_regret` and `simple_regret`, where they apply. */
AdabcoStatus fixed_points_create(Oracle *oracle, bool has_regret, FixedPoints *points);

/* Counts the iterate of the round that the oracle has begun. */
AdabcoStatus fixed_points_add(FixedPoints *points, uint64_t round, const double *x,
                              double comparator_loss);

/* Brings the columns up to date, after fixed_points_add. */
AdabcoStatus fixed_points_report(FixedPoints *points, uint64_t round, double comparator_loss);

/* The mean of the iterates of the first `rounds` rounds. */
const double *fixed_points_mean(const FixedPoints *points, uint64_t rounds);

void fixed_points_visit(FixedPoints *points, AdabcoSnapshot *snapshot);

#endif
