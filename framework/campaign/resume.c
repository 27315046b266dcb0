/* Goes on with an archive: in place if it can, else in one that is written anew. */
#include "campaign/campaign.h"

#include "archive/inputs.h"
#include "archive/provenance.h"
#include "archive/trust.h"
#include "campaign/rebuild.h"
#include "campaign/stages.h"

#include <string.h>

typedef enum { NOTHING_TO_PLAY, IN_PLACE, ANEW } Course;

/* What rank 0 finds. */
typedef struct {
    Archive *archive;
    JobUnion joined;
    const char *job;
    struct {
        uint64_t runs;
        Course course;
    } shared;
} Finding;

static Course choose_course(const Campaign *campaign, const Continuation *continuation,
                            uint64_t runs) {
    bool unfinished = false, failed = false;
    for (uint64_t i = 0; i < runs; i++) {
        unfinished |= campaign->statuses[i] < RUN_FINISHED;
        failed |= campaign->statuses[i] == RUN_FAILED;
    }
    /* Another version laid out the unfinished runs for its own columns and checkpoints. */
    if (continuation->edit || continuation->restart || (continuation->retry && failed) ||
        (unfinished && provenance_is_other_version(&campaign->provenance))) {
        return ANEW;
    }
    return unfinished ? IN_PLACE : NOTHING_TO_PLAY;
}

static AdabcoStatus read_archive(Campaign *campaign, const Continuation *continuation,
                                 Finding *finding) {
    AdabcoContext *context = campaign->context;
    ADABCO_TRY(campaign_lock(campaign));
    ADABCO_TRY(archive_open(context, campaign->options->path, &finding->archive));
    const ArchiveHeader *header = archive_header(finding->archive);
    campaign->provenance = header->provenance;
    campaign->replaces = header->replaces;
    ADABCO_TRY(campaign_allocate_runs(campaign, header->runs));
    ADABCO_TRY(archive_places(context, finding->archive, campaign->places, campaign->statuses,
                              &campaign->end));
    finding->shared.runs = header->runs;
    finding->shared.course = choose_course(campaign, continuation, header->runs);
    if (finding->shared.course == NOTHING_TO_PLAY) {
        return ADABCO_OK; /* and so no input is needed */
    }
    const char *listing = NULL;
    const AdabcoStatus status =
        trust_admit(context, finding->archive, continuation->trust, &listing);
    campaign_notify(campaign, listing);
    ADABCO_TRY(status);
    finding->job = header->job;
    if (continuation->edit) {
        ADABCO_TRY(rebuild_join(context, finding->archive, continuation->edit, &finding->joined));
        finding->job = finding->joined.job;
    }
    return finding->shared.course == IN_PLACE ? inputs_check(context, header->inputs) : ADABCO_OK;
}

static AdabcoStatus keep_stored_configurations(Campaign *campaign, const ArchiveHeader *header) {
    AdabcoContext *context = campaign->context;
    uint64_t count = header ? header->runs / header->replicates : 0;
    group_broadcast(context, &count, sizeof count, 0);
    uint64_t *positions = adabco_allocate(context, count, sizeof *positions);
    ADABCO_TRY(adabco_allocated(context));
    if (header) {
        memcpy(positions, header->positions, count * sizeof *positions);
    }
    group_broadcast(context, positions, count * sizeof *positions, 0);
    return job_keep(context, campaign->job, positions, count);
}

static AdabcoStatus plan_remainder(Campaign *campaign) {
    AdabcoContext *context = campaign->context;
    Plan *plan = &campaign->plan;
    const char *changes = NULL;
    ADABCO_TRY(plan_rest(context, plan, campaign->places, campaign->statuses));
    ADABCO_TRY(provenance_changes(context, &campaign->provenance, &changes));
    for (size_t i = 0; !changes[0] && i < plan->task_count; i++) {
        if ((uint64_t)plan->tasks[i].ranks != campaign->places[plan->tasks[i].run].shape.ranks) {
            changes = "some runs get another number of ranks";
        }
    }
    if (changes[0]) {
        campaign_notify(campaign,
                        context_format(context,
                                       "%s; the numbers may differ from an uninterrupted job's, "
                                       "and the archive records this",
                                       changes));
    }
    return plan_form_teams(context, plan, context->ranks, campaign->options);
}

static AdabcoStatus load_job(Campaign *campaign, const Continuation *continuation,
                             Finding *finding) {
    AdabcoContext *context = campaign->context;
    const char *path = campaign->options->path;
    ADABCO_TRY(campaign_share_text(context, &finding->job));
    ADABCO_TRY(job_add_modules(context, campaign->job, continuation->modules));
    ADABCO_TRY(job_agree(context, campaign->job,
                         job_read_text(context, campaign->job, finding->job, path)));
    if (continuation->edit) {
        return ADABCO_OK;
    }
    JobSweep sweep;
    ADABCO_TRY(keep_stored_configurations(
        campaign, context->rank == 0 ? archive_header(finding->archive) : NULL));
    ADABCO_TRY(job_sweep(context, campaign->job, &sweep));
    return sweep.configurations * sweep.replicates == finding->shared.runs
               ? ADABCO_OK
               : adabco_reject(context, "%s is damaged: its job does not match its runs", path);
}

static AdabcoStatus prepare(Campaign *campaign, const Continuation *continuation,
                            Finding *finding) {
    AdabcoContext *context = campaign->context;
    campaign->options->exposure->resumable = !continuation->edit;
    ADABCO_TRY(group_agree(
        context, context->rank == 0 ? read_archive(campaign, continuation, finding) : ADABCO_OK));
    group_broadcast(context, &finding->shared, sizeof finding->shared, 0);
    const Course course = finding->shared.course;
    if (course != NOTHING_TO_PLAY) {
        ADABCO_TRY(load_job(campaign, continuation, finding));
    }
    if (course == ANEW) {
        return rebuild(campaign, finding->archive, continuation, &finding->joined);
    }
    campaign->plan.runs = finding->shared.runs;
    if (context->rank > 0) {
        ADABCO_TRY(campaign_allocate_runs(campaign, campaign->plan.runs));
    }
    ADABCO_TRY(campaign_share_archive(campaign, campaign->plan.runs));
    return course == IN_PLACE ? plan_measure(context, campaign->job, &campaign->plan) : ADABCO_OK;
}

AdabcoStatus campaign_resume(AdabcoContext *context, const Continuation *continuation,
                             const CampaignOptions *options, Outcome *outcome) {
    Campaign campaign = {
        .context = context, .options = options, .job = adabco_job_create(), .lock.descriptor = -1};
    Finding finding = {0};
    AdabcoStatus status = campaign.job ? prepare(&campaign, continuation, &finding)
                                       : adabco_fail(context, "out of memory");
    archive_close(finding.archive);
    if (status == ADABCO_OK && finding.shared.course != NOTHING_TO_PLAY) {
        status = plan_remainder(&campaign);
    }
    if (status == ADABCO_OK) {
        status = campaign_play(&campaign, outcome);
    }
    campaign_close(&campaign);
    adabco_job_destroy(campaign.job);
    return status;
}
