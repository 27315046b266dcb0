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
} Bench;

/* Moves x to the given gauge along a direction whose entries all differ. */
static void choose_point(Bench *bench, double gauge) {
    const AdabcoBody *body = bench->context->body;
    AdabcoRandom random;
    adabco_random_start(&random, 1, 0, "point");
    adabco_normals(&random, 0, bench->dim, bench->work);
    adabco_normals(&random, 1, bench->dim, bench->direction);
    adabco_body_flatten(body, bench->work);
    adabco_body_flatten(body, bench->direction);
    const double chord = adabco_body_chord(bench->context, body->center, bench->work);
    adabco_add_scaled(bench->dim, body->center, gauge * chord, bench->work, bench->x);
}

static double value_now(Bench *bench) {
    double value = NAN;
    CU_ASSERT(bench->type->value(bench->context, bench->state, &value) == ADABCO_OK);
    return value;
}

/* Loads a point, writes its gradient and returns its value. */
static double visit(Bench *bench, const double *x, double *gradient) {
    CU_ASSERT(bench->type->load(bench->context, bench->state, x) == ADABCO_OK);
    CU_ASSERT(bench->type->gradient(bench->context, bench->state, gradient) == ADABCO_OK);
    adabco_body_flatten(bench->context->body, gradient);
    return value_now(bench);
}

/* Writes H vector to `product`, and returns the vector's local norm. */
static double local_norm(Bench *bench, const double *vector, double *product) {
    AdabcoMatrix hessian = {0};
    CU_ASSERT(bench->type->hessian(bench->context, bench->state, &hessian) == ADABCO_OK);
    CU_ASSERT(adabco_matrix_is_structured(&hessian) && hessian.rank <= 16);
    CU_ASSERT(adabco_matrix_apply(bench->context, &hessian, bench->dim, vector, product) ==
              ADABCO_OK);
    adabco_body_flatten(bench->context->body, product);
    return sqrt(fabs(adabco_dot(bench->dim, vector, product)));
}

static void check_differences(Bench *bench) {
    const size_t dim = bench->dim;
    const double step = 1e-3 / local_norm(bench, bench->direction, bench->product);
    double *ahead = adabco_doubles(bench->context, dim);
    adabco_add_scaled(dim, bench->x, step, bench->direction, bench->work);
    const double above = visit(bench, bench->work, ahead);
    adabco_add_scaled(dim, bench->x, -step, bench->direction, bench->work);
    const double below = visit(bench, bench->work, bench->other);
    ASSERT_CLOSE(above - below, 2 * step * adabco_dot(dim, bench->theta, bench->direction),
                 1e-8 + 1e-13 * fabs(above));
    adabco_add_scaled(dim, ahead, -1, bench->other, ahead);
    adabco_add_scaled(dim, bench->product, -0.5 / step, ahead, ahead);
    ASSERT_CLOSE(adabco_norm(dim, ahead) / adabco_norm(dim, bench->product), 0, 1e-5);
}

/* The tilt theta + ridge x has x as its answer, even from a distant start. */
static void check_conjugate(Bench *bench, double ridge, double value) {
    const size_t dim = bench->dim;
    adabco_add_scaled(dim, bench->theta, ridge, bench->x, bench->other);
    const AdabcoTilt tilt = {
        .step = 1, .pull = bench->other, .ridge = ridge, .start = bench->context->body->center};
    REQUIRE_OK(bench->context->error,
               bench->type->conjugate(bench->context, bench->state, &tilt, bench->work));
    ASSERT_CLOSE(value_now(bench), value, 1e-6);
    adabco_add_scaled(dim, bench->work, -1, bench->x, bench->other);
    adabco_body_flatten(bench->context->body, bench->other);
    ASSERT_CLOSE(local_norm(bench, bench->other, bench->product), 0, 2e-7);
}

static void check_point(Bench *bench, double gauge) {
    choose_point(bench, gauge);
    const double value = visit(bench, bench->x, bench->theta);
    check_differences(bench);
    if (bench->type->conjugate) {
        check_conjugate(bench, 0, value);
        if (bench->type->takes_ridge && !bench->problem.barrier.traits.refuses_ridge) {
            check_conjugate(bench, 3, value);
            check_conjugate(bench, 1e4, value);
        }
    }
    /* Checkpoints rely on a load leaving no trace in the next. */
    CU_ASSERT(visit(bench, bench->x, bench->other) == value);
    CU_ASSERT(memcmp(bench->other, bench->theta, bench->dim * sizeof(double)) == 0);
}

static void check_cell(const char *barrier, const char *domain) {
    char text[512];
    snprintf(text, sizeof text, "{domain: {%s}, barrier: %s}", domain, barrier);
    AdabcoJob *job = test_job_text(text);
    Bench bench = {.context = &bench.problem.context};
    REQUIRE_OK(bench.context->error, problem_open(&bench.problem, job, NULL, NULL, false));
    REQUIRE_OK(bench.context->error, problem_build_body(&bench.problem));
    REQUIRE_OK(bench.context->error, problem_build_barrier(&bench.problem));
    bench.type = bench.problem.barrier.type;
    bench.state = bench.problem.barrier.state;
    bench.dim = bench.context->body->dim;
    double **vectors[] = {&bench.x,       &bench.theta, &bench.direction,
                          &bench.product, &bench.work,  &bench.other};
    for (size_t k = 0; k < sizeof vectors / sizeof *vectors; k++) {
        *vectors[k] = adabco_doubles(bench.context, bench.dim);
    }
    const unsigned failures = CU_get_number_of_failures();
    check_point(&bench, 0.4);
    check_point(&bench, 0.99);
    choose_point(&bench, 1 + 1e-9);
    CU_ASSERT(bench.type->load(bench.context, bench.state, bench.x) == ADABCO_OUTSIDE);
    bench.x[0] = NAN;
    CU_ASSERT(bench.type->load(bench.context, bench.state, bench.x) == ADABCO_OUTSIDE);
    if (CU_get_number_of_failures() > failures) {
        fprintf(stderr, "in %s\n", text);
    }
    problem_close(&bench.problem);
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
