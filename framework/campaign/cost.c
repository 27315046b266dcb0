#include "campaign/cost.h"

static const double PROGRAM_BYTES = 30e6;
static const double VECTORS = 16; /* of dim numbers, a checkpoint's included */

static const double RUN_SECONDS = 2e-4, ROUND_SECONDS = 1.5e-7, COORDINATE_SECONDS = 1e-8;

Demand demand_of(const Problem *problem) {
    const Settings *settings = &problem->settings;
    const AdabcoAlgorithm *algorithm = (const AdabcoAlgorithm *)problem->modules[KIND_ALGORITHM];
    return (Demand){.factor = {.dim = problem->size.dim,
                               .entries = problem->size.entries,
                               .dense = problem->size.dense,
                               .sparse = problem->size.sparse,
                               .factor_entries = problem->size.factor_entries,
                               .factor_operations = problem->size.factor_operations,
                               .eigen_order = problem->size.eigen_order,
                               .used = algorithm->uses_barrier,
                               .kind = (FactorKind)settings->factor,
                               .reused = settings->drift > 1},
                    .rounds = settings->rounds,
                    .ranks_per_run = settings->ranks_per_run};
}

double cost_memory(const Demand *demand, int ranks) {
    return PROGRAM_BYTES + VECTORS * sizeof(double) * (double)demand->factor.dim +
           factor_cost_memory(&demand->factor, ranks);
}

double cost_setup_seconds(const Demand *demand, int ranks) {
    return RUN_SECONDS + factor_cost_setup_seconds(&demand->factor, ranks);
}

double cost_seconds(const Demand *demand, int ranks) {
    const double rounds = (double)demand->rounds;
    return cost_setup_seconds(demand, ranks) +
           rounds * (ROUND_SECONDS + COORDINATE_SECONDS * (double)demand->factor.dim) +
           factor_cost_seconds(&demand->factor, rounds, ranks);
}
