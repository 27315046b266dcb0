/* The barrier of a body that is made of parts: the sum of a barrier on each, with the sum of their
 * nu. On a product it has a conjugate map if every part has. */
#ifndef DOMAINS_SUM_BARRIER_H
#define DOMAINS_SUM_BARRIER_H

#include "domains/barrier.h"
#include "linalg/blocks/merge.h"

/* The module's state. */
typedef struct {
    AdabcoBarrier type;
    const AdabcoBody *body;
    Barrier *parts;
    AdabcoBlock *blocks; /* the parts' Hessians, as of the latest `hessian` */
    double **buffers;    /* for each part, three vectors of its dimension */

    double *multiples; /* of each part's barrier: 1, unless the sum has been balanced */

    /* NULL, or for each part of an intersection a vector that is added to the point first. */
    const double *shifts;

    MergedBlocks merged; /* an intersection's Hessian, where it is structured */
} SumBarrier;

/* The caller then sets the `type` and `state` of each part, and calls sum_barrier_describe. */
AdabcoStatus sum_barrier_allocate(AdabcoContext *context, const AdabcoBody *body, SumBarrier **sum);
void sum_barrier_describe(SumBarrier *sum, const char *name);

/* NULL for any other barrier. */
SumBarrier *barrier_as_sum(const Barrier *barrier);

/* The body's own barrier, for following a central path in long steps. Within an intersection, each
 * part's barrier is multiplied up to the largest nu. Otherwise a ball that meets a thousand facets
 * would barely repel the path, and Newton's method would creep along its surface. */
AdabcoStatus path_barrier_create(AdabcoContext *context, const AdabcoBody *body, Barrier **barrier);

#endif
