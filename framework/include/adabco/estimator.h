/* The number that multiplies a direction in a one-point estimate of the gradient,
 *
 *     g = (n / delta) r F^-T u,    r = feedback - baseline.
 *
 * Since u and -u are equally likely, any baseline that is known before the round leaves g unbiased,
 * and a good one removes most of its variance. */
#ifndef ADABCO_ESTIMATOR_H
#define ADABCO_ESTIMATOR_H

#include <adabco/body.h>
#include <adabco/parts.h>
#include <adabco/random.h>

ADABCO_BEGIN_C

/* Plain numbers: its owner saves it with ADABCO_KEEP, and may change the weights at any time. */
typedef struct {
    int kind;               /* an ADABCO_BASELINE_ choice */
    double baseline_weight; /* of the latest round in each running mean; early rounds get more */
    double variance_weight;
    double baseline;
    double variance;  /* V, the running mean of r^2 */
    double rounds;    /* so far */
    double residuals; /* the rounds that had a baseline, if one was wanted */
} AdabcoEstimator;

AdabcoEstimator adabco_estimator_start(int kind);

/* Takes a round's feedback and gives r. With a baseline, the first round's r is 0. */
double adabco_estimator_residual(AdabcoEstimator *estimator, double feedback);

/* For rules without a metric: writes a direction v within the affine hull, and returns the length
 * l for which u = v / l has E[u u'] = I / n. `directions` is an ADABCO_DIRECTIONS_ choice; u is
 * uniform on the unit sphere unless it is SIGNS. Give the round as the index. */
double adabco_draw_direction(const AdabcoBody *body, AdabcoRandom *random, int directions,
                             uint64_t index, double *direction);

ADABCO_END_C

#endif
