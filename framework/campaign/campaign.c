#include "campaign/campaign.h"

#include "archive/publish.h"
#include "campaign/stages.h"

#include <math.h>
#include <unistd.h>

static AdabcoStatus claim_output(Campaign *campaign, bool force) {
    const char *path = campaign->options->path;
    ADABCO_TRY(campaign_lock(campaign));
    if (!force && access(path, F_OK) == 0) {
        return adabco_reject(campaign->context,
                             "%s exists; replace it with --force, or go on with `adabco resume`",
                             path);
    }
    return ADABCO_OK;
}

static AdabcoStatus create_archive(Campaign *campaign, const char *command_line,
                                   const Validation *validation) {
    Assembly assembly;
    ADABCO_TRY(campaign_describe(campaign, command_line, validation, &assembly));
    assembly.header.replaces = backup_choose(campaign->context, campaign->lock.name.archive);
    return campaign_create(campaign, assembly.header.replaces, &assembly);
}

static AdabcoStatus run(Campaign *campaign, const char *command_line, bool force,
                        Outcome *outcome) {
    AdabcoContext *context = campaign->context;
    const bool first = context->rank == 0;
    Validation validation;
    ADABCO_TRY(group_agree(context, first ? claim_output(campaign, force) : ADABCO_OK));
    ADABCO_TRY(campaign_skip(campaign));
    ADABCO_TRY(campaign_validate(campaign, false, &validation));
    ADABCO_TRY(group_agree(context, first ? create_archive(campaign, command_line, &validation)
                                          : ADABCO_OK));
    ADABCO_TRY(campaign_share_archive(campaign, campaign->plan.runs));
    return campaign_play(campaign, outcome);
}

AdabcoStatus campaign_run(AdabcoContext *context, AdabcoJob *job, const char *command_line,
                          bool force, const CampaignOptions *options, Outcome *outcome) {
    Campaign campaign = {.context = context, .options = options, .job = job, .lock.descriptor = -1};
    const AdabcoStatus status = run(&campaign, command_line, force, outcome);
    campaign_close(&campaign);
    return status;
}

static Forecast summarise(const Campaign *campaign, const Validation *validation) {
    const Plan *plan = &campaign->plan;
    Forecast forecast = {.configurations = plan->sweep.configurations,
                         .replicates = plan->sweep.replicates,
                         .most_ranks = plan->tasks[0].ranks,
                         .least_ranks = plan->tasks[plan->task_count - 1].ranks};
    for (const Task *task = plan->tasks; task < plan->tasks + plan->task_count; task++) {
        forecast.unbuilt += !validation->jobs[task->run];
        forecast.memory =
            fmax(forecast.memory, cost_memory(plan_demand(plan, task->run), task->ranks));
        forecast.archive_bytes += layout_bytes(&campaign->places[task->run].shape);
        forecast.seconds += task->seconds;
        forecast.longest_seconds = fmax(forecast.longest_seconds, task->seconds);
    }
    return forecast;
}

AdabcoStatus campaign_forecast(AdabcoContext *context, AdabcoJob *job,
                               const CampaignOptions *options, Forecast *forecast) {
    Campaign campaign = {.context = context, .options = options, .job = job, .lock.descriptor = -1};
    Validation validation;
    AdabcoStatus status = campaign_skip(&campaign);
    if (status == ADABCO_OK) {
        status = campaign_validate(&campaign, true, &validation);
    }
    if (status == ADABCO_OK && context->rank == 0) {
        *forecast = summarise(&campaign, &validation);
    }
    campaign_close(&campaign);
    return status;
}
