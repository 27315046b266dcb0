/* Projections onto sparse polytopes and intersections. The point x is the projection of z exactly
 * when it is feasible and maximises (z - x) . y over the body, which another solver finds. */
#include "core/snapshot.h"
#include "solvers/sparse_projection.h"
#include "support/domain.h"
#include "support/suite.h"

#include <string.h>

enum { MOST = 600, TRIALS = 24 };

static const char *const SPARSE[] = {"kind: birkhoff, order: 24", "kind: flow, order: 17"};

static const char *const INTERSECTIONS[] = {
    "kind: intersection, parts: [{kind: simplex, dim: 30}, {kind: ball, radius: 0.25}]",
    "kind: intersection, parts: [{kind: ball, dim: 8, radius: 2}, {kind: box, lower: -0.2}]",
    "kind: intersection, parts: [{kind: random-polytope, dim: 6}, "
    "{kind: ellipsoid, axes: [2, 2, 2, 2, 2, 2], center: 0.4}]",
    "kind: intersection, parts: [{kind: spectrahedron, order: 3}, {kind: ball, radius: 0.8}]"};

/* z = x + a step whose length varies from trial to trial */
static void step_from(size_t dim, const double *x, uint64_t trial, double *z) {
    AdabcoRandom random;
    adabco_random_start(&random, trial, 0, "step");
    adabco_normals(&random, 0, dim, z);
    adabco_add_scaled(dim, x, pow(10, 1 - (double)(trial % 8) / 2), z, z);
}

static void check_nearest(AdabcoContext *context, double shrink, const double *z, const double *x) {
    const AdabcoBody *body = context->body;
    double offset[MOST], flat[MOST], bound = 0;
    CU_ASSERT(adabco_body_gauge(context, x) <= shrink + 1e-12);
    adabco_add_scaled(body->dim, x, -1, body->center, offset);
    memcpy(flat, offset, body->dim * sizeof *flat);
    adabco_body_flatten(body, flat);
    const double length = adabco_norm(body->dim, offset);
    ASSERT_CLOSE(sqrt(adabco_squared_distance(body->dim, offset, flat)), 0, 1e-12 * length);
    adabco_add_scaled(body->dim, z, -1, x, offset);
    REQUIRE_OK(context->error, adabco_body_support(context, offset, &bound, NULL));
    bound = shrink * bound + (1 - shrink) * adabco_dot(body->dim, offset, body->center);
    ASSERT_CLOSE(adabco_dot(body->dim, offset, x), bound,
                 1e-8 * length * adabco_norm(body->dim, offset) + 1e-13);
}

/* Halfway, a second projector takes over the first one's state. */
static void check_path(const char *keys) {
    Problem problem;
    AdabcoContext *context = &problem.context;
    REQUIRE_OK(context->error, domain_open(&problem, NULL, keys));
    const size_t dim = context->body->dim;
    static unsigned char bytes[1 << 14];
    double x[MOST], z[MOST];
    AdabcoProjector *first = NULL, *second = NULL;
    REQUIRE_OK(context->error, adabco_projector_create(context, &first));
    REQUIRE_OK(context->error, adabco_projector_create(context, &second));
    memcpy(x, context->body->center, dim * sizeof *x);
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        const double shrink = trial % 3 ? 0.7 : 1;
        step_from(dim, x, trial, z);
        memcpy(x, z, dim * sizeof *x);
        REQUIRE_OK(context->error, adabco_project(context, first, shrink, x));
        check_nearest(context, shrink, z, x);
        if (trial == TRIALS / 2) {
            adabco_projector_visit(first,
                                   &(AdabcoSnapshot){SNAPSHOT_SAVE, bytes, sizeof bytes, 0, 0});
            adabco_projector_visit(second,
                                   &(AdabcoSnapshot){SNAPSHOT_RESTORE, bytes, sizeof bytes, 0, 0});
        } else if (trial > TRIALS / 2) {
            REQUIRE_OK(context->error, adabco_project(context, second, shrink, z));
            CU_ASSERT(adabco_squared_distance(dim, x, z) == 0);
        }
    }
    domain_close(&problem);
}

static void sparse_projections_are_nearest_and_resume(void) {
    for (size_t k = 0; k < sizeof SPARSE / sizeof *SPARSE; k++) {
        check_path(SPARSE[k]);
    }
}

static void projections_on_a_body_cut_by_a_ball_are_nearest_and_resume(void) {
    for (size_t k = 0; k < sizeof INTERSECTIONS / sizeof *INTERSECTIONS; k++) {
        check_path(INTERSECTIONS[k]);
    }
}

/* Otherwise the interior-point method would hide its failures. */
static void the_dual_method_converges_by_itself(void) {
    for (size_t k = 0; k < sizeof SPARSE / sizeof *SPARSE; k++) {
        Problem problem;
        AdabcoContext *context = &problem.context;
        REQUIRE_OK(context->error, domain_open(&problem, NULL, SPARSE[k]));
        const AdabcoBody *body = context->body;
        CU_ASSERT_FATAL(sparse_projection_applies(body->details));
        SparseProjection *projection = NULL;
        REQUIRE_OK(context->error, sparse_projection_create(context, body->details, &projection));
        double x[MOST] = {0}, z[MOST];
        for (uint64_t trial = 0; trial < TRIALS; trial++) {
            step_from(body->dim, x, trial, z);
            adabco_body_flatten(body, z);
            CU_ASSERT(sparse_projection_solve(projection, z, x));
        }
        domain_close(&problem);
    }
}

CU_TestInfo tests[] = {TEST(sparse_projections_are_nearest_and_resume),
                       TEST(projections_on_a_body_cut_by_a_ball_are_nearest_and_resume),
                       TEST(the_dual_method_converges_by_itself), CU_TEST_INFO_NULL};
