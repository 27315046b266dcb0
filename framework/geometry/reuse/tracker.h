/* Following the minimiser for a polytope's log barrier in O(facets + dim) a round. */
#ifndef GEOMETRY_REUSE_TRACKER_H
#define GEOMETRY_REUSE_TRACKER_H

#include "geometry/reuse/anchor.h"

typedef struct Tracker Tracker;

/* It keeps the anchor's `slacks` and bounds up to date. */
AdabcoStatus tracker_create(AdabcoContext *context, Anchor *anchor, Tracker **tracker);

/* Answers a new eta and an estimate that is `*along` times the draw's dual, with no product by the
 * rows. It leaves the error infinite if a correction is due, as it is when `along` is NULL. */
AdabcoStatus tracker_follow(AdabcoContext *context, Tracker *tracker, Objective *objective,
                            const double *along, double eta);

/* Takes a preconditioned step against the true residual. */
AdabcoStatus tracker_correct(AdabcoContext *context, Tracker *tracker, Objective *objective);

/* About the iterate's local distance from the minimiser; whether that is small enough; and then, a
 * proven bound on how far its objective is above the minimum. */
double tracker_error(const Tracker *tracker);
bool tracker_is_within(const Tracker *tracker, double tolerance);
double tracker_gap(const Tracker *tracker);

void tracker_visit(Tracker *tracker, AdabcoSnapshot *snapshot);

#endif
