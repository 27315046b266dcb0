/* What the caller of a campaign sets, sees and gets back. */
#ifndef CAMPAIGN_OPTIONS_H
#define CAMPAIGN_OPTIONS_H

#include "archive/lock.h"
#include "job/job.h"

#include <adabco/campaign.h>
#include <signal.h>

enum { CHECKPOINT_SECONDS = 60 }; /* by default */

/* What ending this process at once would cost. A signal handler may read it. */
typedef struct {
    /* The time spent on rounds since the last checkpoint. It is INFINITY while the rank writes, or
     * waits for other groups, and must not be ended. */
    _Atomic double unsaved_seconds;
    _Atomic bool resumable;       /* the archive exists */
    const LockName *_Atomic lock; /* if this rank owns it, else NULL */
} Exposure;

typedef struct {
    const char *path;
    double deadline; /* on clock_seconds; INFINITY for none */
    double checkpoint_seconds;
    const volatile sig_atomic_t *stop; /* set on any rank, it stops all */
    Exposure *exposure;

    /* On rank 0. `progress` is called often, from the first round on. */
    void *observer;
    void (*progress)(void *observer, const AdabcoProgress *progress);
    void (*notice)(void *observer, const char *text);

    /* On a rank that failed while others of its group did not. It must end all ranks. */
    void (*abandon)(void *observer, const AdabcoContext *context, AdabcoStatus status);
} CampaignOptions;

/* How to go on with an archive. */
typedef struct {
    const char *command_line;
    const JobEdit *edit;         /* what to add to its job, or NULL */
    const AdabcoPlugin *modules; /* the caller's own; may be NULL */
    bool trust;                  /* run its programs and plugins though it comes from elsewhere */
    bool retry;                  /* play failed runs again */
    bool restart; /* play again every configuration whose rules or inputs have changed */
} Continuation;

#define RESTART_ADVICE                                                                             \
    "Runs of two rules or inputs are never mixed: go on with the version and files that made the " \
    "archive, or add --restart to discard every configuration that has changed and play it again"

/* The state of the archive after a call that succeeded. */
typedef struct {
    uint64_t runs, failed, unfinished;
    AdabcoError failure; /* of one run that failed in this call, else empty */
    AdabcoError trouble; /* why the archive could not be written, else empty */
    bool out_of_space;   /* was the only trouble */
    const char *renamed; /* on rank 0: where the archive is now, if not at its path */
} Outcome;

#endif
