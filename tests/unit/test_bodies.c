/* Every body's operations against each other's definitions, and against known values. */
#include "core/snapshot.h"
#include "solvers/projection.h"
#include "support/domain.h"
#include "support/suite.h"

#include <string.h>

enum { MOST = 100, TRIALS = 40 };

typedef struct {
    const char *keys;
    size_t intrinsic_dim;
    double inner_radius, outer_radius, diameter; /* 0 where there is no closed form */
} Case;

#define OCTAHEDRON                                                                                 \
    "kind: polytope, b: [2,2,2,2,2,2,2,2], A: [[1,1,1],[1,1,-1],[1,-1,1],[1,-1,-1],[-1,1,1],"      \
    "[-1,1,-1],[-1,-1,1],[-1,-1,-1]]"

static const Case cases[] = {
    {"kind: box, dim: 9", 9, 1, 3, 6},
    {"kind: box, lower: [0, -7], upper: [6, 1]", 2, 3, 5, 10},
    {"kind: ball, dim: 33, radius: 2", 33, 2, 2, 4},
    {"kind: l1-ball, dim: 100, radius: 2", 100, 0.2, 2, 4},
    {"kind: l1-ball, dim: 1", 1, 1, 1, 2},
    {"kind: simplex, dim: 2", 1, M_SQRT1_2, M_SQRT1_2, M_SQRT2},
    {"kind: simplex, dim: 100", 99, 0.010050378152592, 0.99498743710662, M_SQRT2},
    {"kind: ellipsoid, axes: [0.001, 5, 2], center: [1, -2, 3]", 3, 0.001, 5, 10},
    {"kind: ellipsoid, matrix: [[10, 6], [6, 10]], center: 1", 2, 0.25, 0.5, 1},
    {OCTAHEDRON, 3, 1.154700538379252, 2, 4},
    {"kind: polytope, A: [[-1,0,0],[0,-1,0],[0,0,-1]], b: [0,0,0], E: [[1,1,1]], e: 1", 2,
     0.408248290463863, 0.816496580927726, 0},
    {"kind: birkhoff, order: 5", 16, 0.25, 2, 0},
    {"kind: random-polytope, dim: 1", 1, 0, 0, 2},
    {"kind: random-polytope, dim: 20, facets: 70", 20, 0, 0, 0},
};

static void for_each_body(void (*check)(AdabcoContext *, const Case *)) {
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        Problem problem;
        REQUIRE_OK(problem.context.error, domain_open(&problem, NULL, cases[k].keys));
        const unsigned failures = CU_get_number_of_failures();
        check(&problem.context, &cases[k]);
        if (CU_get_number_of_failures() > failures) {
            printf("\nfor %s\n", cases[k].keys);
        }
        domain_close(&problem);
    }
}

static void draw(const AdabcoBody *body, uint64_t trial, const char *stream, double *vector) {
    AdabcoRandom random;
    adabco_random_start(&random, trial, 0, stream);
    adabco_normals(&random, 0, body->dim, vector);
}

static double distance(size_t dim, const double *a, const double *b) {
    double difference[MOST];
    adabco_add_scaled(dim, a, -1, b, difference);
    return adabco_norm(dim, difference);
}

static void check_sizes(AdabcoContext *context, const Case *known) {
    const double expected[] = {known->inner_radius, known->outer_radius, known->diameter};
    double sizes[3];
    CU_ASSERT_EQUAL(context->body->intrinsic_dim, known->intrinsic_dim);
    REQUIRE_OK(context->error, adabco_body_inner_radius(context, &sizes[0]));
    REQUIRE_OK(context->error, adabco_body_farthest(context, context->body->center, &sizes[1]));
    REQUIRE_OK(context->error, adabco_body_diameter(context, &sizes[2]));
    for (size_t k = 0; k < 3; k++) {
        if (expected[k] > 0) {
            ASSERT_CLOSE(sizes[k], expected[k], 1e-6 * expected[k]);
        }
    }
}

static void sizes_match_closed_forms(void) {
    for_each_body(check_sizes);
}

static void check_chords(AdabcoContext *context, const Case *known) {
    (void)known;
    const AdabcoBody *body = context->body;
    double x[MOST], direction[MOST], end[MOST];
    memcpy(x, body->center, body->dim * sizeof *x);
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        draw(body, trial, "direction", direction);
        adabco_body_flatten(body, direction);
        const double step = adabco_body_chord(context, x, direction);
        adabco_add_scaled(body->dim, x, step, direction, end);
        ASSERT_CLOSE(adabco_body_gauge(context, end), 1, 1e-11);
        adabco_add_scaled(body->dim, x, step / 2, direction, x);
        CU_ASSERT(adabco_body_gauge(context, x) < 1);
    }
    x[0] = NAN;
    CU_ASSERT_FALSE(adabco_body_gauge(context, x) < 1);
}

