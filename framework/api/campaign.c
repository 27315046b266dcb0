/* The calls of <adabco/campaign.h> that run, resume, verify and check. */
#include "campaign/campaign.h"

#include "analysis/verification.h"
#include "archive/layout.h"
#include "campaign/launcher.h"
#include "check/report.h"
#include "core/clock.h"
#include "core/context.h"
#include "core/group.h"
#include "core/machine.h"

#include <stdlib.h>

/* One call. It points into itself, so it must not be moved. */
typedef struct {
    const AdabcoCampaign *given;
    AdabcoContext context;
    CampaignOptions options;
    Exposure exposure;
    BlasKernel kernel; /* the caller's */

    FILE *report;
    char *report_text;
    size_t report_length;
} Call;

static void pass_progress(void *observer, const AdabcoProgress *progress) {
    const AdabcoCampaign *given = ((const Call *)observer)->given;
    if (given->progress) {
        given->progress(given->observer, progress);
    }
}

static void pass_notice(void *observer, const char *text) {
    const AdabcoCampaign *given = ((const Call *)observer)->given;
    if (given->notice) {
        given->notice(given->observer, text);
    }
}

static void abandon(void *observer, const AdabcoContext *context, AdabcoStatus status) {
    const AdabcoCampaign *given = ((const Call *)observer)->given;
    if (given->last_words) {
        given->last_words(given->observer, context->error.message);
    }
    launch_abort((int)status);
}

static AdabcoStatus begin(Call *call, const AdabcoCampaign *given) {
    static const int never = 0;
    *call = (Call){
        .given = given,
        .context = context_open(given->group),
        .kernel = machine_blas_kernel(),
        .options = {.path = given->archive,
                    .deadline =
                        given->time_limit > 0 ? clock_seconds() + given->time_limit : INFINITY,
                    .checkpoint_seconds = given->checkpoint_seconds > 0 ? given->checkpoint_seconds
                                                                        : CHECKPOINT_SECONDS,
                    .stop = given->stop ? given->stop : &never,
                    .exposure = &call->exposure,
                    .observer = call,
                    .progress = pass_progress,
                    .notice = pass_notice,
                    .abandon = abandon}};
    machine_limit_blas_threads();
    archive_start_library();
    call->report = open_memstream(&call->report_text, &call->report_length);
    return call->report ? ADABCO_OK : adabco_fail(&call->context, "out of memory");
}

static AdabcoStatus end(Call *call, AdabcoStatus status, AdabcoError *error) {
    AdabcoContext *context = &call->context;
    if (!launch_meet(context, status != ADABCO_OK)) {
        abandon(call, context, status);
    }
    status = context_report(context, group_agree(context, status), error);
    if (call->report && fclose(call->report) == 0 && call->report_length && call->given->report) {
        call->given->report(call->given->observer, call->report_text);
    }
    free(call->report_text);
    machine_use_blas_kernel(call->kernel.text);
    context_close(context);
    return status;
}

static AdabcoStatus need_archive(Call *call) {
    const char *path = call->given->archive;
    return path && path[0] ? ADABCO_OK : adabco_reject(&call->context, "no archive is named");
}

static AdabcoStatus pass_outcome(Call *call, const Outcome *own, AdabcoOutcome *outcome) {
    *outcome = (AdabcoOutcome){own->runs, own->failed, own->unfinished, own->failure};
    if (own->trouble.message[0]) {
        return adabco_fail(&call->context, "%s; every counted row is intact, ready to resume",
                           own->trouble.message);
    }
    return ADABCO_OK;
}

static const char *command_line(const Call *call) {
    return call->given->command_line ? call->given->command_line : "";
}

static AdabcoStatus run(Call *call, AdabcoJob *job, AdabcoOutcome *outcome) {
    Outcome own;
    ADABCO_TRY(job_agree(&call->context, job, need_archive(call)));
    ADABCO_TRY(campaign_run(&call->context, job, command_line(call), call->given->force,
                            &call->options, &own));
    return pass_outcome(call, &own, outcome);
}

AdabcoStatus adabco_run(AdabcoJob *job, const AdabcoCampaign *campaign, AdabcoOutcome *outcome,
                        AdabcoError *error) {
    Call call;
    const AdabcoStatus status = begin(&call, campaign);
    return end(&call, status == ADABCO_OK ? run(&call, job, outcome) : status, error);
}

static AdabcoStatus resume(Call *call, const AdabcoPlugin *modules, const char *const *additions,
                           AdabcoOutcome *outcome) {
    JobEdit edit = {.settings.words = additions, .modules = modules};
    while (additions && additions[edit.settings.count]) {
        edit.settings.count++;
    }
    const Continuation continuation = {.command_line = command_line(call),
                                       .edit = edit.settings.count ? &edit : NULL,
                                       .modules = modules,
                                       .trust = call->given->trust,
                                       .retry = call->given->retry,
                                       .restart = call->given->restart};
    Outcome own;
    ADABCO_TRY(need_archive(call));
    ADABCO_TRY(campaign_resume(&call->context, &continuation, &call->options, &own));
    return pass_outcome(call, &own, outcome);
}

AdabcoStatus adabco_resume(const AdabcoPlugin *modules, const char *const *additions,
                           const AdabcoCampaign *campaign, AdabcoOutcome *outcome,
                           AdabcoError *error) {
    Call call;
    const AdabcoStatus status = begin(&call, campaign);
    return end(&call, status == ADABCO_OK ? resume(&call, modules, additions, outcome) : status,
               error);
}

static AdabcoStatus verify(Call *call, const AdabcoPlugin *modules) {
    ADABCO_TRY(need_archive(call));
    const Selection all = {.paths = {.count = 1, .words = &call->given->archive}};
    const VerifyOptions options = {.selection = &all,
                                   .tolerance = NAN,
                                   .trust = call->given->trust,
                                   .modules = modules,
                                   .report = call->report,
                                   .notices = call->report};
    return verify_archive(&call->context, &options);
}

AdabcoStatus adabco_verify(const AdabcoPlugin *modules, const AdabcoCampaign *campaign,
                           AdabcoError *error) {
    Call call;
    const AdabcoStatus status = begin(&call, campaign);
    return end(&call, status == ADABCO_OK ? verify(&call, modules) : status, error);
}

AdabcoStatus adabco_check(AdabcoJob *job, const AdabcoCampaign *campaign, AdabcoError *error) {
    Call call;
    const AdabcoStatus status = job_agree(&call.context, job, begin(&call, campaign));
    return end(&call, status == ADABCO_OK ? check_job(&call.context, job, call.report) : status,
               error);
}
