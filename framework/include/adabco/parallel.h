/* Loops over long vectors, shared among the run's threads (the key `threads`).
 *
 * A loop is cut into ranges that depend on its length alone, and their results are joined in order,
 * so numbers do not depend on the threads. The kernels of <adabco/kernel.h> already do this. */
#ifndef ADABCO_PARALLEL_H
#define ADABCO_PARALLEL_H

#include <adabco/status.h>
#include <stddef.h>

ADABCO_BEGIN_C

enum {
    ADABCO_SHORTEST_SPLIT = 1 << 15, /* a shorter loop is one range */
    ADABCO_MOST_RANGES = 64,
    ADABCO_RANGE_MULTIPLE = 512 /* of which each range's `first` is one */
};

/* Handles `count` indices from `first` on, which are range number `range`. Other threads handle
 * other ranges at the same time, so it must not use the context but to read it. */
typedef double AdabcoRangeFunction(const void *arguments, size_t range, size_t first, size_t count);

/* Calls the function on ranges that cover the indices below `count`, and returns their number.
 * `results` receives what each call returned. */
size_t adabco_parallel_for(size_t count, AdabcoRangeFunction *function, const void *arguments,
                           double results[ADABCO_MOST_RANGES]);

/* The same, for the sum of the results. A short loop costs only the call of the function. */
static inline double adabco_parallel_sum(size_t count, AdabcoRangeFunction *function,
                                         const void *arguments) {
    if (count < ADABCO_SHORTEST_SPLIT) {
        return function(arguments, 0, 0, count);
    }
    double results[ADABCO_MOST_RANGES], sum = 0;
    const size_t ranges = adabco_parallel_for(count, function, arguments, results);
    for (size_t k = 0; k < ranges; k++) {
        sum += results[k];
    }
    return sum;
}

/* The same for loops with two results, which are added over the ranges, or else the least is taken
 * of each. */
typedef struct {
    double first, second;
} AdabcoPair;

typedef AdabcoPair AdabcoPairFunction(const void *arguments, size_t first, size_t count);
typedef enum { ADABCO_JOIN_SUM, ADABCO_JOIN_LEAST } AdabcoJoin;

AdabcoPair adabco_parallel_long_pair(size_t count, AdabcoPairFunction *function,
                                     const void *arguments, AdabcoJoin join);

static inline AdabcoPair adabco_parallel_pair(size_t count, AdabcoPairFunction *function,
                                              const void *arguments, AdabcoJoin join) {
    return count < ADABCO_SHORTEST_SPLIT
               ? function(arguments, 0, count)
               : adabco_parallel_long_pair(count, function, arguments, join);
}

ADABCO_END_C

#endif
