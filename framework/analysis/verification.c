#include "analysis/verification.h"

#include "analysis/replay.h"
#include "archive/inputs.h"
#include "archive/provenance.h"
#include "archive/trust.h"
#include "core/group.h"

#include <inttypes.h>
#include <math.h>

static const double DEFAULT_TOLERANCE = 1e-6;

enum { EXACT, INEXACT, DIVERGED, OUTDATED, PARTIAL, ROWS, COUNTS };

typedef struct {
    AdabcoContext *context;
    const VerifyOptions *options;
    Archive *archive;
    const char *changes; /* from the archive's provenance to this process's */

    /* A run of as many ranks as there are now is replayed by them all, and any other by one. */
    Replayer together, alone;

    double counts[COUNTS];   /* of the runs that this rank led, and of their rows */
    AdabcoError outdated;    /* about the first of them whose rule has changed */
    double first_divergence; /* the earliest round in which one of them diverged */
    bool said_regrouped, said_resumed;
} Verification;

static double allowance(const Verification *verification) {
    return isnan(verification->options->tolerance) ? DEFAULT_TOLERANCE
                                                   : verification->options->tolerance;
}

/* Says once what keeps runs from being reproduced to the bit. */
static bool is_reproducible(Verification *verification, const ArchiveRun *run, bool together) {
    const bool regrouped = !together && run->shape.ranks != 1, resumed = run->changes[0];
    const bool speaks = verification->context->rank == 0;
    if (speaks && regrouped && !verification->said_regrouped) {
        fprintf(verification->options->report,
                "Another group size: run %" PRIu64 " was made on %" PRIu64
                " ranks and is recomputed "
                "on one. Verify it on %" PRIu64 " to compare it exactly.\n",
                run->index, run->shape.ranks, run->shape.ranks);
    }
    if (speaks && resumed && !verification->said_resumed) {
        fprintf(verification->options->report,
                "Run %" PRIu64 " was made or resumed in other conditions: %s.\n", run->index,
                run->changes);
    }
    verification->said_regrouped |= regrouped;
    verification->said_resumed |= resumed;
    return !regrouped && !resumed && !verification->changes[0];
}

/* Gives all ranks the failure of the earliest run, where each has the one of `index`. */
static AdabcoStatus earliest_failure(AdabcoContext *context, AdabcoStatus status, uint64_t index) {
    const double own = status == ADABCO_OK ? -INFINITY : -(double)index;
    double earliest = own;
    group_maximum(context, &earliest, 1);
    return group_agree(context, own == earliest ? status : ADABCO_OK);
}

typedef struct {
    AdabcoStatus status;
    uint64_t index;
    bool agreed; /* all ranks know of it */
} Failure;

static void verify_run(Verification *verification, ArchiveRun *run, Failure *failure) {
    AdabcoContext *context = verification->context;
    const uint64_t ranks = (uint64_t)context->ranks;
    const bool together = ranks > 1 && run->shape.ranks == ranks;
    if (together) { /* a running job may move on between the ranks' reads */
        double least[] = {-(double)run->rows, -(double)run->status};
        group_maximum(context, least, 2);
        run->rows = (uint64_t)-least[0];
        run->status = (RunStatus)-least[1];
    }
    const bool leads = run->index % ranks == (uint64_t)context->rank;
    double *counts = verification->counts;
    counts[PARTIAL] += leads && run->status != RUN_FINISHED;
    if (!run->rows) {
        return;
    }
    const bool exact = is_reproducible(verification, run, together);
    const double tolerance =
        exact && isnan(verification->options->tolerance) ? 0 : allowance(verification);
    if (together) {
        failure->status = earliest_failure(context, failure->status, failure->index);
    }
    if (failure->status == ADABCO_OK && (together || leads)) {
        Replayer *replayer = together ? &verification->together : &verification->alone;
        failure->index = run->index;
        failure->status = replay_run(context, replayer, run, tolerance);
        if (replayer->rule_changed) {
            failure->status = ADABCO_OK;
            if (leads && counts[OUTDATED]++ == 0) {
                verification->outdated = context->error;
            }
        } else if (leads) {
            counts[tolerance == 0 ? EXACT : replayer->diverged ? DIVERGED : INEXACT]++;
            if (replayer->diverged) {
                verification->first_divergence =
                    fmin(verification->first_divergence, (double)replayer->diverged);
            }
            counts[ROWS] += (double)run->rows;
        }
        if (failure->status == ADABCO_FAILED && tolerance > 0) {
            adabco_set_message(context, "%s, beyond the relative tolerance of %g; see --tolerance",
                               context->error.message, tolerance);
        }
    }
    failure->agreed = failure->status != ADABCO_OK && (together || ranks == 1);
}

static AdabcoStatus verify_runs(Verification *verification, const Selection *selection) {
    AdabcoContext *context = verification->context;
    Failure failure = {0};
    const uint64_t end = archive_header(verification->archive)->runs;
    for (uint64_t index = 0; index < end && !failure.agreed; index++) {
        if (!selection_has_run(selection, index)) {
            continue;
        }
        AdabcoContext scratch = context_scratch(context);
        ArchiveRun run;
        const AdabcoStatus status = archive_run(&scratch, verification->archive, index, &run);
        if (status == ADABCO_OK) {
            verify_run(verification, &run, &failure);
        }
        ADABCO_TRY(context_finish(&scratch, context, status));
    }
    return earliest_failure(context, failure.status, failure.index);
}

