/* fmin and fmax are library calls, which show in a round of a few hundred nanoseconds. */
#ifndef ALGORITHMS_COMPARE_H
#define ALGORITHMS_COMPARE_H

static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline double clamp(double value, double least, double most) {
    return lesser(greater(value, least), most);
}

/* The weight of the count-th number in a running mean: the plain mean until that falls to `least`.
 */
static inline double mean_weight(double count, double least) {
    return count * least < 1 ? 1 / count : least;
}

#endif
