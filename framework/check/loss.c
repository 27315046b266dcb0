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
} LossTests;

static bool declares(const LossTests *tests, unsigned constant) {
    return tests->constants.declared & constant;
}

/* The rounding error to allow in values near these. */
static double allowance(const LossTests *tests, double a, double b) {
    const AdabcoConstants *constants = &tests->constants;
    const size_t dim = tests->tester.dim;
    const double slope = declares(tests, ADABCO_LIPSCHITZ) ? constants->lipschitz : 0;
    return ROUNDING * (fabs(a) + fabs(b) +
                       (declares(tests, ADABCO_LOSS_BOUND) ? constants->loss_bound : 0)) +
           1e-14 * fmax(slope, adabco_norm(dim, tests->gradient)) * adabco_norm(dim, tests->x);
}

static AdabcoStatus evaluate(LossTests *tests, const double *x, double *value) {
    Tester *tester = &tests->tester;
    *value = NAN;
    ADABCO_TRY(tests->loss->value(tester->context, tests->state, x, value));
    tester->findings->points++;
    tester->point = x;
    if (tester_expect(tester, "outputs", isfinite(*value),
                      "the value is unwritten or not finite")) {
        const double bound = tests->constants.loss_bound;
        if (declares(tests, ADABCO_LOSS_BOUND)) {
            tester_expect(tester, "loss bound", fabs(*value) <= bound * (1 + ROUNDING),
                          "the value %.9g is beyond C = %.9g", *value, bound);
        }
        if (tests->traits->moving) {
            tester_expect(tester, "least", *value >= tests->least - allowance(tests, *value, 0),
                          "the value %.9g is below the minimum %.9g", *value, tests->least);
        }
    }
    tester->point = tests->x;
    return ADABCO_OK;
}

/* step' M step for one of the constants' matrices, which `multiple` must bound. */
static AdabcoStatus declared_form(LossTests *tests, const AdabcoMatrix *matrix, double multiple,
                                  double side, double *form) {
    const double scalar = multiple * adabco_dot(tests->tester.dim, tests->step, tests->step);
    *form = scalar;
    if (matrix) {
        ADABCO_TRY(tester_form(&tests->tester, matrix, tests->step, tests->work, form));
        tester_expect(&tests->tester, "constants",
                      side * (scalar - *form) >= -ROUNDING * (scalar + fabs(*form)),
                      "the %s matrix is not bounded by %.9g I",
                      side > 0 ? "smoothness" : "curvature", multiple);
    }
    return ADABCO_OK;
}

/* For f(x + step) + f(x - step) - 2 f(x), which lies between step' Q step and step' H step. */
static AdabcoStatus test_bend(LossTests *tests, double bend, double slack) {
    Tester *tester = &tests->tester;
    const AdabcoConstants *constants = &tests->constants;
    double form = 0;
    tester_expect(tester, "convexity", bend >= -slack, "the value is %.3g above a chord",
                  -bend / 2);
    if (declares(tests, ADABCO_SMOOTHNESS)) {
        ADABCO_TRY(
            declared_form(tests, constants->smoothness_matrix, constants->smoothness, 1, &form));
        tester_expect(tester, "smoothness", bend <= form * (1 + ROUNDING) + slack,
                      "a second difference is %.6g, and H allows %.6g", bend, form);
    }
    if (declares(tests, ADABCO_CURVATURE)) {
        ADABCO_TRY(declared_form(tests, constants->curvature_matrix, constants->strong_convexity,
                                 -1, &form));
        tester_expect(tester, "curvature", bend >= form * (1 - ROUNDING) - slack,
                      "a second difference is %.6g, and Q promises %.6g", bend, form);
    }
    return ADABCO_OK;
}

