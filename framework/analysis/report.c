#include "analysis/report.h"

#include "analysis/comparisons.h"
#include "analysis/labels.h"
#include "analysis/text.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { LISTED_FAILURES = 10 };

static AdabcoStatus note_results(AdabcoContext *context, Report *report) {
    double gap = 0;
    for (size_t row = 0; row < report->study->count; row++) {
        const Summary *summary = &report->summaries[row];
        if (summary_objection(summary)) {
            ADABCO_TRY(entries_note(context, &report->notes, "There is no certificate where %s.",
                                    summary_objection(summary)));
        }
        if (summary->reference && summary->pairs < summary->runs[RUN_FINISHED]) {
            ADABCO_TRY(entries_add(
                context, &report->notes,
                "A difference uses only the seeds and replicates that both sides have finished."));
        }
        const double own_gap = summary->results[RESULT_COMPARATOR_GAP].mean;
        if (own_gap > 1e-3 * fabs(summary->results[RESULT_REGRET].mean)) {
            gap = fmax(gap, own_gap);
        }
    }
    return gap > 0
               ? entries_note(
                     context, &report->notes,
                     "The comparator is inexact: a mean regret may be too low by up to %.2g.", gap)
               : ADABCO_OK;
}

static AdabcoStatus note_failures(AdabcoContext *context, uint64_t failed, Report *report) {
    const Study *study = report->study;
    uint64_t listed = 0;
    ADABCO_TRY(entries_note(context, &report->notes,
                            "Failed runs, left out of the means: %" PRIu64 ".", failed));
    for (size_t row = 0; row < study->count && listed < LISTED_FAILURES; row++) {
        const Run *run = report->summaries[row].first_failure;
        if (run) {
            const bool several = study->archive_count > 1;
            ADABCO_TRY(entries_note(context, &report->notes, "  run %" PRIu64 "%s%s: %s",
                                    run->stored.index, several ? " of " : "",
                                    several ? run->path : "", run->stored.message));
            listed++;
        }
    }
    return listed < failed
               ? entries_add(context, &report->notes,
                             "  `adabco export --table runs` gives every run's message.")
               : ADABCO_OK;
}

static AdabcoStatus note_runs(AdabcoContext *context, Report *report) {
    uint64_t failed = 0, unfinished = 0, changed = 0;
    double rounds_done = 0, rounds = 0;
    for (size_t row = 0; row < report->study->count; row++) {
        const Summary *summary = &report->summaries[row];
        failed += summary->runs[RUN_FAILED];
        unfinished += summary->runs[RUN_PENDING] + summary->runs[RUN_STARTED];
        changed += summary->changed;
        rounds_done += (double)summary->rounds_done;
        rounds += (double)summary->configuration->run_count *
                  (double)summary->configuration->stored->shape.rounds;
    }
    if (unfinished) {
        ADABCO_TRY(entries_note(context, &report->notes,
                                "Unfinished runs, left out of the means: %" PRIu64
                                ". The archive holds %.0f%% of the job's rounds.",
                                unfinished, floor(100 * rounds_done / rounds)));
        ADABCO_TRY(entries_add(context, &report->notes,
                               "If the job has stopped, `adabco resume` goes on with it."));
    }
    if (failed) {
        ADABCO_TRY(note_failures(context, failed, report));
    }
    return changed
               ? entries_note(context, &report->notes,
                              "Runs resumed with another build, CPU or group size: %" PRIu64 ".",
                              changed)
               : ADABCO_OK;
}

AdabcoStatus study_report(AdabcoContext *context, const Study *study, const ReportOptions *options,
                          Report *report) {
    *report = (Report){.study = study, .exponent_key = options->exponent_key};
    ADABCO_TRY(study_summarize(context, study, &report->summaries));
    if (!report->exponent_key && entries_find(&study->varying, "rounds")) {
        report->exponent_key = "rounds";
    }
    if (report->exponent_key) {
        ADABCO_TRY(
            summaries_fit_exponents(context, study, report->exponent_key, report->summaries));
    }
    if (options->against.count) {
        ADABCO_TRY(summaries_subtract(context, study, &options->against, report->summaries));
        report->reference = "";
    }
    for (size_t i = 0; i < options->against.count; i++) {
        const char *word = options->against.words[i], *kind = "algorithm.kind=";
        word += strncmp(word, kind, strlen(kind)) == 0 ? strlen(kind) : 0;
        ADABCO_TRY(
            text_append(context, &report->reference,
                        single_line(context, study_value_word(study, "algorithm.kind", word))));
    }
    ADABCO_TRY(entries_add_all(context, &report->notes, &study->notes));
    ADABCO_TRY(note_results(context, report));
    return note_runs(context, report);
}
