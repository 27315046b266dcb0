#include "analysis/summary.h"

#include "analysis/labels.h"

#include <math.h>

const ResultFormat result_formats[RESULT_COUNT] = {
    [RESULT_REGRET] = {"regret", FIELD_REGRET},
    [RESULT_DYNAMIC_REGRET] = {"dynamic_regret", FIELD_DYNAMIC_REGRET},
    [RESULT_CUMULATIVE_LOSS] = {"cumulative_loss", FIELD_CUMULATIVE_LOSS},
    [RESULT_CERTIFICATE] = {"certificate", FIELD_BOUND},
    [RESULT_PRINTED_BOUND] = {"printed_bound", FIELD_DECLARED},
    [RESULT_CLAMPED_SHARE] = {"clamped_share", FIELD_CLAMPED},
    [RESULT_SAMPLING_ERROR] = {"sampling_error", FIELD_SAMPLING_ERROR},
    [RESULT_COMPARATOR_GAP] = {"comparator_gap", FIELD_COMPARATOR_GAP},
    [RESULT_SECONDS_SETUP] = {"seconds_setup", FIELD_SECONDS_SETUP},
    [RESULT_SECONDS_COMPARATOR] = {"seconds_comparator", FIELD_SECONDS_COMPARATOR},
    [RESULT_SECONDS_ROUNDS] = {"seconds_rounds", FIELD_SECONDS_ROUNDS},
    [RESULT_SECONDS_FACTOR] = {"seconds_factor", FIELD_SECONDS_FACTOR},
    [RESULT_SECONDS_ARCHIVE] = {"seconds_archive", FIELD_SECONDS_ARCHIVE}};

typedef struct {
    Summary *summary;
    Moments moments[RESULT_COUNT];
} Gathering;

AdabcoStatus run_last_round(AdabcoContext *context, Archive *archive, const ArchiveRun *run,
                            double *round) {
    *round = run->status == RUN_FINISHED ? (double)run->shape.rounds : 0;
    return run->status == RUN_FINISHED || !run->rows
               ? ADABCO_OK
               : run_number(context, archive, run, FIELD_ROUND, run->rows - 1, round);
}

AdabcoStatus run_results(AdabcoContext *context, Archive *archive, const ArchiveRun *run,
                         double results[RESULT_COUNT]) {
    for (Result result = 0; result < RESULT_SECONDS_SETUP; result++) {
        const ResultFormat *format = &result_formats[result];
        const Field field = format->field == FIELD_DECLARED
                                ? declared_field(&run->shape.facts, format->name)
                                : format->field;
        results[result] = NAN;
        if (run->rows) {
            const uint64_t entry = field < COLUMN_COUNT ? run->rows - 1 : 0;
            ADABCO_TRY(run_number(context, archive, run, field, entry, &results[result]));
        }
    }
    double round = 0;
    ADABCO_TRY(run_last_round(context, archive, run, &round));
    results[RESULT_CLAMPED_SHARE] /= round;
    results[RESULT_SECONDS_SETUP] = run->seconds.setup;
    results[RESULT_SECONDS_COMPARATOR] = run->seconds.comparator;
    results[RESULT_SECONDS_ROUNDS] = run->seconds.rounds;
    results[RESULT_SECONDS_FACTOR] = run->seconds.factor;
    results[RESULT_SECONDS_ARCHIVE] = run->archive_seconds;
    return ADABCO_OK;
}