static AdabcoStatus test_segment(LossTests *tests) {
    Tester *tester = &tests->tester;
    const double length = adabco_norm(tester->dim, tests->step);
    const double slope = adabco_dot(tester->dim, tests->gradient, tests->step);
    double bend = 0, slack = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        double value = 0;
        adabco_add_scaled(tester->dim, tests->x, sign, tests->step, tests->y);
        ADABCO_TRY(evaluate(tests, tests->y, &value));
        const double rise = value - tests->value, noise = allowance(tests, value, tests->value);
        if (!isfinite(rise)) {
            return ADABCO_OK;
        }
        if (declares(tests, ADABCO_LIPSCHITZ)) {
            const double lipschitz = tests->constants.lipschitz;
            tester_expect(tester, "Lipschitz constant", fabs(rise) <= lipschitz * length + noise,
                          "the value changes at the rate %.9g, above L = %.9g", fabs(rise) / length,
                          lipschitz);
        }
        if (tests->loss->gradient) {
            tester_expect(tester, "gradient", rise >= sign * slope - noise,
                          "the value changes by %.6g where the gradient promises at least %.6g",
                          rise, sign * slope);
        }
        bend += rise;
        slack += noise;
    }
    return test_bend(tests, bend, slack);
}

/* Segments about x along `step`, from nearly the longest that fits down to very short ones. */
static AdabcoStatus test_line(LossTests *tests) {
    Tester *tester = &tests->tester;
    adabco_scale(tester->dim, -1, tests->step, tests->work);
    const double chord = fmin(adabco_body_chord(tester->context, tests->x, tests->step),
                              adabco_body_chord(tester->context, tests->x, tests->work));
    for (int i = 0; i < 3 && chord > 0 && isfinite(chord); i++) {
        adabco_scale(tester->dim, i == 0 ? 0.99 * chord : 0.01, tests->step, tests->step);
        ADABCO_TRY(test_segment(tests));
    }
    return ADABCO_OK;
}

/* Tests about the point that is `share` of the way along the ray. */
static AdabcoStatus test_point(LossTests *tests, double share) {
    Tester *tester = &tests->tester;
    const size_t dim = tester->dim;
    adabco_add_scaled(dim, tester->body->center, share, tests->ray, tests->x);
    ADABCO_TRY(evaluate(tests, tests->x, &tests->value));
    if (tests->loss->gradient) {
        adabco_scale(dim, NAN, tests->x, tests->gradient);
        ADABCO_TRY(tests->loss->gradient(tester->context, tests->state, tests->x, tests->gradient));
        const double whole = adabco_norm(dim, tests->gradient);
        if (!tester_expect(tester, "outputs", isfinite(whole),
                           "part of the gradient is unwritten or not finite")) {
            memset(tests->gradient, 0, dim * sizeof *tests->gradient);
            return ADABCO_OK;
        }
        memcpy(tests->step, tests->gradient, dim * sizeof *tests->step);
        adabco_body_flatten(tester->body, tests->step);
        if (adabco_norm(dim, tests->step) > 1e-3 * whole) {
            ADABCO_TRY(test_line(tests));
        }
    }
    tester_direction(tester, tests->step);
    return test_line(tests);
}

/* A random point, then the ends of the body uphill and downhill from it, where C and L bind. */
static AdabcoStatus test_points(LossTests *tests, bool extreme) {
    Tester *tester = &tests->tester;
    tester_direction(tester, tests->ray);
    ADABCO_TRY(tester_to_boundary(tester, false, tests->ray));
    ADABCO_TRY(test_point(tests, 0.9 * adabco_uniform(&tester->random, tester->drawn)));
    for (int sign = 1; sign >= -1; sign -= 2) {
        adabco_scale(tester->dim, sign, tests->gradient, tests->ray);
        adabco_body_flatten(tester->body, tests->ray);
        if (!(adabco_norm(tester->dim, tests->ray) >
              1e-3 * adabco_norm(tester->dim, tests->gradient))) {
            tester_direction(tester, tests->ray);
        }
        ADABCO_TRY(tester_to_boundary(tester, extreme, tests->ray));
        ADABCO_TRY(test_point(tests, 0.999));
    }
    return ADABCO_OK;
}

/* A round's constant is no worse than the run's, and equal to it unless it is said to vary. */
static void test_constant(LossTests *tests, unsigned constant, const char *name, double now,
                          double worst) {
    if (!declares(tests, constant)) {
        return;
    }
    const double excess = constant == ADABCO_CURVATURE ? worst - now : now - worst;
    const bool varies = tests->traits->constants.varying & constant;
    tester_expect(&tests->tester, "constants",
                  now >= 0 && (varies ? excess : fabs(excess)) <= ROUNDING * worst,
                  "%s is %.9g, and was declared as %.9g for the whole run", name, now, worst);
}

