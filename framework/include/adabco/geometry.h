/* The short way to follow one regularised leader, with delta inside the Dikin ellipsoid. A round
 * calls `prepare`, `trace` as needed, `play`, then `update`. <adabco/leader.h> has the equations.
 */
#ifndef ADABCO_GEOMETRY_H
#define ADABCO_GEOMETRY_H

#include <adabco/leader.h>

ADABCO_BEGIN_C

/* The barrier's parameter, and whether it is computed exactly and not from a sample. */
double adabco_geometry_nu(const AdabcoGeometry *geometry);
bool adabco_geometry_is_exact(const AdabcoGeometry *geometry);

enum {
    ADABCO_USE_CURVATURE = 1, /* the loss's Q_t enters the metric and the leader */
    ADABCO_USE_SPECTRUM = 2,  /* the algorithm calls adabco_geometry_root_trace */
    ADABCO_USE_AXES = 4       /* directions are eigenvectors of the metric, with a random sign */
};

/* Makes the run's leader. `uses` joins the flags above by |, and `constants` are the run's. Call it
 * once, from `create`. */
AdabcoStatus adabco_geometry_start(AdabcoContext *context, AdabcoGeometry *geometry, unsigned uses,
                                   const AdabcoConstants *constants);

/* The first leader that was made, to which the rest apply. */
AdabcoLeader *adabco_geometry_leader(const AdabcoGeometry *geometry);

/* x_t */
const double *adabco_geometry_point(const AdabcoGeometry *geometry);

/* Adds the round's Q_t and readies the metric. Any delta below *max_radius plays inside K. */
AdabcoStatus adabco_geometry_prepare(AdabcoContext *context, AdabcoGeometry *geometry,
                                     uint64_t round, double eta, const AdabcoConstants *constants,
                                     double *max_radius);

/* tr(F' H F), with NULL for H = I, and the sum of the eigenvalues of A^(-1/2). */
AdabcoStatus adabco_geometry_trace(AdabcoContext *context, AdabcoGeometry *geometry,
                                   const AdabcoMatrix *matrix, double *trace);
double adabco_geometry_root_trace(AdabcoGeometry *geometry);

/* Draws the round's u and gives y = x_t + delta F u. */
AdabcoStatus adabco_geometry_play(AdabcoContext *context, AdabcoGeometry *geometry, double delta,
                                  const double **y);

/* Ends the round with the gradient estimate weight F^-T u, and moves. */
AdabcoStatus adabco_geometry_update(AdabcoContext *context, AdabcoGeometry *geometry, double weight,
                                    double eta);

ADABCO_END_C

#endif
