#include "linalg/lapack.h"

#include "linalg/thin.h"

#include <adabco/kernel.h>
#include <string.h>

static int leading(size_t stride) {
    return stride > 0 ? (int)stride : 1;
}

void blas_multiply(char op_a, char op_b, size_t m, size_t n, size_t k, double alpha,
                   const double *a, size_t stride_a, const double *b, size_t stride_b, double beta,
                   double *c, size_t stride_c) {
    if (m == 0 || n == 0) {
        return;
    }
    const ThinProduct thin = {op_a == 'T', m, n, k, alpha, a, b, c, stride_a, stride_b, stride_c};
    if (op_b == 'N' && (beta == 0 || beta == 1) && thin_serves(&thin)) {
        for (size_t j = 0; beta == 0 && j < n; j++) {
            memset(c + j * stride_c, 0, m * sizeof *c);
        }
        thin_multiply(&thin);
        return;
    }
    const int rows = (int)m, columns = (int)n, inner = (int)k, one = 1;
    const int lda = leading(stride_a), ldb = leading(stride_b), ldc = leading(stride_c);
    if (n == 1 && k > 0) { /* dgemm would copy all of `a` first */
        dgemv_(&op_a, op_a == 'N' ? &rows : &inner, op_a == 'N' ? &inner : &rows, &alpha, a, &lda,
               b, op_b == 'N' ? &one : &ldb, &beta, c, &one, 1);
    } else {
        dgemm_(&op_a, &op_b, &rows, &columns, &inner, &alpha, a, &lda, b, &ldb, &beta, c, &ldc, 1,
               1);
    }
}

ADABCO_KERNEL void add_squares(size_t height, size_t width, const double *matrix, double *sums) {
    for (size_t j = 0; j < width; j++) {
        const double *column = matrix + j * height;
#pragma omp simd
        for (size_t i = 0; i < height; i++) {
            sums[i] += column[i] * column[i];
        }
    }
}
