#include "geometry/geometry.h"

AdabcoStatus geometry_create(AdabcoContext *context, Barrier *barrier, FactorKind kind,
                             double drift, AdabcoGeometry **geometry) {
    *geometry = adabco_allocate(context, 1, sizeof **geometry);
    ADABCO_TRY(adabco_allocated(context));
    **geometry = (AdabcoGeometry){.barrier = barrier, .kind = kind, .drift = drift};
    return ADABCO_OK;
}

double adabco_geometry_nu(const AdabcoGeometry *geometry) {
    return geometry->barrier->traits.nu;
}

bool adabco_geometry_is_exact(const AdabcoGeometry *geometry) {
    return !geometry->barrier->traits.approximate;
}

AdabcoLeader *adabco_geometry_leader(const AdabcoGeometry *geometry) {
    return geometry->leader;
}

AdabcoStatus geometry_barrier(AdabcoContext *context, AdabcoGeometry *geometry, Barrier **barrier) {
    *barrier = geometry->barrier;
    return geometry->leader ? adabco_barrier_create(context, context->body, NULL, barrier)
                            : ADABCO_OK;
}

AdabcoStatus geometry_add_part(AdabcoContext *context, AdabcoGeometry *geometry,
                               GeometryPart part) {
    GeometryPart *added = adabco_allocate(context, 1, sizeof *added);
    ADABCO_TRY(adabco_allocated(context));
    *added = part;
    added->next = geometry->parts;
    geometry->parts = added;
    return ADABCO_OK;
}

uint64_t geometry_factorizations(const AdabcoGeometry *geometry) {
    uint64_t count = 0;
    for (const GeometryPart *part = geometry->parts; part; part = part->next) {
        count += part->metric ? part->metric->kept.factorizations : 0;
    }
    return count;
}

double geometry_factor_seconds(const AdabcoGeometry *geometry) {
    double seconds = 0;
    for (const GeometryPart *part = geometry->parts; part; part = part->next) {
        seconds += part->metric ? part->metric->seconds : 0;
    }
    return seconds;
}

void geometry_settle(const AdabcoGeometry *geometry) {
    if (geometry && geometry->metric) {
        metric_settle(geometry->metric);
    }
}

AdabcoStatus geometry_visit(AdabcoContext *context, AdabcoGeometry *geometry,
                            AdabcoSnapshot *snapshot) {
    for (const GeometryPart *part = geometry->parts; part; part = part->next) {
        ADABCO_TRY(part->visit(context, part->object, snapshot));
    }
    return ADABCO_OK;
}
