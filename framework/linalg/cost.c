#include "linalg/cost.h"

#include "linalg/kinds.h"

#include <math.h>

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

static FactorKind likely_kind(const FactorDemand *demand) {
    if (demand->used && demand->kind != FACTOR_AUTO) {
        return demand->kind;
    }
    if (demand->used && (demand->sparse || demand->dense)) {
        return demand->sparse ? FACTOR_SPARSE : FACTOR_EIGEN;
    }
    return FACTOR_STRUCTURED;
}

static bool is_dense(const FactorDemand *demand) {
    return likely_kind(demand) == FACTOR_EIGEN || likely_kind(demand) == FACTOR_CHOLESKY;
}

double factor_cost_memory(const FactorDemand *demand, int ranks) {
    const double factor =
        is_dense(demand) ? dense_factor_bytes(likely_kind(demand), demand->dim, ranks) : 0;
    const double sparse = SPARSE_VECTORS * sizeof(double) * (double)demand->dim +
                          SPARSE_ENTRY_BYTES * demand->entries +
                          FACTOR_ENTRY_BYTES * demand->factor_entries;
    return sizeof(double) * demand->entries / ranks + factor + (demand->sparse ? sparse : 0);
}

static double factor_seconds(const FactorDemand *demand, FactorKind kind) {
    const double n = (double)demand->dim;
    const double multiples = kind == FACTOR_EIGEN ? EIGEN_MULTIPLES * (1 + 300 / n) : 1;
    return MULTIPLY_SECONDS * n * (demand->entries + multiples * n * n);
}

static double sparse_factor_seconds(const FactorDemand *demand) {
    return SPARSE_MULTIPLY_SECONDS * demand->factor_operations +
           SPARSE_ASSEMBLY_SECONDS * demand->entries;
}

static double sparse_round_seconds(const FactorDemand *demand) {
    return SPARSE_SOLVE_SECONDS * (demand->factor_entries + demand->entries) +
           (demand->reused ? SPARSE_RENEWED_SHARE : 1) * sparse_factor_seconds(demand);
}

double factor_cost_setup_seconds(const FactorDemand *demand, int ranks) {
    if (demand->sparse && !is_dense(demand)) {
        return SPARSE_SETUP_FACTORS * sparse_factor_seconds(demand);
    }
    const double factors = demand->entries > 0 ? SETUP_FACTORS : is_dense(demand);
    return factors * factor_seconds(demand, FACTOR_CHOLESKY) / pow(ranks, SCALING);
}

double factor_cost_seconds(const FactorDemand *demand, double rounds, int ranks) {
    const double n = (double)demand->dim;
    double shared = rounds * ENTRY_SECONDS * demand->entries;
    if (demand->used && demand->eigen_order > 0) {
        shared +=
            rounds * factor_seconds(&(FactorDemand){.dim = demand->eigen_order}, FACTOR_EIGEN);
    }
    if (is_dense(demand)) {
        const double factors = demand->reused ? ceil(RENEWED_SHARE * rounds) : rounds;
        shared +=
            rounds * ENTRY_SECONDS * n * n + factors * factor_seconds(demand, likely_kind(demand));
    }
    const double sparse = likely_kind(demand) == FACTOR_SPARSE ? sparse_round_seconds(demand) : 0;
    return rounds * sparse + shared / pow(ranks, SCALING);
}

int factor_useful_ranks(const FactorDemand *demand) {
    const size_t order = is_dense(demand) ? demand->dim : demand->used ? demand->eigen_order : 0;
    const double side = fmin(floor((double)order / SMALLEST_USEFUL_SIDE), 1000);
    return side > 1 ? (int)(side * side) : 1;
}

bool factor_would_have_spectrum(const FactorDemand *demand) {
    return likely_kind(demand) == FACTOR_EIGEN;
}

AdabcoStatus factor_check_sizes(AdabcoContext *context, const FactorDemand *demand, int ranks) {
    return is_dense(demand) ? dense_factor_check(context, likely_kind(demand), demand->dim, ranks)
                            : ADABCO_OK;
}
