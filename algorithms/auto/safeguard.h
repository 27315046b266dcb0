/* Where the noise grows with the distance from the start, as in fitting a model to data, long steps
 * feed on themselves, and gradients are too noisy to lead back. Values show it at once. So while
 * the iterate seems worse than x_1, some rounds play x_1, and if they confirm it the iterate
 * retreats. */
#ifndef ALGORITHMS_AUTO_SAFEGUARD_H
#define ALGORITHMS_AUTO_SAFEGUARD_H

#include <stdbool.h>

/* Plain numbers, all of which are saved. Start it zeroed. */
typedef struct {
    double level, rounds;      /* the loss at the iterate, over the last third or so of the run */
    double first_level, plays; /* the loss at x_1 */
    double difference_sum, difference_squares; /* sums of the baseline less the feedback at x_1 */
} Safeguard;

/* The probability with which the next round plays x_1. */
double safeguard_chance(const Safeguard *guard);

/* Takes an exploring round's feedback, less the cost of exploring. */
void safeguard_observe(Safeguard *guard, double value);

/* Takes the feedback at x_1, and returns whether to retreat. */
bool safeguard_compare(Safeguard *guard, double feedback, double baseline);

#endif
