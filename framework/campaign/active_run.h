/* The one run that a rank has built at the moment. */
#ifndef CAMPAIGN_ACTIVE_RUN_H
#define CAMPAIGN_ACTIVE_RUN_H

#include "archive/format.h"
#include "campaign/team.h"
#include "run/experiment.h"

/* Start it zeroed, and do not move it. */
typedef struct {
    Team *team; /* whose body the cache holds */
    BodyCache cache;

    uint64_t run;
    AdabcoJob *job; /* NULL when no run is open */
    Problem problem;
    Experiment *experiment;
} ActiveRun;

/* Builds a run with the team, unless it is the active one, which must then be unplayed. The
 * team agrees on the status and its context gets the message. */
AdabcoStatus active_run_build(ActiveRun *active, Team *team, AdabcoJob *job, uint64_t run);

/* The size of the run's state, or 0 if it cannot be saved. */
uint64_t active_run_checkpoint_bytes(ActiveRun *active);

/* Closes the run and keeps its body; closes both. */
void active_run_clear(ActiveRun *active);
void active_run_close(ActiveRun *active);

#endif
