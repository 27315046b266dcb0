/* The lemmas in the appendix of Mohri and Yang, as properties of real runs. */
#include "geometry/leader.h"
#include "run/experiment.h"
#include "run/learner.h"
#include "support/jobs.h"
#include "support/suite.h"

enum { DIM = 4 };

static AdabcoError error;

static const double SLOPE[DIM] = {0.6, -0.3, 0.1, 0.4};

/* A body on which the metric at the centre, the origin, is far from diagonal. */
#define SKEWED                                                                                     \
    "domain.kind=polytope domain.b=[1,1,1,1,1,1,1,1] domain.A=[[1,2,0,0],[0,1,1,0],[0,0,2,1],"     \
    "[1,0,0,3],[-1,-2,0,0],[0,-1,-1,0],[0,0,-2,-1],[-1,0,0,-3]]"

static AdabcoLearner *start(AdabcoJob *job, const AdabcoConstants *constants) {
    AdabcoLearner *learner = NULL;
    REQUIRE_OK(error, adabco_learner_create(job, constants, NULL, &learner, &error));
    return learner;
}

static void finish(AdabcoLearner *learner, AdabcoJob *job) {
    adabco_learner_destroy(learner);
    adabco_job_destroy(job);
}

/* Lemma 1. With a negligible step the iterate stays put, and the estimates' mean is the gradient of
 * the smoothed loss, which for a quadratic is the loss's own. */
static void check_unbiased(const char *settings, double mean_slope) {
    enum { ROUNDS = 300000 };
    AdabcoJob *job =
        test_job("algorithm.kind=saha-tewari algorithm.step=1e-14 algorithm.radius=0.5 "
                 "rounds=%d %s",
                 ROUNDS, settings);
    const AdabcoConstants constants = {.declared = ADABCO_SMOOTHNESS, .smoothness = 1};
    AdabcoLearner *learner = start(job, &constants);
    for (int round = 0; round < ROUNDS; round++) {
        AdabcoQuery query;
        double offset[DIM];
        REQUIRE_OK(error, adabco_learner_ask(learner, NULL, &query, &error));
        adabco_add_scaled(DIM, query.y, -1, query.x, offset);
        const double loss = adabco_dot(DIM, SLOPE, offset) + adabco_dot(DIM, offset, offset) / 2;
        REQUIRE_OK(error, adabco_learner_tell(learner, &loss, &error));
    }
    double mean[DIM];
    adabco_scale(DIM, 1.0 / ROUNDS, learner->geometry->leader->objective.linear, mean);
    adabco_body_flatten(learner->problem->context.body, mean);
    for (size_t i = 0; i < DIM; i++) {
        ASSERT_CLOSE(mean[i], SLOPE[i] - mean_slope, 0.06);
    }
    finish(learner, job);
}

static void the_estimate_is_unbiased(void) {
    check_unbiased("domain.dim=4", 0);
    check_unbiased("domain.kind=simplex domain.dim=4", 0.2);
    check_unbiased(SKEWED " geometry.factor=eigen", 0);
    check_unbiased(SKEWED " geometry.factor=cholesky", 0);
}

static double box_barrier(const double *x) {
    double value = 0;
    for (size_t i = 0; i < DIM; i++) {
        value -= log(1 - x[i] * x[i]);
    }
    return value;
}

/* Lemma 6, on the estimates: their regret against any w is at most R(w) / eta plus the sum of
 * g_t . (x_t - x_{t+1}), and the certificate's middle term lies between the two sides. */
