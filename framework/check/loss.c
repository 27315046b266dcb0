/* Tests a loss's convexity, gradient and declared constants along segments in the body. Each test
 * is an inequality that holds exactly, kinks included, so only rounding needs an allowance. */
#include "check/tester.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Rounds are sampled until they hold about this many coordinates. */
enum { MOST_ROUNDS = 1000, LEAST_ROUNDS = 8, COORDINATES = 200000, THOROUGH_ROUNDS = 3 };

static const double ROUNDING = 1e-11;

typedef struct {
    Tester tester;
    const AdabcoLoss *loss;
    void *state;
    const AdabcoLossTraits *traits;
    AdabcoConstants constants; /* this round's */
    double least;              /* this round's minimum, or -infinity */

    double *x, *gradient, value;
    double *ray, *step, *y, *work;
} Audit;

static bool declares(const Audit *audit, unsigned constant) {
    return audit->constants.declared & constant;
}

/* The rounding error to allow in values near these. */
static double allowance(const Audit *audit, double a, double b) {
    const AdabcoConstants *constants = &audit->constants;
    const size_t dim = audit->tester.dim;
    const double slope = declares(audit, ADABCO_LIPSCHITZ) ? constants->lipschitz : 0;
    return ROUNDING * (fabs(a) + fabs(b) +
                       (declares(audit, ADABCO_LOSS_BOUND) ? constants->loss_bound : 0)) +
           1e-14 * fmax(slope, adabco_norm(dim, audit->gradient)) * adabco_norm(dim, audit->x);
}

static AdabcoStatus evaluate(Audit *audit, const double *x, double *value) {
    Tester *tester = &audit->tester;
    *value = NAN;
    ADABCO_TRY(audit->loss->value(tester->context, audit->state, x, value));
    tester->findings->points++;
    tester->point = x;
    if (tester_expect(tester, "outputs", isfinite(*value),
                      "the value is unwritten or not finite")) {
        const double bound = audit->constants.loss_bound;
        if (declares(audit, ADABCO_LOSS_BOUND)) {
            tester_expect(tester, "loss bound", fabs(*value) <= bound * (1 + ROUNDING),
                          "the value %.9g is beyond C = %.9g", *value, bound);
        }
        if (audit->traits->moving) {
            tester_expect(tester, "least", *value >= audit->least - allowance(audit, *value, 0),
                          "the value %.9g is below the minimum %.9g", *value, audit->least);
        }
    }
    tester->point = audit->x;
    return ADABCO_OK;
}

/* step' M step for one of the constants' matrices, which `multiple` must bound. */
static AdabcoStatus declared_form(Audit *audit, const AdabcoMatrix *matrix, double multiple,
                                  double side, double *form) {
    const double scalar = multiple * adabco_dot(audit->tester.dim, audit->step, audit->step);
    *form = scalar;
    if (matrix) {
        ADABCO_TRY(tester_form(&audit->tester, matrix, audit->step, audit->work, form));
        tester_expect(&audit->tester, "constants",
                      side * (scalar - *form) >= -ROUNDING * (scalar + fabs(*form)),
                      "the %s matrix is not bounded by %.9g I",
                      side > 0 ? "smoothness" : "curvature", multiple);
    }
    return ADABCO_OK;
}

/* For f(x + step) + f(x - step) - 2 f(x), which lies between step' Q step and step' H step. */
static AdabcoStatus test_bend(Audit *audit, double bend, double slack) {
    Tester *tester = &audit->tester;
    const AdabcoConstants *constants = &audit->constants;
    double form = 0;
    tester_expect(tester, "convexity", bend >= -slack, "the value is %.3g above a chord",
                  -bend / 2);
    if (declares(audit, ADABCO_SMOOTHNESS)) {
        ADABCO_TRY(
            declared_form(audit, constants->smoothness_matrix, constants->smoothness, 1, &form));
        tester_expect(tester, "smoothness", bend <= form * (1 + ROUNDING) + slack,
                      "a second difference is %.6g, and H allows %.6g", bend, form);
    }
    if (declares(audit, ADABCO_CURVATURE)) {
        ADABCO_TRY(declared_form(audit, constants->curvature_matrix, constants->strong_convexity,
                                 -1, &form));
        tester_expect(tester, "curvature", bend >= form * (1 - ROUNDING) - slack,
                      "a second difference is %.6g, and Q promises %.6g", bend, form);
    }
    return ADABCO_OK;
}

