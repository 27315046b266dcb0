/* By symmetry, every barrier on a classical body starts at its centre, and a point lies halfway
 * from there to the boundary. Elsewhere barriers start at different points, so a point is a random
 * mixture of extreme points, which depend on the set alone and not on how it is written. */
#include "seeded_points.h"

#include <string.h>

enum { MIXED = 4, MOST_EXTREMES = 64 };

/* A few extreme points may share a facet. This much of the centre keeps their mixture inside. */
static const double CENTER_SHARE = 0.1;

static bool is_symmetric(const AdabcoBody *body) {
    bool parts = body->part_count > 0 && !body->intersects;
    for (size_t k = 0; parts && k < body->part_count; k++) {
        parts = is_symmetric(body->parts[k].body);
    }
    return parts || (body->shape & ~(unsigned)ADABCO_POLYTOPE) != 0;
}

/* Point 0 mixes the first `mixed` extreme points, and any other one as many of all `count`. */
static void mix_extremes(const AdabcoContext *context, const double *extremes, size_t count,
                         size_t mixed, size_t index, double *out) {
    const AdabcoBody *body = context->body;
    AdabcoRandom random;
    adabco_random_start(&random, context->seed, context->replicate, "loss mixtures");
    memset(out, 0, body->dim * sizeof *out);
    double total = 0;
    for (size_t k = 0; k < mixed; k++) {
        const uint64_t position = 2 * (index * MIXED + k);
        const double weight = -log(adabco_uniform(&random, position));
        const size_t chosen =
            index == 0 ? k : (size_t)(adabco_uniform(&random, position + 1) * (double)count);
        adabco_add_scaled(body->dim, out, weight, extremes + chosen * body->dim, out);
        total += weight;
    }
    adabco_add_scaled(body->dim, out, -total, body->center, out);
    adabco_body_flatten(body, out);
    adabco_add_scaled(body->dim, body->center, (1 - CENTER_SHARE) / total, out, out);
}

AdabcoStatus seeded_points(AdabcoContext *context, size_t first, size_t count, double *out) {
    const AdabcoBody *body = context->body;
    const size_t dim = body->dim;
    if (count == 0 || is_symmetric(body)) {
        for (size_t k = 0; k < count; k++, out += dim) {
            seeded_direction(context, "loss points", first + k, out);
            const double chord = adabco_body_chord(context, body->center, out);
            adabco_add_scaled(dim, body->center, chord / 2, out, out);
        }
        return ADABCO_OK;
    }
    /* On a large polytope each extreme point is a costly linear program. */
    const size_t mixed = affords_supports(body, MIXED) ? MIXED : 2;
    const size_t needed = first + count == 1                      ? mixed
                          : affords_supports(body, MOST_EXTREMES) ? MOST_EXTREMES
                                                                  : 2 * mixed;
    double *extremes = adabco_doubles(context, needed * dim);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t k = 0; k < needed; k++) {
        double bound = 0;
        seeded_direction(context, "loss extremes", k, out);
        ADABCO_TRY(adabco_body_support(context, out, &bound, extremes + k * dim));
    }
    for (size_t k = 0; k < count; k++) {
        mix_extremes(context, extremes, needed, mixed, first + k, out + k * dim);
    }
    adabco_release(context, extremes);
    return ADABCO_OK;
}
