/* Builds every run once, the teams in parallel, to find bad input and what the archive must hold.
 */
#ifndef CAMPAIGN_VALIDATE_H
#define CAMPAIGN_VALIDATE_H

#include "campaign/active_run.h"
#include "campaign/plan.h"

/* On rank 0, in the context's memory. */
typedef struct {
    const char **jobs; /* of each run, resolved; NULL for one that was not built */
    AdabcoWords inputs;
    const char *read; /* the archive's attribute of that name */
} Validation;

/* Writes the runs' shapes to `places` on rank 0. Each team of the first phase is left with its
 * first task on the active. With a finite `deadline`, on clock_seconds, the teams must be single
 * ranks, and the shape of a run that cannot be built by then is guessed instead. */
AdabcoStatus validate_runs(AdabcoContext *context, AdabcoJob *job, const Plan *plan,
                           double deadline, ActiveRun *active, RunPlace *places,
                           Validation *validation);

#endif