static AdabcoStatus test_segment(Audit *audit) {
    Tester *tester = &audit->tester;
    const double length = adabco_norm(tester->dim, audit->step);
    const double slope = adabco_dot(tester->dim, audit->gradient, audit->step);
    double bend = 0, slack = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        double value = 0;
        adabco_add_scaled(tester->dim, audit->x, sign, audit->step, audit->y);
        ADABCO_TRY(evaluate(audit, audit->y, &value));
        const double rise = value - audit->value, noise = allowance(audit, value, audit->value);
        if (!isfinite(rise)) {
            return ADABCO_OK;
        }
        if (declares(audit, ADABCO_LIPSCHITZ)) {
            const double lipschitz = audit->constants.lipschitz;
            tester_expect(tester, "Lipschitz constant", fabs(rise) <= lipschitz * length + noise,
                          "the value changes at the rate %.9g, above L = %.9g", fabs(rise) / length,
                          lipschitz);
        }
        if (audit->loss->gradient) {
            tester_expect(tester, "gradient", rise >= sign * slope - noise,
                          "the value changes by %.6g where the gradient promises at least %.6g",
                          rise, sign * slope);
        }
        bend += rise;
        slack += noise;
    }
    return test_bend(audit, bend, slack);
}

/* Segments about x along `step`, from nearly the longest that fits down to very short ones. */
static AdabcoStatus test_line(Audit *audit) {
    Tester *tester = &audit->tester;
    adabco_scale(tester->dim, -1, audit->step, audit->work);
    const double room = fmin(adabco_body_chord(tester->context, audit->x, audit->step),
                             adabco_body_chord(tester->context, audit->x, audit->work));
    for (int i = 0; i < 3 && room > 0 && isfinite(room); i++) {
        adabco_scale(tester->dim, i == 0 ? 0.99 * room : 0.01, audit->step, audit->step);
        ADABCO_TRY(test_segment(audit));
    }
    return ADABCO_OK;
}

/* Tests about the point that is `share` of the way along the ray. */
static AdabcoStatus test_point(Audit *audit, double share) {
    Tester *tester = &audit->tester;
    const size_t dim = tester->dim;
    adabco_add_scaled(dim, tester->body->center, share, audit->ray, audit->x);
    ADABCO_TRY(evaluate(audit, audit->x, &audit->value));
    if (audit->loss->gradient) {
        adabco_scale(dim, NAN, audit->x, audit->gradient);
        ADABCO_TRY(audit->loss->gradient(tester->context, audit->state, audit->x, audit->gradient));
        const double whole = adabco_norm(dim, audit->gradient);
        if (!tester_expect(tester, "outputs", isfinite(whole),
                           "part of the gradient is unwritten or not finite")) {
            memset(audit->gradient, 0, dim * sizeof *audit->gradient);
            return ADABCO_OK;
        }
        memcpy(audit->step, audit->gradient, dim * sizeof *audit->step);
        adabco_body_flatten(tester->body, audit->step);
        if (adabco_norm(dim, audit->step) > 1e-3 * whole) {
            ADABCO_TRY(test_line(audit));
        }
    }
    tester_direction(tester, audit->step);
    return test_line(audit);
}

/* A random point, then the ends of the body uphill and downhill from it, where C and L bind. */
static AdabcoStatus test_points(Audit *audit, bool extreme) {
    Tester *tester = &audit->tester;
    tester_direction(tester, audit->ray);
    ADABCO_TRY(tester_to_boundary(tester, false, audit->ray));
    ADABCO_TRY(test_point(audit, 0.9 * adabco_uniform(&tester->random, tester->drawn)));
    for (int sign = 1; sign >= -1; sign -= 2) {
        adabco_scale(tester->dim, sign, audit->gradient, audit->ray);
        adabco_body_flatten(tester->body, audit->ray);
        if (!(adabco_norm(tester->dim, audit->ray) >
              1e-3 * adabco_norm(tester->dim, audit->gradient))) {
            tester_direction(tester, audit->ray);
        }
        ADABCO_TRY(tester_to_boundary(tester, extreme, audit->ray));
        ADABCO_TRY(test_point(audit, 0.999));
    }
    return ADABCO_OK;
}

