/* A leader whose dense factor is updated row by row, audited by one that solves in full. */
#include "core/snapshot.h"
#include "geometry/leader.h"
#include "run/learner.h"
#include "support/jobs.h"
#include "support/suite.h"

#include <stdio.h>

enum { MOST_DIM = 150 };

typedef struct {
    const char *settings;
    double curvature, move; /* the moves' local length */
    uint64_t rounds;
} Case;

#define RANDOM(dim) "domain.kind=random-polytope domain.dim=" #dim

static const Case CASES[] = {{RANDOM(6), 0, 0.3, 600},
                             {RANDOM(40), 0, 0.7, 400},
                             {RANDOM(40) " geometry.factor=cholesky", 0, 0.7, 300},
                             {RANDOM(40), 0.02, 0.7, 300},
                             {RANDOM(150), 0, 2, 60},
                             {"domain.kind=birkhoff domain.order=6", 0, 0.5, 300}};

typedef struct {
    AdabcoJob *job;
    AdabcoLearner *learner;
    AdabcoContext *context;
    AdabcoLeader *leader;
    AdabcoMetric *metric;
    AdabcoConstants constants;
} Player;

#define REQUIRE(player, call) REQUIRE_OK((player)->context->error, call)

static void open_player(Player *player, const Case *c, double drift, AdabcoGroup *group) {
    AdabcoError error;
    player->job = test_job("algorithm.kind=center geometry.drift=%g %s", drift, c->settings);
    REQUIRE_OK(error, adabco_learner_create(player->job, NULL, group, &player->learner, &error));
    player->context = &player->learner->problem->context;
    player->constants =
        (AdabcoConstants){.declared = ADABCO_CURVATURE, .strong_convexity = c->curvature};
    const AdabcoLeaderOptions options = {.curvature = &player->constants, .uses_chord = true};
    REQUIRE(player, adabco_leader_create(player->context, player->learner->geometry, &options,
                                         &player->leader));
    player->metric = adabco_leader_metric(player->leader);
}

static void close_player(Player *player) {
    adabco_learner_destroy(player->learner);
    adabco_job_destroy(player->job);
}

static const double *ask(Player *player, uint64_t round) {
    REQUIRE(player,
            adabco_leader_prepare(player->context, player->leader, round, 1, &player->constants));
    REQUIRE(player, adabco_metric_draw(player->context, player->metric, round));
    return adabco_leader_play(player->leader,
                              0.9 * adabco_leader_chord(player->context, player->leader));
}

static void tell(Player *player, const Case *c) {
    const double weight = copysign(c->move, adabco_metric_direction(player->metric)[0]);
    REQUIRE(player, adabco_leader_update(player->context, player->leader, weight, 1));
}

static uint64_t rounds_of(const Case *c, const Player *player) {
    return c->rounds / (uint64_t)(player->context->ranks * player->context->ranks) + 5;
}

/* The dual comes from the anchor's rows and the direction from the updated root, so they agree only
 * if that root is right. The true metric must be near them. */
static void audit_draw(Player *player, Player *auditor) {
    const size_t dim = player->context->body->dim;
    const double *direction = adabco_metric_direction(player->metric);
    const double *dual = adabco_metric_dual(player->metric);
    double solved[MOST_DIM];
    ASSERT_CLOSE(adabco_dot(dim, direction, dual), 1, 1e-6);
    adabco_metric_solve(player->context, player->metric, dual, solved);
    CU_ASSERT(adabco_squared_distance(dim, solved, direction) <
              1e-12 * adabco_dot(dim, direction, direction));
    Objective *exact = &auditor->leader->objective;
    objective_copy(&player->leader->objective, exact);
    REQUIRE(auditor, objective_reload(auditor->context, exact));
    REQUIRE(auditor, objective_factor(auditor->context, exact, 1));
    adabco_metric_solve(auditor->context, auditor->metric, dual, solved);
    CU_ASSERT(fabs(log(adabco_dot(dim, dual, solved))) < 4 * log(1.25));
}

