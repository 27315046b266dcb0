#include "analysis/statistics.h"

#include <math.h>
#include <stdbool.h>

static const double CONFIDENCE = 0.95;

void moments_add(Moments *moments, double sample) {
    const double deviation = sample - moments->mean;
    moments->count++;
    moments->mean += deviation / (double)moments->count;
    moments->squares += deviation * (sample - moments->mean);
}

/* P(|t| <= sqrt(freedom) tan(angle)), a finite series in cos(angle) for whole degrees of freedom.
 */
static double student_probability(size_t freedom, double angle) {
    const bool odd = freedom % 2;
    const double cosine = cos(angle);
    double term = odd ? cosine : 1, sum = 0;
    for (size_t power = odd; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    return odd ? M_2_PI * (angle + sin(angle) * sum) : sin(angle) * sum;
}

double interval_factor(size_t count) {
    if (count < 2) {
        return NAN;
    }
    double low = 0, high = M_PI_2;
    for (int halving = 0; halving < 56; halving++) {
        const double middle = (low + high) / 2;
        *(student_probability(count - 1, middle) < CONFIDENCE ? &low : &high) = middle;
    }
    return sqrt((double)(count - 1)) * tan(high);
}

Estimate moments_estimate_with(const Moments *moments, double factor) {
    const double count = (double)moments->count;
    const double mean = moments->count ? moments->mean : NAN;
    const double margin = factor * sqrt(moments->squares / (count * (count - 1)));
    return (Estimate){mean, mean - margin, mean + margin};
}

Estimate moments_estimate(const Moments *moments) {
    return moments_estimate_with(moments, interval_factor(moments->count));
}

static double slope_weight(const Moments *logarithms, const Horizon *horizon) {
    return (log(horizon->rounds) - logarithms->mean) / logarithms->squares;
}

/* The slope is the sum of w_k log m_k. To first order its error is the mean over replicates of the
 * sum of w_k sample_k / m_k. Those sums are independent, although a replicate's runs at different
 * horizons share their random numbers and are not. */
Estimate fit_exponent(size_t count, const Horizon *horizons, size_t replicates) {
    Moments logarithms = {0};
    for (size_t k = 0; k < count; k++) {
        moments_add(&logarithms, log(horizons[k].rounds));
    }
    double slope = logarithms.squares > 0 ? 0 : NAN;
    for (size_t k = 0; k < count; k++) {
        slope += slope_weight(&logarithms, &horizons[k]) * log(horizons[k].mean);
    }
    if (!isfinite(slope)) {
        return (Estimate){NAN, NAN, NAN};
    }
    Moments influences = {0};
    for (size_t replicate = 0; replicate < replicates; replicate++) {
        double influence = 0;
        for (const Horizon *horizon = horizons; horizon < horizons + count; horizon++) {
            influence +=
                slope_weight(&logarithms, horizon) * horizon->samples[replicate] / horizon->mean;
        }
        moments_add(&influences, influence);
    }
    influences.mean = slope;
    return moments_estimate(&influences);
}
