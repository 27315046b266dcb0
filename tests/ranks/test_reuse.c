/* A learner that reuses its factor, audited each round by a second one that solves in full. */
#include "core/snapshot.h"
#include "geometry/leader.h"
#include "linalg/lapack.h"
#include "run/learner.h"
#include "support/suite.h"

#include <stdio.h>
#include <string.h>

enum { MOST_DIM = 40 };
static const double DRIFT = 1.25;

typedef struct {
    const char *settings[5];
    CurvatureForm form;
    uint64_t rounds;
} Case;

#define RANDOM_6 "domain={kind: random-polytope, dim: 6, facets: 30}"

static const Case CASES[] = {
    {{RANDOM_6}, CURVATURE_NONE, 300},
    {{RANDOM_6}, CURVATURE_SCALAR, 300},
    {{RANDOM_6, "geometry.factor=cholesky"}, CURVATURE_FIXED, 200},
    {{RANDOM_6}, CURVATURE_DIAGONAL, 100},
    {{RANDOM_6}, CURVATURE_DENSE, 100},
    {{RANDOM_6, "geometry.factor=cholesky"}, CURVATURE_SCALAR, 130},
    {{RANDOM_6, "algorithm.kind=scrible"}, CURVATURE_NONE, 100},
    {{"domain={kind: random-polytope, dim: 40, facets: 130}"}, CURVATURE_SCALAR, 100},
    {{"domain={kind: polytope, A: [[1], [-1]], b: [7, -5]}"}, CURVATURE_NONE, 200},
    {{"domain={kind: birkhoff, order: 4}"}, CURVATURE_SCALAR, 200},
    {{"domain={kind: box, dim: 5}", "geometry.factor=eigen"}, CURVATURE_SCALAR, 100},
    {{"domain={kind: box, dim: 5}", "barrier.kind=entropic"}, CURVATURE_FIXED, 100},
    {{"domain={kind: simplex, dim: 5}", "geometry.factor=eigen"}, CURVATURE_NONE, 100},
    {{"domain={kind: ball, dim: 5}"}, CURVATURE_FIXED, 100},
    {{"domain={kind: l1-ball, dim: 4}", "barrier.kind=entropic"}, CURVATURE_DENSE, 60},
    {{"domain={kind: birkhoff, order: 3}", "barrier.kind=universal"}, CURVATURE_SCALAR, 60},
    {{"domain={kind: birkhoff, order: 3}", "barrier.kind=entropic"}, CURVATURE_NONE, 60}};

typedef struct {
    AdabcoJob *job;
    AdabcoLearner *learner;
    AdabcoContext *context;
    AdabcoGeometry *geometry;
    AdabcoError error;
    AdabcoConstants constants;
    AdabcoMatrix curvature;
    double varying[MOST_DIM], ones[MOST_DIM];
    size_t dim;
} Player;

static void tile(const void *source, size_t row, size_t column, size_t height, size_t width,
                 double *out, size_t stride) {
    (void)source;
    for (size_t j = 0; j < width; j++) {
        for (size_t i = 0; i < height; i++) {
            out[i + j * stride] = pow(0.6, fabs((double)(row + i) - (double)(column + j)));
        }
    }
}

static void declare(Player *player, CurvatureForm form) {
    const AdabcoMatrix matrices[] = {
        [CURVATURE_FIXED] = {.scale = 0.3, .tile = tile, .fixed = true},
        [CURVATURE_DIAGONAL] = {.scale = 0.3, .diagonal = player->varying},
        [CURVATURE_DENSE] = {
            .scale = 0.3, .rank = 1, .vectors = player->varying, .weights = player->ones}};
    player->ones[0] = 1;
    player->curvature = matrices[form];
    player->constants =
        (AdabcoConstants){.declared = ADABCO_LOSS_BOUND | ADABCO_SMOOTHNESS | ADABCO_CURVATURE,
                          .varying = form >= CURVATURE_DIAGONAL ? ADABCO_CURVATURE : 0,
                          .loss_bound = 1,
                          .smoothness = 1,
                          .strong_convexity = form == CURVATURE_SCALAR ? 0.3 : 0,
                          .curvature_matrix = form >= CURVATURE_FIXED ? &player->curvature : NULL};
}

static void open_player(Player *player, const Case *c, const char *drift, AdabcoGroup *group) {
    *player = (Player){.job = adabco_job_create()};
    REQUIRE_OK(player->error,
               adabco_job_set(player->job, "algorithm.kind=adabco-smooth", &player->error));
    for (size_t k = 0; c->settings[k]; k++) {
        REQUIRE_OK(player->error, adabco_job_set(player->job, c->settings[k], &player->error));
    }
    REQUIRE_OK(player->error, adabco_job_set(player->job, drift, &player->error));
    declare(player, c->form);
    REQUIRE_OK(player->error, adabco_learner_create(player->job, &player->constants, group,
                                                    &player->learner, &player->error));
    player->context = &player->learner->problem->context;
    player->geometry = player->learner->geometry;
    player->dim = adabco_learner_dim(player->learner);
}

