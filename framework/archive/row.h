/* What a run gives to the archive: facts known at its start, rows, and its times. */
#ifndef ARCHIVE_ROW_H
#define ARCHIVE_ROW_H

#include <adabco/column.h>
#include <adabco/module.h>
#include <adabco/query.h>

/* One recorded round. A number that the run does not have is NaN, and an array NULL. The arrays
 * stay valid until the next call on the experiment. */
typedef struct {
    uint64_t round;
    const double *x, *y;
    double loss, feedback, cumulative_loss, regret, dynamic_regret;
    AdabcoReport report;
    const double *spectrum; /* the intrinsic_dim eigenvalues of B_t, largest first */
    double sampling_error;
    uint64_t factorizations;              /* dense ones, so far */
    double declared[ADABCO_MOST_COLUMNS]; /* in the order of the facts */
} Row;

/* A column that a module has declared. It holds its texts, since facts are sent between ranks. */
typedef struct {
    char name[ADABCO_COLUMN_NAME_SIZE], description[ADABCO_COLUMN_TEXT_SIZE];
} DeclaredColumn;

/* What is known before the first round. */
typedef struct {
    size_t dim, intrinsic_dim;
    double nu; /* NaN without a barrier */

    /* What the learner is told, or NaN where that is not one number for the whole run. */
    double loss_bound, lipschitz, smoothness, strong_convexity;

    bool approximate; /* the barrier is sampled; rows have `sampling_error` */
    bool reactive;    /* the loss reacts to past plays, so `bound` does not bound the regret */
    bool has_regret, has_dynamic_regret, has_eta, has_delta, has_bound, has_spectrum;
    bool has_mean_iterate; /* false only in runs of release 0.1 */

    size_t declared_count;
    DeclaredColumn declared[ADABCO_MOST_COLUMNS];
} ExperimentFacts;

typedef struct {
    double setup, comparator, rounds;
    double factor; /* the part of `rounds` spent in dense factorisations */
} ExperimentSeconds;

#endif
