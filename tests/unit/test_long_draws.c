/* The short cuts for a draw on a large box or ball, against the draw written out in full. */
#include "geometry/leader.h"
#include "run/learner.h"
#include "support/jobs.h"
#include "support/suite.h"

#include <string.h>

enum { DIM = ADABCO_SHORTEST_SPLIT + 777 };

typedef struct {
    AdabcoContext *context;
    AdabcoLeader *leader;
    AdabcoMetric *metric;
    AdabcoCertificate *postponing, *plain;
    double *estimate, *sum; /* the latest, and all that the leader was given */
} Player;

/* Minus the log barrier's Hessian times d, on [1, 3]^n or the unit ball, added to `out`. */
static void subtract_hessian_product(const Player *player, const double *d, double *out) {
    const double *x = adabco_leader_point(player->leader);
    const double slack = 1 - adabco_dot(DIM, x, x), along = adabco_dot(DIM, x, d);
    for (size_t i = 0; i < DIM; i++) {
        out[i] -= player->context->body->lower
                      ? d[i] / ((x[i] - 1) * (x[i] - 1)) + d[i] / ((3 - x[i]) * (3 - x[i]))
                      : 2 * d[i] / slack + 4 * along * x[i] / (slack * slack);
    }
}

static void check_draw(Player *player) {
    const double square = adabco_metric_known_square(player->metric);
    const double chord = adabco_leader_chord(player->context, player->leader);
    const double *d = adabco_metric_direction(player->metric);
    const double *dual = adabco_metric_dual(player->metric);
    CU_ASSERT(isnan(square) || fabs(square / adabco_dot(DIM, d, d) - 1) < 1e-12);
    ASSERT_CLOSE(adabco_dot(DIM, d, dual), 1, 1e-12);
    memcpy(player->estimate, dual, DIM * sizeof *dual);
    subtract_hessian_product(player, d, player->estimate);
    ASSERT_CLOSE(adabco_norm(DIM, player->estimate), 0, 1e-11 * adabco_norm(DIM, dual));
    const double ahead =
        adabco_body_gauge(player->context, adabco_leader_play(player->leader, chord));
    const double behind =
        adabco_body_gauge(player->context, adabco_leader_play(player->leader, -chord));
    ASSERT_CLOSE(fmax(ahead, behind), 1, 1e-11);
}

static void add_draw(Player *player, uint64_t index, double weight) {
    const double *x = adabco_leader_point(player->leader);
    REQUIRE_OK(player->context->error, adabco_metric_draw(player->context, player->metric, index));
    check_draw(player);
    adabco_scale(DIM, weight, adabco_metric_dual(player->metric), player->estimate);
    adabco_certificate_add(player->postponing, player->metric, x, weight, 0.25);
    adabco_certificate_add_gradient(player->plain, player->estimate, x, 0.25);
}

static void compare_certificates(Player *player) {
    AdabcoContext *context = player->context;
    const double *x = adabco_leader_point(player->leader);
    double postponed = 0, plain = 0;
    REQUIRE_OK(context->error,
               adabco_certificate_estimated_regret(context, player->postponing, x, &postponed));
    REQUIRE_OK(context->error,
               adabco_certificate_estimated_regret(context, player->plain, x, &plain));
    ASSERT_CLOSE(postponed, plain, 1e-11 * fabs(plain));
}

/* A postponed addition is followed by an update along the draw, another draw, a reading of the
 * certificate, or an update by a gradient. */
static void play(Player *player) {
    AdabcoContext *context = player->context;
    for (uint64_t round = 1; round <= 8; round++) {
        REQUIRE_OK(context->error,
                   adabco_leader_prepare(context, player->leader, round, 0.1, NULL));
        if (round % 4 == 1) {
            add_draw(player, 100 + round, -2);
        }
        add_draw(player, round, 7);
        if (round % 4 == 2) {
            compare_certificates(player);
        }
        adabco_add_scaled(DIM, player->sum, round % 4 == 3 ? 1 : 3.0 / 7, player->estimate,
                          player->sum);
        REQUIRE_OK(context->error, round % 4 == 3
                                       ? adabco_leader_update_gradient(context, player->leader,
                                                                       player->estimate, 0.1)
                                       : adabco_leader_update(context, player->leader, 3, 0.1));
    }
    compare_certificates(player);
    ASSERT_CLOSE(adabco_squared_distance(DIM, player->sum, player->leader->objective.linear), 0,
                 1e-24 * adabco_dot(DIM, player->sum, player->sum));
}

static void check_body(const char *settings, AdabcoDirections directions) {
    AdabcoError error;
    AdabcoLearner *learner = NULL;
    AdabcoJob *job = test_job("algorithm.kind=center domain.dim=%d %s", DIM, settings);
    REQUIRE_OK(error, adabco_learner_create(job, NULL, NULL, &learner, &error));
    AdabcoContext *context = &learner->problem->context;
    Player player = {.context = context,
                     .leader = adabco_geometry_leader(learner->geometry),
                     .estimate = adabco_doubles(context, DIM),
                     .sum = adabco_doubles(context, DIM)};
    player.metric = adabco_leader_metric(player.leader);
    adabco_metric_set_directions(player.metric, directions);
    REQUIRE_OK(context->error,
               adabco_certificate_create(context, learner->geometry, &player.postponing));
    REQUIRE_OK(context->error,
               adabco_certificate_create(context, learner->geometry, &player.plain));
    play(&player);
    CU_ASSERT(isnan(adabco_metric_known_square(player.metric))); /* the draw has ended */
    adabco_learner_destroy(learner);
    adabco_job_destroy(job);
}

static void short_cuts_agree_with_the_whole_draw(void) {
    const char *const bodies[] = {"domain.lower=1 domain.upper=3", "domain.kind=ball"};
    for (size_t k = 0; k < 4; k++) {
        check_body(bodies[k / 2], k % 2 ? ADABCO_SIGNS : ADABCO_SPHERE);
    }
}

CU_TestInfo tests[] = {TEST(short_cuts_agree_with_the_whole_draw), CU_TEST_INFO_NULL};
