/* What `run`, `resume` and `extend` share: their limits, their signals and how they report. */
#ifndef CLI_SUPERVISE_H
#define CLI_SUPERVISE_H

#include "cli/command.h"
#include "cli/progress.h"

/* The first options of these commands. */
enum { OPTION_TIME_LIMIT, OPTION_CHECKPOINT, SUPERVISION_OPTION_COUNT };

// clang-format off
#define SUPERVISION_OPTIONS \
    {"time-limit", 0, "SECONDS", "stop, ready to resume, before this much time has passed"}, \
    {"checkpoint-every", 0, "SECONDS", "the time between a run's checkpoints (default 60)"}

/* The first options of `resume` and `extend`. */
enum {
    OPTION_TRUST = SUPERVISION_OPTION_COUNT,
    OPTION_RETRY,
    OPTION_RESTART,
    CONTINUATION_OPTION_COUNT
};

#define CONTINUATION_OPTIONS \
    SUPERVISION_OPTIONS, \
    TRUST_OPTION, \
    {"retry", 0, NULL, "play the failed runs again"}, \
    {"restart", 0, NULL, "discard and play again each configuration whose rules or inputs changed"}
// clang-format on

/* Points into itself, so it must not be moved. */
typedef struct {
    CampaignOptions options;
    ProgressLine line;
} Supervision;

/* A dry run has a time limit even without the option. */
AdabcoStatus supervise_start(Invocation *invocation, const char *path, bool dry,
                             Supervision *supervision);

/* From here on, USR1, TERM and INT ask for a stop. */
void supervise_signals(void);

/* Prints the summary, and turns the outcome of a campaign into the command's. */
AdabcoStatus supervise_finish(Invocation *invocation, Supervision *supervision, AdabcoStatus status,
                              const Outcome *outcome);

/* Goes on with the archive of the first operand. `edit` may be NULL. */
AdabcoStatus supervise_continuation(Invocation *invocation, const JobEdit *edit);

#endif
