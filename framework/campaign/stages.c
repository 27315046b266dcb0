#include "campaign/stages.h"

#include "archive/inputs.h"
#include "archive/provenance.h"
#include "archive/publish.h"
#include "archive/trust.h"
#include "campaign/skip.h"
#include "core/lines.h"
#include "io/output.h"
#include "job/programs.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

AdabcoStatus campaign_share_text(AdabcoContext *context, const char **text) {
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

AdabcoStatus campaign_allocate_runs(Campaign *campaign, uint64_t runs) {
    campaign->places = adabco_allocate(campaign->context, runs, sizeof(RunPlace));
    campaign->statuses = adabco_allocate(campaign->context, runs, sizeof(RunStatus));
    return adabco_allocated(campaign->context);
}

AdabcoStatus campaign_share_archive(Campaign *campaign, uint64_t runs) {
    AdabcoContext *context = campaign->context;
    group_broadcast(context, &campaign->lock.name, sizeof(LockName), 0);
    group_broadcast(context, campaign->places, runs * sizeof(RunPlace), 0);
    group_broadcast(context, campaign->statuses, runs * sizeof(RunStatus), 0);
    for (size_t i = 0; i < PROVENANCE_COUNT; i++) {
        ADABCO_TRY(campaign_share_text(context, &campaign->provenance.items[i]));
    }
    return ADABCO_OK;
}

void campaign_notify(const Campaign *campaign, const char *text) {
    if (text && campaign->context->rank == 0) {
        campaign->options->notice(campaign->options->observer, text);
    }
}

static void notify_of_restarts(const Campaign *campaign) {
    for (size_t i = 0; i < campaign->plan.task_count; i++) {
        if (campaign->places[campaign->plan.tasks[i].run].shape.checkpoint_bytes == 0) {
            campaign_notify(
                campaign,
                "a plugin, or an external program without loss.stateless, cannot save its "
                "state, so an interrupted run that uses it starts again from its first round");
            return;
        }
    }
}

AdabcoStatus campaign_lock(Campaign *campaign) {
    ADABCO_TRY(lock_acquire(campaign->context, campaign->options->path, &campaign->lock));
    campaign->options->exposure->lock = &campaign->lock.name;
    return ADABCO_OK;
}

void campaign_close(Campaign *campaign) {
    active_run_close(&campaign->active);
    plan_close(&campaign->plan);
    campaign->options->exposure->unsaved_seconds = INFINITY;
    campaign->options->exposure->lock = NULL;
    lock_release(&campaign->lock);
}

AdabcoStatus campaign_skip(Campaign *campaign) {
    AdabcoWords lines;
    ADABCO_TRY(skip_inapplicable(campaign->context, campaign->job, &campaign->skipped));
    ADABCO_TRY(lines_split(campaign->context, campaign->skipped, &lines));
    for (size_t i = 0; i < lines.count; i++) {
        campaign_notify(campaign, context_format(campaign->context, "skipped %s", lines.words[i]));
    }
    return ADABCO_OK;
}

AdabcoStatus campaign_validate(Campaign *campaign, bool hypothetical, Validation *validation) {
    AdabcoContext *context = campaign->context;
    Plan *plan = &campaign->plan;
    ADABCO_TRY(plan_measure(context, campaign->job, plan));
    ADABCO_TRY(plan_all(context, plan, hypothetical));
    ADABCO_TRY(
        plan_form_teams(context, plan, hypothetical ? 1 : context->ranks, campaign->options));
    ADABCO_TRY(campaign_allocate_runs(campaign, plan->runs));
    ADABCO_TRY(validate_runs(context, campaign->job, plan,
                             hypothetical ? campaign->options->deadline : INFINITY,
                             &campaign->active, campaign->places, validation));
    AdabcoWords read;
    ADABCO_TRY(lines_split(context, validation->read, &read));
    for (size_t i = 0; i < read.count; i++) {
        campaign_notify(campaign, context_format(context, "read %s", read.words[i]));
    }
    return ADABCO_OK;
}

static AdabcoStatus check_output(AdabcoContext *context, const char *path,
                                 const AdabcoWords *inputs) {
    for (size_t i = 0; i < inputs->count; i++) {
        if (inputs->words[i] && same_file(path, inputs->words[i])) {
            return adabco_reject(context, "%s is one of the job's inputs; choose another output",
                                 path);
        }
    }
    return ADABCO_OK;
}

AdabcoStatus campaign_describe(Campaign *campaign, const char *command_line,
                               const Validation *validation, Assembly *assembly) {
    AdabcoContext *context = campaign->context;
    const JobSweep *sweep = &campaign->plan.sweep;
    *assembly = (Assembly){.header = {.command_line = command_line,
                                      .read = validation->read,
                                      .swept_keys = sweep->keys,
                                      .positions = sweep->positions,
                                      .skipped = campaign->skipped,
                                      .runs = campaign->plan.runs,
                                      .replicates = sweep->replicates,
                                      .ranks = (uint64_t)context->ranks},
                           .jobs = validation->jobs,
                           .places = campaign->places,
                           .statuses = campaign->statuses};
    ArchiveHeader *header = &assembly->header;
    ADABCO_TRY(provenance_now(context, &header->provenance));
    ADABCO_TRY(job_text(context, campaign->job, &header->job));
    Programs programs;
    AdabcoWords named, scripts;
    ADABCO_TRY(programs_of_job(context, header->job, &programs));
    ADABCO_TRY(programs_files(context, &programs, false, &named));
    ADABCO_TRY(programs_files(context, &programs, true, &scripts));
    const char *path = campaign->lock.name.archive, *file = job_file(campaign->job);
    ADABCO_TRY(check_output(context, path, &validation->inputs));
    ADABCO_TRY(check_output(context, path, &named));
    ADABCO_TRY(check_output(context, path, &(AdabcoWords){.count = 1, .words = &file}));
    Entries inputs = {0};
    ADABCO_TRY(inputs_add(context, &validation->inputs, &inputs));
    ADABCO_TRY(inputs_add(context, &scripts, &inputs));
    return inputs_write(context, &inputs, &header->inputs);
}

AdabcoStatus campaign_create(Campaign *campaign, uint64_t backup, Assembly *assembly) {
    AdabcoContext *context = campaign->context;
    if (trust_record(context, &assembly->header) != ADABCO_OK) {
        campaign_notify(campaign,
                        context_format(context,
                                       "%s; so `resume` and `verify` will need --trust, unless "
                                       "XDG_STATE_HOME names a directory that can be written",
                                       context->error.message));
    }
    ADABCO_TRY(assemble(context, campaign->lock.name.archive, backup, assembly));
    campaign->provenance = assembly->header.provenance;
    campaign->replaces = assembly->header.replaces;
    campaign->end = assembly->end;
    return ADABCO_OK;
}

/* A job whose runs have all failed gives the name back; one with some results keeps it. */
static AdabcoStatus settle_backup(Campaign *campaign, bool ended, Outcome *outcome) {
    AdabcoContext *context = campaign->context;
    const char *path = campaign->lock.name.archive;
    const char *backup = backup_find(context, path, campaign->replaces);
    if (!backup || (ended && outcome->failed == 0 && unlink(backup) == 0)) {
        return ADABCO_OK;
    }
    if (!ended || outcome->failed < outcome->runs) {
        campaign_notify(campaign, context_format(context,
                                                 "the earlier archive is kept as %s, since not "
                                                 "every run of the new job has finished",
                                                 backup));
        return ADABCO_OK;
    }
    ADABCO_TRY(backup_restore(context, path, backup, &outcome->renamed));
    campaign_notify(
        campaign,
        context_format(context,
                       "%s is still the earlier archive, since every run failed; the new one is %s",
                       path, outcome->renamed));
    return ADABCO_OK;
}

AdabcoStatus campaign_play(Campaign *campaign, Outcome *outcome) {
    notify_of_restarts(campaign);
    const AdabcoStatus status = work_through(campaign, outcome);
    const bool ended =
        status == ADABCO_OK && outcome->unfinished == 0 && !outcome->trouble.message[0];
    const AdabcoStatus settled =
        campaign->context->rank == 0 ? settle_backup(campaign, ended, outcome) : ADABCO_OK;
    return status != ADABCO_OK ? status : group_agree(campaign->context, settled);
}
