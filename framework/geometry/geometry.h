/* What a run's leaders, mirrors and certificates are made from, and the list of them. */
#ifndef GEOMETRY_GEOMETRY_H
#define GEOMETRY_GEOMETRY_H

#include "domains/barrier.h"
#include "geometry/metric.h"

/* Measures, saves or restores an object, and after a restore makes it ready for use. */
typedef AdabcoStatus PartVisitor(AdabcoContext *context, void *object, AdabcoSnapshot *snapshot);

typedef struct GeometryPart {
    struct GeometryPart *next;
    void *object;
    PartVisitor *visit;
    AdabcoMetric *metric; /* a leader's, else NULL */
} GeometryPart;

struct AdabcoGeometry {
    Barrier *barrier; /* the run's own, which the first leader takes */
    FactorKind kind;
    double drift;

    GeometryPart *parts;
    AdabcoLeader *leader; /* the first; NULL until it is made */
    AdabcoMetric *metric; /* and its metric */
};

AdabcoStatus geometry_create(AdabcoContext *context, Barrier *barrier, FactorKind kind,
                             double drift, AdabcoGeometry **geometry);

/* A barrier for a new leader. Each needs its own, since a barrier holds one loaded point. */
AdabcoStatus geometry_barrier(AdabcoContext *context, AdabcoGeometry *geometry, Barrier **barrier);

AdabcoStatus geometry_add_part(AdabcoContext *context, AdabcoGeometry *geometry, GeometryPart part);

/* The factorisations that are not cheap, of all leaders so far, and the time that they took. */
uint64_t geometry_factorizations(const AdabcoGeometry *geometry);
double geometry_factor_seconds(const AdabcoGeometry *geometry);

/* Carries out what a certificate has postponed. It must be called before a visit. */
void geometry_settle(const AdabcoGeometry *geometry);

AdabcoStatus geometry_visit(AdabcoContext *context, AdabcoGeometry *geometry,
                            AdabcoSnapshot *snapshot);

#endif
