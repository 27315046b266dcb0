/* Hands the next tasks to whichever team is free, and spreads a stop. Rank 0 keeps the queue and
 * answers between slices of its own runs, so no rank is a mere dispatcher. */
#ifndef CAMPAIGN_DISPATCH_H
#define CAMPAIGN_DISPATCH_H

#include "campaign/plan.h"

/* What one leader has done in this call. Work is in estimated rank-seconds. */
typedef struct {
    double rounds, runs_ended;
    double work_earned, work_restored;
} WorkDone;

/* Positions in the plan's tasks. */
typedef struct {
    size_t begin, end;
} Grant;

typedef struct {
    const AdabcoContext *world;
    const Plan *plan;
    const CampaignOptions *options;
    WorkDone done;
    bool stopping;
    double next_report;

    /* On rank 0. */
    size_t *cursors;   /* the next task of each phase */
    WorkDone *tallies; /* of each rank */
    int departed;
    double work_in_all, work_before;
} Dispatch;

AdabcoStatus dispatch_open(AdabcoContext *world, const Plan *plan, const CampaignOptions *options,
                           Dispatch *dispatch);

/* A team's first task needs no message. */
Grant dispatch_first(const Dispatch *dispatch, size_t phase);

/* For a leader. Empty once the phase has no more, or the job is stopping. */
Grant dispatch_take(Dispatch *dispatch, size_t phase);

/* Deals with signals and messages, after which `stopping` is up to date. */
void dispatch_poll(Dispatch *dispatch, double now);

void dispatch_stop(Dispatch *dispatch);

/* Waits, asleep, until every rank has called it. */
void dispatch_close(Dispatch *dispatch);

#endif
