/* The calls of <adabco/geometry.h> that stand for the first leader's. */
#include "geometry/leader.h"

AdabcoStatus adabco_geometry_start(AdabcoContext *context, AdabcoGeometry *geometry, unsigned uses,
                                   const AdabcoConstants *constants) {
    if (geometry && geometry->leader) {
        return adabco_reject(context, "adabco_geometry_start makes the first leader; "
                                      "adabco_leader_create makes others");
    }
    const AdabcoLeaderOptions options = {
        .metric = {.directions = uses & ADABCO_USE_AXES ? ADABCO_AXES : ADABCO_SPHERE,
                   .traced = constants->smoothness_matrix,
                   .spectrum = uses & ADABCO_USE_SPECTRUM},
        .curvature = uses & ADABCO_USE_CURVATURE ? constants : NULL};
    AdabcoLeader *leader = NULL;
    return adabco_leader_create(context, geometry, &options, &leader);
}

const double *adabco_geometry_point(const AdabcoGeometry *geometry) {
    return geometry->leader->objective.x;
}

AdabcoStatus adabco_geometry_prepare(AdabcoContext *context, AdabcoGeometry *geometry,
                                     uint64_t round, double eta, const AdabcoConstants *constants,
                                     double *max_radius) {
    ADABCO_TRY(adabco_leader_prepare(context, geometry->leader, round, eta, constants));
    *max_radius = adabco_leader_max_radius(geometry->leader);
    return ADABCO_OK;
}

AdabcoStatus adabco_geometry_trace(AdabcoContext *context, AdabcoGeometry *geometry,
                                   const AdabcoMatrix *matrix, double *trace) {
    return adabco_metric_trace(context, geometry->metric, matrix, trace);
}

double adabco_geometry_root_trace(AdabcoGeometry *geometry) {
    return adabco_metric_root_trace(geometry->metric);
}

AdabcoStatus adabco_geometry_play(AdabcoContext *context, AdabcoGeometry *geometry, double delta,
                                  const double **y) {
    ADABCO_TRY(adabco_metric_draw(context, geometry->metric, geometry->metric->round));
    *y = adabco_leader_play(geometry->leader, delta);
    return ADABCO_OK;
}

AdabcoStatus adabco_geometry_update(AdabcoContext *context, AdabcoGeometry *geometry, double weight,
                                    double eta) {
    return adabco_leader_update(context, geometry->leader, weight, eta);
}