static void chords_end_on_the_boundary(void) {
    for_each_body(check_chords);
}

/* A step from the supporting point along the direction projects back onto it. */
static void check_support(AdabcoContext *context, const Case *known) {
    (void)known;
    const AdabcoBody *body = context->body;
    const size_t dim = body->dim;
    const double *lower = NULL, *upper = NULL;
    double direction[MOST] = {0}, point[MOST], other[MOST], bound = 1, reach = 0;
    AdabcoProjector *projector = NULL;
    REQUIRE_OK(context->error, adabco_projector_create(context, &projector));
    REQUIRE_OK(context->error, adabco_body_support(context, direction, &bound, point));
    CU_ASSERT(bound == 0 && adabco_body_gauge(context, point) <= 1);
    REQUIRE_OK(context->error, adabco_body_extent(context, &lower, &upper));
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        draw(body, trial, "direction", direction);
        REQUIRE_OK(context->error, adabco_body_support(context, direction, &bound, point));
        ASSERT_CLOSE(adabco_body_gauge(context, point), 1, 1e-8);
        ASSERT_CLOSE(adabco_dot(dim, direction, point), bound, 1e-9 * (1 + fabs(bound)));
        adabco_add_scaled(dim, point, 1, direction, other);
        REQUIRE_OK(context->error, adabco_project(context, projector, 1, other));
        CU_ASSERT(adabco_dot(dim, direction, other) <= bound + 1e-12 * (1 + fabs(bound)));
        CU_ASSERT(distance(dim, point, other) < 1e-4);
        for (size_t j = 0; j < dim; j++) {
            CU_ASSERT(point[j] >= lower[j] - 1e-12 && point[j] <= upper[j] + 1e-12);
        }
        draw(body, trial, "viewpoint", other);
        REQUIRE_OK(context->error, adabco_body_farthest(context, other, &reach));
        CU_ASSERT(distance(dim, point, other) <= reach * (1 + 1e-12));
    }
}

static void supporting_points_are_extreme_and_enclosed(void) {
    for_each_body(check_support);
}

/* x is the projection of z exactly when it is feasible and maximises (z - x) . y over the body. */
static void check_projections(AdabcoContext *context, const Case *known) {
    (void)known;
    const AdabcoBody *body = context->body;
    const size_t dim = body->dim;
    double x[MOST], z[MOST], offset[MOST], bound = 0;
    /* z - x is normal to a face, where a linear program is least accurate. */
    const double accuracy = body->shape == ADABCO_POLYTOPE ? 1e-7 : 1e-11;
    AdabcoProjector *projector = NULL;
    REQUIRE_OK(context->error, adabco_projector_create(context, &projector));
    memcpy(x, body->center, dim * sizeof *x);
    for (uint64_t trial = 0; trial < 3 * (uint64_t)TRIALS; trial++) {
        const double shrink = trial % 3 ? 0.7 : 1, step = pow(10, (double)(trial % 17) / 2 - 5);
        draw(body, trial, "step", z);
        adabco_add_scaled(dim, x, step, z, z);
        memcpy(x, z, dim * sizeof *x);
        REQUIRE_OK(context->error, adabco_project(context, projector, shrink, x));
        CU_ASSERT(adabco_body_gauge(context, x) <= shrink + 1e-11);
        adabco_add_scaled(dim, x, -1, body->center, offset);
        const double length = adabco_norm(dim, offset);
        adabco_body_flatten(body, offset);
        adabco_add_scaled(dim, offset, 1, body->center, offset);
        CU_ASSERT(distance(dim, offset, x) <= 1e-12 * (1 + length));
        adabco_add_scaled(dim, z, -1, x, z);
        REQUIRE_OK(context->error, adabco_body_support(context, z, &bound, NULL));
        bound = shrink * bound + (1 - shrink) * adabco_dot(dim, z, body->center);
        ASSERT_CLOSE(adabco_dot(dim, z, x), bound, accuracy * adabco_norm(dim, z) + 1e-13);
    }
}

static void projections_are_optimal(void) {
    for_each_body(check_projections);
}

