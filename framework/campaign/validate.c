#include "campaign/validate.h"

#include "archive/read_lines.h"
#include "campaign/schedule.h"
#include "campaign/timed_child.h"
#include "core/clock.h"
#include "core/context.h"
#include "run/rules.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A leader's notes are a string of these, each followed by the run's job, what it read, and its
 * input paths. */
typedef struct {
    uint64_t run;
    RunShape shape;
    size_t texts;
} Note;

static void write_note(FILE *notes, const Note *note, const char *job, const char *read,
                       const AdabcoWords *inputs) {
    fwrite(note, sizeof *note, 1, notes);
    for (size_t i = 0; i < note->texts; i++) {
        const char *text = i == 0 ? job : i == 1 ? read : inputs->words[i - 2];
        fwrite(text, strlen(text) + 1, 1, notes);
    }
}

static RunShape shape_of(const Problem *problem, const ExperimentFacts *facts, int ranks) {
    const Settings *settings = &problem->settings;
    const Demand demand = demand_of(problem);
    RunShape shape = {.facts = *facts,
                      .rounds = settings->rounds,
                      .replicate = settings->replicate,
                      .ranks = (uint64_t)ranks,
                      .record_every = settings->record_every,
                      .record_growth = settings->record_growth};
    schedule_plan(&shape, cost_seconds(&demand, 1));
    return shape;
}

static AdabcoStatus note_built(AdabcoContext *context, ActiveRun *active, const Task *task,
                               FILE *notes) {
    Problem *problem = &active->problem;
    Note note = {task->run, shape_of(problem, experiment_facts(active->experiment), task->ranks),
                 0};
    note.shape.revisions = problem_revisions(problem);
    note.shape.checkpoint_bytes = active_run_checkpoint_bytes(active);
    if (context->rank > 0) {
        return ADABCO_OK;
    }
    problem->settings.ranks_per_run = note.shape.ranks;
    problem->settings.record_every = note.shape.record_every;
    problem->settings.record_growth = note.shape.record_growth;
    JobSection sections[SECTION_COUNT];
    const size_t count = problem_sections(problem, sections);
    const char *job = NULL;
    AdabcoWords inputs;
    ADABCO_TRY(job_resolved_text(context, active->job, sections, count, &job));
    ADABCO_TRY(job_input_files(context, active->job, sections, count, &inputs));
    const char *read = NULL;
    ADABCO_TRY(read_lines_join(context, &read, problem->loss_read));
    ADABCO_TRY(read_lines_join(context, &read, problem->size.read));
    note.texts = 2 + inputs.count;
    write_note(notes, &note, job, read ? read : "", &inputs);
    return ADABCO_OK;
}

static AdabcoStatus guess_shape(AdabcoContext *context, AdabcoJob *job, const Task *task,
                                Note *note) {
    AdabcoJob *selected = NULL;
    ADABCO_TRY(job_select(context, job, task->run, &selected));
    Problem problem;
    const AdabcoStatus status = problem_open(&problem, selected, NULL, NULL, true);
    if (context_report(&problem.context, status, &context->error) == ADABCO_OK) {
        const Demand demand = demand_of(&problem);
        const ExperimentFacts facts = {.dim = problem.size.dim,
                                       .intrinsic_dim = problem.size.dim,
                                       .has_regret = true,
                                       .has_spectrum = factor_would_have_spectrum(&demand.factor)};
        *note = (Note){task->run, shape_of(&problem, &facts, task->ranks), 0};
    }
    problem_close(&problem);
    adabco_job_destroy(selected);
    return status;
}

/* This rank's part of the validation. */
typedef struct {
    AdabcoJob *job;
    const Plan *plan;
    ActiveRun *active;
    double deadline;
    size_t noted; /* its first tasks, which have their notes already */
    Note guessed; /* the latest guess, which serves all replicates; it has 0 rounds at first */
} Share;

static AdabcoStatus note_guessed(AdabcoContext *context, Share *share, const Task *task,
                                 FILE *notes) {
    Note *note = &share->guessed;
    if (note->shape.rounds == 0 ||
        plan_demand(share->plan, note->run) != plan_demand(share->plan, task->run)) {
        ADABCO_TRY(guess_shape(context, share->job, task, note));
    }
    note->run = task->run;
    write_note(notes, note, NULL, NULL, NULL);
    return ADABCO_OK;
}

static AdabcoStatus validate_task(Share *share, const Task *task, Team *team, FILE *notes) {
    AdabcoContext *context = &team->context;
    AdabcoJob *job = share->job;
    ActiveRun *active = share->active;
    const Demand *demand = plan_demand(share->plan, task->run);
    const bool guess = isfinite(share->deadline) &&
                       (clock_seconds() + cost_setup_seconds(demand, 1) > share->deadline ||
                        cost_memory(demand, 1) > context_memory_limit(context));
    if (!guess) {
        ADABCO_TRY(active_run_build(active, team, job, task->run));
    }
    AdabcoContext scratch = context_scratch(context);
    const AdabcoStatus status = guess ? note_guessed(&scratch, share, task, notes)
                                      : note_built(&scratch, active, task, notes);
    return group_agree(context, context_finish(&scratch, context, status));
}

