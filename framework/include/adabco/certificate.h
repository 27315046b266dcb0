/* The part of a regret certificate that any iterates x_t have, however they were chosen. Round t
 * adds the estimated loss
 *
 *     l_t(x) = g_t . x + sigma_t |x - x_t|^2 / 2,
 *
 * where sigma_t is the loss's strong convexity, or 0. The certificate bounds
 *
 *     l_1(x_1) + ... + l_t(x_t) - min over K of (l_1 + ... + l_t).
 *
 * If each g_t is an unbiased gradient of a smoothed loss, then this plus the bias of smoothing
 * bounds the regret, in the mean. The framework saves certificates in checkpoints. */
#ifndef ADABCO_CERTIFICATE_H
#define ADABCO_CERTIFICATE_H

#include <adabco/leader.h>

ADABCO_BEGIN_C

typedef struct AdabcoCertificate AdabcoCertificate;

AdabcoStatus adabco_certificate_create(AdabcoContext *context, AdabcoGeometry *geometry,
                                       AdabcoCertificate **certificate);

/* Adds l_t with x_t = x and g_t = weight F^-T u, for the metric's draw. Call it before the update
 * that ends that draw. */
void adabco_certificate_add(AdabcoCertificate *certificate, AdabcoMetric *metric, const double *x,
                            double weight, double sigma);

/* The same for any g_t, or NULL for 0. */
void adabco_certificate_add_gradient(AdabcoCertificate *certificate, const double *gradient,
                                     const double *x, double sigma);

/* A round is cut when the chord makes its radius t less than the delta of the smoothed loss. Its
 * estimate is then biased, and this adds the price,
 *
 *     n * error * max over w in K of |F^-T u . (x - w)|.
 *
 * `error` bounds the change, from radius delta to radius t, in the loss's central difference
 * quotient along d = F u: 2 L |d| for a Lipschitz loss, and delta d'Hd / 2 for a smooth one. */
AdabcoStatus adabco_certificate_add_cut(AdabcoContext *context, AdabcoCertificate *certificate,
                                        AdabcoMetric *metric, const double *x, double error);

/* The bound, with the price of cut rounds. `x` is any point of K, and best the latest iterate. It
 * changes nothing that later rounds depend on. */
AdabcoStatus adabco_certificate_estimated_regret(AdabcoContext *context,
                                                 AdabcoCertificate *certificate, const double *x,
                                                 double *bound);

ADABCO_END_C

#endif
