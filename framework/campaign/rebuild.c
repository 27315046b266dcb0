#include "campaign/rebuild.h"

#include "archive/configuration.h"
#include "archive/inputs.h"
#include "archive/provenance.h"
#include "campaign/stages.h"

#include <inttypes.h>
#include <string.h>

/* Derived constants may be rounded otherwise on another machine. */
static const double TOLERANCE = 1e-6;

static AdabcoStatus edited_text(AdabcoContext *context, const Archive *archive, const JobEdit *edit,
                                AdabcoJob *job, const char **text) {
    if (!edit->file) {
        ADABCO_TRY(
            job_read_text(context, job, archive_header(archive)->job, archive_path(archive)));
    }
    ADABCO_TRY(job_edit(context, job, edit));
    return job_text(context, job, text);
}

AdabcoStatus rebuild_join(AdabcoContext *context, Archive *archive, const JobEdit *edit,
                          JobUnion *joined) {
    const ArchiveHeader *header = archive_header(archive);
    ArchiveConfiguration *configurations =
        adabco_allocate(context, archive_configuration_count(archive), sizeof *configurations);
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(archive_configurations(context, archive, configurations));
    JobPart parts[2] = {0};
    ADABCO_TRY(archive_job_part(context, configurations, &parts[0]));
    AdabcoJob *job = adabco_job_create();
    const AdabcoStatus status = job ? edited_text(context, archive, edit, job, &parts[1].job)
                                    : adabco_fail(context, "out of memory");
    adabco_job_destroy(job);
    ADABCO_TRY(status);
    ADABCO_TRY(job_union(context, parts, 2, false, joined));
    if (joined->replicates == header->replicates && joined->last_replicates < header->replicates) {
        return adabco_reject(
            context,
            "%s has %" PRIu64
            " replicates already, and `replicates` is the total that it should have",
            archive_path(archive), header->replicates);
    }
    return ADABCO_OK;
}

typedef struct {
    Campaign *campaign;
    Archive *archive;
    const Continuation *continuation;
    bool other_version;
    Entries old_inputs, inputs;
    Assembly assembly;
    RunOrigin *origins;
    uint64_t kept, discarded; /* runs with results */
} Rebuild;

static AdabcoStatus check_inputs(AdabcoContext *context, const Rebuild *self,
                                 const ArchiveRun *run) {
    Entries used;
    ADABCO_TRY(inputs_of_run(context, &self->old_inputs, run->job, &used));
    for (const Entry *input = used.items; input < used.items + used.count; input++) {
        const char *hash = entries_find(&self->inputs, input->name);
        if (hash && strcmp(hash, input->value) != 0) {
            return adabco_reject(context,
                                 "%s has changed since the archive was created: its hash differs",
                                 input->name);
        }
    }
    return ADABCO_OK;
}

/* Whether run `index` of the job, if it were played now, would follow the stored run's rules. */
static AdabcoStatus check_rules(AdabcoContext *context, const Rebuild *self, const ArchiveRun *run,
                                uint64_t index) {
    ADABCO_TRY(revisions_check(context, &run->shape.revisions,
                               &self->assembly.places[index].shape.revisions));
    Entries stored = {0}, current = {0};
    ADABCO_TRY(entries_read(context, run->job, &stored));
    ADABCO_TRY(entries_read(context, self->assembly.jobs[index], &current));
    const Entry *key =
        entries_difference(&stored, &current, TOLERANCE, self->other_version || run->changes[0]);
    if (!key) {
        return ADABCO_OK;
    }
    const char *value = entries_find(&current, key->name);
    return adabco_reject(context, "the rule has changed: %s was %.200s and would now be %.200s",
                         key->name, key->value, value ? value : "absent");
}

/* What the stored runs of one configuration are worth. */
typedef struct {
    uint64_t results, ended; /* runs that have any; and that will not be played again */
    AdabcoError objection;   /* to playing more beside them, else empty */
    bool input_changed;
} Review;

static AdabcoStatus review_run(AdabcoContext *context, Rebuild *self, uint64_t stored,
                               uint64_t index, Review *review) {
    ArchiveRun run;
    ADABCO_TRY(archive_run(context, self->archive, stored, &run));
    const bool ended =
        run.status == RUN_FINISHED || (run.status == RUN_FAILED && !self->continuation->retry);
    if (!ended && (run.status != RUN_STARTED || run.rows == 0)) {
        return ADABCO_OK;
    }
    review->results++;
    review->ended += ended;
    /* Another version's checkpoint is of no use, and the run needs room for this one's. */
    if (ended || !self->other_version) {
        self->origins[index] = (RunOrigin){self->archive, stored};
    }
    if (!review->objection.message[0]) {
        review->input_changed = check_inputs(context, self, &run) != ADABCO_OK;
        if (review->input_changed || check_rules(context, self, &run, index) != ADABCO_OK) {
            adabco_set_message(context, "run %" PRIu64 ": %s", stored, context->error.message);
            review->objection = context->error;
        }
    }
    return ADABCO_OK;
}

