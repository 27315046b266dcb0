#include "sampler.h"

#include <string.h>

enum { SETTLING_DRAWS = 6, MOST_WAYPOINTS = 2000, MOST_HALVINGS = 200 };

/* The overlap with which a sample serves a point, and with which it can still guide the next one.
 */
static const double SERVES = 0.5, GUIDES = 0.2;

AdabcoStatus sampler_create(AdabcoContext *context, Sampler *sampler) {
    const size_t n = sampler->means->n;
    const size_t pilot_size = n > 32 ? 64 * n : 2048;
    sampler->full_size = sampler->means->terms;
    sampler->pilot_size = pilot_size < sampler->full_size ? pilot_size : sampler->full_size;
    sampler->means->terms = sampler->pilot_size;
    sampler->anchor = adabco_doubles(context, sampler->length);
    sampler->point = adabco_doubles(context, sampler->length);
    sampler->waypoint = adabco_doubles(context, sampler->length);
    sampler->starts = adabco_doubles(context, SAMPLER_CHAINS * n);
    sampler->ends = adabco_doubles(context, SAMPLER_CHAINS * n);
    adabco_random_start(&sampler->random, context->seed, context->replicate, "barrier sample");
    return adabco_allocated(context);
}

static AdabcoStatus draw(AdabcoContext *context, Sampler *sampler) {
    ADABCO_TRY(sampler->operations->draw(context, sampler->owner));
    block_means_share(context, sampler->means, sampler->means->n, sampler->ends);
    sampler->drawn = true;
    return ADABCO_OK;
}

static double weigh(const AdabcoContext *context, Sampler *sampler, const double *point) {
    sampler->operations->weigh(context, sampler->owner, point);
    return sampler->overlap;
}

/* Moves the anchor to the point that was weighed last. */
static AdabcoStatus redraw(AdabcoContext *context, Sampler *sampler, const double *point,
                           size_t size) {
    if (sampler->operations->adapt) {
        ADABCO_TRY(sampler->operations->adapt(context, sampler->owner));
    }
    memmove(sampler->anchor, point, sampler->length * sizeof *point);
    memcpy(sampler->starts, sampler->ends, SAMPLER_CHAINS * sampler->means->n * sizeof(double));
    sampler->anchor_value += sampler->rise;
    sampler->means->terms = size;
    sampler->draws++;
    return draw(context, sampler);
}

AdabcoStatus sampler_load(AdabcoContext *context, Sampler *sampler) {
    if (!sampler->drawn) {
        ADABCO_TRY(draw(context, sampler));
    }
    while (sampler->draws < SETTLING_DRAWS) {
        weigh(context, sampler, sampler->anchor);
        ADABCO_TRY(redraw(context, sampler, sampler->anchor, sampler->pilot_size));
    }
    weigh(context, sampler, sampler->point);
    return ADABCO_OK;
}

/* Weighs a waypoint between the anchor and the point, as far on as the sample can guide. */
static bool find_waypoint(const AdabcoContext *context, Sampler *sampler) {
    memcpy(sampler->waypoint, sampler->point, sampler->length * sizeof(double));
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        for (size_t i = 0; i < sampler->length; i++) {
            sampler->waypoint[i] = (sampler->waypoint[i] + sampler->anchor[i]) / 2;
        }
        if (weigh(context, sampler, sampler->waypoint) >= GUIDES) {
            return true;
        }
    }
    return false;
}

AdabcoStatus sampler_resample(AdabcoContext *context, Sampler *sampler, bool settled,
                              bool *changed) {
    if (sampler->overlap >= SERVES) {
        *changed = settled && sampler->means->terms < sampler->full_size;
        return *changed ? redraw(context, sampler, sampler->point, sampler->full_size) : ADABCO_OK;
    }
    *changed = true;
    for (int waypoints = 0; !(sampler->overlap >= GUIDES); waypoints++) {
        if (waypoints == MOST_WAYPOINTS || !find_waypoint(context, sampler)) {
            return adabco_fail(context, "the barrier's sample could not follow the point, which "
                                        "is too near the boundary");
        }
        ADABCO_TRY(redraw(context, sampler, sampler->waypoint, sampler->pilot_size));
        weigh(context, sampler, sampler->point);
    }
    return redraw(context, sampler, sampler->point, sampler->pilot_size);
}

void sampler_visit(Sampler *sampler, AdabcoSnapshot *snapshot) {
    ADABCO_KEEP(snapshot, sampler->draws);
    ADABCO_KEEP(snapshot, sampler->means->terms);
    ADABCO_KEEP(snapshot, sampler->anchor_value);
    adabco_keep(snapshot, sampler->anchor, sampler->length * sizeof(double));
    adabco_keep(snapshot, sampler->starts, SAMPLER_CHAINS * sampler->means->n * sizeof(double));
    if (adabco_restoring(snapshot)) {
        sampler->drawn = false;
    }
}