static void audit_certificate(Player *player, Player *auditor) {
    Objective *exact = &auditor->leader->objective;
    double claimed = 0, actual = 0;
    objective_copy(&player->leader->objective, exact);
    auditor->leader->estimates.paid = player->leader->estimates.paid;
    REQUIRE(auditor, objective_reload(auditor->context, exact));
    REQUIRE(auditor, objective_minimize(auditor->context, exact, 1, 0));
    REQUIRE(player, adabco_leader_estimated_regret(player->context, player->leader, &claimed));
    REQUIRE(auditor, adabco_leader_estimated_regret(auditor->context, auditor->leader, &actual));
    ASSERT_CLOSE(claimed - actual, 0.3, 0.3 + 1e-6); /* not below, but for rounding */
}

static void the_root_the_plays_and_the_certificate_stay_right(void) {
    for (size_t k = 0; k < sizeof CASES / sizeof *CASES; k++) {
        Player player, auditor;
        open_player(&player, &CASES[k], 1.25, test_group());
        open_player(&auditor, &CASES[k], 1, test_group());
        const unsigned failures = CU_get_number_of_failures();
        const uint64_t rounds = rounds_of(&CASES[k], &player);
        uint64_t updated = 0;
        for (uint64_t round = 1; round <= rounds; round++) {
            CU_ASSERT(adabco_body_gauge(player.context, ask(&player, round)) < 1);
            updated += player.metric->latest.weights != NULL;
            audit_draw(&player, &auditor);
            tell(&player, &CASES[k]);
            audit_certificate(&player, &auditor);
        }
        CU_ASSERT(rounds < 50 || updated > rounds / 4);
        if (CU_get_number_of_failures() > failures) {
            fprintf(stderr, "in case %zu\n", k);
        }
        close_player(&player);
        close_player(&auditor);
    }
}

static void interrupt(Player *player, const Case *c) {
    static unsigned char bytes[1 << 20];
    AdabcoSnapshot snapshot = {.mode = SNAPSHOT_SAVE, .bytes = bytes, .capacity = sizeof bytes};
    REQUIRE(player, learner_visit(player->learner, &snapshot));
    CU_ASSERT_FATAL(!snapshot.incomplete);
    close_player(player);
    open_player(player, c, 1.25, test_group());
    snapshot =
        (AdabcoSnapshot){.mode = SNAPSHOT_RESTORE, .bytes = bytes, .capacity = snapshot.size};
    REQUIRE(player, learner_visit(player->learner, &snapshot));
}

static void a_restore_changes_no_bit_and_the_ranks_only_rounding(void) {
    for (size_t k = 0; k < sizeof CASES / sizeof *CASES; k++) {
        Player steady, interrupted, alone;
        open_player(&steady, &CASES[k], 1.25, test_group());
        open_player(&interrupted, &CASES[k], 1.25, test_group());
        open_player(&alone, &CASES[k], 1.25, NULL);
        const size_t dim = steady.context->body->dim;
        for (uint64_t round = 1; round <= rounds_of(&CASES[k], &steady); round++) {
            if (round % 23 == 0 || round == 4) {
                interrupt(&interrupted, &CASES[k]);
            }
            const double *y = ask(&steady, round);
            CU_ASSERT(adabco_squared_distance(dim, y, ask(&interrupted, round)) == 0);
            CU_ASSERT(adabco_squared_distance(dim, y, ask(&alone, round)) < 1e-12);
            tell(&steady, &CASES[k]);
            tell(&interrupted, &CASES[k]);
            tell(&alone, &CASES[k]);
        }
        close_player(&steady);
        close_player(&interrupted);
        close_player(&alone);
    }
}

CU_TestInfo tests[] = {TEST(the_root_the_plays_and_the_certificate_stay_right),
                       TEST(a_restore_changes_no_bit_and_the_ranks_only_rounding),
                       CU_TEST_INFO_NULL};
