#include "analysis/results.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name;
    Field field;
} sources[RESULT_DECLARED] = {[RESULT_REGRET] = {"regret", FIELD_REGRET},
                              [RESULT_DYNAMIC_REGRET] = {"dynamic_regret", FIELD_DYNAMIC_REGRET},
                              [RESULT_CUMULATIVE_LOSS] = {"cumulative_loss", FIELD_CUMULATIVE_LOSS},
                              [RESULT_RELATIVE_REGRET] = {"relative_regret", FIELD_COUNT},
                              [RESULT_CERTIFICATE] = {"certificate", FIELD_BOUND},
                              [RESULT_CLAMPED_SHARE] = {"clamped_share", FIELD_CLAMPED},
                              [RESULT_SAMPLING_ERROR] = {"sampling_error", FIELD_SAMPLING_ERROR},
                              [RESULT_COMPARATOR_GAP] = {"comparator_gap", FIELD_COMPARATOR_GAP},
                              [RESULT_SECONDS_SETUP] = {"seconds_setup", FIELD_COUNT},
                              [RESULT_SECONDS_COMPARATOR] = {"seconds_comparator", FIELD_COUNT},
                              [RESULT_SECONDS_ROUNDS] = {"seconds_rounds", FIELD_COUNT},
                              [RESULT_SECONDS_FACTOR] = {"seconds_factor", FIELD_COUNT},
                              [RESULT_SECONDS_ARCHIVE] = {"seconds_archive", FIELD_COUNT}};

size_t result_count(const Study *study) {
    return RESULT_DECLARED + study->declared.count;
}

const char *result_name(const Study *study, size_t result) {
    return result < RESULT_DECLARED ? sources[result].name
                                    : study->declared.items[result - RESULT_DECLARED].name;
}

size_t result_named(const Study *study, const char *name) {
    size_t result = 0;
    while (result < result_count(study) && strcmp(result_name(study, result), name) != 0) {
        result++;
    }
    return result;
}

bool standing_is_costly(double standing_regret, double regret, double comparator_gap) {
    return standing_regret > 10 * comparator_gap && standing_regret > 1e-9 * fabs(regret);
}

AdabcoStatus run_results(AdabcoContext *context, const Study *study, const Run *run,
                         double *results) {
    for (size_t result = 0; result < result_count(study); result++) {
        const Field field = result < RESULT_DECLARED ? sources[result].field
                                                     : run_field(run, result_name(study, result));
        ADABCO_TRY(run_last(context, run, field, &results[result]));
    }
    double round = 0;
    ADABCO_TRY(run_last_round(context, run, &round));
    results[RESULT_CLAMPED_SHARE] /= round;
    const size_t standing = result_named(study, "standing_regret");
    if (standing < result_count(study) &&
        standing_is_costly(results[standing], results[RESULT_REGRET],
                           results[RESULT_COMPARATOR_GAP])) {
        results[RESULT_RELATIVE_REGRET] = results[RESULT_REGRET] / results[standing];
    }
    results[RESULT_SECONDS_SETUP] = run->stored.seconds.setup;
    results[RESULT_SECONDS_COMPARATOR] = run->stored.seconds.comparator;
    results[RESULT_SECONDS_ROUNDS] = run->stored.seconds.rounds;
    results[RESULT_SECONDS_FACTOR] = run->stored.seconds.factor;
    results[RESULT_SECONDS_ARCHIVE] = run->stored.archive_seconds;
    return ADABCO_OK;
}
