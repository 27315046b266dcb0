#include "campaign/active_run.h"

#include "core/context.h"
#include "core/snapshot.h"

static AdabcoStatus build(ActiveRun *active, AdabcoContext *context, AdabcoJob *job) {
    ADABCO_TRY(job_select(context, job, active->run, &active->job));
    AdabcoStatus status =
        problem_open(&active->problem, active->job, context->group, &active->cache, true);
    if (status == ADABCO_OK) {
        status = experiment_create(&active->problem, &active->experiment);
    }
    return context_report(&active->problem.context, status, &context->error);
}

AdabcoStatus active_run_build(ActiveRun *active, Team *team, AdabcoJob *job, uint64_t run) {
    if (active->team != team) {
        active_run_close(active);
    }
    if (active->job && active->run == run) {
        return ADABCO_OK;
    }
    active_run_clear(active);
    active->team = team;
    active->run = run;
    AdabcoContext scratch = context_scratch(&team->context);
    const AdabcoStatus built =
        context_finish(&scratch, &team->context, build(active, &scratch, job));
    const AdabcoStatus status = team_vote(team, built, NULL, 0);
    if (status != ADABCO_OK) {
        active_run_clear(active);
    }
    return status;
}

uint64_t active_run_checkpoint_bytes(ActiveRun *active) {
    AdabcoSnapshot snapshot = {.mode = SNAPSHOT_MEASURE};
    const AdabcoStatus status = experiment_visit(active->experiment, &snapshot);
    return status == ADABCO_OK && !snapshot.incomplete ? snapshot.size : 0;
}

void active_run_clear(ActiveRun *active) {
    if (active->problem.job) {
        problem_close(&active->problem);
    }
    adabco_job_destroy(active->job);
    active->job = active->problem.job = NULL;
    active->experiment = NULL;
}

void active_run_close(ActiveRun *active) {
    active_run_clear(active);
    body_cache_clear(&active->cache);
    active->team = NULL;
}
