/* Seeded points of the body, which favour no learner's starting point. */
#ifndef LOSSES_SEEDED_POINTS_H
#define LOSSES_SEEDED_POINTS_H

#include "common.h"

/* Writes points `first` to `first + count - 1`, one after another. Point 0 is the same whatever
 * else is drawn. */
AdabcoStatus seeded_points(AdabcoContext *context, size_t first, size_t count, double *out);

#endif
