#include "pace.h"

/* The first guess at the optimum's squared distance, in inner radii, is PRIOR (nu + 4). */
static const double PRIOR = 0.02;
static const double FIRST_ERROR = 1.5;  /* in those distances */
static const double FIRST_MOVE = 0.05;  /* for a linear loss, in units of sqrt(nu) / n */
static const double LONGEST_MOVE = 0.3; /* on average; one move may be twice as long */
static const double GAIN = 1;           /* of the step on the path's excess straightness */
static const double MOST_GROWTH = 5;    /* of the step, in an epoch */
static const double LEAST_GROWTH = 0.3;
static const double SIGNIFICANT = 1.5;    /* standard deviations of the straightness */
static const double DECISIVE = 2.5;       /* those that end an epoch early */
static const double SHORTEST_SHARE = 0.1; /* a short epoch counts as at least this share of one */
static const double LEARNING = 0.3;       /* the fall in log step that a whole epoch earns */
static const double FORGETTING = 0.25;    /* the dual point's decay, per nu of squared moves */
static const double AIMED_DELTA = 0.8;
static const double SPEED_MARGIN = 4;     /* the step allows this multiple of the observed speed */
static const double CURVATURE_STEP = 0.5; /* the least step, in units of 1 / (sigma t) */
static const double WIDEST = 3;           /* squared exploration over squared distance travelled */
static const double TIME_SHARE = 0.3;     /* an epoch lasts at most this share of t + n */
static const double RIDGE_GROWTH = 3;     /* the ridge's limit over the first one, per n rounds */

/* Within CLOSE / T of the boundary, relative to the centre, the iterate is close enough for any
 * comparator, and the dual point shrinks where the step would grow. Within CLOSEST, or
 * RESOLUTION times the centre's coordinates, it always does, and the step shrinks with it. */
static const double CLOSE = 1;
static const double CLOSEST = 1e-10;
static const double RESOLUTION = 1e-13;

/* A ridge shrinks exploration to no less than this share of the inner radius or of |x|. */
static const double NARROWEST = 1e-6;

enum { MOST_TRAILS = 8, REVIEW_INTERVAL = 4 };

/* The margin below which rounding would soon put the iterate on the boundary. */
static AdabcoStatus find_closest(AdabcoContext *context, double *closest) {
    const AdabcoBody *body = context->body;
    double *beside = adabco_doubles(context, body->dim);
    ADABCO_TRY(adabco_allocated(context));
    adabco_scale(body->dim, 1 + RESOLUTION, body->center, beside);
    *closest = CLOSEST + lesser(fabs(adabco_body_gauge(context, beside)), 0.1);
    adabco_release(context, beside);
    return ADABCO_OK;
}

AdabcoStatus pace_start(AdabcoContext *context, Pace *pace, const Engine *engine,
                        AdabcoMirror *mirror, const AdabcoMatrix *shape) {
    const AdabcoBody *body = context->body;
    double inner = 0;
    ADABCO_TRY(adabco_body_inner_radius(context, &inner));
    *pace = (Pace){.engine = engine,
                   .mirror = mirror,
                   .shape = shape,
                   .dim = body->dim,
                   .smooth = engine->rule == BIAS_SMOOTH};
    pace->prior = inner * sqrt(PRIOR * (adabco_geometry_nu(engine->geometry) + 4));
    pace->kept.ridge = shape ? 1 / (pace->prior * pace->prior) : 0;
    pace->kept.reshaped = shape != NULL;
    pace->kept.keep = 1;
    ADABCO_TRY(find_closest(context, &pace->closest));
    while (!pace->smooth && pace->trails < MOST_TRAILS &&
           ldexp(engine->n, 2 * (int)pace->trails) < (double)context->rounds) {
        pace->trails++;
    }
    pace->trail = adabco_doubles(context, pace->trails * body->dim);
    return adabco_allocated(context);
}

static AdabcoStatus measure_width(AdabcoContext *context, Pace *pace) {
    const Engine *engine = pace->engine;
    ADABCO_TRY(adabco_geometry_trace(context, engine->geometry, pace->shape, &pace->kept.width));
    pace->kept.width /= engine->n;
    return ADABCO_OK;
}

