/* blas_multiply on thin shapes, against plain sums. The entries are small integers, so
 * every order of summation is exact. */
#include "linalg/lapack.h"
#include "support/suite.h"

#include <math.h>

/* A matrix with a row of NaN below each column, which must be neither read nor written. */
static double *padded(AdabcoContext *context, size_t height, size_t width, size_t seed) {
    double *values = adabco_doubles(context, (height + 1) * width);
    for (size_t i = 0; i < (height + 1) * width; i++) {
        values[i] = i % (height + 1) == height ? NAN : (double)((i * i + seed * i) % 17) - 8;
    }
    return values;
}

static void check_product(char op, size_t m, size_t n, size_t k, double beta) {
    AdabcoContext context = context_open(NULL);
    const size_t stride = (op == 'N' ? m : k) + 1;
    const double *a = padded(&context, stride - 1, op == 'N' ? k : m, 3);
    const double *b = padded(&context, k, n, 5), *before = padded(&context, m, n, 7);
    double *c = padded(&context, m, n, 7);
    c[0] = beta == 0 ? NAN : c[0];
    blas_multiply(op, 'N', m, n, k, -0.5, a, stride, b, k + 1, beta, c, m + 1);
    size_t wrong = 0;
    for (size_t j = 0; j < n; j++) {
        for (size_t i = 0; i < m; i++) {
            double sum = beta * before[i + j * (m + 1)];
            for (size_t l = 0; l < k; l++) {
                sum -= 0.5 * a[op == 'N' ? i + l * stride : l + i * stride] * b[l + j * (k + 1)];
            }
            wrong += c[i + j * (m + 1)] != sum;
        }
        wrong += isnan(c[m + j * (m + 1)]) ? 0 : 1;
    }
    CU_ASSERT(wrong == 0);
    context_close(&context);
}

static void every_remainder_of_a_tile_is_right(void) {
    const size_t inner[] = {32, 33, 34, 35, 257, 530};
    for (const char *op = "NT"; *op; op++) {
        for (size_t m = 32; m < 45; m++) {
            for (size_t n = 1; n < 27; n += n < 9 ? 1 : 5) {
                for (size_t k = 0; k < sizeof inner / sizeof *inner; k++) {
                    check_product(*op, m, n, inner[k], (double)((m + n + k) % 3));
                }
            }
        }
    }
}

CU_TestInfo tests[] = {TEST(every_remainder_of_a_tile_is_right), CU_TEST_INFO_NULL};
