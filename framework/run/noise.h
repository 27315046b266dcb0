/* Noise of mean 0, keyed by position. */
#ifndef RUN_NOISE_H
#define RUN_NOISE_H

#include "job/settings.h"

#include <adabco/random.h>

/* Uniform noise reaches this many standard deviations. */
#define NOISE_REACH 1.7320508075688772

typedef struct {
    NoiseLaw law;
    double deviation, degrees;
    AdabcoRandom sizes, angles;
} Noise;

/* If so, C bounds the root mean square of the feedback, and not its size. */
static inline bool noise_has_tails(const LossSettings *settings) {
    return settings->noise > 0 && settings->noise_law != NOISE_UNIFORM;
}

/* Checks the keys, and writes back the default degrees of freedom. */
AdabcoStatus noise_start(AdabcoContext *context, LossSettings *settings, Noise *noise);

double noise_draw(Noise *noise, uint64_t position);

#endif
