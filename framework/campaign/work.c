#include "campaign/work.h"

#include "archive/provenance.h"
#include "campaign/play.h"
#include "core/clock.h"
#include "core/context.h"
#include "run/rules.h"

/* Ended runs are counted before a run starts that may take longer than this to build. */
static const double BRIEF_SECONDS = 0.05;

typedef struct {
    Campaign *campaign;
    Dispatch dispatch;
    Recorder recorder;
    const char *changes;
    bool played; /* a run, in this call */
    bool halted; /* a team of this rank has stopped, so it starts no more runs */

    double failed;        /* runs that this rank led */
    AdabcoError failure;  /* the first one's message */
    AdabcoStatus unbuilt; /* of a run that once could be built; the message is the context's */
} Worker;

/* What was found when the archive was created must still hold. */
static AdabcoStatus check_fields(AdabcoContext *context, Experiment *experiment,
                                 const RunShape *shape) {
    if (experiment_match_columns(experiment, &shape->facts) != ADABCO_OK) {
        return adabco_reject(context, "a module no longer declares one of its columns");
    }
    for (Field field = 0; field < FIELD_COUNT; field++) {
        if (field_width(experiment_facts(experiment), field) != field_width(&shape->facts, field)) {
            return adabco_reject(context,
                                 "its `%s` no longer fits the archive; an input or the program has "
                                 "changed",
                                 field_formats[field].name);
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus check_run(AdabcoContext *context, ActiveRun *active, const RunShape *shape) {
    const Revisions revisions = problem_revisions(&active->problem);
    if (revisions_check(context, &shape->revisions, &revisions) != ADABCO_OK) {
        return adabco_reject(context, "%s. " RESTART_ADVICE, context->error.message);
    }
    return check_fields(context, active->experiment, shape);
}

static void keep_message(const Worker *worker, Team *team, uint64_t run, AdabcoError *error) {
    plan_blame(&team->context, &worker->campaign->plan, run, ADABCO_FAILED);
    *error = team->context.error;
}

static void do_task(Worker *worker, Team *team, const Task *task) {
    Campaign *campaign = worker->campaign;
    ActiveRun *active = &campaign->active;
    const Play play = {.active = active,
                       .dispatch = &worker->dispatch,
                       .recorder = &worker->recorder,
                       .place = &campaign->places[task->run],
                       .started = campaign->statuses[task->run] == RUN_STARTED,
                       .changes = worker->changes};
    team->options->exposure->unsaved_seconds = 0;
    AdabcoStatus status = active_run_build(active, team, campaign->job, task->run);
    team->options->exposure->unsaved_seconds = INFINITY;
    if (status == ADABCO_OK) {
        status = check_run(&team->context, active, &play.place->shape);
    }
    if (status != ADABCO_OK) {
        /* The cause lies outside the job, so the run is left for a later resume. */
        worker->unbuilt = status;
        keep_message(worker, team, task->run, &campaign->context->error);
        active_run_clear(active);
        return;
    }
    const RunStatus ending = play_run(&play);
    active_run_clear(active);
    worker->played = true;
    worker->halted = ending == RUN_STARTED;
    if (worker->recorder.leading && ending != RUN_STARTED) {
        worker->dispatch.done.runs_ended++;
        if (ending == RUN_FAILED && worker->failed++ == 0) {
            keep_message(worker, team, task->run, &worker->failure);
        }
    }
}

/* The team agrees on its next task, which is the grant's first. False if there is none. */
static bool next_task(Worker *worker, size_t phase, Team *team, Grant *grant) {
    Dispatch *dispatch = &worker->dispatch;
    const double now = clock_seconds();
    if (worker->recorder.troubled) {
        dispatch_stop(dispatch);
    }
    dispatch_poll(dispatch, now);
    const bool late = worker->played && now > team->options->deadline;
    double halt = worker->halted || dispatch->stopping || late;
    team_vote(team, ADABCO_OK, &halt, 1);
    worker->halted = halt > 0;
    if (!worker->halted && grant->begin == grant->end) {
        if (worker->recorder.leading) {
            *grant = dispatch_take(dispatch, phase);
        }
        group_broadcast(&team->context, grant, sizeof *grant, 0);
    }
    return !worker->halted && grant->begin < grant->end;
}

static void work_phase(Worker *worker, size_t k) {
    const Plan *plan = &worker->campaign->plan;
    Team *team = &plan->phases[k].team;
    Recorder *recorder = &worker->recorder;
    recorder->leading = team->context.rank == 0;
    for (Grant grant = dispatch_first(&worker->dispatch, k); next_task(worker, k, team, &grant);) {
        const Task *task = &plan->tasks[grant.begin++];
        if (cost_setup_seconds(plan_demand(plan, task->run), task->ranks) > BRIEF_SECONDS ||
            clock_seconds() >= recorder->next_commit) {
            record_commit(recorder, NULL);
        }
        do_task(worker, team, task);
    }
    record_commit(recorder, NULL);
}

static AdabcoStatus open_worker(Worker *worker) {
    Campaign *campaign = worker->campaign;
    AdabcoContext *context = campaign->context;
    Recorder *recorder = &worker->recorder;
    bool leads = context->rank == 0;
    for (size_t k = 0; k < campaign->plan.phase_count; k++) {
        const Phase *phase = &campaign->plan.phases[k];
        leads |= phase->member && phase->team.context.rank == 0;
    }
    if (leads && context->rank > 0) {
        ADABCO_TRY(lock_join(context, &campaign->lock));
    }
    if (leads) {
        const AdabcoStatus status =
            writer_open(&recorder->context, campaign->lock.name.archive, &recorder->writer);
        ADABCO_TRY(context_report(&recorder->context, status, &context->error));
    }
    ADABCO_TRY(provenance_changes(context, &campaign->provenance, &worker->changes));
    return dispatch_open(context, &campaign->plan, campaign->options, &worker->dispatch);
}

/* The message of the lowest rank that has one, else empty. */
static AdabcoError first_message(const AdabcoContext *world, bool present, const AdabcoError *own) {
    AdabcoContext context = context_open(world->group);
    context.error = present ? *own : (AdabcoError){0};
    group_agree(&context, present ? ADABCO_FAILED : ADABCO_OK);
    return context.error;
}

static AdabcoStatus conclude(Worker *worker, Outcome *outcome) {
    Campaign *campaign = worker->campaign;
    AdabcoContext *context = campaign->context;
    Recorder *recorder = &worker->recorder;
    if (recorder->writer.descriptor >= 0 && !recorder->troubled) {
        recorder->troubled = writer_synchronise(&recorder->context, &recorder->writer) != ADABCO_OK;
    }
    dispatch_close(&worker->dispatch);
    /* After trouble it is not known which of a leader's runs were counted. */
    double counts[] = {recorder->troubled ? 0 : worker->dispatch.done.runs_ended, worker->failed,
                       recorder->troubled && !recorder->writer.out_of_space};
    adabco_sum_over_ranks(context, counts, 3);
    *outcome =
        (Outcome){.runs = campaign->plan.runs,
                  .failed = (uint64_t)counts[1],
                  .unfinished = campaign->plan.task_count - (uint64_t)counts[0],
                  .out_of_space = counts[2] == 0,
                  .failure = first_message(context, worker->failed > 0, &worker->failure),
                  .trouble = first_message(context, recorder->troubled, &recorder->context.error)};
    for (uint64_t run = 0; run < outcome->runs; run++) {
        outcome->failed += campaign->statuses[run] == RUN_FAILED;
    }
    if (context->rank == 0 && outcome->unfinished == 0) {
        worker->unbuilt = writer_trim(context, &recorder->writer, campaign->end);
    }
    return group_agree(context, worker->unbuilt);
}

AdabcoStatus work_through(Campaign *campaign, Outcome *outcome) {
    Worker worker = {.campaign = campaign,
                     .recorder = {.context = context_open(NULL), .writer.descriptor = -1}};
    campaign->options->exposure->resumable = true;
    campaign->options->exposure->unsaved_seconds = INFINITY;
    AdabcoStatus status = group_agree(campaign->context, open_worker(&worker));
    if (status == ADABCO_OK) {
        for (size_t k = 0; k < campaign->plan.phase_count; k++) {
            if (campaign->plan.phases[k].member) {
                work_phase(&worker, k);
            }
            active_run_close(&campaign->active);
        }
        status = conclude(&worker, outcome);
    }
    writer_close(&worker.recorder.writer);
    context_close(&worker.recorder.context);
    return status;
}
