#include "campaign/skip.h"

#include "campaign/cost.h"
#include "core/group.h"
#include "core/lines.h"
#include "run/experiment.h"

#include <stdio.h>

/* A run that takes longer to build on one rank has only its keys and sizes tried. */
static const double LONGEST_SETUP_SECONDS = 20;

/* Builds a run on this rank alone. */
static AdabcoStatus try_run(AdabcoContext *context, AdabcoJob *job, uint64_t run,
                            BodyCache *cache) {
    AdabcoJob *selected = NULL;
    ADABCO_TRY(job_select(context, job, run, &selected));
    Problem problem;
    AdabcoStatus status = problem_open(&problem, selected, NULL, cache, true);
    if (status == ADABCO_OK) {
        const Demand demand = demand_of(&problem);
        Experiment *experiment = NULL;
        if (cost_setup_seconds(&demand, 1) <= LONGEST_SETUP_SECONDS &&
            cost_memory(&demand, 1) <= context_memory_limit(context)) {
            status = experiment_create(&problem, &experiment);
        }
    }
    context_report(&problem.context, status, &context->error);
    problem_close(&problem);
    adabco_job_destroy(selected);
    return status;
}

/* The ranks take turns, and then all know each reason. */
static AdabcoStatus find_reasons(AdabcoContext *context, AdabcoJob *job, const JobSweep *sweep,
                                 const char **reasons) {
    const uint64_t ranks = (uint64_t)context->ranks;
    BodyCache cache = {0};
    for (uint64_t i = (uint64_t)context->rank; i < sweep->configurations; i += ranks) {
        AdabcoContext scratch = context_scratch(context);
        if (try_run(&scratch, job, i * sweep->replicates, &cache) == ADABCO_BAD_INPUT) {
            reasons[i] = context_format(context, "%s", scratch.error.message);
        }
        context_close(&scratch);
    }
    body_cache_clear(&cache);
    for (uint64_t i = 0; i < sweep->configurations; i++) {
        AdabcoError reason = {0};
        snprintf(reason.message, sizeof reason.message, "%s", reasons[i] ? reasons[i] : "");
        group_broadcast(context, &reason, sizeof reason, (int)(i % ranks));
        reasons[i] = reason.message[0] ? context_format(context, "%s", reason.message) : NULL;
    }
    return group_agree(context, adabco_allocated(context));
}

static AdabcoStatus describe(AdabcoContext *context, const AdabcoJob *job, uint64_t configuration,
                             const char **reason) {
    Entries values = {0};
    ADABCO_TRY(job_swept_values(context, job, configuration, &values));
    const char *text = entries_text(context, values.items, values.count);
    if (text && text[0]) {
        *reason = context_format(context, "%s: %s", text, *reason);
    }
    return adabco_allocated(context);
}

AdabcoStatus skip_inapplicable(AdabcoContext *context, AdabcoJob *job, const char **skipped) {
    JobSweep sweep;
    *skipped = "";
    ADABCO_TRY(job_sweep(context, job, &sweep));
    if (!sweep.skips) {
        return ADABCO_OK;
    }
    const char **reasons = adabco_allocate(context, sweep.configurations, sizeof *reasons);
    uint64_t *kept = adabco_allocate(context, sweep.configurations, sizeof *kept);
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(find_reasons(context, job, &sweep, reasons));
    uint64_t unused = 0, count = 0;
    ADABCO_TRY(job_find_unused(context, job, reasons, &unused));
    if (unused < sweep.configurations) {
        ADABCO_TRY(describe(context, job, unused, &reasons[unused]));
        return adabco_reject(
            context, "%s; one of these values applies in no combination, so it is not skipped",
            reasons[unused]);
    }
    size_t lines = 0;
    for (uint64_t i = 0; i < sweep.configurations; i++) {
        if (reasons[i]) {
            ADABCO_TRY(describe(context, job, i, &reasons[i]));
            reasons[lines++] = reasons[i];
        } else {
            kept[count++] = sweep.positions[i];
        }
    }
    *skipped = lines_join(context, &(AdabcoWords){.count = lines, .words = reasons});
    ADABCO_TRY(adabco_allocated(context));
    return job_keep(context, job, kept, count);
}
