/* Seeded random jobs, rebuilt from a snapshot every few rounds, must repeat a straight run. */
#include "campaign/active_run.h"

#include "core/snapshot.h"
#include "support/jobs.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { JOBS = 300, ROUNDS = 150, MOST_NUMBERS = 64 };

#define PICK(draws, list) (list)[pick(draws, sizeof(list) / sizeof *(list))]

typedef struct {
    AdabcoRandom random;
    uint64_t position;
} Draws;

static size_t pick(Draws *draws, size_t count) {
    return (size_t)(adabco_uniform(&draws->random, draws->position++) * (double)count);
}

static const char *random_job(AdabcoContext *context, Draws *draws) {
    static const char *const domains[] = {
        "box, dim: 3",     "ball, dim: 4",       "ellipsoid, axes: [1, 3]",
        "simplex, dim: 4", "l1-ball, dim: 3",    "random-polytope, dim: 2, facets: 12",
        "box, dim: 1",     "birkhoff, order: 2", "ellipsoid, matrix: [[2, 1], [1, 2]]"};
    static const char *const losses[] = {
        "linear",    "linear, time: independent", "quadratic",  "quadratic, condition: 50",
        "absolute",  "quadratic, time: drifting", "max-affine", "absolute, time: switching",
        "adversary", "quadratic, time: bursts",   "log-sum-exp"};
    static const char *const barriers[] = {"log", "log", "entropic", "universal"};
    static const char *const geometries[] = {"auto", "eigen", "cholesky", "eigen, drift: 1"};
    size_t algorithms = 1;
    while (builtin_algorithms[algorithms]) {
        algorithms++;
    }
    const char *domain = PICK(draws, domains), *loss = PICK(draws, losses);
    const char *barrier = PICK(draws, barriers), *geometry = PICK(draws, geometries);
    const bool sampled = strstr(domain, "polytope") && barrier[0] != 'l' && pick(draws, 2);
    return context_format(context,
                          "{rounds: %d, domain: {kind: %s}, loss: {kind: %s, noise: 0.01}, "
                          "barrier: {kind: %s%s}, geometry: {factor: %s}, algorithm: {kind: %s}}",
                          ROUNDS, domain, loss, barrier,
                          sampled ? ", method: sampled, samples: 1024" : "", geometry,
                          builtin_algorithms[pick(draws, algorithms)]->module.name);
}

static AdabcoStatus play_to(ActiveRun *active, uint64_t round, double numbers[MOST_NUMBERS]) {
    Row row;
    for (bool ready = false; !ready;) {
        ADABCO_TRY(experiment_prepare(active->experiment, ROUNDS, &ready));
    }
    ADABCO_TRY(experiment_play(active->experiment, round, &row));
    for (Field column = 0; column < COLUMN_COUNT; column++) {
        double number = 0;
        const double *entry = row_entry(&row, column, &number);
        for (size_t i = 0; i < field_width(experiment_facts(active->experiment), column); i++) {
            *numbers++ = entry[i];
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus rebuild(ActiveRun *active, Team *team, AdabcoJob *job) {
    const size_t size = active_run_checkpoint_bytes(active);
    AdabcoSnapshot snapshot = {SNAPSHOT_SAVE, adabco_allocate(&team->context, size, 1), size, 0, 0};
    ADABCO_TRY(experiment_visit(active->experiment, &snapshot));
    active_run_close(active);
    ADABCO_TRY(active_run_build(active, team, job, 0));
    snapshot.mode = SNAPSHOT_RESTORE;
    snapshot.size = 0;
    ADABCO_TRY(experiment_visit(active->experiment, &snapshot));
    return size > 0 && snapshot.size == size && !snapshot.incomplete ? ADABCO_OK : ADABCO_FAILED;
}

static bool repeats(ActiveRun *straight, ActiveRun *broken, Team *team, AdabcoJob *job,
                    Draws *draws) {
    bool same = active_run_build(broken, team, job, 0) == ADABCO_OK;
    for (uint64_t round = 1; same && round <= ROUNDS; round += 1 + pick(draws, 40)) {
        double expected[MOST_NUMBERS] = {0}, actual[MOST_NUMBERS] = {0};
        same = play_to(straight, round, expected) == ADABCO_OK &&
               play_to(broken, round, actual) == ADABCO_OK &&
               rebuild(broken, team, job) == ADABCO_OK;
        for (size_t i = 0; same && i < MOST_NUMBERS; i++) {
            same = actual[i] == expected[i] || (isnan(actual[i]) && isnan(expected[i]));
        }
    }
    return same;
}

/* Returns whether the job was accepted. */
static bool check_job(Team *team, const char *text, Draws *draws) {
    ActiveRun straight = {0}, broken = {0};
    AdabcoJob *job = test_job_text(text);
    const bool accepted = active_run_build(&straight, team, job, 0) != ADABCO_BAD_INPUT;
    if (accepted && (!straight.experiment || !repeats(&straight, &broken, team, job, draws))) {
        printf("\n%s: %s\n", text, straight.problem.context.error.message);
        CU_FAIL("the runs differ or fail");
    }
    active_run_close(&straight);
    active_run_close(&broken);
    adabco_job_destroy(job);
    context_close(&team->context);
    return accepted;
}

static void restored_runs_repeat_straight_ones(void) {
    Draws draws = {0};
    adabco_random_start(&draws.random, 1, 0, "jobs");
    int accepted = 0;
    for (int i = 0; i < JOBS; i++) {
        Team team = {.context = context_open(NULL)};
        accepted += check_job(&team, random_job(&team.context, &draws), &draws);
    }
    CU_ASSERT(accepted > JOBS / 2);
}

static void so_do_runs_with_several_leaders_or_points_and_a_start(void) {
    static const char *const plugins[][2] = {{"ensemble", "ensemble"}, {"many_points", "pairs"}};
    static const char *const domains[] = {"box", "ball", "random-polytope"};
    static const char *const barriers[] = {"log", "entropic"};
    Draws draws = {0};
    adabco_random_start(&draws.random, 1, 0, "jobs");
    for (size_t i = 0; i < 12; i++) {
        Team team = {.context = context_open(NULL)};
        const char *text = context_format(
            &team.context,
            "{rounds: %d, start: [0.2, -0.3], domain: {kind: %s, dim: 2}, barrier: {kind: %s}, "
            "loss: {kind: quadratic}, plugins: ['%s/tests/plugins/%s.so'], algorithm: {kind: %s}}",
            ROUNDS, domains[i / 4], barriers[i / 2 % 2], getenv("ADABCO_BUILD"), plugins[i % 2][0],
            plugins[i % 2][1]);
        CU_ASSERT(check_job(&team, text, &draws));
    }
}

CU_TestInfo tests[] = {TEST(restored_runs_repeat_straight_ones),
                       TEST(so_do_runs_with_several_leaders_or_points_and_a_start),
                       CU_TEST_INFO_NULL};
