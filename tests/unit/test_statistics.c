#include "analysis/statistics.h"
#include "support/suite.h"

#include <math.h>

static void factors_are_students_quantiles(void) {
    ASSERT_CLOSE(interval_factor(2), tan(0.475 * M_PI), 1e-12);
    ASSERT_CLOSE(interval_factor(3), 0.95 * sqrt(2 / (1 - 0.95 * 0.95)), 1e-12);
    ASSERT_CLOSE(interval_factor(4), 3.182446305, 1e-8);
    ASSERT_CLOSE(interval_factor(11), 2.228138852, 1e-8);
    ASSERT_CLOSE(interval_factor(100000), 1.959987708, 1e-8);
}

static void few_samples_give_no_interval(void) {
    Moments moments = {0};
    CU_ASSERT(isnan(moments_estimate(&moments).mean));
    moments_add(&moments, 3);
    const Estimate estimate = moments_estimate(&moments);
    CU_ASSERT(estimate.mean == 3 && isnan(estimate.low) && isnan(estimate.high));
}

static void a_large_offset_leaves_the_interval_alone(void) {
    Moments moments = {0};
    for (int i = -1; i <= 1; i++) {
        moments_add(&moments, 1e9 + i);
    }
    ASSERT_CLOSE(moments_estimate(&moments).high - 1e9, 4.302652730 / sqrt(3), 1e-6);
}

static const size_t draws[] = {0, 1, 2, 3, 4, 5};

static void a_mean_below_zero_has_no_exponent(void) {
    const double first[] = {1, 1}, second[] = {-1, -1};
    Term terms[] = {{.x = 10, .samples = {2, draws, first}},
                    {.x = 100, .samples = {2, draws, second}}};
    CU_ASSERT(isnan(fit_exponent(2, terms).mean));
    CU_ASSERT(isnan(fit_exponent(1, terms).mean));
}

static double next_noise(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11U) * 0x1p-53 - 0.5;
}

/* Each replicate has a factor that all its horizons share, as runs with one seed do. */
static void the_exponents_interval_covers_95_percent(void) {
    enum { TRIALS = 4000, HORIZONS = 4, REPLICATES = 6 };
    uint64_t state = 1;
    int covered = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double samples[HORIZONS][REPLICATES];
        Term terms[HORIZONS];
        for (int replicate = 0; replicate < REPLICATES; replicate++) {
            const double shared = 1 + 0.5 * next_noise(&state);
            for (int k = 0; k < HORIZONS; k++) {
                const double rounds = pow(10, k + 1);
                samples[k][replicate] = shared * (1 + 0.2 * next_noise(&state)) * pow(rounds, 0.75);
                terms[k] = (Term){.x = rounds, .samples = {REPLICATES, draws, samples[k]}};
            }
        }
        const Estimate exponent = fit_exponent(HORIZONS, terms);
        covered += exponent.low <= 0.75 && 0.75 <= exponent.high;
    }
    ASSERT_CLOSE((double)covered / TRIALS, 0.95, 0.015);
}

CU_TestInfo tests[] = {
    TEST(factors_are_students_quantiles),           TEST(few_samples_give_no_interval),
    TEST(a_large_offset_leaves_the_interval_alone), TEST(a_mean_below_zero_has_no_exponent),
    TEST(the_exponents_interval_covers_95_percent), CU_TEST_INFO_NULL};
