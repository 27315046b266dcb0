/* Barriers and chords whose loops are cut into ranges, against their definitions. */
#include "support/domain.h"
#include "support/suite.h"

#include <adabco/plugin.h>

enum { DIM = 2 * ADABCO_SHORTEST_SPLIT + 301 };

/* At the answer, grad R + ridge x - step pull is normal to the body. */
static void check_conjugate(AdabcoContext *context, const char *name, double ridge) {
    AdabcoBoundBarrier *barrier = NULL;
    double *pull = adabco_doubles(context, DIM), *x = adabco_doubles(context, DIM);
    double *residual = adabco_doubles(context, DIM);
    REQUIRE_OK(context->error, adabco_barrier_create(context, context->body, name, &barrier));
    for (size_t i = 0; i < DIM; i++) {
        pull[i] = sin((double)i) + (double)i / DIM;
    }
    const double step = context->body->hull ? DIM : 2;
    const AdabcoTilt tilt = {step, pull, ridge * step * step, context->body->center, NULL};
    REQUIRE_OK(context->error, adabco_barrier_conjugate(context, barrier, &tilt, x));
    REQUIRE_OK(context->error, adabco_barrier_gradient(context, barrier, residual));
    adabco_add_scaled(DIM, residual, tilt.ridge, x, residual);
    adabco_add_scaled(DIM, residual, -step, pull, residual);
    adabco_body_flatten(context->body, residual);
    ASSERT_CLOSE(adabco_norm(DIM, residual), 0, 1e-7 * step * adabco_norm(DIM, pull));
    CU_ASSERT(!context->body->hull || fabs(adabco_sum(DIM, x) - 1) < 1e-12);

    double chords[2];
    adabco_body_flatten(context->body, pull);
    adabco_body_chords(context, x, pull, &chords[0], &chords[1]);
    for (size_t k = 0; k < 2; k++) {
        adabco_add_scaled(DIM, x, k ? -chords[k] : chords[k], pull, residual);
        ASSERT_CLOSE(adabco_body_gauge(context, residual), 1, 1e-10);
    }
}

static void leaders_are_stationary_and_chords_end_on_the_boundary(void) {
    const char *const cases[][2] = {{"simplex", "log"}, {"box", "log"}, {"box", "entropic"}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        char keys[64];
        snprintf(keys, sizeof keys, "kind: %s, dim: %d", cases[k][0], DIM);
        Problem problem;
        REQUIRE_OK(problem.context.error, domain_open(&problem, NULL, keys));
        check_conjugate(&problem.context, cases[k][1], 0);
        check_conjugate(&problem.context, cases[k][1], 0.5);
        domain_close(&problem);
    }
}

CU_TestInfo tests[] = {TEST(leaders_are_stationary_and_chords_end_on_the_boundary),
                       CU_TEST_INFO_NULL};
