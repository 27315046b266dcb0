/* Chords from a barrier, whose `load` says whether a point is inside. The search keeps a point on
 * each side of the boundary, so the barrier's slopes only make it quicker. */
#include "domains/derived/derived.h"

enum { MOST_TRIALS = 2500 }; /* enough to cross every exponent of a double, and then to bisect */

static const double TOLERANCE = 1e-13, ROUGH_TOLERANCE = 2.5e-3;

typedef struct {
    Body *body;
    const double *x, *direction;
    double inside, outside; /* steps known to be so */

    /* The reciprocal of the barrier's slope at `inside` and at the step before. Near the boundary
     * it is proportional to the distance that is left. */
    double reciprocal, earlier, earlier_reciprocal;
} Search;

static bool try_step(Search *search, double step) {
    AdabcoContext *owner = search->body->owner;
    Newton *newton = &search->body->newton;
    adabco_add_scaled(newton->dim, search->x, step, search->direction, newton->trial);
    if (adabco_barrier_load(owner, newton->barrier, newton->trial) != ADABCO_OK ||
        adabco_barrier_gradient(owner, newton->barrier, newton->gradient) != ADABCO_OK) {
        search->outside = step;
        return false;
    }
    search->earlier = search->inside;
    search->earlier_reciprocal = search->reciprocal;
    search->inside = step;
    search->reciprocal = 1 / adabco_dot(newton->dim, newton->gradient, search->direction);
    return true;
}

/* How far beyond `inside` the secant of the reciprocal slope reaches zero, or NaN. */
static double predicted_rest(const Search *search) {
    const double fall = search->earlier_reciprocal - search->reciprocal;
    return search->reciprocal > 0 && fall > 0
               ? search->reciprocal * (search->inside - search->earlier) / fall
               : NAN;
}

/* A step that is inside, and within twice the share `tolerance` of the longest. */
static double search_chord(const AdabcoContext *context, const double *x, const double *direction,
                           double tolerance) {
    Body *body = body_of(context);
    const size_t dim = body->body.dim;
    const double length = adabco_norm(dim, direction);
    if (!body->newton.factor || !(length > 0 && isfinite(length))) {
        return length == 0 ? INFINITY : NAN;
    }
    Search search = {.body = body, .x = x, .direction = direction, .outside = INFINITY};
    double step = body->scale / length;
    for (int trials = 0; trials < MOST_TRIALS && isfinite(step); trials++) {
        const double rest = try_step(&search, step) ? predicted_rest(&search) : NAN;
        const double resolution = tolerance * search.inside;
        if (search.outside - search.inside <= 2 * resolution ||
            search.outside * length < 1e-30 * body->scale) {
            break;
        }
        /* Aims short of the prediction by about its error, which falls as the steps do. */
        const double share = fmin(2 * rest / search.inside, 0.3);
        step = search.inside +
               (rest < resolution ? 1.5 * resolution : (1 - share) * rest - resolution / 2);
        if (!(step > search.inside && step < fmin(search.outside, 4 * search.inside))) {
            step =
                isfinite(search.outside) ? (search.inside + search.outside) / 2 : 4 * search.inside;
        }
    }
    return search.inside;
}

double derived_chord(const AdabcoContext *context, const double *x, const double *direction) {
    return search_chord(context, x, direction, TOLERANCE);
}

double derived_rough_chord(const AdabcoContext *context, const double *x, const double *direction) {
    double *opposite = body_of(context)->work;
    adabco_scale(context->body->dim, -1, direction, opposite);
    const double forward = search_chord(context, x, direction, ROUGH_TOLERANCE);
    return fmin(forward, search_chord(context, x, opposite, ROUGH_TOLERANCE));
}

void derived_chords(const AdabcoContext *context, const double *x, const double *direction,
                    double *forward, double *backward) {
    double *opposite = body_of(context)->work;
    *forward = adabco_body_chord(context, x, direction);
    adabco_scale(context->body->dim, -1, direction, opposite);
    *backward = adabco_body_chord(context, x, opposite);
}

double derived_gauge(const AdabcoContext *context, const double *x) {
    const AdabcoBody *body = context->body;
    double *offset = body_of(context)->offset;
    if (!offset) {
        return NAN;
    }
    adabco_add_scaled(body->dim, x, -1, body->center, offset);
    adabco_body_flatten(body, offset);
    return 1 / adabco_body_chord(context, body->center, offset) + 0 * adabco_sum(body->dim, offset);
}
