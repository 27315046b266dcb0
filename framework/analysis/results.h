/* The numbers with which a run ends. */
#ifndef ANALYSIS_RESULTS_H
#define ANALYSIS_RESULTS_H

#include "analysis/study.h"

typedef enum {
    RESULT_REGRET,
    RESULT_DYNAMIC_REGRET,
    RESULT_CUMULATIVE_LOSS,
    RESULT_RELATIVE_REGRET,
    RESULT_CERTIFICATE,
    RESULT_CLAMPED_SHARE,
    RESULT_SAMPLING_ERROR,
    RESULT_COMPARATOR_GAP,
    RESULT_SECONDS_SETUP,
    RESULT_SECONDS_COMPARATOR,
    RESULT_SECONDS_ROUNDS,
    RESULT_SECONDS_FACTOR,
    RESULT_SECONDS_ARCHIVE,
    RESULT_DECLARED, /* the study's declared columns follow, at their last rows */
    GROWING_RESULTS = RESULT_CUMULATIVE_LOSS /* those before it get an exponent */
} Result;

size_t result_count(const Study *study);
const char *result_name(const Study *study, size_t result);

/* result_count if there is none of that name. */
size_t result_named(const Study *study, const char *name);

/* A run's result_count results at its last valid row. Those that it lacks are NaN. */
AdabcoStatus run_results(AdabcoContext *context, const Study *study, const Run *run,
                         double *results);

/* Whether standing still costs enough to measure a regret by, with a comparator that exact. */
bool standing_is_costly(double standing_regret, double regret, double comparator_gap);

#endif
