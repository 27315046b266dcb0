/* What passes between a learner and its caller in a round. */
#ifndef ADABCO_QUERY_H
#define ADABCO_QUERY_H

#include <stdint.h>

typedef enum {
    ADABCO_ONE_VALUE,  /* the loss at y */
    ADABCO_TWO_VALUES, /* the losses at y and at second_y */
    ADABCO_GRADIENT    /* the gradient at y, dim numbers */
} AdabcoFeedback;

/* The points stay valid until the learner is told the feedback. */
typedef struct {
    const double *x; /* the iterate */
    const double *y; /* the point to play */
    const double *second_y;
} AdabcoQuery;

/* The state after the latest round. A number that the algorithm does not have is NaN. */
typedef struct {
    double eta, delta;
    double bound;         /* the certificate: its mean bounds the mean regret so far */
    double printed_bound; /* the column of that name, if the algorithm declares it */
    uint64_t clamped;     /* rounds so far in which delta was held at a limit */
} AdabcoReport;

#endif
