/* Works through a plan's tasks on all ranks, in an archive that exists. */
#ifndef CAMPAIGN_WORK_H
#define CAMPAIGN_WORK_H

#include "archive/lock.h"
#include "campaign/active_run.h"
#include "campaign/plan.h"

typedef struct {
    AdabcoContext *context; /* of all ranks */
    const CampaignOptions *options;
    AdabcoJob *job;
    const char *skipped; /* as in the archive's header */
    Plan plan;
    ActiveRun active;
    ArchiveLock lock;

    /* Of the archive, as it was when the work began. */
    Provenance provenance;
    RunPlace *places;
    RunStatus *statuses;
    uint64_t end, replaces; /* on rank 0 */
} Campaign;

AdabcoStatus work_through(Campaign *campaign, Outcome *outcome);

#endif