/* The stored runs go to the configuration's replicates from `offset` on. */
static AdabcoStatus review_configuration(Rebuild *self, uint64_t stored, uint64_t configuration,
                                         uint64_t offset) {
    AdabcoContext *context = self->campaign->context;
    const uint64_t before = archive_header(self->archive)->replicates,
                   now = self->assembly.header.replicates;
    Review review = {0};
    for (uint64_t k = 0; k < before; k++) {
        AdabcoContext scratch = context_scratch(context);
        ADABCO_TRY(context_finish(&scratch, context,
                                  review_run(&scratch, self, stored * before + k,
                                             configuration * now + offset + k, &review)));
    }
    const bool outdated = review.objection.message[0];
    if (outdated && self->continuation->restart) {
        memset(&self->origins[configuration * now], 0, now * sizeof *self->origins);
        self->discarded += review.results;
        return ADABCO_OK;
    }
    self->kept += review.ended;
    /* New configurations would be compared with the old ones, so an extension allows none. */
    if (outdated && (review.ended < now || review.input_changed || self->continuation->edit)) {
        return adabco_reject(context, "%s. " RESTART_ADVICE, review.objection.message);
    }
    return ADABCO_OK;
}

static AdabcoStatus review_archive(Rebuild *self, const JobUnion *joined) {
    Campaign *campaign = self->campaign;
    AdabcoContext *context = campaign->context;
    const ArchiveHeader *header = archive_header(self->archive);
    const bool edited = self->continuation->edit;
    ArchiveRun first;
    ADABCO_TRY(archive_run(context, self->archive, 0, &first));
    const uint64_t offset = first.shape.replicate - campaign->places[0].shape.replicate;
    const uint64_t replicates = campaign->plan.sweep.replicates;
    if (offset > replicates || offset + header->replicates > replicates) {
        return adabco_reject(context, "%s is damaged: its job does not match its runs",
                             archive_path(self->archive));
    }
    for (uint64_t i = 0; i < archive_configuration_count(self->archive); i++) {
        const uint64_t configuration =
            edited ? job_configuration_at(campaign->job,
                                          job_union_position(joined, 0, header->positions[i]))
                   : i;
        if (configuration == campaign->plan.sweep.configurations ||
            self->origins[configuration * replicates + offset].archive) {
            return adabco_reject(context, "the extended job would leave out run %" PRIu64 " of %s",
                                 i * header->replicates, archive_path(self->archive));
        }
        ADABCO_TRY(review_configuration(self, i, configuration, offset));
    }
    return ADABCO_OK;
}

static AdabcoStatus write_anew(Rebuild *self, const Validation *validation,
                               const JobUnion *joined) {
    Campaign *campaign = self->campaign;
    AdabcoContext *context = campaign->context;
    const ArchiveHeader *old = archive_header(self->archive);
    Assembly *assembly = &self->assembly;
    campaign->skipped = self->continuation->edit ? campaign->skipped : old->skipped;
    ADABCO_TRY(campaign_describe(
        campaign,
        context_format(context, "%s\n%s", old->command_line, self->continuation->command_line),
        validation, assembly));
    assembly->header.replaces = old->replaces;
    assembly->origins = self->origins =
        adabco_allocate(context, campaign->plan.runs, sizeof *self->origins);
    self->other_version = provenance_is_other_version(&old->provenance);
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(inputs_read(context, old->inputs, &self->old_inputs));
    ADABCO_TRY(inputs_read(context, assembly->header.inputs, &self->inputs));
    ADABCO_TRY(review_archive(self, joined));
    ADABCO_TRY(campaign_create(campaign, 0, assembly));
    if (self->discarded > 0) {
        campaign_notify(
            campaign,
            context_format(context,
                           "runs discarded because a rule or an input has changed: %" PRIu64,
                           self->discarded));
    }
    campaign_notify(campaign, context_format(context, "runs kept: %" PRIu64 "; to play: %" PRIu64,
                                             self->kept, campaign->plan.runs - self->kept));
    return ADABCO_OK;
}

AdabcoStatus rebuild(Campaign *campaign, Archive *archive, const Continuation *continuation,
                     const JobUnion *joined) {
    AdabcoContext *context = campaign->context;
    Validation validation;
    if (continuation->edit) {
        ADABCO_TRY(campaign_skip(campaign));
    }
    ADABCO_TRY(campaign_validate(campaign, false, &validation));
    /* The teams are formed again for the runs that are left. */
    active_run_close(&campaign->active);
    plan_close(&campaign->plan);
    campaign->plan.task_count = 0;
    Rebuild self = {.campaign = campaign, .archive = archive, .continuation = continuation};
    ADABCO_TRY(group_agree(context, context->rank == 0 ? write_anew(&self, &validation, joined)
                                                       : ADABCO_OK));
    return campaign_share_archive(campaign, campaign->plan.runs);
}
