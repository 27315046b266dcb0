/* All runs of a job, spread over all ranks and written to one archive. Every call is collective. */
#ifndef CAMPAIGN_CAMPAIGN_H
#define CAMPAIGN_CAMPAIGN_H

#include "campaign/options.h"
#include "job/job.h"

/* Bad input in any run is found before the archive is touched. */
AdabcoStatus campaign_run(AdabcoContext *context, AdabcoJob *job, const char *command_line,
                          bool force, const CampaignOptions *options, Outcome *outcome);

/* Plays what the archive lacks, after adding to its job whatever the continuation asks for. */
AdabcoStatus campaign_resume(AdabcoContext *context, const Continuation *continuation,
                             const CampaignOptions *options, Outcome *outcome);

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
