#include "campaign/campaign.h"

#include "archive/inputs.h"
#include "archive/provenance.h"
#include "archive/reader.h"
#include "campaign/skip.h"
#include "campaign/validate.h"
#include "campaign/work.h"
#include "core/context.h"
#include "core/lines.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

static AdabcoStatus share_text(AdabcoContext *context, const char **text) {
    size_t size = context->rank == 0 ? strlen(*text) + 1 : 0;
    group_broadcast(context, &size, sizeof size, 0);
    char *copy = adabco_allocate(context, size, 1);
    ADABCO_TRY(adabco_allocated(context));
    if (context->rank == 0) {
        memcpy(copy, *text, size);
    }
    group_broadcast(context, copy, size, 0);
    *text = copy;
    return ADABCO_OK;
}

static AdabcoStatus allocate_runs(Campaign *campaign, uint64_t runs) {
    campaign->places = adabco_allocate(campaign->context, runs, sizeof(RunPlace));
    campaign->statuses = adabco_allocate(campaign->context, runs, sizeof(RunStatus));
    return adabco_allocated(campaign->context);
}

/* Tells all ranks what rank 0 knows of the archive. */
static AdabcoStatus share_archive(Campaign *campaign, uint64_t runs) {
    AdabcoContext *context = campaign->context;
    group_broadcast(context, &campaign->lock.name, sizeof(LockName), 0);
    group_broadcast(context, campaign->places, runs * sizeof(RunPlace), 0);
    group_broadcast(context, campaign->statuses, runs * sizeof(RunStatus), 0);
    for (size_t i = 0; i < PROVENANCE_COUNT; i++) {
        ADABCO_TRY(share_text(context, &campaign->provenance.items[i]));
    }
    return ADABCO_OK;
}

static void notify(const Campaign *campaign, const char *text) {
    if (text && campaign->context->rank == 0) {
        campaign->options->notice(campaign->options->observer, text);
    }
}

static void notify_of_restarts(const Campaign *campaign) {
    for (size_t i = 0; i < campaign->plan.task_count; i++) {
        if (campaign->places[campaign->plan.tasks[i].run].shape.checkpoint_bytes == 0) {
            notify(campaign,
                   "a plugin, or an external program without loss.stateless, cannot save its "
                   "state, so an interrupted run that uses it starts again from its first round");
            return;
        }
    }
}

static AdabcoStatus take_lock(Campaign *campaign) {
    ADABCO_TRY(lock_acquire(campaign->context, campaign->options->path, &campaign->lock));
    campaign->options->exposure->lock = &campaign->lock.name;
    return ADABCO_OK;
}

static void campaign_close(Campaign *campaign) {
    active_run_close(&campaign->active);
    plan_close(&campaign->plan);
    campaign->options->exposure->unsaved_seconds = INFINITY;
    campaign->options->exposure->lock = NULL;
    lock_release(&campaign->lock);
}

static AdabcoStatus skip_and_list(Campaign *campaign) {
    AdabcoWords lines;
    ADABCO_TRY(skip_inapplicable(campaign->context, campaign->job, &campaign->skipped));
    ADABCO_TRY(lines_split(campaign->context, campaign->skipped, &lines));
    for (size_t i = 0; i < lines.count; i++) {
        notify(campaign, context_format(campaign->context, "skipped %s", lines.words[i]));
    }
    return ADABCO_OK;
}

static AdabcoStatus plan_and_validate(Campaign *campaign, bool hypothetical,
                                      Validation *validation) {
    AdabcoContext *context = campaign->context;
    Plan *plan = &campaign->plan;
    ADABCO_TRY(skip_and_list(campaign));
    ADABCO_TRY(plan_measure(context, campaign->job, plan));
    ADABCO_TRY(plan_all(context, plan, hypothetical));
    ADABCO_TRY(
        plan_form_teams(context, plan, hypothetical ? 1 : context->ranks, campaign->options));
    ADABCO_TRY(allocate_runs(campaign, plan->runs));
    ADABCO_TRY(validate_runs(context, campaign->job, plan,
                             hypothetical ? campaign->options->deadline : INFINITY,
                             &campaign->active, campaign->places, validation));
    AdabcoWords read;
    ADABCO_TRY(lines_split(context, validation->read, &read));
    for (size_t i = 0; i < read.count; i++) {
        notify(campaign, context_format(context, "read %s", read.words[i]));
    }
    return ADABCO_OK;
}

