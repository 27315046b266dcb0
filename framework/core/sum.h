/* A sum of many doubles that carries its own rounding error (Knuth's two-sum). Unlike a long
 * double, it has the same bytes and the same value on every CPU, so a checkpoint may hold it. */
#ifndef CORE_SUM_H
#define CORE_SUM_H

typedef struct {
    double rounded, error;
} CompensatedSum;

static inline void sum_add(CompensatedSum *sum, double term) {
    const double rounded = sum->rounded + term, absorbed = rounded - sum->rounded;
    sum->error += (sum->rounded - (rounded - absorbed)) + (term - absorbed);
    sum->rounded = rounded;
}

static inline double sum_value(CompensatedSum sum) {
    return sum.rounded + sum.error;
}

#endif
