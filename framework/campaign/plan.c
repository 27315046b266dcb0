#include "campaign/plan.h"

#include "core/context.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

const Demand *plan_demand(const Plan *plan, uint64_t run) {
    return &plan->demands[run / plan->sweep.replicates];
}

AdabcoStatus plan_blame(AdabcoContext *context, const Plan *plan, uint64_t run,
                        AdabcoStatus status) {
    if (status != ADABCO_OK && plan->runs > 1) {
        adabco_set_message(context, "run %" PRIu64 ": %s", run, context->error.message);
    }
    return status;
}

static AdabcoStatus measure_run(AdabcoContext *context, AdabcoJob *job, uint64_t run,
                                BodyCache *cache, Demand *demand) {
    AdabcoJob *selected = NULL;
    AdabcoStatus status = job_select(context, job, run, &selected);
    if (status == ADABCO_OK) {
        Problem problem;
        status = problem_open(&problem, selected, NULL, cache, true);
        if (context_report(&problem.context, status, &context->error) == ADABCO_OK) {
            *demand = demand_of(&problem);
        }
        problem_close(&problem);
    }
    adabco_job_destroy(selected);
    return status;
}

AdabcoStatus plan_measure(AdabcoContext *context, AdabcoJob *job, Plan *plan) {
    ADABCO_TRY(job_sweep(context, job, &plan->sweep));
    const uint64_t configurations = plan->sweep.configurations;
    plan->runs = configurations * plan->sweep.replicates;
    plan->demands = adabco_allocate(context, configurations, sizeof(Demand));
    plan->tasks = adabco_allocate(context, plan->runs, sizeof(Task));
    ADABCO_TRY(adabco_allocated(context));
    BodyCache cache = {0};
    AdabcoStatus status = ADABCO_OK;
    for (uint64_t i = (uint64_t)context->rank; status == ADABCO_OK && i < configurations;
         i += (uint64_t)context->ranks) {
        const uint64_t run = i * plan->sweep.replicates;
        AdabcoContext scratch = context_scratch(context);
        status = measure_run(&scratch, job, run, &cache, &plan->demands[i]);
        status = plan_blame(context, plan, run, context_finish(&scratch, context, status));
    }
    body_cache_clear(&cache);
    ADABCO_TRY(group_agree(context, status));
    if (context->ranks > 1) {
        MPI_Allreduce(MPI_IN_PLACE, plan->demands, (int)(configurations * sizeof(Demand)), MPI_BYTE,
                      MPI_BOR, context->group->communicator);
    }
    return ADABCO_OK;
}

/* The ranks of a node that work at once. Idle ones leave their memory to the others. */
static int busy_neighbours(const AdabcoContext *context, size_t tasks, int ranks) {
    return context->group ? (int)fmin(context->group->neighbours, (double)tasks * ranks) : 1;
}

static double memory_limit(const AdabcoContext *context, size_t tasks, int ranks) {
    AdabcoGroup busy = {.neighbours = busy_neighbours(context, tasks, ranks)};
    return context_memory_limit(&(AdabcoContext){.group = &busy});
}

/* Raises `*ranks`, no further than `most`, until the run fits in memory and in LAPACK's sizes. */
static AdabcoStatus fit(AdabcoContext *context, const Plan *plan, const Demand *demand, int most,
                        int *ranks) {
    for (;;) {
        const double needed = cost_memory(demand, *ranks);
        const double limit = memory_limit(context, plan->task_count, *ranks);
        const AdabcoStatus sizes = factor_check_sizes(context, &demand->factor, *ranks);
        if (needed <= limit && (sizes == ADABCO_OK || *ranks >= most)) {
            return sizes;
        }
        if (*ranks >= most) {
            return adabco_reject(context,
                                 "a run in %zu dimensions needs about %.3g GB of memory a rank on "
                                 "%d rank%s, and %.3g GB is available; make it smaller, or give it "
                                 "more nodes and a larger ranks_per_run",
                                 demand->factor.dim, needed / 1e9, *ranks, *ranks == 1 ? "" : "s",
                                 limit / 1e9);
        }
        /* The next size that leaves room for fewer teams, and few ranks over. */
        *ranks = most / (most / (*ranks + 1));
    }
}

