#include "polytope_walk.h"

#include <string.h>

enum { SWEEPS_A_SAMPLE = 2, BURN_IN = 16, SAMPLES_A_TABLEAU = 32 };

/* Degenerate vertices are split by moving each facet by up to this fraction of its slack. The bias
 * is far below the sampling error, and the walk is spared the slivers that rounded coefficients
 * leave between vertices, which it could not cross. */
static const double PERTURBATION = 1e-3;

/* The weights cannot warn of bases that the sample lacks, and those gain on the others when some
 * slacks change by this much more than others. */
static const double WIDEST_SPREAD = 16;

/* Staying put now and then breaks the period that a cube would have. */
static void step(Tableau *tableau, const double *slacks, double uniform) {
    const size_t n = tableau->polytope->n;
    const double scaled = uniform * (double)(n + 1);
    const size_t column = (size_t)scaled;
    const size_t row = column < n ? tableau_blocker(tableau, column) : TABLEAU_NO_ROW;
    if (row != TABLEAU_NO_ROW &&
        (scaled - (double)column) * slacks[tableau->loose[row]] <
            tableau_entry(tableau, row, column) * slacks[tableau->tight[column]]) {
        tableau_pivot(tableau, row, column);
    }
}

/* A chain is handed on as an objective that its vertex maximises, since the basis itself need not
 * be a vertex under the next anchor's perturbation. */
static void write_end(const VertexWalk *walk, double *objective) {
    const Polytope *polytope = walk->tableau.polytope;
    for (size_t j = 0; j < polytope->n; j++) {
        objective[j] = 0;
        for (size_t k = 0; k < polytope->n; k++) {
            const RowIndex row = walk->tableau.tight[k];
            objective[j] += polytope->rows[row + j * polytope->m] / walk->sampler.anchor[row];
        }
    }
}

static bool run_chain(VertexWalk *walk, size_t chain) {
    Sampler *sampler = &walk->sampler;
    Tableau *tableau = &walk->tableau;
    const size_t n = tableau->polytope->n;
    if (!tableau_maximize(tableau, sampler->starts + chain * n)) {
        return false;
    }
    uint64_t position = sampler_position(sampler, chain);
    for (size_t k = 0; k < BURN_IN + block_means_size(sampler->means, chain); k++) {
        if (k % SAMPLES_A_TABLEAU == 0) { /* sheds rounding errors */
            memcpy(walk->basis, tableau->tight, n * sizeof(RowIndex));
            tableau_enter(tableau, walk->basis);
        }
        for (size_t steps = 0; steps < SWEEPS_A_SAMPLE * n; steps++) {
            step(tableau, sampler->anchor, adabco_uniform(&sampler->random, position++));
        }
        if (k >= BURN_IN) {
            basis_sum_set(walk->sum, block_means_offset(sampler->means, chain) + k - BURN_IN,
                          tableau->tight, 0);
        }
    }
    write_end(walk, sampler->ends + chain * n);
    return true;
}

static AdabcoStatus draw(AdabcoContext *context, void *owner) {
    VertexWalk *walk = owner;
    tableau_perturb(&walk->tableau, PERTURBATION);
    for (size_t i = 0; i < walk->sampler.length; i++) {
        walk->tableau.bounds[i] *= walk->sampler.anchor[i];
    }
    double failures = 0;
    for (size_t chain = walk->sum->means.first; chain < walk->sum->means.end; chain++) {
        failures += !run_chain(walk, chain);
    }
    adabco_sum_over_ranks(context, &failures, 1);
    return failures == 0 ? ADABCO_OK
                         : adabco_fail(context, "the universal barrier's walk found no vertex: "
                                                "the point is too near the boundary");
}

static void weigh(const AdabcoContext *context, void *owner, const double *slacks) {
    VertexWalk *walk = owner;
    Sampler *sampler = &walk->sampler;
    basis_sum_weigh(context, walk->sum, slacks, sampler->anchor);
    double least = 1, greatest = 1;
    for (size_t i = 0; i < sampler->length; i++) {
        least = fmin(least, slacks[i] / sampler->anchor[i]);
        greatest = fmax(greatest, slacks[i] / sampler->anchor[i]);
    }
    sampler->rise = sampler->means->log_total - log((double)sampler->means->terms);
    sampler->overlap = fmin(sampler->means->efficiency, WIDEST_SPREAD / 2 * least / greatest);
}

AdabcoStatus vertex_walk_create(AdabcoContext *context, BasisSum *sum, VertexWalk *walk) {
    static const SamplerOperations operations = {.draw = draw, .weigh = weigh};
    const size_t n = sum->polytope->n, m = sum->polytope->m;
    Sampler *sampler = &walk->sampler;
    *sampler =
        (Sampler){.operations = &operations, .owner = walk, .means = &sum->means, .length = m};
    walk->sum = sum;
    walk->basis = adabco_allocate(context, n, sizeof(RowIndex));
    ADABCO_TRY(tableau_create(context, sum->polytope, &walk->tableau));
    ADABCO_TRY(sampler_create(context, sampler));
    memcpy(sampler->anchor, sum->polytope->ones, m * sizeof(double));
    adabco_normals(&sampler->random, 0, SAMPLER_CHAINS * n, sampler->starts);
    return ADABCO_OK;
}
