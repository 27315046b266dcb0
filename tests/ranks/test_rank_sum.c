#include "core/group.h"
#include "support/suite.h"

#include <math.h>

/* Sizes vary widely, so that another order of addition gives another sum. */
static double term(int rank, size_t i) {
    return ldexp(sin((double)i + 1000.0 * rank), (int)((i + 7 * (size_t)rank) % 20));
}

static double expected_sum(int ranks, size_t i) {
    const double a = term(0, i), b = term(1, i), c = term(2, i), d = term(3, i);
    const double sums[] = {a, a + b, (a + c) + b, (a + b) + (c + d)};
    return sums[ranks - 1];
}

static void the_order_of_a_sum_depends_on_the_ranks_alone(void) {
    AdabcoContext context = context_open(test_group());
    const size_t counts[] = {1, 100, 2049, 10001, 2 * GROUP_SUM_LENGTH + 3};
    for (size_t k = 0; k < sizeof counts / sizeof *counts; k++) {
        double *values = adabco_doubles(&context, counts[k]);
        for (size_t i = 0; i < counts[k]; i++) {
            values[i] = term(context.rank, i);
        }
        adabco_sum_over_ranks(&context, values, counts[k]);
        size_t wrong = 0;
        for (size_t i = 0; i < counts[k]; i++) {
            wrong += values[i] != expected_sum(context.ranks, i);
        }
        CU_ASSERT(wrong == 0);
    }
    context_close(&context);
}

CU_TestInfo tests[] = {TEST(the_order_of_a_sum_depends_on_the_ranks_alone), CU_TEST_INFO_NULL};
