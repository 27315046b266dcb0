#include "cli/supervise.h"

#include "campaign/campaign.h"
#include "cli/inspect.h"
#include "cli/launch.h"
#include "cli/watchdog.h"
#include "core/clock.h"
#include "core/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The part of a time limit that is left for closing the archive and printing its summary. */
static const double RESERVED_SHARE = 0.05, MOST_RESERVED_SECONDS = 30;

/* A dry run builds runs for a part of its time, and needs the rest to size the others. */
static const double DRY_RUN_SECONDS = 20, BUILDING_SHARE = 0.75;

static volatile sig_atomic_t stop_requested, first_interrupt;

/* A second Ctrl-C ends the process at once. Some programs pass one on twice, without a pause. */
static void request_stop(int number) {
    stop_requested = 1;
    watchdog_signalled();
    struct timespec now;
    if (number == SIGINT && clock_gettime(CLOCK_MONOTONIC, &now) == 0) {
        const sig_atomic_t tenths =
            (sig_atomic_t)(1 + now.tv_sec % 100000000 * 10 + now.tv_nsec / 100000000);
        if (first_interrupt == 0) {
            first_interrupt = tenths;
        } else if (tenths - first_interrupt > 3) {
            signal(SIGINT, SIG_DFL);
            raise(SIGINT);
        }
    }
}

void supervise_signals(void) {
    const struct sigaction action = {.sa_handler = request_stop, .sa_flags = SA_RESTART};
    sigaction(SIGUSR1, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGINT, &action, NULL);
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is reported as a full disk is */
}

static void abandon(void *line, const AdabcoContext *context, AdabcoStatus status) {
    progress_clear(line);
    fprintf(stderr, "adabco: rank %d: %s\n", launch_rank(), context->error.message);
    launch_abort(status == ADABCO_BAD_INPUT ? EXIT_BAD_INPUT : EXIT_FAILED);
}

static AdabcoStatus read_seconds(Invocation *invocation, size_t option, double *seconds) {
    static const Option options[] = {SUPERVISION_OPTIONS};
    const char *text = invocation_option(invocation, option);
    if (text && !(number_read(text, seconds) && *seconds > 0)) {
        return adabco_reject(&invocation->context,
                             "--%s needs a positive number of seconds, not '%.80s'",
                             options[option].name, text);
    }
    return ADABCO_OK;
}

AdabcoStatus supervise_start(Invocation *invocation, const char *path, bool dry,
                             Supervision *supervision) {
    double limit = dry ? DRY_RUN_SECONDS : INFINITY, interval = CHECKPOINT_SECONDS;
    ADABCO_TRY(read_seconds(invocation, OPTION_TIME_LIMIT, &limit));
    ADABCO_TRY(read_seconds(invocation, OPTION_CHECKPOINT, &interval));
    const double reserve = fmin(RESERVED_SHARE * limit, MOST_RESERVED_SECONDS);
    const double start = clock_seconds();
    *supervision = (Supervision){
        .options = {.path = path,
                    .deadline = start + (dry ? BUILDING_SHARE * limit : limit - reserve),
                    .checkpoint_seconds = interval,
                    .stop = &stop_requested,
                    .exposure = watchdog_start(start + limit - reserve / 4),
                    .observer = &supervision->line,
                    .progress = progress_show,
                    .notice = progress_notice,
                    .abandon = abandon}};
    return ADABCO_OK;
}

static void report_stop(const char *path, const Outcome *outcome) {
    if (outcome->trouble.message[0]) {
        fprintf(stderr, "adabco: %s; stopped, with every counted row intact",
                outcome->trouble.message);
    } else {
        fprintf(stderr, "adabco: stopped with %" PRIu64 " of %" PRIu64 " runs unfinished",
                outcome->unfinished, outcome->runs);
    }
    fprintf(stderr, "; `adabco resume` goes on with %s\n", path);
}

AdabcoStatus supervise_finish(Invocation *invocation, Supervision *supervision, AdabcoStatus status,
                              const Outcome *outcome) {
    AdabcoContext *context = &invocation->context;
    progress_clear(&supervision->line);
    ADABCO_TRY(status);
    /* Batch scripts requeue a job that can be resumed, and it would meet the same error. */
    if (outcome->trouble.message[0] && (!outcome->out_of_space || getenv("SLURM_JOB_ID"))) {
        return adabco_fail(context,
                           "%s; every counted row is intact, and once that is mended `adabco "
                           "resume` goes on with %s",
                           outcome->trouble.message, supervision->options.path);
    }
    invocation->resumable = outcome->unfinished > 0 || outcome->trouble.message[0];
    if (context->rank > 0) {
        return ADABCO_OK;
    }
    if (invocation->resumable) {
        report_stop(supervision->options.path, outcome);
        return ADABCO_OK;
    }
    ADABCO_TRY(
        print_summary(context, outcome->renamed ? outcome->renamed : supervision->options.path));
    if (outcome->failed == 0) {
        return ADABCO_OK;
    }
    const char *cause = outcome->failure.message;
    if (outcome->runs == 1 && cause[0]) {
        return adabco_fail(context, "%s", cause);
    }
    return adabco_fail(context, "%" PRIu64 " of %" PRIu64 " runs failed%s%s", outcome->failed,
                       outcome->runs, cause[0] ? "; " : "", cause);
}

AdabcoStatus supervise_continuation(Invocation *invocation, const JobEdit *edit) {
    const Continuation continuation = {.command_line = invocation->command_line,
                                       .edit = edit,
                                       .trust = invocation_option(invocation, OPTION_TRUST) != NULL,
                                       .retry = invocation_option(invocation, OPTION_RETRY) != NULL,
                                       .restart =
                                           invocation_option(invocation, OPTION_RESTART) != NULL};
    Supervision supervision;
    Outcome outcome;
    ADABCO_TRY(supervise_start(invocation, invocation->operands.words[0], false, &supervision));
    supervise_signals();
    const AdabcoStatus status =
        campaign_resume(&invocation->context, &continuation, &supervision.options, &outcome);
    return supervise_finish(invocation, &supervision, status, &outcome);
}
