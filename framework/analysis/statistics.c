#include "analysis/statistics.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

static const double CONFIDENCE = 0.95;

const Estimate NO_ESTIMATE = {NAN, NAN, NAN};

/* Welford's update, with no square that could overflow or vanish. */
void moments_add(Moments *moments, double sample) {
    const double deviation = sample - moments->mean, count = (double)++moments->count;
    moments->mean += deviation / count;
    moments->spread = hypot(moments->spread, deviation * sqrt((count - 1) / count));
}

Moments moments_of(size_t count, const double *values) {
    Moments moments = {0};
    for (size_t i = 0; i < count; i++) {
        moments_add(&moments, values[i]);
    }
    return moments;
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
    const double margin = factor * (moments->spread / sqrt(count * (count - 1)));
    return (Estimate){mean, mean - margin, mean + margin};
}

Estimate moments_estimate(const Moments *moments) {
    return moments_estimate_with(moments, interval_factor(moments->count));
}

int compare_numbers(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static double quantile(size_t count, const double *sorted, double share) {
    const double place = share * (double)(count - 1);
    const size_t below = (size_t)place, above = below + 1 < count ? below + 1 : below;
    return sorted[below] + (place - (double)below) * (sorted[above] - sorted[below]);
}

Estimate quantile_estimate(size_t count, double *values, double tail) {
    if (!count || isnan(moments_of(count, values).mean)) {
        return NO_ESTIMATE;
    }
    qsort(values, count, sizeof *values, compare_numbers);
    return (Estimate){quantile(count, values, 0.5), count > 1 ? quantile(count, values, tail) : NAN,
                      count > 1 ? quantile(count, values, 1 - tail) : NAN};
}

Moments paired_differences(const Samples *first, const Samples *second) {
    Moments moments = {0};
    for (size_t i = 0, j = 0; i < first->count && j < second->count;) {
        const size_t own = first->draws[i], other = second->draws[j];
        if (own == other) {
            moments_add(&moments, first->values[i] - second->values[j]);
        }
        i += own <= other;
        j += other <= own;
    }
    return moments;
}

static size_t next_draw(size_t count, const Term *terms) {
    size_t draw = SIZE_MAX;
    for (const Term *term = terms; term < terms + count; term++) {
        if (term->used < term->samples.count && term->samples.draws[term->used] < draw) {
            draw = term->samples.draws[term->used];
        }
    }
    return draw;
}

/* To first order, the error of a function g of means m_k of n_k samples is the sum over draws of
 * u = sum_k (dg/dm_k) (sample_k - m_k) / n_k. The u are independent, although the samples of one
 * draw are not. */
static Estimate delta_method(double value, size_t count, Term *terms) {
    bool replicated = true;
    for (Term *term = terms; term < terms + count; term++) {
        replicated = replicated && term->samples.count > 1;
        term->used = 0;
    }
    Moments errors = {0};
    for (size_t draw; replicated && (draw = next_draw(count, terms)) != SIZE_MAX;) {
        double error = 0;
        for (Term *term = terms; term < terms + count; term++) {
            const Samples *samples = &term->samples;
            if (term->used < samples->count && samples->draws[term->used] == draw) {
                error += term->derivative * (samples->values[term->used++] - term->mean) /
                         (double)samples->count;
            }
        }
        moments_add(&errors, error);
    }
    errors.spread *= (double)errors.count;
    const Estimate error = moments_estimate(&errors);
    const double margin = error.high - error.mean;
    return isfinite(value) ? (Estimate){value, value - margin, value + margin} : NO_ESTIMATE;
}

static double samples_mean(const Samples *samples) {
    return samples->count ? moments_of(samples->count, samples->values).mean : NAN;
}

Estimate ratio_estimate(const Samples *numerator, const Samples *denominator) {
    const double above = samples_mean(numerator), below = samples_mean(denominator);
    Term terms[] = {{.samples = *numerator, .mean = above, .derivative = 1 / below},
                    {.samples = *denominator, .mean = below, .derivative = -above / below / below}};
    return delta_method(above / below, 2, terms);
}

Estimate fit_exponent(size_t count, Term *terms) {
    Moments logarithms = {0};
    for (size_t k = 0; k < count; k++) {
        moments_add(&logarithms, log(terms[k].x));
    }
    double slope = logarithms.spread > 0 ? 0 : NAN;
    for (Term *term = terms; term < terms + count; term++) {
        const double weight =
            (log(term->x) - logarithms.mean) / (logarithms.spread * logarithms.spread);
        term->mean = samples_mean(&term->samples);
        term->derivative = weight / term->mean;
        slope += weight * log(term->mean);
    }
    return delta_method(slope, count, terms);
}
