/* Identities between a barrier's operations, at sizes that no dense check reaches. */
#include "run/problem.h"
#include "support/jobs.h"
#include "support/suite.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    Problem problem;
    AdabcoContext *context;
    const AdabcoBarrier *type;
    void *state;
    size_t dim;
    double *x, *theta, *direction, *product, *work, *other;
} Fixture;

/* Moves x to the given gauge along a direction whose entries all differ. */
static void choose_point(Fixture *fixture, double gauge) {
    const AdabcoBody *body = fixture->context->body;
    AdabcoRandom random;
    adabco_random_start(&random, 1, 0, "point");
    adabco_normals(&random, 0, fixture->dim, fixture->work);
    adabco_normals(&random, 1, fixture->dim, fixture->direction);
    adabco_body_flatten(body, fixture->work);
    adabco_body_flatten(body, fixture->direction);
    const double chord = adabco_body_chord(fixture->context, body->center, fixture->work);
    adabco_add_scaled(fixture->dim, body->center, gauge * chord, fixture->work, fixture->x);
}

static double value_now(Fixture *fixture) {
    double value = NAN;
    CU_ASSERT(fixture->type->value(fixture->context, fixture->state, &value) == ADABCO_OK);
    return value;
}

/* Loads a point, writes its gradient and returns its value. */
static double visit(Fixture *fixture, const double *x, double *gradient) {
    CU_ASSERT(fixture->type->load(fixture->context, fixture->state, x) == ADABCO_OK);
    CU_ASSERT(fixture->type->gradient(fixture->context, fixture->state, gradient) == ADABCO_OK);
    adabco_body_flatten(fixture->context->body, gradient);
    return value_now(fixture);
}

/* Writes H vector to `product`, and returns the vector's local norm. */
static double local_norm(Fixture *fixture, const double *vector, double *product) {
    AdabcoMatrix hessian = {0};
    CU_ASSERT(fixture->type->hessian(fixture->context, fixture->state, &hessian) == ADABCO_OK);
    CU_ASSERT(adabco_matrix_is_structured(&hessian) && hessian.rank <= 16);
    CU_ASSERT(adabco_matrix_apply(fixture->context, &hessian, fixture->dim, vector, product) ==
              ADABCO_OK);
    adabco_body_flatten(fixture->context->body, product);
    return sqrt(fabs(adabco_dot(fixture->dim, vector, product)));
}

static void check_differences(Fixture *fixture) {
    const size_t dim = fixture->dim;
    const double step = 1e-3 / local_norm(fixture, fixture->direction, fixture->product);
    double *ahead = adabco_doubles(fixture->context, dim);
    adabco_add_scaled(dim, fixture->x, step, fixture->direction, fixture->work);
    const double above = visit(fixture, fixture->work, ahead);
    adabco_add_scaled(dim, fixture->x, -step, fixture->direction, fixture->work);
    const double below = visit(fixture, fixture->work, fixture->other);
    ASSERT_CLOSE(above - below, 2 * step * adabco_dot(dim, fixture->theta, fixture->direction),
                 1e-8 + 1e-13 * fabs(above));
    adabco_add_scaled(dim, ahead, -1, fixture->other, ahead);
    adabco_add_scaled(dim, fixture->product, -0.5 / step, ahead, ahead);
    ASSERT_CLOSE(adabco_norm(dim, ahead) / adabco_norm(dim, fixture->product), 0, 1e-5);
}

/* The tilt theta + ridge x has x as its answer, even from a distant start. */
static void check_conjugate(Fixture *fixture, double ridge, double value) {
    const size_t dim = fixture->dim;
    adabco_add_scaled(dim, fixture->theta, ridge, fixture->x, fixture->other);
    const AdabcoTilt tilt = {
        .step = 1, .pull = fixture->other, .ridge = ridge, .start = fixture->context->body->center};
    REQUIRE_OK(fixture->context->error,
               fixture->type->conjugate(fixture->context, fixture->state, &tilt, fixture->work));
    ASSERT_CLOSE(value_now(fixture), value, 1e-6);
    adabco_add_scaled(dim, fixture->work, -1, fixture->x, fixture->other);
    adabco_body_flatten(fixture->context->body, fixture->other);
    ASSERT_CLOSE(local_norm(fixture, fixture->other, fixture->product), 0, 2e-7);
}