static AdabcoStatus claim_output(Campaign *campaign, bool force) {
    const char *path = campaign->options->path;
    ADABCO_TRY(take_lock(campaign));
    if (!force && access(path, F_OK) == 0) {
        return adabco_reject(campaign->context,
                             "%s exists; replace it with --force, or go on with `adabco resume`",
                             path);
    }
    return ADABCO_OK;
}

static AdabcoStatus create_archive(Campaign *campaign, const char *command_line,
                                   const Validation *validation) {
    AdabcoContext *context = campaign->context;
    const char *path = campaign->lock.name.archive;
    for (size_t i = 0; i < validation->inputs.count; i++) {
        char input[PATH_MAX];
        if (realpath(validation->inputs.words[i], input) && strcmp(input, path) == 0) {
            return adabco_reject(context, "%s is one of the job's inputs; choose another output",
                                 path);
        }
    }
    char created[32];
    struct tm utc;
    strftime(created, sizeof created, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &utc));
    ArchiveHeader header = {.created = created,
                            .command_line = command_line,
                            .read = validation->read,
                            .swept_keys = campaign->plan.sweep.keys,
                            .positions = campaign->plan.sweep.positions,
                            .skipped = campaign->skipped,
                            .runs = campaign->plan.runs,
                            .replicates = campaign->plan.sweep.replicates,
                            .ranks = (uint64_t)context->ranks};
    ADABCO_TRY(provenance_now(context, &header.provenance));
    ADABCO_TRY(job_text(context, campaign->job, &header.job));
    Entries inputs = {0};
    ADABCO_TRY(inputs_add(context, &validation->inputs, &inputs));
    ADABCO_TRY(inputs_write(context, &inputs, &header.inputs));
    campaign->provenance = header.provenance;
    return layout_create(context, path, &header, validation->jobs, campaign->places,
                         &campaign->end);
}

static AdabcoStatus run(Campaign *campaign, const char *command_line, bool force,
                        Outcome *outcome) {
    AdabcoContext *context = campaign->context;
    const bool first = context->rank == 0;
    Validation validation;
    ADABCO_TRY(group_agree(context, first ? claim_output(campaign, force) : ADABCO_OK));
    ADABCO_TRY(plan_and_validate(campaign, false, &validation));
    ADABCO_TRY(group_agree(context, first ? create_archive(campaign, command_line, &validation)
                                          : ADABCO_OK));
    ADABCO_TRY(share_archive(campaign, campaign->plan.runs));
    notify_of_restarts(campaign);
    return work_through(campaign, outcome);
}

AdabcoStatus campaign_run(AdabcoContext *context, AdabcoJob *job, const char *command_line,
                          bool force, const CampaignOptions *options, Outcome *outcome) {
    Campaign campaign = {.context = context, .options = options, .job = job, .lock.descriptor = -1};
    const AdabcoStatus status = run(&campaign, command_line, force, outcome);
    campaign_close(&campaign);
    return status;
}

static AdabcoStatus read_archive(Campaign *campaign, ArchiveHeader *header) {
    AdabcoContext *context = campaign->context;
    ADABCO_TRY(take_lock(campaign));
    Archive *archive = NULL;
    AdabcoStatus status = archive_open(context, campaign->options->path, &archive);
    if (status == ADABCO_OK) {
        *header = *archive_header(archive);
        campaign->provenance = header->provenance;
        status = allocate_runs(campaign, header->runs);
    }
    if (status == ADABCO_OK) {
        status =
            archive_places(context, archive, campaign->places, campaign->statuses, &campaign->end);
    }
    archive_close(archive);
    return status;
}

