/* How adabco-auto sets its step. Its state is the rate a, the share of its error that the iterate
 * forgets in a round. A move has the local length delta sqrt(a), and such moves keep the iterate's
 * loss above the least by about
 *
 *     E = n sqrt(a V) / 2.
 *
 * With the best rate, successive moves are uncorrelated, as a Kalman filter's corrections are. So a
 * rises when the dual point moves along the recent path, and falls when it moves against it. */
#ifndef ALGORITHMS_AUTO_STEP_CONTROL_H
#define ALGORITHMS_AUTO_STEP_CONTROL_H

#include <adabco/plugin.h>

typedef struct {
    size_t dim;
    double n;
    double interval;   /* the steps between reviews of the path */
    double resolution; /* the least safe distance to the boundary, relative to the centre's */
    double *marked_x, *marked_sum; /* the iterate and the sum of eta g at the latest review */
    double *path;                  /* recent moves, each in units of its typical length */
    double *average;               /* of the iterates, over the last third or so of the run */

    struct {
        double rate;     /* a */
        double excess;   /* E */
        double progress; /* the fall in the loss from `average` to the iterate */
        double steps, excess_sum, greatest_excess;
        double block_steps, block_eta, block_rate; /* sums since the latest review */
    } kept;
} StepControl;

AdabcoStatus step_control_create(AdabcoContext *context, StepControl *control,
                                 AdabcoMirror *mirror);

/* The excess loss below which the rule does not aim. */
double step_control_floor(const StepControl *control);

/* Finds a and E for a round that takes a step. Returns whether a is at its limit. */
bool step_control_begin(StepControl *control, double variance);

typedef struct {
    double eta;
    double move;  /* the typical local length of such a step */
    double unit;  /* the squared length of a direction Fu, in a norm that does not change */
    double trust; /* from 0 to 1: how sure it is that exploring costs, and so teaches, as planned */
} Step;

/* Counts a step, and returns whether the path was reviewed. */
bool step_control_review(StepControl *control, AdabcoMirror *mirror, const Step *step);

/* Starts the next review's stretch of the path from here. */
void step_control_mark(StepControl *control, AdabcoMirror *mirror);

/* After a retreat: forgets the path, and halves a. */
void step_control_restart(StepControl *control, AdabcoMirror *mirror);

void step_control_visit(StepControl *control, AdabcoSnapshot *snapshot);

#endif
