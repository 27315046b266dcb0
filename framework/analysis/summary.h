/* Where each configuration's runs ended. Every mean is over finished runs only. */
#ifndef ANALYSIS_SUMMARY_H
#define ANALYSIS_SUMMARY_H

#include "analysis/statistics.h"
#include "analysis/study.h"

#include <stdio.h>

typedef enum {
    RESULT_REGRET,
    RESULT_DYNAMIC_REGRET,
    RESULT_CUMULATIVE_LOSS,
    RESULT_CERTIFICATE,
    RESULT_PRINTED_BOUND,
    RESULT_CLAMPED_SHARE,
    RESULT_SAMPLING_ERROR,
    RESULT_COMPARATOR_GAP,
    RESULT_SECONDS_SETUP,
    RESULT_SECONDS_COMPARATOR,
    RESULT_SECONDS_ROUNDS,
    RESULT_SECONDS_FACTOR,
    RESULT_SECONDS_ARCHIVE,
    RESULT_COUNT,
    GROWING_RESULTS = RESULT_CUMULATIVE_LOSS /* those before it get an exponent */
} Result;

typedef struct {
    const char *name;
    Field field; /* FIELD_DECLARED for the declared column of that name */
} ResultFormat;

extern const ResultFormat result_formats[RESULT_COUNT];

/* The round of a run's last valid row, or 0. */
AdabcoStatus run_last_round(AdabcoContext *context, Archive *archive, const ArchiveRun *run,
                            double *round);

/* A run's results at its last valid row. Those that it lacks are NaN. */
AdabcoStatus run_results(AdabcoContext *context, Archive *archive, const ArchiveRun *run,
                         double results[RESULT_COUNT]);

typedef struct {
    const Configuration *configuration;
    RunShape shape;
    uint64_t runs[RUN_STATUS_COUNT];
    uint64_t rounds_done; /* by all runs, up to their last rows */
    uint64_t changed;     /* runs that were resumed with another build, CPU or group size */
    uint64_t first_failure;
    AdabcoError failure; /* of that run */

    Estimate results[RESULT_COUNT];
    double *samples[GROWING_RESULTS]; /* of the finished runs */

    /* Shared by the configurations that differ only in `rounds` and have every run finished. */
    Estimate exponents[GROWING_RESULTS];
    size_t fitted_horizons;
} Summary;

/* One for each configuration, in the context's memory. */
AdabcoStatus study_summarize(AdabcoContext *context, const Study *study, Summary **summaries);

/* Why the runs' `bound` is no certificate; NULL if it is one, or there is none. */
const char *summary_objection(const Summary *summary);

/* Both take a study of one archive. */
AdabcoStatus summary_write_table(AdabcoContext *context, const Study *study,
                                 const Summary *summaries, FILE *stream);
AdabcoStatus summary_write_json(AdabcoContext *context, const Study *study,
                                const Summary *summaries, FILE *stream);

#endif