static void the_regret_inequality_holds_on_a_path(void) {
    enum { ROUNDS = 3000 };
    AdabcoJob *job = test_job("algorithm.kind=adabco-smooth domain.dim=4 rounds=%d", ROUNDS);
    const AdabcoConstants constants = {.declared = ADABCO_LOSS_BOUND | ADABCO_SMOOTHNESS,
                                       .loss_bound = 1.4};
    AdabcoLearner *learner = start(job, &constants);
    AdabcoReport report;
    double total[DIM] = {0};
    double paid = 0;
    double stability = 0;
    for (int round = 0; round < ROUNDS; round++) {
        AdabcoQuery query;
        double estimate[DIM];
        REQUIRE_OK(error, adabco_learner_ask(learner, NULL, &query, &error));
        const double loss = adabco_dot(DIM, SLOPE, query.y);
        for (size_t i = 0; i < DIM; i++) {
            const double square = query.x[i] * query.x[i];
            const double hessian = 2 * (1 + square) / pow(1 - square, 2);
            estimate[i] = DIM * loss / (0.99 * 0.99) * hessian * (query.y[i] - query.x[i]);
            total[i] += estimate[i];
        }
        const double before = adabco_dot(DIM, estimate, query.x);
        REQUIRE_OK(error, adabco_learner_tell(learner, &loss, &error));
        paid += before;
        stability += before - adabco_dot(DIM, estimate, adabco_geometry_point(learner->geometry));
    }
    REQUIRE_OK(error, adabco_learner_report(learner, &report, &error));
    const double estimated_regret =
        report.bound - DIM * log(ROUNDS) / report.eta - 2 * constants.loss_bound;
    CU_ASSERT(estimated_regret <= stability);
    AdabcoRandom random;
    adabco_random_start(&random, 1, 0, "comparators");
    for (uint64_t k = 0; k < 1000; k++) { /* near the leader, where it is nearly an equality */
        double w[DIM];
        for (size_t i = 0; i < DIM; i++) {
            const double x = adabco_geometry_point(learner->geometry)[i];
            w[i] = x + 0.1 * (1 - fabs(x)) * (adabco_uniform(&random, k * DIM + i) - 0.5);
        }
        const double regret = paid - adabco_dot(DIM, total, w);
        const double allowed = estimated_regret + box_barrier(w) / report.eta;
        CU_ASSERT(regret <= allowed + 1e-6 && allowed - regret < 0.01 / report.eta);
    }
    finish(learner, job);
}

/* Lemma 7, for the steps that adabco-lipschitz takes when L_t varies and no clamp binds at the end.
 */
static void the_normalised_sum_is_bounded(void) {
    enum { ROUNDS = 5000 };
    AdabcoJob *job = test_job("algorithm.kind=adabco-lipschitz domain.dim=1 rounds=%d", ROUNDS);
    AdabcoConstants constants = {
        .declared = ADABCO_LOSS_BOUND | ADABCO_LIPSCHITZ, .loss_bound = 1, .lipschitz = 100};
    AdabcoLearner *learner = start(job, &constants);
    AdabcoRandom random;
    adabco_random_start(&random, 1, 0, "constants");
    AdabcoReport report;
    double alphas = 0;
    double weighted = 0;
    for (uint64_t round = 0; round < ROUNDS; round++) {
        AdabcoQuery query;
        const double loss = 0; /* the iterate stays at 0, where the Hessian is 2 */
        constants.lipschitz = 100 * pow(adabco_uniform(&random, round), 4);
        REQUIRE_OK(error, adabco_learner_ask(learner, &constants, &query, &error));
        REQUIRE_OK(error, adabco_learner_tell(learner, &loss, &error));
        REQUIRE_OK(error, adabco_learner_report(learner, &report, &error));
        const double alpha = 3 * pow(constants.lipschitz / sqrt(2), 2.0 / 3);
        alphas += alpha;
        weighted += cbrt(report.eta) * alpha;
    }
    const double beta = log(ROUNDS);
    const double limit = (2 + 1.0 / 3) * pow(beta, 0.25) * pow(alphas, 0.75);
    CU_ASSERT(weighted + beta / report.eta <= limit);
    CU_ASSERT(weighted + beta / report.eta >= 0.99 * limit); /* many small terms make it tight */
    finish(learner, job);
}