/* Backwards, so as to end with the task that the team takes first. */
static AdabcoStatus validate_share(AdabcoContext *context, void *argument, FILE *notes) {
    Share *share = argument;
    const Plan *plan = share->plan;
    size_t seen = 0;
    for (size_t k = plan->phase_count; k-- > 0;) {
        Phase *phase = &plan->phases[k];
        for (size_t i = phase->end; phase->member && i-- > phase->begin;) {
            if ((i - phase->begin) % phase->teams == phase->index && seen++ >= share->noted) {
                const Task *task = &plan->tasks[i];
                AdabcoStatus status = validate_task(share, task, &phase->team, notes);
                fflush(notes);
                status = context_report(&phase->team.context, status, &context->error);
                ADABCO_TRY(plan_blame(context, plan, task->run, status));
            }
        }
    }
    return ADABCO_OK;
}

/* The length of the first note, or 0 if it is cut short. */
static size_t note_length(const char *notes, size_t size) {
    Note note;
    size_t length = sizeof note;
    if (size < length) {
        return 0;
    }
    memcpy(&note, notes, sizeof note);
    for (size_t i = 0; i < note.texts && length <= size; i++) {
        length += strnlen(notes + length, size - length) + 1;
    }
    return length <= size ? length : 0;
}

/* The cost model cannot foresee every slow step, so a child builds the runs and is cut off. */
static AdabcoStatus validate_in_time(AdabcoContext *context, Share *share, FILE *notes) {
    char *bytes = NULL;
    size_t size = 0, whole = 0;
    ADABCO_TRY(timed_child(context, validate_share, share, share->deadline, &bytes, &size));
    for (size_t length = 0; (length = note_length(bytes + whole, size - whole)); whole += length) {
        share->noted++;
    }
    fwrite(bytes, 1, whole, notes);
    adabco_release(context, bytes);
    return validate_share(context, share, notes);
}

/* The texts stay where they are. `paths` is NULL to count them only. */
static AdabcoStatus read_notes(AdabcoContext *context, const char *notes, size_t size,
                               RunPlace *places, Validation *validation, const char **paths) {
    validation->inputs = (AdabcoWords){.words = paths};
    validation->read = NULL;
    for (const char *at = notes; at < notes + size;) {
        Note note;
        memcpy(&note, at, sizeof note);
        at += sizeof note;
        places[note.run].shape = note.shape;
        for (size_t i = 0; i < note.texts; i++, at += strlen(at) + 1) {
            if (i == 0) {
                validation->jobs[note.run] = at;
            } else if (i == 1) {
                ADABCO_TRY(read_lines_join(context, &validation->read, at));
            } else if (paths) {
                paths[validation->inputs.count++] = at;
            } else {
                validation->inputs.count++;
            }
        }
    }
    return ADABCO_OK;
}

/* Joins all ranks' notes on rank 0. */
static AdabcoStatus gather(AdabcoContext *context, const char *own, size_t own_size, char **all,
                           size_t *size) {
    double total = (double)own_size;
    adabco_sum_over_ranks(context, &total, 1);
    if (total > INT32_MAX) {
        return adabco_reject(context,
                             "the runs' jobs take %.3g GB as text, and the limit is 2 GB; "
                             "move inline matrices to files",
                             total / 1e9);
    }
    *size = context->rank == 0 ? (size_t)total : 0;
    *all = adabco_allocate(context, *size, 1);
    int *sizes = adabco_allocate(context, 2 * (size_t)context->ranks, sizeof *sizes);
    ADABCO_TRY(group_agree(context, adabco_allocated(context)));
    if (context->ranks == 1) {
        memcpy(*all, own, own_size);
        return ADABCO_OK;
    }
    int *starts = sizes + context->ranks, count = (int)own_size;
    MPI_Gather(&count, 1, MPI_INT, sizes, 1, MPI_INT, 0, context->group->communicator);
    for (int rank = 1; rank < context->ranks; rank++) {
        starts[rank] = starts[rank - 1] + sizes[rank - 1];
    }
    MPI_Gatherv(own, count, MPI_BYTE, *all, sizes, starts, MPI_BYTE, 0,
                context->group->communicator);
    return ADABCO_OK;
}

AdabcoStatus validate_runs(AdabcoContext *context, AdabcoJob *job, const Plan *plan,
                           double deadline, ActiveRun *active, RunPlace *places,
                           Validation *validation) {
    char *own = NULL, *all = NULL;
    size_t own_size = 0, size = 0;
    FILE *notes = open_memstream(&own, &own_size);
    Share share = {.job = job, .plan = plan, .active = active, .deadline = deadline};
    AdabcoStatus status = !notes               ? ADABCO_OK
                          : isfinite(deadline) ? validate_in_time(context, &share, notes)
                                               : validate_share(context, &share, notes);
    const bool lost = !notes || ferror(notes);
    if ((notes && fclose(notes) != 0) || lost) {
        status = adabco_fail(context, "out of memory");
    }
    status = group_agree(context, status);
    if (status == ADABCO_OK) {
        status = gather(context, own, own_size, &all, &size);
    }
    free(own);
    ADABCO_TRY(status);
    validation->jobs = adabco_allocate(context, plan->runs, sizeof *validation->jobs);
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(read_notes(context, all, size, places, validation, NULL));
    const char **paths = adabco_allocate(context, validation->inputs.count, sizeof *paths);
    ADABCO_TRY(adabco_allocated(context));
    return read_notes(context, all, size, places, validation, paths);
}
