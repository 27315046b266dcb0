/* One run: a learner against a loss, with the accounts that go into the archive. */
#ifndef RUN_EXPERIMENT_H
#define RUN_EXPERIMENT_H

#include "archive/row.h"
#include "run/problem.h"

typedef struct Experiment Experiment;

/* Builds everything but the comparator, from a problem that was opened with its loss and that
 * holds the experiment's memory and messages. Every bad input shows by the end of this call. It
 * writes the resolved factor back to problem->settings. */
AdabcoStatus experiment_create(Problem *problem, Experiment **experiment);

/* Records just the declared columns that an archived run has, in its order, since a later release
 * may declare more. Fails if it has one that no module declares. */
AdabcoStatus experiment_match_columns(Experiment *experiment, const ExperimentFacts *stored);

const ExperimentFacts *experiment_facts(const Experiment *experiment);
ExperimentSeconds experiment_seconds(const Experiment *experiment);

/* The work before round 1, in slices so that the caller can stop between them: call it until it
 * sets `ready`. It finds the comparator, which against a reactive loss takes a rehearsal of the
 * whole run, `rounds` rounds a call. */
AdabcoStatus experiment_prepare(Experiment *experiment, uint64_t rounds, bool *ready);

/* Once ready, in a run that has regret. */
const double *experiment_comparator(const Experiment *experiment, double *gap);

/* The mean of the iterates so far, after at least one round. */
const double *experiment_mean_iterate(const Experiment *experiment);

/* The latest round's loss at another point, as a row would have it. */
AdabcoStatus experiment_loss(Experiment *experiment, const double *point, double *loss);

/* Rounds played so far, not counting a rehearsal. */
uint64_t experiment_round(const Experiment *experiment);

/* Plays up to round `last`, which must be ahead, and describes that round unless `row` is NULL. The
 * numbers do not depend on where the calls end. After a failure, the message names the round. */
AdabcoStatus experiment_play(Experiment *experiment, uint64_t last, Row *row);

/* Measures, saves or restores all changing state, between any of the calls above. The size is the
 * same throughout a run. A snapshot is restored, on every rank, into a newly created experiment,
 * after which experiment_prepare goes on from where it was. */
AdabcoStatus experiment_visit(Experiment *experiment, AdabcoSnapshot *snapshot);

#endif
