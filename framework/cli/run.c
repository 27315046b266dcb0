#include "cli/supervise.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { OPTION_OUTPUT = SUPERVISION_OPTION_COUNT, OPTION_FORCE, OPTION_DRY_RUN, OPTION_PLUGIN };

static const Option options[] = {
    SUPERVISION_OPTIONS,
    {"output", 'o', "OUT.h5", "the archive to write"},
    {"force", 0, NULL, "replace the archive if it exists"},
    {"dry-run", 0, NULL, "check every run, estimate memory, size and time, and write nothing"},
    PLUGIN_OPTION,
    {0}};

static void print_bytes(const char *label, double bytes) {
    static const char *const units[] = {"kB", "MB", "GB", "TB"};
    const double power = fmin(fmax(floor(log10(bytes / 0.9995) / 3), 1), 4);
    printf("%-15s about %.3g %s\n", label, bytes / pow(1000, power), units[(int)power - 1]);
}

static void print_forecast(const Forecast *forecast) {
    const uint64_t runs = forecast->configurations * forecast->replicates;
    printf("%-15s %" PRIu64 " (configurations: %" PRIu64 ", replicates: %" PRIu64 ")\n", "runs",
           runs, forecast->configurations, forecast->replicates);
    printf(forecast->least_ranks == forecast->most_ranks ? "%-15s %d\n" : "%-15s %d to %d\n",
           "ranks a run", forecast->least_ranks, forecast->most_ranks);
    print_bytes("memory a rank", forecast->memory);
    print_bytes("archive size", forecast->archive_bytes);
    printf("%-15s roughly %s", "time", duration_text(forecast->seconds).text);
    if (runs > 1) {
        printf(" one run after another, %s for the longest",
               duration_text(forecast->longest_seconds).text);
    }
    putchar('\n');
    if (forecast->unbuilt > 0) {
        printf("%-15s %" PRIu64
               ", too large or too slow to build here: only keys and sizes were checked\n",
               "unbuilt runs", forecast->unbuilt);
    }
}

static AdabcoStatus run_job(Invocation *invocation, AdabcoJob *job, Supervision *supervision) {
    AdabcoContext *context = &invocation->context;
    if (invocation_option(invocation, OPTION_DRY_RUN)) {
        Forecast forecast;
        ADABCO_TRY(campaign_forecast(context, job, &supervision->options, &forecast));
        if (context->rank == 0) {
            print_forecast(&forecast);
        }
        return ADABCO_OK;
    }
    if (!supervision->options.path || !supervision->options.path[0]) {
        return adabco_reject(context, "run needs an archive to write: add -o OUT.h5");
    }
    supervise_signals();
    Outcome outcome;
    const bool force = invocation_option(invocation, OPTION_FORCE) != NULL;
    const AdabcoStatus status = campaign_run(context, job, invocation->command_line, force,
                                             &supervision->options, &outcome);
    return supervise_finish(invocation, supervision, status, &outcome);
}

static AdabcoStatus run(Invocation *invocation) {
    Supervision supervision;
    ADABCO_TRY(supervise_start(invocation, invocation_option(invocation, OPTION_OUTPUT),
                               invocation_option(invocation, OPTION_DRY_RUN) != NULL,
                               &supervision));
    AdabcoJob *job = NULL;
    AdabcoStatus status = invocation_job(invocation, OPTION_PLUGIN, &job);
    if (status == ADABCO_OK) {
        status = run_job(invocation, job, &supervision);
    }
    adabco_job_destroy(job);
    return status;
}

const Command run_command = {.name = "run",
                             .operands = "[JOB.yaml] [KEY=VALUE ...] -o OUT.h5",
                             .summary = "run a job's experiments and write their archive",
                             .options = options,
                             .uses_ranks = true,
                             .run = run};