static AdabcoStatus keep_stored_configurations(Campaign *campaign, const ArchiveHeader *header) {
    AdabcoContext *context = campaign->context;
    uint64_t count = context->rank == 0 ? header->runs / header->replicates : 0;
    group_broadcast(context, &count, sizeof count, 0);
    uint64_t *positions = adabco_allocate(context, count, sizeof *positions);
    ADABCO_TRY(adabco_allocated(context));
    if (context->rank == 0) {
        memcpy(positions, header->positions, count * sizeof *positions);
    }
    group_broadcast(context, positions, count * sizeof *positions, 0);
    return job_keep(context, campaign->job, positions, count);
}

static AdabcoStatus plan_remainder(Campaign *campaign, const ArchiveHeader *header) {
    AdabcoContext *context = campaign->context;
    Plan *plan = &campaign->plan;
    const char *path = campaign->options->path, *text = header->job, *changes = NULL;
    ADABCO_TRY(group_agree(context,
                           context->rank == 0 ? inputs_check(context, header->inputs) : ADABCO_OK));
    ADABCO_TRY(share_text(context, &text));
    ADABCO_TRY(
        job_agree(context, campaign->job, job_read_text(context, campaign->job, text, path)));
    ADABCO_TRY(keep_stored_configurations(campaign, header));
    ADABCO_TRY(plan_measure(context, campaign->job, plan));
    if (plan->runs != header->runs) {
        return adabco_reject(context, "%s is damaged: its job does not match its runs", path);
    }
    ADABCO_TRY(plan_rest(context, plan, campaign->places, campaign->statuses));
    ADABCO_TRY(provenance_changes(context, &campaign->provenance, &changes));
    for (size_t i = 0; !changes[0] && i < plan->task_count; i++) {
        if ((uint64_t)plan->tasks[i].ranks != campaign->places[plan->tasks[i].run].shape.ranks) {
            changes = "some runs get another number of ranks";
        }
    }
    if (changes[0]) {
        notify(campaign, context_format(context,
                                        "%s; the numbers may differ from an uninterrupted job's, "
                                        "and the archive records this",
                                        changes));
    }
    notify_of_restarts(campaign);
    return plan_form_teams(context, plan, context->ranks, campaign->options);
}

static AdabcoStatus resume(Campaign *campaign, Outcome *outcome) {
    AdabcoContext *context = campaign->context;
    ArchiveHeader header = {0};
    campaign->options->exposure->resumable = true;
    ADABCO_TRY(
        group_agree(context, context->rank == 0 ? read_archive(campaign, &header) : ADABCO_OK));
    group_broadcast(context, &header.runs, sizeof header.runs, 0);
    if (context->rank > 0) {
        ADABCO_TRY(allocate_runs(campaign, header.runs));
    }
    ADABCO_TRY(share_archive(campaign, header.runs));
    campaign->plan.runs = header.runs;
    /* An archive whose runs have all ended needs no inputs. */
    for (uint64_t i = 0; i < header.runs; i++) {
        if (campaign->statuses[i] < RUN_FINISHED) {
            ADABCO_TRY(plan_remainder(campaign, &header));
            break;
        }
    }
    return work_through(campaign, outcome);
}

AdabcoStatus campaign_resume(AdabcoContext *context, const CampaignOptions *options,
                             Outcome *outcome) {
    Campaign campaign = {
        .context = context, .options = options, .job = adabco_job_create(), .lock.descriptor = -1};
    const AdabcoStatus status =
        campaign.job ? resume(&campaign, outcome) : adabco_fail(context, "out of memory");
    campaign_close(&campaign);
    adabco_job_destroy(campaign.job);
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
    const AdabcoStatus status = plan_and_validate(&campaign, true, &validation);
    if (status == ADABCO_OK && context->rank == 0) {
        *forecast = summarise(&campaign, &validation);
    }
    campaign_close(&campaign);
    return status;
}
