/* Rough models of a run's memory and time, which docs/clusters.md explains. */
#ifndef CAMPAIGN_COST_H
#define CAMPAIGN_COST_H

#include "linalg/factor.h"
#include "run/problem.h"

/* What the costs depend on. */
typedef struct {
    size_t dim;
    double entries; /* of the body's rows */
    bool sparse;    /* the body is, and its factor would take: */
    double factor_entries, factor_operations;
    FactorKind factor; /* never FACTOR_AUTO */
    bool reuses_factor;
    uint64_t rounds, ranks_per_run;
} Demand;

/* Of an open problem. Before its experiment is created, an automatic factor is a guess. */
Demand demand_of(const Problem *problem);

double cost_memory(const Demand *demand, int ranks); /* bytes a rank */
double cost_setup_seconds(const Demand *demand, int ranks);
double cost_seconds(const Demand *demand, int ranks); /* set-up included */

/* The most ranks that are likely to speed a run up. */
int cost_useful_ranks(const Demand *demand);

/* Refuses a run whose matrices overflow the libraries' integers on this many ranks. */
AdabcoStatus cost_check_sizes(AdabcoContext *context, const Demand *demand, int ranks);

#endif
