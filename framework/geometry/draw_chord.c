/* The length of a draw and the body's chord along it, with as few passes over it as possible. */
#include "domains/derived/derived.h"
#include "domains/ellipsoid.h"
#include "geometry/metric.h"

#include <adabco/kernel.h>

static DrawFacts facts_of(AdabcoMetric *metric) {
    const FusedOperations *fused = metric->factor->operations->fused;
    return fused && metric->drawn ? fused->facts(metric->factor) : (DrawFacts){.square = NAN};
}

double adabco_metric_known_square(AdabcoMetric *metric) {
    return facts_of(metric).square;
}

typedef struct {
    const AdabcoBody *box;
    const double *x, *sizes, *entries;
} BoxDraw;

/* The callers' constant `ones` makes two loops of one. */
static inline double steepest_rate(bool ones, const BoxDraw *draw, size_t first, size_t count) {
    const size_t at = draw->box->uniform ? 0 : first; /* equal limits stay in cache */
    const double *lower = draw->box->lower + at, *upper = draw->box->upper + at;
    const double *x = draw->x + first, *sizes = draw->sizes + first;
    const double *entries = ones ? NULL : draw->entries + first;
    double steepest = 0;
#pragma omp simd reduction(max : steepest)
    for (size_t i = 0; i < count; i++) {
        const double above = upper[i] - x[i], below = x[i] - lower[i];
        const double rate =
            fabs(sizes[i] * (ones ? 1 : entries[i]) / (above < below ? above : below));
        steepest = rate > steepest ? rate : steepest;
    }
    return steepest;
}

/* The least ratio of a coordinate's distance from its nearer limit to its size. */
ADABCO_KERNEL static AdabcoPair longest_step(const void *arguments, size_t first, size_t count) {
    const BoxDraw *draw = arguments;
    return (AdabcoPair){.first = 1 / (draw->entries ? steepest_rate(false, draw, first, count)
                                                    : steepest_rate(true, draw, first, count))};
}

double adabco_metric_chord(const AdabcoContext *context, AdabcoMetric *metric, const double *x) {
    const AdabcoBody *body = context->body;
    const DrawFacts facts = facts_of(metric);
    if (facts.sizes && body->lower) {
        const BoxDraw draw = {body, x, facts.sizes, facts.entries};
        return adabco_parallel_pair(body->dim, longest_step, &draw, ADABCO_JOIN_LEAST).first /
               facts.unit;
    }
    if (facts.axis == x && body->shape == ADABCO_ELLIPSOID && body->radius > 0) {
        return sphere_exit(facts.square, fabs(facts.along),
                           body->radius * body->radius - facts.axis_square);
    }
    if (!body->operations->chord && !body->operations->chords) {
        return derived_rough_chord(context, x, adabco_metric_direction(metric));
    }
    double forward = 0, backward = 0;
    adabco_body_chords(context, x, adabco_metric_direction(metric), &forward, &backward);
    return fmin(forward, backward);
}