static void check_point(Fixture *fixture, double gauge) {
    choose_point(fixture, gauge);
    const double value = visit(fixture, fixture->x, fixture->theta);
    check_differences(fixture);
    if (fixture->type->conjugate) {
        check_conjugate(fixture, 0, value);
        if (fixture->type->takes_ridge && !fixture->problem.barrier.traits.refuses_ridge) {
            check_conjugate(fixture, 3, value);
            check_conjugate(fixture, 1e4, value);
        }
    }
    /* Checkpoints rely on a load leaving no trace in the next. */
    CU_ASSERT(visit(fixture, fixture->x, fixture->other) == value);
    CU_ASSERT(memcmp(fixture->other, fixture->theta, fixture->dim * sizeof(double)) == 0);
}

static void check_cell(const char *barrier, const char *domain) {
    char text[512];
    snprintf(text, sizeof text, "{domain: {%s}, barrier: %s}", domain, barrier);
    AdabcoJob *job = test_job_text(text);
    Fixture fixture = {.context = &fixture.problem.context};
    REQUIRE_OK(fixture.context->error, problem_open(&fixture.problem, job, NULL, NULL, false));
    REQUIRE_OK(fixture.context->error, problem_build_body(&fixture.problem));
    REQUIRE_OK(fixture.context->error, problem_build_barrier(&fixture.problem));
    fixture.type = fixture.problem.barrier.type;
    fixture.state = fixture.problem.barrier.state;
    fixture.dim = fixture.context->body->dim;
    double **vectors[] = {&fixture.x,       &fixture.theta, &fixture.direction,
                          &fixture.product, &fixture.work,  &fixture.other};
    for (size_t k = 0; k < sizeof vectors / sizeof *vectors; k++) {
        *vectors[k] = adabco_doubles(fixture.context, fixture.dim);
    }
    const unsigned failures = CU_get_number_of_failures();
    check_point(&fixture, 0.4);
    check_point(&fixture, 0.99);
    choose_point(&fixture, 1 + 1e-9);
    CU_ASSERT(fixture.type->load(fixture.context, fixture.state, fixture.x) == ADABCO_OUTSIDE);
    fixture.x[0] = NAN;
    CU_ASSERT(fixture.type->load(fixture.context, fixture.state, fixture.x) == ADABCO_OUTSIDE);
    if (CU_get_number_of_failures() > failures) {
        fprintf(stderr, "in %s\n", text);
    }
    problem_close(&fixture.problem);
    adabco_job_destroy(job);
}

static void check_domain(const char *domain) {
    check_cell("log", domain);
    check_cell("entropic", domain);
    check_cell("universal", domain);
}

static void boxes(void) {
    check_domain("kind: box, lower: [0, -3, 10], upper: [0.1, 5, 11]");
    check_domain("kind: box, dim: 200001, lower: 1, upper: 4");
}

static void ellipsoids(void) {
    check_domain("kind: ball, dim: 1");
    check_domain("kind: ellipsoid, axes: [2, 2, 2], center: [1, -2, 3]");
    check_domain("kind: ellipsoid, axes: [2, 0.1, 5], center: [1, -2, 3]");
    check_domain("kind: ball, dim: 1000000, radius: 2");
}

static void simplices(void) {
    check_domain("kind: simplex, dim: 77");
    check_domain("kind: simplex, dim: 100000");
}

static void l1_balls(void) {
    check_domain("kind: l1-ball, dim: 77, radius: 0.3");
    check_domain("kind: l1-ball, dim: 100000");
}

CU_TestInfo tests[] = {TEST(boxes), TEST(ellipsoids), TEST(simplices), TEST(l1_balls),
                       CU_TEST_INFO_NULL};
