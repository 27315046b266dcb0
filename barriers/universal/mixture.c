#include "mixture.h"

#include "../common/slack.h"

#include <string.h>

enum { NEWTON_LIMIT = 100 };

/* The rule leaves out, and errs by, about e^-DEPTH of the integral. */
static const double DEPTH = 30;

/* In t = log r, the log-density has slope shape - r slack, and curvature -sharpness. */
typedef struct {
    double r, shape, sharpness;
} Peak;

AdabcoStatus mixture_create(AdabcoContext *context, Mixture *mixture) {
    const size_t dim = context->body->dim;
    mixture->rest = adabco_doubles(context, MOST_RADII * (dim < MOST_PROXIES ? dim : MOST_PROXIES));
    mixture->work = adabco_doubles(context, dim);
    return proxies_create(context, dim, &mixture->proxies);
}

ADABCO_KERNEL static Peak peak_at(size_t dim, const double *sizes, double slack, double r) {
    double shape = 1;
    double sharpness = r * slack;
#pragma omp simd reduction(+ : shape, sharpness)
    for (size_t i = 0; i < dim; i++) {
        const double u = r * sizes[i];
        const Langevin at = langevin(u);
        const double lost = u * langevin_depth(u, at);
        shape += 1 - lost;
        sharpness += lost - u * u * at.variance;
    }
    return (Peak){r, shape, sharpness};
}

/* Within a standard deviation of the mode, by Newton's method on log(shape / (r slack)). */
static Peak find_peak(size_t dim, const double *sizes, double slack) {
    double least = fmax((double)dim + 1, 1 / slack);
    double most = ((double)dim + 1) / slack;
    Peak peak = peak_at(dim, sizes, slack, least);
    for (int iteration = 0; iteration < NEWTON_LIMIT; iteration++) {
        const double balance = peak.r * slack;
        const double slope = peak.shape - balance;
        if (slope * slope < 0.25 * peak.sharpness) {
            break;
        }
        *(slope > 0 ? &least : &most) = peak.r;
        const double next =
            peak.r * pow(peak.shape / balance, peak.shape / (slope + peak.sharpness));
        peak = peak_at(dim, sizes, slack, next > least && next < most ? next : sqrt(least * most));
    }
    return peak;
}

/* The sum of |x| - (h - softness): what the slack gains when |x| is rounded off. */
ADABCO_KERNEL static double rounded_off(size_t dim, const double *sizes, double softness,
                                        double *terms) {
#pragma omp simd
    for (size_t i = 0; i < dim; i++) {
        const double x = sizes[i];
        terms[i] = x / (x + softness + sqrt(x * x + softness * softness));
    }
    /* A plain sum's error would be multiplied by n. */
    return 2 * softness * ((double)dim - l1_slack(dim, (double)dim, terms));
}

/* Consecutive nodes of the rule. */
typedef struct {
    double t[BATCH], r[BATCH]; /* r = peak.r e^t */
    double sums[BATCH]; /* over the coordinates, of log(sinh(r x) / (r x)) - r (h - softness) */
    double curvature[MOST_PROXIES][BATCH];

    /* The same for every batch. */
    double h[MOST_PROXIES];
    double lag[MOST_PROXIES]; /* h^2/x - h */
    double rounded;           /* the sum of x - (h - softness), by the proxies' shares */
} Batch;

static void soften(const Proxies *proxies, double softness, Batch *batch) {
    batch->rounded = 0;
    for (size_t p = 0; p < proxies->count; p++) {
        const double x = proxies->points[p];
        const double h = batch->h[p] = sqrt(x * x + softness * softness);
        batch->lag[p] = x > 0 ? softness * softness * h / (x * (h + x)) : 0;
        batch->rounded += proxies->shares[p] * 2 * softness * x / (x + softness + h);
    }
}

/* Fills in a batch from its r, and writes its rests after those of the earlier nodes. */
ADABCO_KERNEL static void tabulate(const Mixture *mixture, Batch *batch) {
    const Proxies *proxies = &mixture->proxies;
    double factors[MOST_PROXIES * BATCH];
    for (size_t p = 0; p < proxies->count; p++) {
        const double x = proxies->points[p];
        const double h = batch->h[p];
        const double lag = batch->lag[p];
        double *rest = mixture->rest + p * MOST_RADII + mixture->count;
        double *curvature = batch->curvature[p];
#pragma omp simd
        for (size_t j = 0; j < BATCH; j++) {
            const double r = batch->r[j];
            const Langevin at = langevin(r * x);
            curvature[j] = r * h * r * h * at.variance;
            rest[j] =
                r * x > LANGEVIN_FAR ? r * lag - curvature[j] : r * h * (r * h * at.ratio - 1);
            factors[p * BATCH + j] = inverse_damped_transform(r * x, at);
        }
    }
#pragma omp simd
    for (size_t k = 0; k < proxies->count * BATCH; k++) {
        factors[k] = log(factors[k]);
    }
    adabco_scale(BATCH, batch->rounded, batch->r, batch->sums);
    for (size_t p = 0; p < proxies->count; p++) {
#pragma omp simd
        for (size_t j = 0; j < BATCH; j++) {
            batch->sums[j] -= proxies->shares[p] * factors[p * BATCH + j];
        }
    }
}

