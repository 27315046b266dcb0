/* The barrier of a body that is made of parts: the sum of a barrier on each, with the sum of their
 * nu. On a product it has a conjugate map if every part has. */
#ifndef DOMAINS_SUM_BARRIER_H
#define DOMAINS_SUM_BARRIER_H

#include "domains/barrier.h"

/* The module's state. */
typedef struct {
    AdabcoBarrier type;
    const AdabcoBody *body;
    AdabcoContext *owner;
    Barrier *parts;
    AdabcoBlock *blocks; /* the parts' Hessians, as of the latest `hessian` */
    double **rooms;      /* for each part, three vectors of its dimension */

    /* NULL, or for each part of an intersection a vector that is added to the point first. */
    const double *shifts;

    /* An intersection's Hessian, where it is structured. */
    double *diagonal, *vectors, *weights;
    size_t capacity;
} SumBarrier;

/* The caller then sets the `type` and `state` of each part, and calls sum_barrier_describe. */
AdabcoStatus sum_barrier_allocate(AdabcoContext *context, const AdabcoBody *body, SumBarrier **sum);
void sum_barrier_describe(SumBarrier *sum, const char *name);

#endif