AdabcoStatus pace_rescale(AdabcoContext *context, Pace *pace, double *widening) {
    const double before = pace->kept.width;
    ADABCO_TRY(measure_width(context, pace));
    *widening = before > 0 ? pace->kept.width / before : 1;
    pace->kept.step /= *widening;
    pace->kept.reshaped = false;
    return ADABCO_OK;
}

/* A step eta leaves the iterate at an error E with eta G^2 = c E^2, or c E for a loss with kinks.
 */
static double first_step(const Pace *pace, const Bearings *bearings) {
    const Engine *engine = pace->engine;
    const double move = FIRST_MOVE * sqrt(adabco_geometry_nu(engine->geometry)) / engine->n;
    if (!pace->shape || bearings->spread == 0) {
        return move / bearings->estimate;
    }
    const double error = FIRST_ERROR * pace->prior / sqrt(pace->kept.width);
    return bearings->spread * error * (pace->smooth ? error : 1) /
           (bearings->estimate * bearings->estimate);
}

double pace_step(Pace *pace, const Bearings *bearings, double length) {
    const double longest = LONGEST_MOVE / bearings->estimate;
    if (!pace->kept.reviewed) {
        pace->kept.step = lesser(first_step(pace, bearings), longest);
    }
    if (pace->smooth) { /* the best step without noise */
        pace->kept.step = lesser(pace->kept.step, 1 / (pace->engine->n * bearings->spread));
    }
    return lesser(lesser(pace->kept.step, longest), 2 * LONGEST_MOVE / length);
}

/* trail += rate (offset - trail), for offset = x - center; returns |offset - trail|^2. */
ADABCO_KERNEL static double follow(size_t dim, const double *x, const double *center, double rate,
                                   double *trail) {
    double lag = 0;
#pragma omp simd reduction(+ : lag)
    for (size_t i = 0; i < dim; i++) {
        const double ahead = x[i] - center[i] - trail[i];
        trail[i] += rate * ahead;
        lag += ahead * ahead;
    }
    return lag * (1 - rate) * (1 - rate);
}

/* At kinks the path is tangled even while a few coordinates still have far to go. Their progress
 * shows over longer spans, and the step must be able to keep up with it. */
static double step_for_speed(const AdabcoContext *context, Pace *pace, const Bearings *bearings) {
    const AdabcoBody *body = context->body;
    const double *x = adabco_geometry_point(pace->engine->geometry);
    const double memory = pow(bearings->estimate / bearings->spread, 2);
    const double jitter = pow(pace->kept.step * memory * bearings->spread, 2) * pace->kept.width;
    double speed = 0;
    for (size_t k = 0; k < pace->trails; k++) {
        const double span = lesser(ldexp(4 * pace->engine->n, 2 * (int)k), bearings->round);
        const double lag = follow(body->dim, x, body->center, 1 - exp(-pace->kept.rounds / span),
                                  pace->trail + k * body->dim);
        if (span >= memory && lag > jitter) {
            speed = greater(speed, sqrt(lag - jitter) / span);
        }
    }
    return SPEED_MARGIN * speed / (bearings->spread * sqrt(pace->kept.width));
}

/* Moves the ridge towards that at which delta* is AIMED_DELTA. */
static void reshape(const AdabcoContext *context, Pace *pace, double round, double error,
                    double most) {
    const AdabcoBody *body = context->body;
    const double *x = adabco_geometry_point(pace->engine->geometry);
    double distance = 0;
    double size = pace->prior;
    for (size_t i = 0; i < body->dim; i++) {
        distance += (x[i] - body->center[i]) * (x[i] - body->center[i]);
        size = greater(size, fabs(x[i]));
    }
    pace->kept.farthest = greater(pace->kept.farthest, distance);
    const double change = lesser(most, greater(pow(AIMED_DELTA / error, 2), 0.1));
    const double first = 1 / (pace->prior * pace->prior);
    const double greatest =
        lesser(pow(NARROWEST * size, -2),
               first * pow(1 + RIDGE_GROWTH * round / pace->engine->n, pace->smooth ? 1 : 2));
    const double least = 1 / (pace->prior * pace->prior + WIDEST * pace->kept.farthest);
    const double ridge = greater(lesser(pace->kept.ridge * change, greatest), least);
    if (fabs(log(ridge / pace->kept.ridge)) > 0.2) { /* a dense factor may not survive a change */
        pace->kept.ridge = ridge;
        pace->kept.reshaped = true;
    }
}

