#include "safeguard.h"

#include "../compare.h"

static const double CHANCE = 0.25;
static const double SIGNIFICANCE = 2.5; /* standard errors */

double safeguard_chance(const Safeguard *guard) {
    return guard->level > guard->first_level ? CHANCE : 0;
}

void safeguard_observe(Safeguard *guard, double value) {
    if (guard->plays == 0) { /* the first round is at x_1 */
        guard->first_level = value;
        guard->plays = 1;
    }
    guard->level += 3 / (guard->rounds++ + 3) * (value - guard->level);
}

bool safeguard_compare(Safeguard *guard, double feedback, double baseline) {
    guard->first_level += 3 / (guard->plays++ + 3) * (feedback - guard->first_level);
    const double difference = baseline - feedback;
    guard->difference_sum += difference;
    guard->difference_squares += difference * difference;
    const bool confirmed = guard->difference_sum * guard->difference_sum >
                           SIGNIFICANCE * SIGNIFICANCE * guard->difference_squares;
    if (guard->difference_sum > 0 && !confirmed) {
        return false;
    }
    const bool retreats = guard->difference_sum > 0;
    guard->difference_sum = guard->difference_squares = 0;
    if (retreats) {
        guard->level = guard->first_level;
    }
    return retreats;
}
