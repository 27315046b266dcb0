/* Plays one run with a team, from its checkpoint if it has one, until it ends or must stop. */
#ifndef CAMPAIGN_PLAY_H
#define CAMPAIGN_PLAY_H

#include "campaign/active_run.h"
#include "campaign/dispatch.h"
#include "campaign/record.h"

typedef struct {
    ActiveRun *active; /* holds the run, unplayed */
    Dispatch *dispatch;
    Recorder *recorder;
    const RunPlace *place;
    bool started;        /* by an earlier call */
    const char *changes; /* how this process differs from the archive's provenance */
} Play;

/* RUN_STARTED if it stopped early. The message of RUN_FAILED is in the team's context. */
RunStatus play_run(const Play *play);

#endif
