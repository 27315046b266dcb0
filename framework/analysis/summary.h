/* Where each configuration's runs ended. Every mean is over finished runs only. */
#ifndef ANALYSIS_SUMMARY_H
#define ANALYSIS_SUMMARY_H

#include "analysis/results.h"
#include "analysis/statistics.h"

typedef struct {
    const Configuration *configuration;
    uint64_t runs[RUN_STATUS_COUNT];
    uint64_t rounds_done;     /* by all runs, up to their last rows */
    uint64_t changed;         /* runs that were resumed with another build, CPU or group size */
    const Run *first_failure; /* or NULL */

    /* For each result. The relative regret is a ratio of means, and not a mean of ratios. */
    Samples *samples;
    Estimate *results;

    /* Set by comparisons.h, and absent until then. */
    Estimate exponents[GROWING_RESULTS];
    size_t fitted_points;
    const Configuration *reference;
    Estimate difference;
    size_t pairs;
} Summary;

/* One for each configuration, in the context's memory. */
AdabcoStatus study_summarize(AdabcoContext *context, const Study *study, Summary **summaries);

/* Why the runs' `bound` is no certificate; NULL if it is one, or there is none. */
const char *summary_objection(const Summary *summary);

#endif