static void close_player(Player *player) {
    adabco_learner_destroy(player->learner);
    adabco_job_destroy(player->job);
}

/* eta drifts down, with a sudden rise and fall now and then. */
static double eta_of(uint64_t round) {
    return round < 2 ? 0 : (round / 45 % 2 ? 1.3 : 1) / pow((double)round, 0.1);
}

/* The test is the algorithm, so that it can take long steps and withdraw curvature. */
static void ask(Player *player, uint64_t round, AdabcoQuery *query) {
    for (size_t i = 0; i < player->dim; i++) {
        player->varying[i] = 1 + sin((double)(round * (i + 1)));
    }
    const Curvature *curvature = &player->geometry->leader->objective.curvature;
    AdabcoConstants constants = player->constants;
    if (curvature->form == CURVATURE_SCALAR && round % 60 == 0) {
        constants.strong_convexity = -curvature->total.scale * (round % 120 ? 0.5 : 0.999);
    }
    double max_radius = 0;
    REQUIRE_OK(player->context->error,
               adabco_geometry_prepare(player->context, player->geometry, round, eta_of(round - 1),
                                       &constants, &max_radius));
    CU_ASSERT(max_radius > 0.5 && max_radius <= 1);
    query->x = adabco_geometry_point(player->geometry);
    REQUIRE_OK(player->context->error, adabco_geometry_play(player->context, player->geometry,
                                                            0.9999 * max_radius, &query->y));
}

/* Steps of local length up to 0.15 that push towards the boundary, and a rare one of 3. */
static void tell(Player *player, uint64_t round, const AdabcoQuery *query) {
    const double weight = round % 97 == 0 ? 3 : 0.15 * tanh(10 * (query->y[0] - query->x[0]));
    REQUIRE_OK(player->context->error,
               adabco_geometry_update(player->context, player->geometry, weight, eta_of(round)));
}

static void invert_metric(Player *player, double *inverse) {
    Factor *factor = player->geometry->metric->factor;
    memset(inverse, 0, player->dim * player->dim * sizeof *inverse);
    for (size_t i = 0; i < player->dim; i++) {
        inverse[i * player->dim + i] = 1;
    }
    factor->operations->solve_block(player->context, factor, player->dim, inverse);
}

/* Whether DRIFT^2 a - b is positive semidefinite. */
static bool dominates(size_t dim, const double *a, const double *b) {
    double difference[MOST_DIM * MOST_DIM], values[MOST_DIM], work[3 * MOST_DIM];
    const int n = (int)dim, size = 3 * MOST_DIM;
    int info;
    adabco_add_scaled(dim * dim, a, -1 / (DRIFT * DRIFT), b, difference);
    dsyev_("N", "U", &n, difference, &n, values, work, &size, &info, 1, 1);
    return values[0] >= -1e-9 * values[dim - 1];
}

static void audit_metric(Player *player, Player *auditor, double eta) {
    double reused[MOST_DIM * MOST_DIM], fresh[MOST_DIM * MOST_DIM];
    Objective *leader = &auditor->geometry->leader->objective;
    REQUIRE_OK(auditor->context->error, barrier_load(auditor->context, leader->barrier,
                                                     player->geometry->leader->objective.x));
    const AdabcoMatrix own = leader->curvature.total;
    leader->curvature.total = player->geometry->leader->objective.curvature.total;
    REQUIRE_OK(auditor->context->error, objective_factor(auditor->context, leader, eta));
    leader->curvature.total = own;
    invert_metric(player, reused);
    invert_metric(auditor, fresh);
    CU_ASSERT(dominates(player->dim, reused, fresh) && dominates(player->dim, fresh, reused));
}

/* The point of the sampled ellipsoid that reaches furthest along each of a few directions. */
static void audit_ellipsoid(Player *player, const AdabcoQuery *query) {
    const Reuse *reuse = player->geometry->leader->reuse;
    Factor *factor = player->geometry->metric->factor;
    const size_t dim = player->dim, facets = reuse->anchor.facets.count;
    double normal[MOST_DIM], point[MOST_DIM];
    for (size_t i = 0; i < (facets ? facets : 1); i++) {
        if (facets) {
            adabco_rows_copy(player->context, reuse->anchor.facets.rows, i, 1, normal);
        } else {
            adabco_add_scaled(dim, query->y, 3, query->x, normal);
        }
        factor->operations->solve(player->context, factor, normal, point);
        adabco_add_scaled(dim, query->x,
                          player->geometry->leader->delta / sqrt(adabco_dot(dim, normal, point)),
                          point, point);
        CU_ASSERT(adabco_body_gauge(player->context, point) < 1);
    }
}