static void report(const Verification *verification, double largest) {
    const double *counts = verification->counts,
                 runs = counts[EXACT] + counts[INEXACT] + counts[DIVERGED];
    fprintf(verification->options->report, "Recomputed %.0f rows of %.0f run%s.\n", counts[ROWS],
            runs, runs == 1 ? "" : "s");
    if (counts[EXACT] > 0) {
        fprintf(verification->options->report, "Identical to the archive: %.0f.\n", counts[EXACT]);
    }
    if (counts[INEXACT] > 0) {
        fprintf(verification->options->report,
                "Within a relative tolerance of %g: %.0f. The largest difference is %.2g.\n",
                allowance(verification), counts[INEXACT], largest);
    }
    if (counts[DIVERGED] > 0) {
        fprintf(verification->options->report,
                "Checked in part, because they amplify rounding: %.0f. They agree until they "
                "diverge, the first in round %.0f. From there on only their points, losses and "
                "regrets were checked against each other. The build, CPU and ranks that made them "
                "would compare every number.\n",
                counts[DIVERGED], verification->first_divergence);
    }
    if (counts[PARTIAL] > 0) {
        fprintf(verification->options->report,
                "Failed or unfinished, and checked as far as they go: %.0f.\n", counts[PARTIAL]);
    }
}

static AdabcoStatus refuse_outdated(const Verification *verification) {
    AdabcoContext *context = verification->context;
    const double runs = verification->counts[OUTDATED];
    context->error = verification->outdated;
    if (group_agree(context, context->error.message[0] ? ADABCO_BAD_INPUT : ADABCO_OK) ==
        ADABCO_OK) {
        return ADABCO_OK;
    }
    return adabco_reject(context,
                         "%s. So %.0f run%s cannot be checked by this version, which is no fault "
                         "of the archive; use the version that wrote it",
                         context->error.message, runs, runs == 1 ? "" : "s");
}

static AdabcoStatus open_archive(Verification *verification, const Selection *selection,
                                 AdabcoJob *job) {
    AdabcoContext *context = verification->context;
    const char *path = selection->paths.words[0];
    ADABCO_TRY(archive_open(context, path, &verification->archive));
    const ArchiveHeader *header = archive_header(verification->archive);
    ADABCO_TRY(selection_check(context, selection, path, header));
    /* Rank 0 decides, and no rank loads a plugin before all have agreed. */
    const char *listing = NULL;
    const AdabcoStatus status =
        trust_admit(context, verification->archive,
                    verification->options->trust || context->rank > 0, &listing);
    if (listing) {
        fprintf(verification->options->notices, "adabco: %s\n", listing);
    }
    ADABCO_TRY(status);
    ADABCO_TRY(inputs_check(context, header->inputs));
    provenance_imitate(context, &header->provenance);
    ADABCO_TRY(provenance_changes(context, &header->provenance, &verification->changes));
    if (!job) {
        return adabco_fail(context, "out of memory");
    }
    ADABCO_TRY(job_add_modules(context, job, verification->options->modules));
    ADABCO_TRY(job_read_text(context, job, header->job, path));
    return job_keep(context, job, header->positions, header->runs / header->replicates);
}

static AdabcoStatus compare_archive(Verification *verification, const Selection *selection,
                                    AdabcoJob *job) {
    AdabcoContext *context = verification->context;
    ADABCO_TRY(group_agree(context, open_archive(verification, selection, job)));
    ADABCO_TRY(job_agree(context, job, ADABCO_OK));
    verification->alone = (Replayer){.archive = verification->archive,
                                     .job = job,
                                     .other_version = provenance_is_other_version(
                                         &archive_header(verification->archive)->provenance)};
    verification->alone.allows_divergence = isnan(verification->options->tolerance);
    verification->together = verification->alone;
    verification->together.group = context->group;
    if (context->rank == 0 && verification->changes[0]) {
        fprintf(verification->options->report, "Another build or CPU: %s.\n",
                verification->changes);
    }
    ADABCO_TRY(verify_runs(verification, selection));
    double largest = fmax(verification->together.largest, verification->alone.largest);
    group_maximum(context, &largest, 1);
    double earliest = -verification->first_divergence;
    group_maximum(context, &earliest, 1);
    verification->first_divergence = -earliest;
    adabco_sum_over_ranks(context, verification->counts, COUNTS);
    if (context->rank == 0) {
        report(verification, largest);
    }
    return refuse_outdated(verification);
}

AdabcoStatus verify_archive(AdabcoContext *context, const VerifyOptions *options) {
    Verification verification = {
        .context = context, .options = options, .first_divergence = INFINITY};
    AdabcoJob *job = adabco_job_create();
    const AdabcoStatus status = compare_archive(&verification, options->selection, job);
    body_cache_clear(&verification.together.cache);
    body_cache_clear(&verification.alone.cache);
    adabco_job_destroy(job);
    archive_close(verification.archive);
    return status;
}