static void check_fallback(AdabcoContext *context, const Case *known) {
    (void)known;
    const AdabcoBody *body = context->body;
    double x[MOST], offset[MOST];
    AdabcoProjector *projector = NULL;
    REQUIRE_OK(context->error, adabco_projector_create(context, &projector));
    for (uint64_t trial = 0; body->shape == ADABCO_POLYTOPE && trial < 5; trial++) {
        draw(body, trial, "step", offset);
        adabco_scale(body->dim, 3, offset, offset);
        adabco_add_scaled(body->dim, offset, 1, body->center, x);
        REQUIRE_OK(context->error, adabco_project(context, projector, 1, x));
        REQUIRE_OK(context->error, polytope_project_afresh(context, body->details, offset));
        adabco_add_scaled(body->dim, offset, 1, body->center, offset);
        CU_ASSERT(distance(body->dim, offset, x) < 1e-7);
    }
}

static void both_polytope_projections_agree(void) {
    for_each_body(check_fallback);
}

static void check_restoring(AdabcoContext *context, const Case *known) {
    (void)known;
    const AdabcoBody *body = context->body;
    static unsigned char bytes[1 << 16];
    AdabcoProjector *first = NULL, *second = NULL;
    REQUIRE_OK(context->error, adabco_projector_create(context, &first));
    REQUIRE_OK(context->error, adabco_projector_create(context, &second));
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        double x[MOST], y[MOST];
        draw(body, trial, "step", x);
        adabco_scale(body->dim, 3, x, x);
        memcpy(y, x, body->dim * sizeof *x);
        REQUIRE_OK(context->error, adabco_project(context, first, 0.9, x));
        if (trial == TRIALS / 2) {
            adabco_projector_visit(first,
                                   &(AdabcoSnapshot){SNAPSHOT_SAVE, bytes, sizeof bytes, 0, 0});
            adabco_projector_visit(second,
                                   &(AdabcoSnapshot){SNAPSHOT_RESTORE, bytes, sizeof bytes, 0, 0});
        } else if (trial > TRIALS / 2) {
            REQUIRE_OK(context->error, adabco_project(context, second, 0.9, y));
            CU_ASSERT(distance(body->dim, x, y) == 0);
        }
    }
}

static void restored_projectors_give_the_same_bits(void) {
    for_each_body(check_restoring);
}

static void the_farthest_point_of_an_ellipse_is_exact(void) {
    Problem problem;
    AdabcoContext *context = &problem.context;
    REQUIRE_OK(context->error, domain_open(&problem, NULL, "kind: ellipsoid, axes: [3, 1]"));
    const double points[][2] = {{0, 2}, {0.5, -4}, {-7, 0}};
    for (size_t k = 0; k < 3; k++) {
        double reach = 0, searched = 0;
        for (int step = 0; step < 100000; step++) {
            const double angle = 2e-5 * M_PI * step;
            searched =
                fmax(searched, hypot(3 * cos(angle) - points[k][0], sin(angle) - points[k][1]));
        }
        REQUIRE_OK(context->error, adabco_body_farthest(context, points[k], &reach));
        ASSERT_CLOSE(reach, searched, 1e-8);
    }
    domain_close(&problem);
}

static void cached_bounds_do_not_depend_on_the_order_of_calls(void) {
    double results[2][2];
    for (size_t order = 0; order < 2; order++) {
        Problem problem;
        AdabcoContext *context = &problem.context;
        REQUIRE_OK(context->error, domain_open(&problem, NULL, "kind: random-polytope, dim: 3"));
        const double direction[] = {1, 2, 3};
        for (size_t call = 0; call < 2; call++) {
            REQUIRE_OK(context->error,
                       call == order
                           ? adabco_body_diameter(context, &results[order][0])
                           : adabco_body_support(context, direction, &results[order][1], NULL));
        }
        domain_close(&problem);
    }
    CU_ASSERT(results[0][0] == results[1][0] && results[0][1] == results[1][1]);
}

CU_TestInfo tests[] = {TEST(sizes_match_closed_forms),
                       TEST(chords_end_on_the_boundary),
                       TEST(supporting_points_are_extreme_and_enclosed),
                       TEST(projections_are_optimal),
                       TEST(both_polytope_projections_agree),
                       TEST(restored_projectors_give_the_same_bits),
                       TEST(the_farthest_point_of_an_ellipse_is_exact),
                       TEST(cached_bounds_do_not_depend_on_the_order_of_calls),
                       CU_TEST_INFO_NULL};
