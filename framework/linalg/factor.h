/* A factored metric: a symmetric matrix A that is positive definite on the directions of an affine
 * hull, with a root F of its inverse there, F F' = A^-1. All vectors have dim entries, and results
 * lie within the hull's directions, except that F^-T u may include a normal of the hull. Every rank
 * makes the same calls and gets the same bits. */
#ifndef LINALG_FACTOR_H
#define LINALG_FACTOR_H

#include "linalg/hull.h"

#include <adabco/matrix.h>
#include <adabco/random.h>

/* The values of geometry.factor, and their names, which end with NULL. */
typedef enum {
    FACTOR_AUTO,
    FACTOR_STRUCTURED,
    FACTOR_EIGEN,
    FACTOR_CHOLESKY,
    FACTOR_SPARSE
} FactorKind;

extern const char *const factor_kind_names[];

typedef struct Factor Factor;

/* Keeps the indices of different blocks' draws apart: 2^64 over the golden ratio. */
static const uint64_t DRAW_SPACING = 0x9E3779B97F4A7C15U;

/* adabco_normals or adabco_signs */
typedef void RandomEntries(AdabcoRandom *random, uint64_t position, size_t count, double *out);

/* A call of `accumulate`, whose result is to be added to *paid. */
typedef struct {
    double weight, ridge;
    double *sum, *paid;
} Addition;

/* What is known of d = F u without a pass over it. */
typedef struct {
    double square; /* d . d, or NaN */

    /* NULL, or each |d_i| is unit sizes[i] |entries[i]|, where NULL entries are ones. */
    const double *sizes, *entries;
    double unit;

    /* NULL, or the vector of the metric's one outer product, with d . axis and axis . axis. */
    const double *axis;
    double along, axis_square;
} DrawFacts;

/* For a factor that holds one draw u, and saves passes over memory by never storing F u or F^-T u.
 * A `compute` ends the draw. */
typedef struct {
    /* u as in `sample`, from the entries at `position` on; or, given `needs_spectrum`, the unit
     * eigenvector of an index, times a sign. */
    void (*draw)(Factor *factor, RandomEntries *entries, AdabcoRandom *random, uint64_t position);
    void (*draw_axis)(Factor *factor, size_t index, double sign);

    /* y = x + delta F u, with NULL for x = 0; and dual = F^-T u. */
    void (*step)(Factor *factor, const double *x, double delta, double *y);
    void (*dual)(Factor *factor, double *dual);

    DrawFacts (*facts)(Factor *factor);

    /* With g = weight F^-T u, up to a normal of the hull: sum += g - ridge x, and returns
     * g . z - ridge |z|^2 / 2 for z = x - origin. A NULL origin is 0. */
    double (*accumulate)(Factor *factor, double weight, double ridge, const double *x,
                         const double *origin, double *sum);
    void (*accumulate_twice)(Factor *factor, const double *x, const double *origin, Addition first,
                             Addition second);
} FusedOperations;

/* The first four are required. Any other may be NULL. */
typedef struct {
    /* A = the sum of the terms, which may change afterwards. Fails if A is not finite and positive
     * definite. */
    AdabcoStatus (*compute)(AdabcoContext *context, Factor *factor, const AdabcoMatrix *terms,
                            size_t count);

    /* x = A^-1 b. `x` may be `b`. */
    void (*solve)(const AdabcoContext *context, Factor *factor, const double *b, double *x);

    /* tr(F' H F), with NULL for H = I. */
    AdabcoStatus (*trace)(AdabcoContext *context, Factor *factor, const AdabcoMatrix *matrix,
                          double *trace);

    /* `steps` holds `count` vectors z of independent entries on entry. Each is replaced by F u, and
     * `duals` receives F^-T u = A F u. Here u is z's part in the hull, of dimension n, scaled to
     * length 1 or, if the factor is `unnormalized`, divided by sqrt(n). */
    AdabcoStatus (*sample)(AdabcoContext *context, Factor *factor, size_t count, double *steps,
                           double *duals);

    /* The eigenvalues of A^(-1/2), largest first; their sum; and for the
     * unit eigenvector v of a given index, A^(-1/2) v and A^(1/2) v. */
    void (*spectrum)(const Factor *factor, double *eigenvalues);
    double (*root_trace)(const Factor *factor);
    void (*axis)(const AdabcoContext *context, Factor *factor, size_t index, double *step,
                 double *dual);

    /* lengths[i] = |F' a_i|, for every row. */
    AdabcoStatus (*row_lengths)(AdabcoContext *context, Factor *factor, const AdabcoRows *rows,
                                double *lengths);

    /* A faster factor_solve_block. */
    void (*solve_block)(const AdabcoContext *context, Factor *factor, size_t count,
                        double *vectors);

    /* Makes the metric what `compute` was given plus `amount` times I. Returns
     * false, and changes nothing, if cancellation would cost too much accuracy. */
    bool (*shift)(Factor *factor, double amount);

    /* Adds changes[k] a a' to the metric, for the rows a of the given indices. Returns false, and
     * needs a `compute`, if the result is not positive definite. Until the next `compute`, `sample`
     * gives no duals, `shift` fails, `spectrum` stays as it was, and `axis` may not be called. */
    bool (*update)(const AdabcoContext *context, Factor *factor, const AdabcoRows *rows,
                   size_t count, const uint32_t *indices, const double *changes);

    const FusedOperations *fused;
} FactorOperations;

