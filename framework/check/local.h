/* All that a barrier says about one point, with its Hessian factored. */
#ifndef CHECK_LOCAL_H
#define CHECK_LOCAL_H

#include "domains/barrier.h"
#include "linalg/factor.h"

typedef struct {
    Barrier *barrier;
    double *x;
    double value;
    double *gradient; /* within the affine hull */
    AdabcoMatrix hessian;
    double sampling_error; /* 0 for an exact barrier, NaN if it gives no estimate */
    Factor *factor;        /* structured where the Hessian allows, which is more accurate */
} Local;

AdabcoStatus local_create(AdabcoContext *context, Barrier *barrier, Local *local);

/* Loads local->x, where an approximate barrier draws a sample that serves, and reads it. */
AdabcoStatus local_load(AdabcoContext *context, Local *local);

/* Asks about the point that is loaded. A number that the barrier leaves unwritten is NaN. */
AdabcoStatus local_read(AdabcoContext *context, Local *local);

AdabcoStatus local_factor(AdabcoContext *context, Local *local);

#endif
