/* Rough models of the memory and time that a run's factor and its body's rows take. */
#ifndef LINALG_COST_H
#define LINALG_COST_H

#include "linalg/factor.h"

/* What the costs depend on. */
typedef struct {
    size_t dim;
    double entries; /* of the body's rows */
    bool dense;     /* the body's Hessians are */
    bool sparse;    /* the body is, and its factor would take: */
    double factor_entries, factor_operations;
    size_t eigen_order; /* of the barrier's own eigen-solve in each round */

    bool used;       /* the algorithm has a metric */
    FactorKind kind; /* the job's choice, which may be left open */
    bool reused;
} FactorDemand;

/* Bytes a rank, seconds of set-up, and seconds for so many rounds. */
double factor_cost_memory(const FactorDemand *demand, int ranks);
double factor_cost_setup_seconds(const FactorDemand *demand, int ranks);
double factor_cost_seconds(const FactorDemand *demand, double rounds, int ranks);

/* The most ranks that are likely to speed it up. */
int factor_useful_ranks(const FactorDemand *demand);

bool factor_would_have_spectrum(const FactorDemand *demand);

/* Refuses a factor that would overflow the libraries' integers on this many ranks. */
AdabcoStatus factor_check_sizes(AdabcoContext *context, const FactorDemand *demand, int ranks);

#endif