/* The first member of each implementation. */
struct Factor {
    const FactorOperations *operations;
    FactorKind kind; /* for the archive's job; ask the other fields what it can do */
    size_t dim;
    const Hull *hull;

    bool cheap;    /* `compute` costs about as much as a draw, so a factor is never reused */
    bool diagonal; /* the latest F is known to be */

    size_t best_block; /* if not 0, `sample` gains nothing from more vectors than this */

    bool needs_spectrum; /* as requested: `compute` fails if it no longer knows the eigenvalues */
    bool unnormalized;   /* set by the owner; see `sample` */

    /* A draw may take this many entries beyond the dim that `sample` is given. The owner says of
     * which kind they are, NULL for normals, and gives each draw an index of its own. */
    size_t further_entries;
    RandomEntries *entries;
    uint64_t first_draw;

    /* Set by an owner that leaves the terms' arrays unchanged while the factor is in use. */
    bool borrows;

    /* Set by an owner that checks its own results: a dense Cholesky `compute` then gives a nearby
     * matrix's factor where it would have failed for want of accuracy. */
    bool best_effort;

    /* Set by an owner that regularises for itself: a dense `compute` then decomposes once, with no
     * test or refinement, and fails at a pivot that is not positive. Only `solve` may follow. */
    bool unchecked;
};

/* What a factor is wanted for. Zero is a good default for all but `dim`. */
typedef struct {
    FactorKind kind; /* the user's choice, which is refused if it cannot serve */
    size_t dim;
    const Hull *hull;

    /* Terms with the parts of those that `compute` will get, the first positive definite. None
     * stands for any matrix at all. Likewise a matrix for `trace`, or NULL. */
    const AdabcoMatrix *terms;
    size_t count;
    const AdabcoMatrix *traced;
    bool rank_may_grow; /* later terms may have more outer products */

    bool spectrum;  /* root_trace and eigenvectors are needed; with no terms, `spectrum` too */
    bool symmetric; /* a dense F should be the symmetric root, with its eigenvalues */

    /* NULL, or for a block-diagonal metric a factor for each block, which its owner computes. */
    Factor *const *blocks;
} FactorRequest;

/* The one constructor, and the kind that it would make. A factor's memory, which may grow in
 * `compute`, is that of the context given here. */
AdabcoStatus factor_create(AdabcoContext *context, const FactorRequest *request, Factor **factor);
FactorKind factor_choose(const FactorRequest *request);
bool factor_would_be_dense(const FactorRequest *request);

/* Whether it would be block-diagonal, with a block that is not cheap. */
bool factor_would_have_costly_block(const FactorRequest *request);

/* n, the dimension of the hull. */
size_t factor_order(const Factor *factor);

/* `solve` in place for `count` vectors, one after another. */
void factor_solve_block(const AdabcoContext *context, Factor *factor, size_t count,
                        double *vectors);

/* The name and revision of the rules that a kind follows, for the archive. NULL for none. */
const char *factor_rules(FactorKind kind, unsigned *revision);

#endif
