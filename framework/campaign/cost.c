#include "campaign/cost.h"

#include <math.h>

static const double PROGRAM_BYTES = 30e6;
static const double VECTORS = 16; /* of dim numbers, a checkpoint's included */

static const double RUN_SECONDS = 2e-4, ROUND_SECONDS = 1.5e-7, COORDINATE_SECONDS = 1e-8;
static const double ENTRY_SECONDS = 4e-9;       /* a round's passes over one number of a matrix */
static const double MULTIPLY_SECONDS = 2e-11;   /* a flop in a matrix product */
static const double EIGEN_MULTIPLES = 10;       /* of n^3 such flops */
static const double SETUP_FACTORS = 12;         /* Cholesky factors that find a body's centre */
static const double RENEWED_SHARE = 0.01;       /* of rounds, when a factor is reused */
static const double SCALING = 0.8;              /* p ranks are p^SCALING times faster */
static const double SMALLEST_USEFUL_SIDE = 500; /* of a rank's part of a matrix */

/* A sparse polytope. Every rank does all of its work. */
static const double SPARSE_VECTORS = 110, SPARSE_ENTRY_BYTES = 200, FACTOR_ENTRY_BYTES = 45;
static const double SPARSE_SOLVE_SECONDS = 2e-9;     /* for an entry of the factor or the rows */
static const double SPARSE_MULTIPLY_SECONDS = 7e-10; /* for a multiplication in a factorisation */
static const double SPARSE_ASSEMBLY_SECONDS = 4e-8;  /* for an entry of the rows */
static const double SPARSE_SETUP_FACTORS = 80, SPARSE_RENEWED_SHARE = 0.02;

Demand demand_of(const Problem *problem) {
    const Settings *settings = &problem->settings;
    const AdabcoAlgorithm *algorithm = (const AdabcoAlgorithm *)problem->modules[KIND_ALGORITHM];
    FactorKind factor = algorithm->uses_barrier ? (FactorKind)settings->factor : FACTOR_STRUCTURED;
    if (factor == FACTOR_AUTO) {
        factor = problem->size.sparse  ? FACTOR_SPARSE
                 : problem->size.dense ? FACTOR_EIGEN
                                       : FACTOR_STRUCTURED;
    }
    return (Demand){.dim = problem->size.dim,
                    .entries = problem->size.entries,
                    .sparse = problem->size.sparse,
                    .factor_entries = problem->size.factor_entries,
                    .factor_operations = problem->size.factor_operations,
                    .factor = factor,
                    .reuses_factor = settings->drift > 1,
                    .rounds = settings->rounds,
                    .ranks_per_run = settings->ranks_per_run};
}

static bool is_dense(const Demand *demand) {
    return demand->factor == FACTOR_EIGEN || demand->factor == FACTOR_CHOLESKY;
}

double cost_memory(const Demand *demand, int ranks) {
    const double numbers = VECTORS * (double)demand->dim + demand->entries / ranks;
    const double factor =
        is_dense(demand) ? dense_factor_bytes(demand->factor, demand->dim, ranks) : 0;
    const double sparse = SPARSE_VECTORS * sizeof(double) * (double)demand->dim +
                          SPARSE_ENTRY_BYTES * demand->entries +
                          FACTOR_ENTRY_BYTES * demand->factor_entries;
    return PROGRAM_BYTES + numbers * sizeof(double) + factor + (demand->sparse ? sparse : 0);
}

AdabcoStatus cost_check_sizes(AdabcoContext *context, const Demand *demand, int ranks) {
    return is_dense(demand) ? dense_factor_check(context, demand->factor, demand->dim, ranks)
                            : ADABCO_OK;
}

static double factor_seconds(const Demand *demand, FactorKind kind) {
    const double n = (double)demand->dim;
    const double multiples = kind == FACTOR_EIGEN ? EIGEN_MULTIPLES * (1 + 300 / n) : 1;
    return MULTIPLY_SECONDS * n * (demand->entries + multiples * n * n);
}

static double sparse_factor_seconds(const Demand *demand) {
    return SPARSE_MULTIPLY_SECONDS * demand->factor_operations +
           SPARSE_ASSEMBLY_SECONDS * demand->entries;
}

static double sparse_round_seconds(const Demand *demand) {
    return SPARSE_SOLVE_SECONDS * (demand->factor_entries + demand->entries) +
           (demand->reuses_factor ? SPARSE_RENEWED_SHARE : 1) * sparse_factor_seconds(demand);
}

double cost_setup_seconds(const Demand *demand, int ranks) {
    if (demand->sparse && !is_dense(demand)) {
        return RUN_SECONDS + SPARSE_SETUP_FACTORS * sparse_factor_seconds(demand);
    }
    const double factors = demand->entries > 0 ? SETUP_FACTORS : is_dense(demand);
    return RUN_SECONDS + factors * factor_seconds(demand, FACTOR_CHOLESKY) / pow(ranks, SCALING);
}

double cost_seconds(const Demand *demand, int ranks) {
    const double n = (double)demand->dim, rounds = (double)demand->rounds;
    double shared = rounds * ENTRY_SECONDS * demand->entries;
    if (is_dense(demand)) {
        const double factors = demand->reuses_factor ? ceil(RENEWED_SHARE * rounds) : rounds;
        shared += rounds * ENTRY_SECONDS * n * n + factors * factor_seconds(demand, demand->factor);
    }
    const double sparse = demand->factor == FACTOR_SPARSE ? sparse_round_seconds(demand) : 0;
    return cost_setup_seconds(demand, ranks) +
           rounds * (ROUND_SECONDS + COORDINATE_SECONDS * n + sparse) +
           shared / pow(ranks, SCALING);
}

int cost_useful_ranks(const Demand *demand) {
    const double side = fmin(floor((double)demand->dim / SMALLEST_USEFUL_SIDE), 1000);
    return is_dense(demand) && side > 1 ? (int)(side * side) : 1;
}
