#include "run/noise.h"

#include <math.h>

AdabcoStatus noise_start(AdabcoContext *context, LossSettings *settings, Noise *noise) {
    if (settings->noise_law == NOISE_STUDENT && isnan(settings->noise_degrees)) {
        settings->noise_degrees = 3;
    } else if (settings->noise_law != NOISE_STUDENT && !isnan(settings->noise_degrees)) {
        return adabco_reject(context, "loss.noise_degrees needs loss.noise_law: student");
    }
    noise->law = (NoiseLaw)settings->noise_law;
    noise->deviation = settings->noise;
    noise->degrees = settings->noise_degrees;
    adabco_random_start(&noise->sizes, context->seed, context->replicate, "noise");
    adabco_random_start(&noise->angles, context->seed, context->replicate, "noise angles");
    return ADABCO_OK;
}

/* Each law with tails is one coordinate of a round law in the plane, whose radius has a closed
 * form: Box and Muller's method, and Bailey's for Student's t, whose variance is v / (v - 2). */
double noise_draw(Noise *noise, uint64_t position) {
    const double uniform = adabco_uniform(&noise->sizes, position);
    if (noise->law == NOISE_UNIFORM) {
        return NOISE_REACH * noise->deviation * (2 * uniform - 1);
    }
    const double gaussian = -2 * log(uniform);
    const double square = noise->law == NOISE_GAUSSIAN
                              ? gaussian
                              : (noise->degrees - 2) * expm1(gaussian / noise->degrees);
    return noise->deviation * sqrt(square) *
           cos(2 * M_PI * adabco_uniform(&noise->angles, position));
}
