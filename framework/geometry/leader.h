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

    /* NULL, or a leader for each part of a product. They then do all the work, and the objective
     * holds just the round's curvature and copies of their `x` and `linear`. */
    AdabcoLeader **parts;

    double minimum;    /* of R(x) - tilt . (x - centre) */
    double tilt_range; /* the most that -tilt . (x - x_1) reaches on K */

    /* Of the round. */
    bool prepared;
    double max_radius, delta;
    double *y;
};

/* adabco_leader_create for a given barrier on the context's body, with the start in `options`. */
AdabcoStatus leader_create(AdabcoContext *context, AdabcoGeometry *geometry, Barrier *barrier,
                           const AdabcoLeaderOptions *options, AdabcoLeader **leader);

/* Ends the round with g_t = weight times a vector, which may be NULL for 0. */
AdabcoStatus leader_update_vector(AdabcoContext *context, AdabcoLeader *leader,
                                  const double *vector, double weight, double eta);

/* Whether the objective separates over the parts of a product, of which one has a costly factor. */
bool product_leader_serves(const AdabcoContext *context, const Objective *objective,
                           const FactorRequest *request, const AdabcoLeaderOptions *options);

/* Makes the parts, and the metric that joins theirs. */
AdabcoStatus product_leader_start(AdabcoContext *context, AdabcoGeometry *geometry,
                                  FactorRequest request, const AdabcoLeaderOptions *options,
                                  AdabcoLeader *leader);

/* A leader's calls, passed on to its parts. An update is along the draw, or else along `vector`. */
AdabcoStatus product_leader_prepare(AdabcoContext *context, AdabcoLeader *leader, double eta);
double product_leader_chord(const AdabcoContext *context, const AdabcoLeader *leader);
AdabcoStatus product_leader_update(AdabcoContext *context, AdabcoLeader *leader, bool along_draw,
                                   const double *vector, double weight, double eta);

typedef AdabcoStatus LeaderMeasure(AdabcoContext *context, AdabcoLeader *leader, double *value);
AdabcoStatus product_leader_sum(AdabcoContext *context, const AdabcoLeader *leader,
                                LeaderMeasure *measure, double *sum);

#endif
