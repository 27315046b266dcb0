#include "linalg/structured/entries.h"

#include <adabco/kernel.h>
#include <float.h>

typedef struct {
    double shift, scale;
    const double *roots, *weights, *a, *b;
    double *out;
} Operands;

ADABCO_KERNEL static double root_range(const void *arguments, size_t range, size_t first,
                                       size_t count) {
    (void)range;
    const Operands *operands = arguments;
    const double shift = operands->shift, scale = operands->scale, *diagonal = operands->a + first;
    double sum = 0, *roots = operands->out + first;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++) {
        const double entry = shift + scale * diagonal[i];
        const double root = adabco_inverse_root(entry);
        roots[i] = root;
        sum += entry >= DBL_MIN ? root * root : INFINITY;
    }
    return sum;
}

double inverse_roots(size_t dim, double shift, double scale, const double *diagonal,
                     double *roots) {
    const Operands operands = {.shift = shift, .scale = scale, .a = diagonal, .out = roots};
    return adabco_parallel_sum(dim, root_range, &operands);
}

ADABCO_KERNEL static double multiply_range(const void *arguments, size_t range, size_t first,
                                           size_t count) {
    (void)range;
    const Operands *operands = arguments;
    const double *a = operands->a + first, *b = operands->b + first;
    double *out = operands->out + first;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        out[i] = a[i] * b[i];
    }
    return 0;
}

void multiply_entries(size_t dim, const double *a, const double *b, double *out) {
    adabco_parallel_sum(dim, multiply_range, &(Operands){.a = a, .b = b, .out = out});
}

ADABCO_KERNEL static double dot_range(const void *arguments, size_t range, size_t first,
                                      size_t count) {
    (void)range;
    const Operands *operands = arguments;
    const double *roots = operands->roots + first;
    const double *a = operands->a + first, *b = operands->b + first;
    double sum = 0;
    if (operands->weights) {
        const double *weights = operands->weights + first;
#pragma omp simd reduction(+ : sum)
        for (size_t i = 0; i < count; i++) {
            sum += weights[i] * roots[i] * roots[i] * a[i] * b[i];
        }
    } else {
#pragma omp simd reduction(+ : sum)
        for (size_t i = 0; i < count; i++) {
            sum += roots[i] * roots[i] * a[i] * b[i];
        }
    }
    return sum;
}

double weighted_dot(size_t dim, const double *roots, const double *weights, const double *a,
                    const double *b) {
    const Operands operands = {.roots = roots, .weights = weights, .a = a, .b = b};
    return adabco_parallel_sum(dim, dot_range, &operands);
}
