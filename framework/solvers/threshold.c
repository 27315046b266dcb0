#include "solvers/threshold.h"

#include <math.h>

#include <adabco/kernel.h>

/* Michelot's method, which is Newton's on a convex, piecewise linear function of the depth. */
ADABCO_KERNEL Threshold threshold_find(size_t count, const double *values, bool magnitudes,
                                       double total) {
    const double mirror = magnitudes ? -1 : 1;
    double top = -INFINITY;
#pragma omp simd reduction(max : top)
    for (size_t i = 0; i < count; i++) {
        const double image = mirror * values[i], value = image > values[i] ? image : values[i];
        top = value > top ? value : top;
    }
    double depth = total;
    for (size_t before = count + 1;;) {
        double sum = 0, above = 0;
#pragma omp simd reduction(+ : sum, above)
        for (size_t i = 0; i < count; i++) {
            const double image = mirror * values[i];
            const double drop = top - (image > values[i] ? image : values[i]);
            sum += drop < depth ? drop : 0.0;
            above += drop < depth ? 1.0 : 0.0;
        }
        depth = (total + sum) / above;
        if ((size_t)above >= before) {
            return (Threshold){top, depth};
        }
        before = (size_t)above;
    }
}

void threshold_weighted(size_t dim, const double *weights, bool signed_sizes, double total,
                        double *x) {
    double tau = -INFINITY;
    for (;;) {
        double sum = 0, rate = 0;
        for (size_t i = 0; i < dim; i++) {
            const double size = signed_sizes ? x[i] : fabs(x[i]);
            if (size * weights[i] > tau) {
                sum += size;
                rate += 1 / weights[i];
            }
        }
        const double next = (sum - total) / rate;
        if (!(next > tau)) {
            break;
        }
        tau = next;
    }
    for (size_t i = 0; i < dim; i++) {
        const double size = fmax(0, (signed_sizes ? x[i] : fabs(x[i])) - tau / weights[i]);
        x[i] = signed_sizes ? size : copysign(size, x[i]);
    }
}
