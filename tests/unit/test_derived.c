/* What the framework derives from a barrier, against the formulas of the body that it belongs to.
 */
#include "run/problem.h"
#include "support/jobs.h"
#include "support/suite.h"

#include <stdlib.h>
#include <string.h>

enum { MOST = 400, DIRECTIONS = 6 };

static const char *const domains[] = {
    "{kind: box, lower: [0, -3e4, 100], upper: [1e-3, 5, 101]}",
    "{kind: ball, dim: 7, radius: 1e-9}",
    "{kind: ball, dim: 400, radius: 1e12}",
    "{kind: ellipsoid, matrix: [[2, 1, 0], [1, 2, 1], [0, 1, 2]], center: 4}",
    "{kind: simplex, dim: 9}",
    "{kind: l1-ball, dim: 6, radius: 3}",
    "{kind: random-polytope, dim: 4, facets: 15}",
    "{kind: spectrahedron, order: 3}"};

typedef struct {
    double gauge, forward, backward, support, farthest, diameter, inner_radius;
    double projected[MOST], lower[MOST], upper[MOST];
} Answers;

static void ask(AdabcoContext *context, const double *x, const double *direction, double far,
                Answers *answers) {
    const size_t dim = context->body->dim;
    const double *lower = NULL, *upper = NULL;
    AdabcoProjector *projector = NULL;
    answers->gauge = adabco_body_gauge(context, x);
    adabco_body_chords(context, x, direction, &answers->forward, &answers->backward);
    REQUIRE_OK(context->error, adabco_body_support(context, direction, &answers->support, NULL));
    REQUIRE_OK(context->error, adabco_body_farthest(context, x, &answers->farthest));
    REQUIRE_OK(context->error, adabco_body_diameter(context, &answers->diameter));
    REQUIRE_OK(context->error, adabco_body_inner_radius(context, &answers->inner_radius));
    REQUIRE_OK(context->error, adabco_body_extent(context, &lower, &upper));
    memcpy(answers->lower, lower, dim * sizeof *lower);
    memcpy(answers->upper, upper, dim * sizeof *upper);
    adabco_add_scaled(dim, x, far, direction, answers->projected);
    REQUIRE_OK(context->error, adabco_projector_create(context, &projector));
    REQUIRE_OK(context->error, adabco_project(context, projector, 0.9, answers->projected));
}

static void compare(const AdabcoBody *body, const double *direction, const Answers *derived,
                    const Answers *exact) {
    const double rise = exact->support - adabco_dot(body->dim, direction, body->center);
    ASSERT_CLOSE(derived->gauge, exact->gauge, 1e-9);
    ASSERT_CLOSE(derived->forward, exact->forward, 1e-9 * exact->forward);
    ASSERT_CLOSE(derived->backward, exact->backward, 1e-9 * exact->backward);
    ASSERT_CLOSE(derived->support, exact->support, 1e-7 * rise);
    CU_ASSERT(derived->support >= exact->support - (body->support_cost > 0 ? 1e-9 : 1e-14) * rise);
    ASSERT_CLOSE(sqrt(adabco_squared_distance(body->dim, derived->projected, exact->projected)), 0,
                 1e-6 * exact->diameter);
    CU_ASSERT(derived->farthest >= exact->farthest * (1 - 1e-9));
    CU_ASSERT(derived->diameter >= exact->diameter * (1 - 1e-9));
    CU_ASSERT(derived->inner_radius <= exact->inner_radius * (1 + 1e-9));
    CU_ASSERT(derived->inner_radius >= exact->inner_radius / 4);
    for (size_t i = 0; i < body->dim; i++) {
        const double width = exact->upper[i] - exact->lower[i],
                     allowed = body->dim < 100 ? 1e-3 : 1;
        ASSERT_CLOSE(derived->upper[i], exact->upper[i] + allowed * width,
                     (allowed + 1e-8) * width);
        ASSERT_CLOSE(derived->lower[i], exact->lower[i] - allowed * width,
                     (allowed + 1e-8) * width);
    }
}

static void compare_on(const char *domain) {
    static Answers exact, derived;
    AdabcoContext text = context_open(NULL);
    AdabcoJob *job = test_job_text(context_format(
        &text, "{plugins: ['%s/tests/plugins/broken_domain.so'], domain: {kind: bare, like: '%s'}}",
        getenv("ADABCO_BUILD"), domain));
    Problem problem;
    AdabcoContext *context = &problem.context;
    const AdabcoBody *known = NULL;
    REQUIRE_OK(context->error, problem_open(&problem, job, NULL, NULL, false));
    REQUIRE_OK(context->error, problem_build_body(&problem));
    REQUIRE_OK(context->error, adabco_body_create(context, domain, &known));
    CU_ASSERT_EQUAL(context->body->intrinsic_dim, known->intrinsic_dim);
    AdabcoRandom random;
    adabco_random_start(&random, 1, 0, "directions");
    double x[MOST], direction[MOST];
    memcpy(x, known->center, known->dim * sizeof *x);
    for (size_t k = 0; k < DIRECTIONS; k++) {
        adabco_normals(&random, k * known->dim, known->dim, direction);
        adabco_body_flatten(known, direction);
        const AdabcoBody *bare = adabco_body_select(context, known);
        const double chord = adabco_body_chord(context, x, direction);
        ask(context, x, direction, 3 * chord, &exact);
        adabco_body_select(context, bare);
        ask(context, x, direction, 3 * chord, &derived);
        compare(known, direction, &derived, &exact);
        adabco_add_scaled(known->dim, x, 0.7 * chord, direction, x);
    }
    problem_close(&problem);
    adabco_job_destroy(job);
    context_close(&text);
}

static void derived_operations_match_the_formulas(void) {
    for (size_t k = 0; k < sizeof domains / sizeof *domains; k++) {
        const unsigned failures = CU_get_number_of_failures();
        compare_on(domains[k]);
        if (CU_get_number_of_failures() > failures) {
            printf("\nfor %s\n", domains[k]);
        }
    }
}

CU_TestInfo tests[] = {TEST(derived_operations_match_the_formulas), CU_TEST_INFO_NULL};
