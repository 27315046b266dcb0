/* The framework's side of <adabco/leader.h>. */
#ifndef GEOMETRY_LEADER_H
#define GEOMETRY_LEADER_H

#include "geometry/estimates.h"
#include "geometry/geometry.h"
#include "geometry/reuse/reuse.h"

struct AdabcoLeader {
    Objective objective;
    Estimates estimates; /* whose `linear` is the objective's */
    Reuse *reuse;        /* NULL for a fresh factor every round */
    double drift;

    double minimum;    /* of R(x) - tilt . (x - centre) */
    double tilt_range; /* the most that -tilt . (x - x_1) reaches on K */

    /* Of the round. */
    bool prepared;
    double max_radius, delta;
    double *y;
};

/* Ends the round with g_t = weight times a vector, which may be NULL for 0. */
AdabcoStatus leader_update_vector(AdabcoContext *context, AdabcoLeader *leader,
                                  const double *vector, double weight, double eta);

#endif