/* A round's constant is no worse than the run's, and equal to it unless it is said to vary. */
static void test_constant(Audit *audit, unsigned constant, const char *name, double now,
                          double worst) {
    if (!declares(audit, constant)) {
        return;
    }
    const double excess = constant == ADABCO_CURVATURE ? worst - now : now - worst;
    const bool varies = audit->traits->constants.varying & constant;
    tester_expect(&audit->tester, "constants",
                  now >= 0 && (varies ? excess : fabs(excess)) <= ROUNDING * worst,
                  "%s is %.9g, and was declared as %.9g for the whole run", name, now, worst);
}

static AdabcoStatus begin_round(Audit *audit, uint64_t round) {
    Tester *tester = &audit->tester;
    const AdabcoConstants *now = &audit->constants, *worst = &audit->traits->constants;
    snprintf(tester->place, sizeof tester->place, "in round %" PRIu64, round);
    if (!audit->traits->fixed && audit->loss->begin) {
        ADABCO_TRY(audit->loss->begin(tester->context, audit->state, round, &audit->constants));
    }
    if (audit->traits->moving) {
        ADABCO_TRY(audit->loss->least(tester->context, audit->state, &audit->least));
    }
    test_constant(audit, ADABCO_LOSS_BOUND, "C", now->loss_bound, worst->loss_bound);
    test_constant(audit, ADABCO_LIPSCHITZ, "L", now->lipschitz, worst->lipschitz);
    test_constant(audit, ADABCO_SMOOTHNESS, "H", now->smoothness, worst->smoothness);
    test_constant(audit, ADABCO_CURVATURE, "Q", now->strong_convexity, worst->strong_convexity);
    return ADABCO_OK;
}

/* A reactive loss takes its first rounds in order. Others take one from each stretch of the run. */
static AdabcoStatus test_rounds(Audit *audit) {
    Tester *tester = &audit->tester;
    const AdabcoLossTraits *traits = audit->traits;
    const double horizon = traits->fixed ? MOST_ROUNDS : (double)tester->context->rounds;
    const double affordable = fmax(LEAST_ROUNDS, floor(COORDINATES / (double)tester->dim));
    const double count = fmin(fmin(horizon, traits->fixed ? 50 : MOST_ROUNDS), affordable);
    for (uint64_t i = 0; i < (uint64_t)count; i++) {
        const double spread = ((double)i + adabco_uniform(&tester->random, i)) * horizon / count;
        const uint64_t round = traits->fixed ? 1 : traits->reactive ? i + 1 : (uint64_t)spread + 1;
        ADABCO_TRY(begin_round(audit, round));
        /* The extreme points of a polytope cost a linear program each. */
        ADABCO_TRY(test_points(audit, i < THOROUGH_ROUNDS || tester->body->support_cost == 0));
        if (traits->reactive && audit->loss->observe) {
            audit->loss->observe(tester->context, audit->state, audit->x);
        }
    }
    return ADABCO_OK;
}

/* Resuming a run and finding its comparator both return to rounds that were begun before. */
static AdabcoStatus test_rounds_and_return(Audit *audit) {
    const double *center = audit->tester.body->center;
    double first = 0, again = 0;
    if (audit->traits->reactive) {
        return test_rounds(audit);
    }
    ADABCO_TRY(begin_round(audit, 1));
    ADABCO_TRY(evaluate(audit, center, &first));
    ADABCO_TRY(test_rounds(audit));
    ADABCO_TRY(begin_round(audit, 1));
    ADABCO_TRY(evaluate(audit, center, &again));
    audit->tester.point = center;
    tester_expect(&audit->tester, "repeatability", first == again || isnan(first),
                  "the value was %.17g at first and %.17g later", first, again);
    return ADABCO_OK;
}

AdabcoStatus check_loss(Problem *problem, Findings *findings) {
    AdabcoContext *context = &problem->context;
    const size_t dim = context->body->dim;
    double *vectors = adabco_doubles(context, 6 * dim);
    ADABCO_TRY(adabco_allocated(context));
    Audit audit = {.loss = (const AdabcoLoss *)problem->modules[KIND_LOSS],
                   .state = problem->states[KIND_LOSS],
                   .traits = &problem->loss_traits,
                   .constants = problem->loss_traits.constants,
                   .x = memcpy(vectors, context->body->center, dim * sizeof *vectors),
                   .gradient = vectors + dim,
                   .ray = vectors + 2 * dim,
                   .step = vectors + 3 * dim,
                   .y = vectors + 4 * dim,
                   .work = vectors + 5 * dim};
    tester_start(&audit.tester, context, findings);
    audit.tester.point = audit.x;
    ADABCO_TRY(test_rounds_and_return(&audit));
    return adabco_allocated(context);
}