/* Appends a tabulated batch, with the logarithms of its weights in place of its sums. */
ADABCO_KERNEL static void append(Mixture *mixture, const Batch *batch, double peak) {
    double *weights = mixture->probability + mixture->count;
    double *deviation = mixture->deviation + mixture->count;
#pragma omp simd
    for (size_t j = 0; j < BATCH; j++) {
        weights[j] = exp(batch->sums[j] > -700 ? batch->sums[j] : -700);
        deviation[j] = batch->r[j] - peak;
    }
    for (size_t p = 0; p < mixture->proxies.count; p++) {
        mixture->mean_curvature[p] += average(BATCH, weights, batch->curvature[p]);
        mixture->mean_rest[p] +=
            average(BATCH, weights, mixture->rest + p * MOST_RADII + mixture->count);
    }
    mixture->count += BATCH;
}

/* The step resolves the frequencies of a gamma density as sharp as the peak. Besides, where n
 * factors 1 - exp(-2 r x) cut the density off, at 2 r x = log n, it is bounded only within
 * pi / (2 log n) of the real axis. */
static double choose_step(size_t dim, Peak peak, double largest) {
    const double strip = atan2(M_PI_2, fmin(log((double)dim + 2), 2 * peak.r * largest));
    return 2 * M_PI / fmax(8.5 * sqrt(peak.sharpness) + 14, DEPTH / strip);
}

/* Walks from the peak in each direction until the density is negligible. Leaves r - peak.r as the
 * deviations, and the weights and their sums unnormalised. */
static bool place_nodes(Mixture *mixture, Peak peak, double step, double rounded_slack) {
    const double power = (double)mixture->proxies.dim + 1;
    Batch batch;
    soften(&mixture->proxies, mixture->softness, &batch);
    double at_peak = 0;
    int first = -BATCH / 2;
    for (mixture->count = 0; mixture->count < MOST_RADII;) {
        for (int j = 0; j < BATCH; j++) {
            batch.t[j] = (first + j) * step;
            batch.r[j] = peak.r * exp(batch.t[j]);
        }
        tabulate(mixture, &batch);
        at_peak = mixture->count == 0 ? batch.sums[BATCH / 2] : at_peak;
        for (int j = 0; j < BATCH; j++) {
            batch.sums[j] += power * batch.t[j] - rounded_slack * (batch.r[j] - peak.r) - at_peak;
        }
        append(mixture, &batch, peak.r);
        if (first > -BATCH) { /* the Hessian weighs the right tail by r^2 */
            const bool more = batch.sums[BATCH - 1] + 2 * batch.t[BATCH - 1] > -DEPTH;
            first = more ? first + BATCH : -BATCH / 2 - BATCH;
        } else if (batch.sums[0] > -DEPTH) {
            first -= BATCH;
        } else {
            mixture->log_volume = power * log(peak.r / power) - (peak.r * rounded_slack - power) +
                                  at_peak + log(step);
            return true;
        }
    }
    return false;
}

AdabcoStatus mixture_integrate(AdabcoContext *context, Mixture *mixture, const double *sizes,
                               double largest, double slack) {
    Proxies *proxies = &mixture->proxies;
    const Peak peak = find_peak(proxies->dim, sizes, slack);
    /* The density falls at least as fast as a gamma density of that shape. */
    const double farthest = peak.r * (1 + (9 * sqrt(peak.shape) + DEPTH) / peak.shape);
    mixture->softness = M_PI / peak.r;
    proxies_choose(proxies, sizes, largest, M_PI / farthest);
    memset(mixture->mean_rest, 0, proxies->count * sizeof(double));
    memset(mixture->mean_curvature, 0, proxies->count * sizeof(double));
    const bool ended =
        place_nodes(mixture, peak, choose_step(proxies->dim, peak, largest),
                    slack + rounded_off(proxies->dim, sizes, mixture->softness, mixture->work));
    const double total = adabco_sum(mixture->count, mixture->probability);
    if (!ended || !isfinite(total)) {
        return adabco_fail(context, "the universal barrier's integral did not converge");
    }
    mixture->log_volume += log(total);
    adabco_scale(mixture->count, 1 / total, mixture->probability, mixture->probability);
    adabco_scale(proxies->count, 1 / total, mixture->mean_rest, mixture->mean_rest);
    adabco_scale(proxies->count, 1 / total, mixture->mean_curvature, mixture->mean_curvature);
    const double shift = adabco_dot(mixture->count, mixture->probability, mixture->deviation);
    mixture->mean = peak.r + shift;
    for (size_t row = 0; row < mixture->count; row++) {
        mixture->deviation[row] -= shift;
    }
    return ADABCO_OK;
}