/* The estimated regret must be above the true one, and not by much. */
static void audit_leader(Player *player, Player *auditor) {
    AdabcoLeader *exact = auditor->geometry->leader;
    const double eta = player->geometry->leader->objective.eta;
    if (eta == 0) {
        return;
    }
    double claimed = 0, actual = 0;
    REQUIRE_OK(player->context->error,
               adabco_leader_estimated_regret(player->context, player->geometry->leader, &claimed));
    objective_copy(&player->geometry->leader->objective, &exact->objective);
    exact->estimates.paid = player->geometry->leader->estimates.paid;
    REQUIRE_OK(auditor->context->error, objective_reload(auditor->context, &exact->objective));
    REQUIRE_OK(auditor->context->error,
               objective_minimize(auditor->context, &exact->objective, eta, 0));
    REQUIRE_OK(auditor->context->error,
               adabco_leader_estimated_regret(auditor->context, exact, &actual));
    CU_ASSERT(eta * (claimed - actual) > -1e-9);
    CU_ASSERT(eta * (claimed - actual) < 0.05);
}

/* More ranks than cores make each collective slow, so they play fewer rounds. */
static uint64_t rounds_of(const Case *c, const Player *player) {
    return c->rounds / (uint64_t)(player->context->ranks * player->context->ranks);
}

static void metric_ellipsoid_and_certificate_hold_every_round(void) {
    uint64_t rounds = 0, factorizations = 0;
    for (size_t k = 0; k < sizeof CASES / sizeof *CASES; k++) {
        Player player, auditor;
        open_player(&player, &CASES[k], "geometry.drift=1.25", test_group());
        open_player(&auditor, &CASES[k], "geometry.drift=1", test_group());
        const unsigned failures = CU_get_number_of_failures();
        for (uint64_t round = 1; round <= rounds_of(&CASES[k], &player); round++, rounds++) {
            AdabcoQuery query;
            ask(&player, round, &query);
            audit_metric(&player, &auditor, eta_of(round - 1));
            audit_ellipsoid(&player, &query);
            tell(&player, round, &query);
            audit_leader(&player, &auditor);
        }
        if (CU_get_number_of_failures() > failures) {
            fprintf(stderr, "in case %zu\n", k);
        }
        factorizations += player.geometry->metric->kept.factorizations;
        close_player(&player);
        close_player(&auditor);
    }
    CU_ASSERT(rounds < 1000 || factorizations < rounds / 2);
}

/* Replaces the player by a new one, restored from its snapshot. */
static void interrupt(Player *player, const Case *c) {
    static unsigned char bytes[1 << 20];
    AdabcoSnapshot snapshot = {.mode = SNAPSHOT_SAVE, .bytes = bytes, .capacity = sizeof bytes};
    REQUIRE_OK(player->context->error, learner_visit(player->learner, &snapshot));
    CU_ASSERT_FATAL(!snapshot.incomplete);
    close_player(player);
    open_player(player, c, "geometry.drift=1.25", test_group());
    snapshot =
        (AdabcoSnapshot){.mode = SNAPSHOT_RESTORE, .bytes = bytes, .capacity = snapshot.size};
    REQUIRE_OK(player->context->error, learner_visit(player->learner, &snapshot));
}

static void restoring_and_reporting_change_no_bit(void) {
    for (size_t k = 0; k < sizeof CASES / sizeof *CASES; k++) {
        Player steady, interrupted;
        open_player(&steady, &CASES[k], "geometry.drift=1.25", test_group());
        open_player(&interrupted, &CASES[k], "geometry.drift=1.25", test_group());
        const bool saves = steady.context->ranks == 1 || CASES[k].form != CURVATURE_DENSE;
        for (uint64_t round = 1; round <= rounds_of(&CASES[k], &steady); round++) {
            if (saves && (round < 5 || round % 7 == 0)) {
                interrupt(&interrupted, &CASES[k]);
            }
            AdabcoQuery first, second;
            double bound = 0;
            ask(&steady, round, &first);
            ask(&interrupted, round, &second);
            CU_ASSERT(memcmp((const char *)first.y, (const char *)second.y,
                             steady.dim * sizeof(double)) == 0);
            tell(&steady, round, &first);
            tell(&interrupted, round, &second);
            REQUIRE_OK(steady.context->error, adabco_leader_estimated_regret(
                                                  steady.context, steady.geometry->leader, &bound));
        }
        CU_ASSERT(steady.geometry->metric->kept.factorizations ==
                  interrupted.geometry->metric->kept.factorizations);
        close_player(&steady);
        close_player(&interrupted);
    }
}

CU_TestInfo tests[] = {TEST(metric_ellipsoid_and_certificate_hold_every_round),
                       TEST(restoring_and_reporting_change_no_bit), CU_TEST_INFO_NULL};