static AdabcoStatus gather_run(AdabcoContext *context, const Configuration *configuration,
                               const ArchiveRun *run, void *data) {
    Gathering *gathering = data;
    Summary *summary = gathering->summary;
    const uint64_t earlier = summary->runs[run->status]++;
    double round = 0;
    ADABCO_TRY(run_last_round(context, configuration->archive, run, &round));
    summary->shape = run->shape;
    summary->rounds_done += (uint64_t)round;
    summary->changed += run->changes[0] != '\0';
    if (run->status == RUN_FAILED && !earlier) {
        summary->first_failure = run->index;
        snprintf(summary->failure.message, sizeof summary->failure.message, "%s", run->message);
    }
    if (run->status != RUN_FINISHED) {
        return ADABCO_OK;
    }
    double results[RESULT_COUNT];
    ADABCO_TRY(run_results(context, configuration->archive, run, results));
    for (Result result = 0; result < RESULT_COUNT; result++) {
        moments_add(&gathering->moments[result], results[result]);
        if (result < GROWING_RESULTS) {
            summary->samples[result][earlier] = results[result];
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus summarize(AdabcoContext *context, const Configuration *configuration,
                              Summary *summary) {
    summary->configuration = configuration;
    for (Result result = 0; result < GROWING_RESULTS; result++) {
        summary->samples[result] = adabco_doubles(context, configuration->runs);
        summary->exponents[result] = (Estimate){NAN, NAN, NAN};
    }
    ADABCO_TRY(adabco_allocated(context));
    Gathering gathering = {.summary = summary};
    ADABCO_TRY(configuration_visit(context, configuration, gather_run, &gathering));
    const double factor = interval_factor(summary->runs[RUN_FINISHED]);
    for (Result result = 0; result < RESULT_COUNT; result++) {
        summary->results[result] = moments_estimate_with(&gathering.moments[result], factor);
    }
    return ADABCO_OK;
}

/* `next` chains the members of a family, from `first` to `end`. */
static void fit_family(Summary *summaries, const size_t *next, size_t first, size_t end,
                       Horizon *horizons) {
    for (Result result = 0; result < GROWING_RESULTS; result++) {
        size_t count = 0;
        for (size_t i = first; i != end; i = next[i]) {
            horizons[count++] =
                (Horizon){(double)summaries[i].shape.rounds, summaries[i].results[result].mean,
                          summaries[i].samples[result]};
        }
        const Estimate exponent =
            fit_exponent(count, horizons, summaries[first].configuration->runs);
        for (size_t i = first; i != end; i = next[i]) {
            summaries[i].exponents[result] = exponent;
            summaries[i].fitted_horizons = count;
        }
    }
}

static AdabcoStatus fit_exponents(AdabcoContext *context, const Study *study, Summary *summaries) {
    size_t *families = NULL, count = 0;
    const char **labels = NULL;
    ADABCO_TRY(study_labels(context, study, "rounds", &labels));
    ADABCO_TRY(number_texts(context, study->count, labels, &families, &count));
    size_t *first = adabco_allocate(context, count, sizeof *first);
    size_t *next = adabco_allocate(context, study->count, sizeof *next);
    Horizon *horizons = adabco_allocate(context, study->count, sizeof *horizons);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t family = 0; family < count; family++) {
        first[family] = study->count;
    }
    for (size_t i = 0; i < study->count; i++) {
        if (summaries[i].runs[RUN_FINISHED] == study->configurations[i].runs) {
            next[i] = first[families[i]];
            first[families[i]] = i;
        }
    }
    for (size_t family = 0; family < count; family++) {
        if (first[family] != study->count) {
            fit_family(summaries, next, first[family], study->count, horizons);
        }
    }
    return ADABCO_OK;
}

AdabcoStatus study_summarize(AdabcoContext *context, const Study *study, Summary **summaries) {
    *summaries = adabco_allocate(context, study->count, sizeof **summaries);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < study->count; i++) {
        ADABCO_TRY(summarize(context, &study->configurations[i], &(*summaries)[i]));
    }
    /* The fit pairs runs by replicate, which only one archive promises. */
    if (study->archive_count > 1 || !entries_find(&study->varying, "rounds")) {
        return ADABCO_OK;
    }
    AdabcoContext scratch = context_scratch(context);
    return context_finish(&scratch, context, fit_exponents(&scratch, study, *summaries));
}

const char *summary_objection(const Summary *summary) {
    const ExperimentFacts *facts = &summary->shape.facts;
    if (!facts->has_bound || !(facts->reactive || facts->approximate)) {
        return NULL;
    }
    return facts->reactive ? "the loss reacts to past plays" : "the barrier is sampled";
}
