/* The product of a large matrix and a few vectors. dgemm first copies the whole matrix into its own
 * order, which costs as much as multiplying it by 16 vectors. These loops read it in place. */
#ifndef LINALG_THIN_H
#define LINALG_THIN_H

#include <stdbool.h>
#include <stddef.h>

/* c += alpha op(a) b, where c is m x n and b is k x n. All are stored by columns. */
typedef struct {
    bool transposed;
    size_t m, n, k;
    double alpha;
    const double *a, *b;
    double *c;
    size_t stride_a, stride_b, stride_c;
} ThinProduct;

/* Whether thin_multiply applies on this processor, and beats BLAS. */
bool thin_serves(const ThinProduct *product);

void thin_multiply(const ThinProduct *product);

#endif
