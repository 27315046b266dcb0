/* Factors where the true answer is 0, or the draw is degenerate. */
#include "core/context.h"
#include "linalg/kinds.h"
#include "support/suite.h"

#include <adabco/kernel.h>
#include <adabco/random.h>

enum { DIM = 7 };

static Factor *on_simplex(AdabcoContext *context, size_t dim, bool structured) {
    double normal[DIM] = {1, 1, 1, 1, 1, 1, 1};
    const Hull *hull = NULL;
    Factor *factor = NULL;
    REQUIRE_OK(context->error, hull_create(context, dim, 1, normal, 1e-12, &hull));
    REQUIRE_OK(context->error,
               structured ? structured_factor_create(context, dim, hull, &factor)
                          : dense_factor_create(context, FACTOR_EIGEN, dim, hull, &factor));
    return factor;
}

static double trace_of(AdabcoContext *context, Factor *factor, AdabcoMatrix matrix) {
    double trace = NAN;
    REQUIRE_OK(context->error, factor->operations->trace(context, factor, &matrix, &trace));
    return trace;
}

static void a_trace_is_negative_only_if_the_matrix_is(void) {
    AdabcoContext context = context_open(NULL);
    AdabcoRandom random;
    adabco_random_start(&random, 1, 0, "metrics");
    double tenths[DIM * DIM], diagonal[DIM];
    for (size_t i = 0; i < sizeof tenths / sizeof *tenths; i++) {
        tenths[i] = 0.1;
    }
    const double first[DIM] = {1}, plus = 1, minus = -1;
    const AdabcoMatrix normal = {.scale = 1, .rank = 1, .vectors = tenths, .weights = &plus};
    const AdabcoMatrix cancelling = {
        .scale = 1, .diagonal = first, .rank = 1, .vectors = first, .weights = &minus};
    for (int structured = 0; structured < 2; structured++) {
        Factor *factor = on_simplex(&context, DIM, structured);
        for (uint64_t k = 0; k < 2000; k++) {
            for (size_t i = 0; i < DIM; i++) {
                diagonal[i] = 1 + 99 * adabco_uniform(&random, k * DIM + i);
            }
            const AdabcoMatrix metric = {.scale = 1, .diagonal = diagonal};
            REQUIRE_OK(context.error, factor->operations->compute(&context, factor, &metric, 1));
            const double traces[] = {
                trace_of(&context, factor, normal), trace_of(&context, factor, cancelling),
                structured
                    ? 0
                    : trace_of(&context, factor, (AdabcoMatrix){.scale = 1, .dense = tenths})};
            for (size_t j = 0; j < 3; j++) {
                CU_ASSERT(traces[j] >= 0 && traces[j] < 1e-14);
            }
            CU_ASSERT(trace_of(&context, factor, (AdabcoMatrix){.scale = 1, .identity = -1e-30}) <
                      0);
        }
    }
    context_close(&context);
}

static void normals_orthogonal_to_the_hull_still_give_a_unit_direction(void) {
    AdabcoContext context = context_open(NULL);
    for (int structured = 0; structured < 2; structured++) {
        Factor *factor = on_simplex(&context, 2, structured);
        const AdabcoMatrix metric = {.scale = 4, .identity = 1};
        double step[] = {0.75, 0.75}, dual[2];
        REQUIRE_OK(context.error, factor->operations->compute(&context, factor, &metric, 1));
        REQUIRE_OK(context.error, factor->operations->sample(&context, factor, 1, step, dual));
        CU_ASSERT_DOUBLE_EQUAL(adabco_norm(2, step), 0.5, 1e-14);
        CU_ASSERT_DOUBLE_EQUAL(step[0] + step[1], 0, 1e-14);
    }
    context_close(&context);
}

CU_TestInfo tests[] = {TEST(a_trace_is_negative_only_if_the_matrix_is),
                       TEST(normals_orthogonal_to_the_hull_still_give_a_unit_direction),
                       CU_TEST_INFO_NULL};