static AdabcoStatus choose_ranks(AdabcoContext *context, const Plan *plan, const Demand *demand,
                                 bool hypothetical, int *ranks) {
    if (demand->ranks_per_run == 0) {
        const double spare = fmax(1, floor(context->ranks / (double)plan->runs));
        *ranks = (int)fmin(spare, factor_useful_ranks(&demand->factor));
        return fit(context, plan, demand, context->ranks, ranks);
    }
    *ranks = (int)demand->ranks_per_run;
    if (*ranks <= context->ranks) {
        return fit(context, plan, demand, *ranks, ranks);
    }
    return hypothetical
               ? factor_check_sizes(context, &demand->factor, *ranks)
               : adabco_reject(context,
                               "ranks_per_run is %d, but the job has %d rank%s; start it "
                               "with mpirun -np %d",
                               *ranks, context->ranks, context->ranks == 1 ? "" : "s", *ranks);
}

static int compare_tasks(const void *first, const void *second) {
    const Task *a = first, *b = second;
    if (a->ranks != b->ranks) {
        return b->ranks - a->ranks;
    }
    if (a->seconds != b->seconds) {
        return a->seconds > b->seconds ? -1 : 1;
    }
    return (a->run > b->run) - (a->run < b->run);
}

/* Rank 0 decides, as nodes may differ in memory. */
static AdabcoStatus share_tasks(AdabcoContext *context, Plan *plan, AdabcoStatus status) {
    ADABCO_TRY(group_agree(context, status));
    if (context->rank == 0) {
        for (Task *task = plan->tasks; task < plan->tasks + plan->task_count; task++) {
            task->seconds = cost_seconds(plan_demand(plan, task->run), task->ranks);
        }
        qsort(plan->tasks, plan->task_count, sizeof(Task), compare_tasks);
    }
    group_broadcast(context, plan->tasks, plan->task_count * sizeof(Task), 0);
    return ADABCO_OK;
}

AdabcoStatus plan_all(AdabcoContext *context, Plan *plan, bool hypothetical) {
    AdabcoStatus status = ADABCO_OK;
    plan->task_count = plan->runs;
    for (uint64_t run = 0; context->rank == 0 && status == ADABCO_OK && run < plan->runs; run++) {
        Task *task = &plan->tasks[run];
        task->run = run;
        status = choose_ranks(context, plan, plan_demand(plan, run), hypothetical, &task->ranks);
        plan_blame(context, plan, run, status);
    }
    return share_tasks(context, plan, status);
}

AdabcoStatus plan_rest(AdabcoContext *context, Plan *plan, const RunPlace *places,
                       const RunStatus *statuses) {
    for (uint64_t run = 0; run < plan->runs; run++) {
        if (statuses[run] < RUN_FINISHED) {
            const int ranks = (int)fmin((double)places[run].shape.ranks, context->ranks);
            plan->tasks[plan->task_count++] = (Task){.run = run, .ranks = ranks};
        }
    }
    AdabcoStatus status = ADABCO_OK;
    for (size_t i = 0; context->rank == 0 && status == ADABCO_OK && i < plan->task_count; i++) {
        Task *task = &plan->tasks[i];
        status = fit(context, plan, plan_demand(plan, task->run), context->ranks, &task->ranks);
        plan_blame(context, plan, task->run, status);
    }
    return share_tasks(context, plan, status);
}

static int team_size(const Plan *plan, size_t task, int most_ranks) {
    return plan->tasks[task].ranks < most_ranks ? plan->tasks[task].ranks : most_ranks;
}

AdabcoStatus plan_form_teams(AdabcoContext *context, Plan *plan, int most_ranks,
                             const CampaignOptions *options) {
    plan->phases = adabco_allocate(context, (size_t)most_ranks, sizeof(Phase));
    ADABCO_TRY(adabco_allocated(context));
    for (size_t begin = 0, end = 0; begin < plan->task_count; begin = end) {
        const int size = team_size(plan, begin, most_ranks);
        while (end < plan->task_count && team_size(plan, end, most_ranks) == size) {
            end++;
        }
        const size_t room = (size_t)(context->ranks / size);
        Phase *phase = &plan->phases[plan->phase_count++];
        *phase = (Phase){.begin = begin,
                         .end = end,
                         .teams = end - begin < room ? end - begin : room,
                         .index = (size_t)(context->rank / size)};
        phase->member = phase->index < phase->teams;
        ADABCO_TRY(team_form(context, phase->member ? (int)phase->index : MPI_UNDEFINED,
                             busy_neighbours(context, plan->task_count, size), options,
                             &phase->team));
    }
    return ADABCO_OK;
}

void plan_close(Plan *plan) {
    for (size_t i = 0; i < plan->phase_count; i++) {
        team_close(&plan->phases[i].team);
    }
    plan->phase_count = 0;
}
