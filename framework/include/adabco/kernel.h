/* Vector loops, compiled for several instruction sets and chosen when the program starts. Long
 * ones are shared among the run's threads. */
#ifndef ADABCO_KERNEL_H
#define ADABCO_KERNEL_H

#include <adabco/parallel.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

ADABCO_BEGIN_C

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12
#define ADABCO_KERNEL __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#elif defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define ADABCO_KERNEL __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define ADABCO_KERNEL
#endif

/* glibc announces its vector functions only under -ffast-math, which would hide NaNs. */
#if defined(ADABCO_USE_LIBMVEC) && !defined(__clang__) && !defined(__cplusplus)
__attribute__((simd("notinbranch"))) double log(double);
__attribute__((simd("notinbranch"))) double exp(double);
__attribute__((simd("notinbranch"))) float logf(float);
#endif

/* 1 / sqrt(x) to within two units in the last place, for a normal, positive x. A guess from the
 * exponent and two series corrections keep clear of the divider, which limits a vector loop. */
static inline double adabco_inverse_root(double x) {
    uint64_t bits;
    double root;
    memcpy(&bits, &x, sizeof bits);
    bits = 0x5FE6EB50C7B537A9U - (bits >> 1);
    memcpy(&root, &bits, sizeof root);
    double miss = 1 - x * root * root;
    root += root * miss * (0.5 + miss * (0.375 + miss * 0.3125));
    miss = 1 - x * root * root;
    return root + root * miss * (0.5 + miss * (0.375 + miss * 0.3125));
}

double adabco_dot(size_t count, const double *a, const double *b);
double adabco_squared_distance(size_t count, const double *a, const double *b);
double adabco_norm(size_t count, const double *a);
double adabco_sum(size_t count, const double *a);

/* The sum of the logarithms of positive numbers. */
double adabco_sum_logs(size_t count, const double *a);

/* out = a + weight * b. `out` may be `a` or `b`. */
void adabco_add_scaled(size_t count, const double *a, double weight, const double *b, double *out);

/* out = weight * a. `out` may be `a`. */
void adabco_scale(size_t count, double weight, const double *a, double *out);

ADABCO_END_C

#endif
