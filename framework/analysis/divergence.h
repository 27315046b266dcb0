/* Runs that amplify rounding. Where a step depends on past feedback, a change in the last bit can
 * grow until two correct computations of one run share no digit. */
#ifndef ANALYSIS_DIVERGENCE_H
#define ANALYSIS_DIVERGENCE_H

#include "archive/format.h"
#include "run/experiment.h"

/* One round as the archive has it, with an array for each column, and as it was recomputed. */
typedef struct {
    const double *stored[COLUMN_COUNT];
    const Row *recomputed;
    double point_scale, loss_scale, total_scale; /* the largest so far */
} RowPair;

/* Whether rounding explains why the pair differs in `field` by more than `tolerance`. The points
 * must differ too, and a second replay of the problem, whose losses are disturbed in their last
 * digits, must move that field comparably far. Collective. */
bool divergence_is_harmless(const Problem *problem, const ExperimentFacts *facts,
                            const RowPair *pair, Field field, double tolerance);

/* Checks what must hold of a stored row whichever path the run took. The experiment has just
 * played that round. */
AdabcoStatus divergence_check_row(AdabcoContext *context, Experiment *experiment,
                                  const RowPair *pair, double tolerance);

#endif
