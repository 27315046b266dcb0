#include <adabco/kernel.h>
#include <stdbool.h>

/* One running sum waits on each addition, so a long vector is summed in four parts at once. */
static inline size_t quarter_of(size_t count) {
    return count / 16 * 4;
}

static inline double term(bool distance, double a, double b) {
    return distance ? (a - b) * (a - b) : a * b;
}

__attribute__((always_inline)) static inline double sum_terms(bool distance, size_t count,
                                                              const double *a, const double *b) {
    const size_t quarter = quarter_of(count);
    double sum = 0;
    if (quarter > 0) {
        double first = 0, second = 0, third = 0, fourth = 0;
#pragma omp simd reduction(+ : first, second, third, fourth)
        for (size_t i = 0; i < quarter; i++) {
            first += term(distance, a[i], b[i]);
            second += term(distance, a[quarter + i], b[quarter + i]);
            third += term(distance, a[2 * quarter + i], b[2 * quarter + i]);
            fourth += term(distance, a[3 * quarter + i], b[3 * quarter + i]);
        }
        sum = (first + second) + (third + fourth);
    }
    for (size_t i = 4 * quarter; i < count; i++) {
        sum += term(distance, a[i], b[i]);
    }
    return sum;
}

ADABCO_KERNEL static double dot(size_t count, const double *a, const double *b) {
    return sum_terms(false, count, a, b);
}

/* The last loop of sum_terms alone, which starts in half the time. */
ADABCO_KERNEL static double short_dot(size_t count, const double *a, const double *b) {
    double sum = 0;
    for (size_t i = 0; i < count % 16; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

ADABCO_KERNEL static double squared_distance(size_t count, const double *a, const double *b) {
    return sum_terms(true, count, a, b);
}

ADABCO_KERNEL static double sum_entries(size_t count, const double *a) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++) {
        sum += a[i];
    }
    return sum;
}

ADABCO_KERNEL static double sum_logs(size_t count, const double *a) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++) {
        sum += log(a[i]);
    }
    return sum;
}

ADABCO_KERNEL static void add_scaled(size_t count, const double *a, double weight, const double *b,
                                     double *out) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        out[i] = a[i] + weight * b[i];
    }
}

ADABCO_KERNEL static void scale(size_t count, double weight, const double *a, double *out) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        out[i] = weight * a[i];
    }
}

typedef enum { DOT, SQUARED_DISTANCE, SUM, SUM_LOGS, ADD_SCALED, SCALE } Kernel;

/* A call of one of those on a long vector. */
typedef struct {
    Kernel kernel;
    const double *a, *b;
    double weight, *out;
} Call;

static double call_on_range(const void *arguments, size_t range, size_t first, size_t count) {
    (void)range;
    const Call *call = arguments;
    const double *a = call->a + first;
    switch (call->kernel) {
    case DOT:
        return dot(count, a, call->b + first);
    case SQUARED_DISTANCE:
        return squared_distance(count, a, call->b + first);
    case SUM:
        return sum_entries(count, a);
    case SUM_LOGS:
        return sum_logs(count, a);
    case ADD_SCALED:
        add_scaled(count, a, call->weight, call->b + first, call->out + first);
        return 0;
    default:
        scale(count, call->weight, a, call->out + first);
        return 0;
    }
}

/* Not inlined, so that a short vector's call needs no stack frame. */
__attribute__((noinline)) static double share(Kernel kernel, size_t count, const double *a,
                                              const double *b, double weight, double *out) {
    return adabco_parallel_sum(count, call_on_range, &(Call){kernel, a, b, weight, out});
}

static bool is_long(size_t count) {
    return count >= ADABCO_SHORTEST_SPLIT;
}

double adabco_dot(size_t count, const double *a, const double *b) {
    if (quarter_of(count) == 0) {
        return short_dot(count, a, b);
    }
    return is_long(count) ? share(DOT, count, a, b, 0, NULL) : dot(count, a, b);
}

double adabco_squared_distance(size_t count, const double *a, const double *b) {
    return is_long(count) ? share(SQUARED_DISTANCE, count, a, b, 0, NULL)
                          : squared_distance(count, a, b);
}

double adabco_norm(size_t count, const double *a) {
    return sqrt(adabco_dot(count, a, a));
}

double adabco_sum(size_t count, const double *a) {
    return is_long(count) ? share(SUM, count, a, NULL, 0, NULL) : sum_entries(count, a);
}

double adabco_sum_logs(size_t count, const double *a) {
    return is_long(count) ? share(SUM_LOGS, count, a, NULL, 0, NULL) : sum_logs(count, a);
}

void adabco_add_scaled(size_t count, const double *a, double weight, const double *b, double *out) {
    if (is_long(count)) {
        share(ADD_SCALED, count, a, b, weight, out);
    } else {
        add_scaled(count, a, weight, b, out);
    }
}

void adabco_scale(size_t count, double weight, const double *a, double *out) {
    if (is_long(count)) {
        share(SCALE, count, a, NULL, weight, out);
    } else {
        scale(count, weight, a, out);
    }
}
