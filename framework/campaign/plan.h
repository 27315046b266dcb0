/* How many ranks each run gets, and in which order the runs are taken. */
#ifndef CAMPAIGN_PLAN_H
#define CAMPAIGN_PLAN_H

#include "archive/layout.h"
#include "campaign/cost.h"
#include "campaign/team.h"

typedef struct {
    uint64_t run;
    int ranks;
    double seconds; /* estimated */
} Task;

/* The tasks of one group size. A rank goes through the phases in order, without waiting for any but
 * its own teams. */
typedef struct {
    size_t begin, end; /* in the plan's tasks */
    size_t teams;
    bool member;  /* this rank is in a team */
    size_t index; /* of that team */
    Team team;
} Phase;

/* The same on every rank, but for the teams. */
typedef struct {
    JobSweep sweep;
    uint64_t runs;
    Demand *demands; /* of each configuration */
    Task *tasks;     /* the largest groups first, and among those the longest */
    size_t task_count;
    Phase *phases;
    size_t phase_count;
} Plan;

/* Opens each configuration, the ranks taking turns, and notes its demand. */
AdabcoStatus plan_measure(AdabcoContext *context, AdabcoJob *job, Plan *plan);

/* A task for every run. With `hypothetical`, a run may ask for more ranks than there are. */
AdabcoStatus plan_all(AdabcoContext *context, Plan *plan, bool hypothetical);

/* A task for each run that has not ended, on its former number of ranks if that is possible. */
AdabcoStatus plan_rest(AdabcoContext *context, Plan *plan, const RunPlace *places,
                       const RunStatus *statuses);

/* Forms the teams, of at most `most_ranks`. */
AdabcoStatus plan_form_teams(AdabcoContext *context, Plan *plan, int most_ranks,
                             const CampaignOptions *options);
void plan_close(Plan *plan);

const Demand *plan_demand(const Plan *plan, uint64_t run);

/* In a job of several runs, puts the run's number before the message of a failure. */
AdabcoStatus plan_blame(AdabcoContext *context, const Plan *plan, uint64_t run,
                        AdabcoStatus status);

#endif
