/* Directions, chords and cut rounds, against the barrier's own Hessian and the body's gauge. */
#include "geometry/leader.h"
#include "run/learner.h"
#include "support/jobs.h"
#include "support/suite.h"

enum { DIM = 4, DRAWS = 20000 };

static const char *const SETTINGS[] = {
    "domain.kind=box domain.dim=4",
    "domain.kind=simplex domain.dim=4",
    "domain.kind=ball domain.dim=4",
    "domain.kind=simplex domain.dim=4 geometry.factor=cholesky",
    "domain.kind=random-polytope domain.dim=4",
    "domain.kind=random-polytope domain.dim=4 geometry.drift=1",
    "domain.kind=random-polytope domain.dim=4 barrier.kind=universal"};

static const double PUSH[DIM] = {3, -2, 1, 0.5};

typedef struct {
    AdabcoJob *job;
    AdabcoLearner *learner;
    AdabcoContext *context;
    AdabcoLeader *leader;
    AdabcoMetric *metric;
} Player;

/* A second leader in a run, away from the centre and prepared for round 2. */
static void open_player(Player *player, const char *settings, AdabcoDirections directions) {
    AdabcoError error;
    player->job = test_job("algorithm.kind=center %s", settings);
    REQUIRE_OK(error, adabco_learner_create(player->job, NULL, NULL, &player->learner, &error));
    AdabcoContext *context = player->context = &player->learner->problem->context;
    const AdabcoLeaderOptions options = {.metric.directions = directions, .uses_chord = true};
    REQUIRE_OK(context->error,
               adabco_leader_create(context, player->learner->geometry, &options, &player->leader));
    player->metric = adabco_leader_metric(player->leader);
    REQUIRE_OK(context->error, adabco_leader_prepare(context, player->leader, 1, 1, NULL));
    REQUIRE_OK(context->error, adabco_leader_update_gradient(context, player->leader, PUSH, 1));
    REQUIRE_OK(context->error, adabco_leader_prepare(context, player->leader, 2, 1, NULL));
}

static void close_player(Player *player) {
    adabco_learner_destroy(player->learner);
    adabco_job_destroy(player->job);
}

static void check_unbiased(const char *settings, AdabcoDirections directions) {
    Player player;
    open_player(&player, settings, directions);
    const AdabcoBody *body = player.context->body;
    double slope[DIM] = {1, 2, -1, 0.3}, mean[DIM] = {0}, solved[DIM];
    for (uint64_t k = 0; k < DRAWS; k++) {
        REQUIRE_OK(player.context->error, adabco_metric_draw(player.context, player.metric, k));
        double trace = 0; /* it must leave the draw alone */
        const AdabcoMatrix diagonal = {.scale = 1, .diagonal = PUSH};
        adabco_metric_trace(player.context, player.metric, &diagonal, &trace);
        const double change = adabco_dot(DIM, slope, adabco_metric_direction(player.metric));
        adabco_add_scaled(DIM, mean, (double)body->intrinsic_dim * change / DRAWS,
                          adabco_metric_dual(player.metric), mean);
    }
    adabco_add_scaled(DIM, mean, -1, slope, mean);
    adabco_metric_solve(player.context, player.metric, mean, solved);
    const double error = adabco_dot(DIM, mean, solved);
    adabco_metric_solve(player.context, player.metric, slope, solved);
    CU_ASSERT(error < 25.0 / DRAWS * adabco_dot(DIM, slope, solved)); /* 5 / DRAWS is expected */
    close_player(&player);
}

static void every_law_gives_an_unbiased_estimate(void) {
    for (size_t k = 0; k < sizeof SETTINGS / sizeof *SETTINGS; k++) {
        for (AdabcoDirections law = ADABCO_SPHERE; law <= ADABCO_GAUSSIAN; law++) {
            check_unbiased(SETTINGS[k], law);
        }
    }
}