/* Lemmas 8 and 9. At the ball's centre y = delta u / sqrt(2), so the plays show u itself. */
static void check_moments(const char *factor) {
    enum { ROUNDS = 50000 };
    static const double form[DIM][DIM] = {
        {3, 1, 0, -2}, {1, 2, 1, 0}, {0, 1, -1, 1}, {-2, 0, 1, 4}};
    AdabcoJob *job =
        test_job("algorithm.kind=adabco-smooth domain.kind=ball domain.dim=4 rounds=%d "
                 "geometry.factor=%s",
                 ROUNDS, factor);
    const AdabcoConstants constants = {.declared = ADABCO_LOSS_BOUND | ADABCO_SMOOTHNESS,
                                       .loss_bound = 1};
    AdabcoLearner *learner = start(job, &constants);
    double mean[DIM] = {0};
    double second[DIM][DIM] = {{0}};
    double quadratic = 0;
    double fourth = 0;
    double worst_length = 0;
    for (int round = 0; round < ROUNDS; round++) {
        AdabcoQuery query;
        const double loss = 0;
        double u[DIM];
        REQUIRE_OK(error, adabco_learner_ask(learner, NULL, &query, &error));
        adabco_scale(DIM, sqrt(2) / 0.99, query.y, u);
        REQUIRE_OK(error, adabco_learner_tell(learner, &loss, &error));
        worst_length = fmax(worst_length, fabs(adabco_norm(DIM, u) - 1));
        for (size_t i = 0; i < DIM; i++) {
            mean[i] += u[i] / ROUNDS;
            fourth += pow(u[i], 4) / ROUNDS;
            quadratic += u[i] * adabco_dot(DIM, form[i], u) / ROUNDS;
            adabco_add_scaled(DIM, second[i], u[i] / ROUNDS, u, second[i]);
        }
    }
    ASSERT_CLOSE(worst_length, 0, 1e-12);
    for (size_t i = 0; i < DIM; i++) {
        ASSERT_CLOSE(mean[i], 0, 0.01);
        for (size_t j = 0; j < DIM; j++) {
            ASSERT_CLOSE(second[i][j], i == j ? 1.0 / DIM : 0, 0.005);
        }
    }
    ASSERT_CLOSE(quadratic, 8.0 / DIM, 0.04);
    ASSERT_CLOSE(fourth, 3.0 / (DIM + 2), 0.004);
    finish(learner, job);
}

static void directions_have_the_moments_of_the_sphere(void) {
    check_moments("structured");
    check_moments("eigen");
    check_moments("cholesky");
}

static Row last_row(AdabcoJob *job) {
    Problem problem;
    Experiment *experiment = NULL;
    bool ready = false;
    Row row;
    REQUIRE_OK(problem.context.error, problem_open(&problem, job, NULL, NULL, true));
    REQUIRE_OK(problem.context.error, experiment_create(&problem, &experiment));
    REQUIRE_OK(problem.context.error, experiment_prepare(experiment, 1, &ready));
    REQUIRE_OK(problem.context.error, experiment_play(experiment, problem.context.rounds, &row));
    problem_close(&problem);
    adabco_job_destroy(job);
    return row;
}

/* Here never moving costs 50,000, so a certificate below that says something. */
static void mean_regret_is_below_the_mean_certificate(void) {
    enum { SEEDS = 8, ROUNDS = 100000 };
    const char *const algorithms[] = {"adabco-lipschitz", "adabco-auto"};
    for (size_t k = 0; k < 2; k++) {
        double regret = 0;
        double bound = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            const Row row = last_row(test_job("algorithm.kind=%s domain.dim=1 loss.kind=absolute "
                                              "loss.center=[0.5] loss.noise=0.1 rounds=%d seed=%d",
                                              algorithms[k], ROUNDS, seed));
            regret += row.regret / SEEDS;
            bound += row.report.bound / SEEDS;
        }
        CU_ASSERT(regret > 0 && regret < bound);
        CU_ASSERT(bound < 0.5 * ROUNDS);
    }
}

CU_TestInfo tests[] = {TEST(the_estimate_is_unbiased),
                       TEST(the_regret_inequality_holds_on_a_path),
                       TEST(the_normalised_sum_is_bounded),
                       TEST(directions_have_the_moments_of_the_sphere),
                       TEST(mean_regret_is_below_the_mean_certificate),
                       CU_TEST_INFO_NULL};
