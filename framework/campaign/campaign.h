/* All runs of a job, spread over all ranks and written to one archive. Every call is collective. */
#ifndef CAMPAIGN_CAMPAIGN_H
#define CAMPAIGN_CAMPAIGN_H

#include "archive/lock.h"
#include "job/job.h"

#include <signal.h>

typedef struct {
    uint64_t runs, runs_ended;
    double rounds;       /* played since the start of this call */
    double done, earned; /* estimated shares of the job: in all, and since the start of this call */
} Progress;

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
    void (*progress)(void *observer, const Progress *progress);
    void (*notice)(void *observer, const char *text);

    /* On a rank that failed while others of its group did not. It must end all ranks. */
    void (*abandon)(const AdabcoContext *context, AdabcoStatus status);
} CampaignOptions;

/* The state of the archive after a call that succeeded. */
typedef struct {
    uint64_t runs, failed, unfinished;
    AdabcoError failure; /* of one run that failed in this call, else empty */
    AdabcoError trouble; /* why the archive could not be written, else empty */
    bool out_of_space;   /* was the only trouble */
} Outcome;

/* Bad input in any run is found before the archive is touched. */
AdabcoStatus campaign_run(AdabcoContext *context, AdabcoJob *job, const char *command_line,
                          bool force, const CampaignOptions *options, Outcome *outcome);

AdabcoStatus campaign_resume(AdabcoContext *context, const CampaignOptions *options,
                             Outcome *outcome);

/* Valid on rank 0. */
typedef struct {
    uint64_t configurations, replicates;
    uint64_t unbuilt; /* runs too large to build here, whose keys and sizes alone were checked */
    int least_ranks, most_ranks; /* of a run */
    double memory;               /* the most bytes that a rank needs */
    double archive_bytes;
    double seconds, longest_seconds; /* of all runs one after another, and of the longest */
} Forecast;

/* Validates the runs and writes nothing. ranks_per_run may exceed the ranks at hand. Runs that
 * cannot be built by the deadline, which must be finite, are left unbuilt. */
AdabcoStatus campaign_forecast(AdabcoContext *context, AdabcoJob *job,
                               const CampaignOptions *options, Forecast *forecast);

#endif
