/* How adabco-auto sets its step and its ridge. The rounds fall into epochs, each about as long as
 * the iterate takes to forget its position. With the best step, an epoch's moves are uncorrelated:
 * a straighter path than a random walk's calls for a longer step, and a more tangled one for a
 * shorter. docs/algorithms.md states the rule in full. */
#ifndef ALGORITHMS_PACE_H
#define ALGORITHMS_PACE_H

#include "engine.h"

/* What the recent rounds show, in the local norm. */
typedef struct {
    double round;
    double estimate; /* G, the root mean square length of the gradient estimates */
    double spread;   /* the mean of c_t */
    double error;    /* delta*, which is also the error at which the step leaves the iterate */
} Bearings;

typedef struct {
    const Engine *engine;
    AdabcoMirror *mirror;
    const AdabcoMatrix *shape; /* of the ridge; NULL for a linear loss, which needs none */
    bool smooth;
    double prior;   /* the distance at which the optimum is first expected */
    double closest; /* the least safe distance to the boundary, relative to the centre's */
    size_t dim, trails;
    double *trail; /* running means of the iterate, each 4 times as long as the last */

    struct {
        double step, ridge;
        double keep;     /* the share of the dual point that the next round keeps */
        double width;    /* the mean of the shape over the inverse metric */
        bool reviewed;   /* an epoch has ended */
        bool reshaped;   /* the ridge has changed since `width` was measured */
        double farthest; /* the largest squared distance from the centre at a review */
        double rounds;   /* of the epoch */
        double path;     /* the sum of its moves' squared lengths */
    } kept;
} Pace;

AdabcoStatus pace_start(AdabcoContext *context, Pace *pace, const Engine *engine,
                        AdabcoMirror *mirror, const AdabcoMatrix *shape);

/* After a change of ridge, once the metric is ready: keeps the Euclidean step as it was, and gives
 * the factor by which `width` changed. */
AdabcoStatus pace_rescale(AdabcoContext *context, Pace *pace, double *widening);

/* The step for an estimate of the given length. */
double pace_step(Pace *pace, const Bearings *bearings, double length);

/* After a move of the given length: ends the epoch if it is time. `curvature` is the losses' total
 * strong convexity, relative to the shape. */
AdabcoStatus pace_review(AdabcoContext *context, Pace *pace, const Bearings *bearings, double move,
                         double curvature);

void pace_visit(Pace *pace, AdabcoSnapshot *snapshot);

#endif
