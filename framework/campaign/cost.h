/* Rough models of a run's memory and time, which docs/clusters.md explains. */
#ifndef CAMPAIGN_COST_H
#define CAMPAIGN_COST_H

#include "linalg/cost.h"
#include "run/problem.h"

/* What the costs depend on. */
typedef struct {
    FactorDemand factor;
    uint64_t rounds, ranks_per_run;
} Demand;

/* Of an open problem. Before its experiment is created, an automatic factor is a guess. */
Demand demand_of(const Problem *problem);

double cost_memory(const Demand *demand, int ranks); /* bytes a rank */
double cost_setup_seconds(const Demand *demand, int ranks);
double cost_seconds(const Demand *demand, int ranks); /* set-up included */

#endif
