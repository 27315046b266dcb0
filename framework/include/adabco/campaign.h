/* What the commands run, resume, extend, verify and check do, for programs that bring modules of
 * their own. With a group, every rank makes the same call and gets the same status. */
#ifndef ADABCO_CAMPAIGN_H
#define ADABCO_CAMPAIGN_H

#include <adabco/adabco.h>
#include <adabco/plugin.h>

ADABCO_BEGIN_C

/* Lets the job name these modules, as if it had loaded them from a plugin. The descriptors must
 * outlive the job. Their `initial_state` can carry the caller's own data. */
AdabcoStatus adabco_job_add_modules(AdabcoJob *job, const AdabcoPlugin *modules,
                                    AdabcoError *error);

typedef struct {
    uint64_t runs, runs_ended;
    double rounds;       /* played since the start of this call */
    double done, earned; /* estimated shares of the job: in all, and since the start of this call */
} AdabcoProgress;

/* Only `archive` is required, and not by adabco_check. */
typedef struct {
    const char *archive;
    AdabcoGroup *group;       /* NULL for a process that works alone */
    const char *command_line; /* recorded in the archive */
    double time_limit;        /* seconds after which the runs stop, ready to resume */
    double checkpoint_seconds;
    const volatile int *stop; /* once it is nonzero on any rank, the runs stop likewise */

    /* The commands' options of these names. */
    bool force, trust, retry, restart;

    /* Called on rank 0. `progress` is called often, and `report` gets the findings of verify and
     * check. */
    void *observer;
    void (*progress)(void *observer, const AdabcoProgress *progress);
    void (*notice)(void *observer, const char *text);
    void (*report)(void *observer, const char *text);

    /* Called on a rank that has failed where the others cannot learn of it. All ranks are then
     * ended through MPI_Abort. */
    void (*last_words)(void *observer, const char *text);
} AdabcoCampaign;

/* The archive after a call that succeeded. */
typedef struct {
    uint64_t runs, failed, unfinished;
    AdabcoError failure; /* of one run that failed in this call, else empty */
} AdabcoOutcome;

AdabcoStatus adabco_run(AdabcoJob *job, const AdabcoCampaign *campaign, AdabcoOutcome *outcome,
                        AdabcoError *error);

/* Plays what the archive lacks. `modules` are those that its job was given, and `additions` are
 * KEY=VALUE settings that extend it, followed by NULL. Each may be NULL. */
AdabcoStatus adabco_resume(const AdabcoPlugin *modules, const char *const *additions,
                           const AdabcoCampaign *campaign, AdabcoOutcome *outcome,
                           AdabcoError *error);

/* Each gives ADABCO_FAILED if it finds a fault. */
AdabcoStatus adabco_verify(const AdabcoPlugin *modules, const AdabcoCampaign *campaign,
                           AdabcoError *error);
AdabcoStatus adabco_check(AdabcoJob *job, const AdabcoCampaign *campaign, AdabcoError *error);

/* The ranks that mpirun or srun started. `group` is NULL without a launcher, and MPI is then left
 * alone. Otherwise it is started if the program has not done so. */
typedef struct {
    AdabcoGroup *group;
    int rank;
    bool started_mpi;
} AdabcoLaunch;

AdabcoStatus adabco_launch_start(AdabcoLaunch *launch, AdabcoError *error);
void adabco_launch_finish(AdabcoLaunch *launch);

ADABCO_END_C

#endif