static double farther_gauge(Player *player, double delta) {
    const double first =
        adabco_body_gauge(player->context, adabco_leader_play(player->leader, delta));
    return fmax(first,
                adabco_body_gauge(player->context, adabco_leader_play(player->leader, -delta)));
}

/* Moves of local length up to 2, along the draw. */
static void the_chord_ends_on_the_boundary_while_the_iterate_moves(void) {
    for (size_t k = 0; k < 2 * sizeof SETTINGS / sizeof *SETTINGS; k++) {
        Player player;
        open_player(&player, SETTINGS[k / 2], k % 2 ? ADABCO_SIGNS : ADABCO_SPHERE);
        AdabcoContext *context = player.context;
        for (uint64_t round = 2; round < 300; round++) {
            REQUIRE_OK(context->error, adabco_metric_draw(context, player.metric, round));
            const double chord = fmin(1e6, adabco_leader_chord(context, player.leader));
            CU_ASSERT(chord >= adabco_leader_max_radius(player.leader) * (1 - 1e-9));
            CU_ASSERT(chord == 1e6 || fabs(farther_gauge(&player, chord) - 1) < 1e-9);
            const double weight = 2 * tanh(adabco_dot(DIM, adabco_leader_point(player.leader),
                                                      adabco_metric_dual(player.metric)));
            REQUIRE_OK(context->error, adabco_leader_update(context, player.leader, weight, 1));
            REQUIRE_OK(context->error,
                       adabco_leader_prepare(context, player.leader, round + 1, 1, NULL));
        }
        close_player(&player);
    }
}

static void a_certificate_on_the_box_has_its_closed_form(void) {
    Player player;
    open_player(&player, "domain.dim=4 domain.lower=1 domain.upper=3", ADABCO_SPHERE);
    AdabcoContext *context = player.context;
    AdabcoCertificate *certificate = NULL;
    REQUIRE_OK(context->error,
               adabco_certificate_create(context, player.learner->geometry, &certificate));
    REQUIRE_OK(context->error, adabco_metric_draw(context, player.metric, 2));
    const double *x = adabco_leader_point(player.leader), *dual = adabco_metric_dual(player.metric);
    double along = 0, size = 0, bound = 0;
    for (size_t i = 0; i < DIM; i++) {
        along += dual[i] * (x[i] - 2);
        size += fabs(dual[i]);
    }
    adabco_certificate_add(certificate, player.metric, x, 5, 0);
    REQUIRE_OK(context->error,
               adabco_certificate_add_cut(context, certificate, player.metric, x, 0.1));
    REQUIRE_OK(context->error,
               adabco_certificate_estimated_regret(context, certificate, x, &bound));
    ASSERT_CLOSE(bound, 5 * (along + size) + DIM * 0.1 * (fabs(along) + size), 1e-12);
    close_player(&player);
}

static void signs_depend_on_position_alone_and_are_uncorrelated(void) {
    enum { COUNT = 1 << 16 };
    static double signs[COUNT], piece[700];
    AdabcoRandom random;
    adabco_random_start(&random, 1, 0, "signs");
    adabco_signs(&random, 0, COUNT, signs);
    adabco_signs(&random, 8000, 700, piece);
    CU_ASSERT(adabco_squared_distance(700, piece, signs + 8000) == 0);
    CU_ASSERT(adabco_dot(COUNT, signs, signs) == COUNT && fabs(adabco_sum(COUNT, signs)) < 1000);
    for (size_t lag = 1; lag <= 8192; lag *= 2) {
        CU_ASSERT(fabs(adabco_dot(COUNT - lag, signs, signs + lag)) < 1000);
    }
}

CU_TestInfo tests[] = {TEST(every_law_gives_an_unbiased_estimate),
                       TEST(the_chord_ends_on_the_boundary_while_the_iterate_moves),
                       TEST(a_certificate_on_the_box_has_its_closed_form),
                       TEST(signs_depend_on_position_alone_and_are_uncorrelated),
                       CU_TEST_INFO_NULL};