/* `excess` is the squared distance covered, over the sum of the squared moves, less 1; `share` is
 * the part of a whole epoch that has passed. */
static AdabcoStatus end_epoch(AdabcoContext *context, Pace *pace, const Bearings *bearings,
                              double excess, double share, double curvature) {
    const Engine *engine = pace->engine;
    const double before = pace->kept.step;
    const double evidence = greater(0, excess - SIGNIFICANT * sqrt(2 / engine->n));
    const double wanted = 1 + GAIN * (excess + evidence * (1 / greater(share, SHORTEST_SHARE) - 1));
    const double margin = 1 - adabco_body_gauge(context, adabco_geometry_point(engine->geometry));
    const bool close = margin < CLOSE / (double)context->rounds + pace->closest;
    const double most = close ? 1 : MOST_GROWTH;
    double step = lesser(before, LONGEST_MOVE / bearings->estimate) *
                  lesser(most, greater(wanted, LEAST_GROWTH));
    if (pace->shape) {
        ADABCO_TRY(measure_width(context, pace));
        step *= exp(-LEARNING * share);
        if (!pace->smooth && bearings->spread > 0) {
            step = greater(step, lesser(step_for_speed(context, pace, bearings), most * before));
        }
        if (curvature >
            0) { /* the step of strongly convex descent, once the data outweigh the prior */
            const double classic = CURVATURE_STEP / (curvature * pace->kept.width);
            step = greater(step, lesser(classic, first_step(pace, bearings)));
        }
        reshape(context, pace, bearings->round, bearings->error * cbrt(step / before), most);
    }
    const bool too_close = margin < pace->closest;
    pace->kept.step =
        too_close ? lesser(step, 0.5 * lesser(before, LONGEST_MOVE / bearings->estimate)) : step;
    pace->kept.reviewed = true;
    const double decay = FORGETTING * pace->kept.path / adabco_geometry_nu(engine->geometry);
    const double retreat = too_close ? INFINITY : close ? greater(wanted, 1) : 1;
    pace->kept.keep = greater(0.5, exp(-decay) / retreat);
    pace->kept.rounds = pace->kept.path = 0;
    return ADABCO_OK;
}

AdabcoStatus pace_review(AdabcoContext *context, Pace *pace, const Bearings *bearings, double move,
                         double curvature) {
    const Engine *engine = pace->engine;
    /* An epoch is measured from after its first round, which applies `keep` and the new ridge. */
    if (pace->kept.rounds++ < 1) {
        adabco_mirror_mark(pace->mirror);
        return ADABCO_OK;
    }
    pace->kept.path += move * move;
    if ((uint64_t)pace->kept.rounds % REVIEW_INTERVAL != 0 || pace->kept.path == 0 ||
        pace->kept.rounds == REVIEW_INTERVAL) {
        return ADABCO_OK;
    }
    const double farthest = greater(1, adabco_geometry_nu(engine->geometry) / 4);
    const double share = pace->kept.path / lesser(bearings->error * bearings->error, farthest);
    const double excess = adabco_mirror_squared_distance(pace->mirror) / pace->kept.path - 1;
    if (share < 1 && pace->kept.rounds < TIME_SHARE * (bearings->round + engine->n) &&
        excess < DECISIVE * sqrt(2 / engine->n) + lesser(1, 4 * share)) {
        return ADABCO_OK;
    }
    return end_epoch(context, pace, bearings, excess, lesser(share, 1), curvature);
}

void pace_visit(Pace *pace, AdabcoSnapshot *snapshot) {
    ADABCO_KEEP(snapshot, pace->kept);
    adabco_keep(snapshot, pace->trail, pace->trails * pace->dim * sizeof *pace->trail);
}
