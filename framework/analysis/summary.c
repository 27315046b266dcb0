#include "analysis/summary.h"

/* `values` holds each result's samples, with room for every run. */
static AdabcoStatus gather_runs(AdabcoContext *context, const Study *study, Summary *summary,
                                size_t *draws, double *values) {
    const Configuration *configuration = summary->configuration;
    double *results = adabco_doubles(context, result_count(study));
    ADABCO_TRY(adabco_allocated(context));
    for (const Run *run = configuration->runs; run < configuration->runs + configuration->run_count;
         run++) {
        const uint64_t earlier = summary->runs[run->stored.status]++;
        double round = 0;
        ADABCO_TRY(run_last_round(context, run, &round));
        summary->rounds_done += (uint64_t)round;
        summary->changed += run->stored.changes[0] != '\0';
        if (run->stored.status == RUN_FAILED && !earlier) {
            summary->first_failure = run;
        }
        if (run->stored.status == RUN_FINISHED) {
            ADABCO_TRY(run_results(context, study, run, results));
            draws[earlier] = run->draw;
            for (size_t result = 0; result < result_count(study); result++) {
                values[result * configuration->run_count + earlier] = results[result];
            }
        }
    }
    adabco_release(context, results);
    return ADABCO_OK;
}

/* One run whose start happens to be near its optimum would swamp a mean of ratios. */
static Estimate relative_regret(const Study *study, const Summary *summary) {
    const size_t standing = result_named(study, "standing_regret");
    const Estimate *results = summary->results;
    return standing < result_count(study) &&
                   standing_is_costly(results[standing].mean, results[RESULT_REGRET].mean,
                                      results[RESULT_COMPARATOR_GAP].mean)
               ? ratio_estimate(&summary->samples[RESULT_REGRET], &summary->samples[standing])
               : NO_ESTIMATE;
}

static AdabcoStatus summarize(AdabcoContext *context, const Study *study,
                              const Configuration *configuration, Summary *summary) {
    const size_t count = result_count(study), runs = configuration->run_count;
    *summary = (Summary){.configuration = configuration,
                         .samples = adabco_allocate(context, count, sizeof(Samples)),
                         .results = adabco_allocate(context, count, sizeof(Estimate)),
                         .exponents = {NO_ESTIMATE, NO_ESTIMATE},
                         .difference = NO_ESTIMATE};
    size_t *draws = adabco_allocate(context, runs, sizeof *draws);
    double *values = adabco_doubles(context, count * runs);
    ADABCO_TRY(gather_runs(context, study, summary, draws, values));
    const size_t finished = summary->runs[RUN_FINISHED];
    const double factor = interval_factor(finished);
    for (size_t result = 0; result < count; result++) {
        summary->samples[result] = (Samples){finished, draws, values + result * runs};
        const Moments moments = moments_of(finished, values + result * runs);
        summary->results[result] = moments_estimate_with(&moments, factor);
    }
    summary->results[RESULT_RELATIVE_REGRET] = relative_regret(study, summary);
    return ADABCO_OK;
}

AdabcoStatus study_summarize(AdabcoContext *context, const Study *study, Summary **summaries) {
    *summaries = adabco_allocate(context, study->count, sizeof **summaries);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < study->count; i++) {
        ADABCO_TRY(summarize(context, study, &study->configurations[i], &(*summaries)[i]));
    }
    return ADABCO_OK;
}

const char *summary_objection(const Summary *summary) {
    const ExperimentFacts *facts = &summary->configuration->stored->shape.facts;
    if (!facts->has_bound || !(facts->reactive || facts->approximate)) {
        return NULL;
    }
    return facts->reactive ? "the loss reacts to past plays" : "the barrier is sampled";
}
