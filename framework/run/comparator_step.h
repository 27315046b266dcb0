/* The Newton directions of the comparator's search. */
#ifndef RUN_COMPARATOR_STEP_H
#define RUN_COMPARATOR_STEP_H

#include "linalg/factor.h"

enum { TERM_BARRIER, TERM_LOSS, TERM_COUNT };

/* Start it zeroed. Its memory is that of the context. */
typedef struct {
    const double *diagonal;     /* of the loss's term, from the caller; may be NULL */
    Factor *dense, *structured; /* the second is of any other kind */
    int iterations;             /* of conjugate gradients, so far */
    double *residual, *preconditioned, *search, *product, *part;
} StepSolver;

/* Solves (the sum of the terms) step = -gradient within the affine hull. A system that is too large
 * to factor is solved approximately, which still gives a descent, until the work allowed for that
 * runs out: then the call fails. */
AdabcoStatus comparator_step(AdabcoContext *context, StepSolver *solver,
                             const AdabcoMatrix terms[TERM_COUNT], const double *gradient,
                             double *step);

#endif
