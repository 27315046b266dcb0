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

/* Checks the keys, and writes back the default degrees of freedom. */
AdabcoStatus noise_start(AdabcoContext *context, LossSettings *settings, Noise *noise);

double noise_draw(Noise *noise, uint64_t position);

#endif
