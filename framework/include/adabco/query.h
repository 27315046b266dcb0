/* What passes between a learner and its caller in a round. */
#ifndef ADABCO_QUERY_H
#define ADABCO_QUERY_H

#include <stddef.h>
#include <stdint.h>

typedef enum {
    ADABCO_ONE_VALUE,  /* the loss at y */
    ADABCO_TWO_VALUES, /* the losses at y and at second_y */
    ADABCO_GRADIENT,   /* the gradient at y, dim numbers */
    ADABCO_MANY_VALUES /* the losses at `count` points, which follow one another from y on */
} AdabcoFeedback;

enum { ADABCO_MOST_POINTS = 1 << 20 };

/* The points stay valid until the learner is told the feedback. A round costs their mean loss. */
typedef struct {
    const double *x; /* the iterate */
    const double *y; /* the point to play, or the first of them */
    const double *second_y;

    /* The points of the round. An algorithm sets it only for ADABCO_MANY_VALUES, and may choose
     * another number in each round. */
    size_t count;
} AdabcoQuery;

/* A query's point of a given index, below its count, for any kind of feedback. */
static inline const double *adabco_query_point(const AdabcoQuery *query, size_t dim, size_t index) {
    return index == 1 && query->second_y ? query->second_y : query->y + index * dim;
}

/* The state after the latest round. A number that the algorithm does not have is NaN. */
typedef struct {
    double eta, delta;
    double bound;         /* the certificate: its mean bounds the mean regret so far */
    double printed_bound; /* the column of that name, if the algorithm declares it */
    uint64_t clamped;     /* rounds so far in which delta was held at a limit */
} AdabcoReport;

#endif