static AdabcoStatus begin_round(LossTests *tests, uint64_t round) {
    Tester *tester = &tests->tester;
    const AdabcoConstants *now = &tests->constants, *worst = &tests->traits->constants;
    snprintf(tester->place, sizeof tester->place, "in round %" PRIu64, round);
    if (!tests->traits->fixed && tests->loss->begin) {
        ADABCO_TRY(tests->loss->begin(tester->context, tests->state, round, &tests->constants));
    }
    if (tests->traits->moving) {
        ADABCO_TRY(tests->loss->least(tester->context, tests->state, &tests->least));
    }
    test_constant(tests, ADABCO_LOSS_BOUND, "C", now->loss_bound, worst->loss_bound);
    test_constant(tests, ADABCO_LIPSCHITZ, "L", now->lipschitz, worst->lipschitz);
    test_constant(tests, ADABCO_SMOOTHNESS, "H", now->smoothness, worst->smoothness);
    test_constant(tests, ADABCO_CURVATURE, "Q", now->strong_convexity, worst->strong_convexity);
    return ADABCO_OK;
}

/* A reactive loss takes its first rounds in order. Others take one from each stretch of the run. */
static AdabcoStatus test_rounds(LossTests *tests) {
    Tester *tester = &tests->tester;
    const AdabcoLossTraits *traits = tests->traits;
    const double horizon = traits->fixed ? MOST_ROUNDS : (double)tester->context->rounds;
    const double affordable = fmax(LEAST_ROUNDS, floor(COORDINATES / (double)tester->dim));
    const double count = fmin(fmin(horizon, traits->fixed ? 50 : MOST_ROUNDS), affordable);
    for (uint64_t i = 0; i < (uint64_t)count; i++) {
        const double spread = ((double)i + adabco_uniform(&tester->random, i)) * horizon / count;
        const uint64_t round = traits->fixed ? 1 : traits->reactive ? i + 1 : (uint64_t)spread + 1;
        ADABCO_TRY(begin_round(tests, round));
        /* The extreme points of a polytope cost a linear program each. */
        ADABCO_TRY(test_points(tests, i < THOROUGH_ROUNDS || tester->body->support_cost == 0));
        if (traits->reactive && tests->loss->observe) {
            tests->loss->observe(tester->context, tests->state, tests->x);
        }
    }
    return ADABCO_OK;
}

/* Resuming a run and finding its comparator both return to rounds that were begun before. */
static AdabcoStatus test_rounds_and_return(LossTests *tests) {
    const double *center = tests->tester.body->center;
    double first = 0, again = 0;
    if (tests->traits->reactive) {
        return test_rounds(tests);
    }
    ADABCO_TRY(begin_round(tests, 1));
    ADABCO_TRY(evaluate(tests, center, &first));
    ADABCO_TRY(test_rounds(tests));
    ADABCO_TRY(begin_round(tests, 1));
    ADABCO_TRY(evaluate(tests, center, &again));
    tests->tester.point = center;
    tester_expect(&tests->tester, "repeatability", first == again || isnan(first),
                  "the value was %.17g at first and %.17g later", first, again);
    return ADABCO_OK;
}

AdabcoStatus check_loss(Problem *problem, Findings *findings) {
    AdabcoContext *context = &problem->context;
    const size_t dim = context->body->dim;
    double *vectors = adabco_doubles(context, 6 * dim);
    ADABCO_TRY(adabco_allocated(context));
    LossTests tests = {.loss = (const AdabcoLoss *)problem->modules[KIND_LOSS],
                       .state = problem->states[KIND_LOSS],
                       .traits = &problem->loss_traits,
                       .constants = problem->loss_traits.constants,
                       .x = memcpy(vectors, context->body->center, dim * sizeof *vectors),
                       .gradient = vectors + dim,
                       .ray = vectors + 2 * dim,
                       .step = vectors + 3 * dim,
                       .y = vectors + 4 * dim,
                       .work = vectors + 5 * dim};
    tester_start(&tests.tester, context, findings);
    tests.tester.point = tests.x;
    ADABCO_TRY(test_rounds_and_return(&tests));
    return adabco_allocated(context);
}
