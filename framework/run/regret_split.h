/* Splits the regret into that of the iterates x_t, and the cost of playing y_t beside them. */
#ifndef RUN_REGRET_SPLIT_H
#define RUN_REGRET_SPLIT_H

#include "run/oracle.h"

typedef struct {
    Oracle *oracle;          /* NULL if the run has no split */
    double exploring_regret; /* the sum of f_t(y_t) - f_t(x_t) */
    struct {
        double iterate_regret; /* the sum of f_t(x_t) - f_t(x*) */
        double iterate_loss;
        uint64_t next; /* the round in which the iterate is next scored */
    } kept;
} RegretSplit;

/* Declares the columns `iterate_regret` and `exploring_regret`, if the loss can be asked about any
 * point and the algorithm explores. */
AdabcoStatus regret_split_create(Oracle *oracle, bool applies, RegretSplit *split);

/* Counts the round that the oracle has begun. `regret` is the run's, with this round. */
AdabcoStatus regret_split_add(RegretSplit *split, uint64_t round, const double *x,
                              double comparator_loss, double regret);

#endif
