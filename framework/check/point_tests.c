#include "check/point_tests.h"

#include <float.h>
#include <string.h>

/* What finite differences over one step say, relative to its length. */
typedef struct {
    double slope_error;
    double *bend_error;
} Differences;

double point_dual_length(PointTests *tests, const double *gradient) {
    Factor *factor = tests->here.factor;
    factor->operations->solve(tests->tester.context, factor, gradient, tests->work);
    return sqrt(fabs(adabco_dot(tests->tester.dim, gradient, tests->work)));
}

/* Loads the point about `step` along the line. A barrier without `load` moves by its gradient,
 * which is quicker than inverting the conjugate map and never draws a new sample. */
static AdabcoStatus move(PointTests *tests, double step, Local *to) {
    AdabcoContext *context = tests->tester.context;
    const Barrier *barrier = tests->barrier;
    const size_t dim = tests->tester.dim;
    if (barrier->type->load) {
        adabco_add_scaled(dim, tests->here.x, step, tests->direction, to->x);
        ADABCO_TRY(barrier->type->load(context, barrier->state, to->x));
    } else {
        adabco_add_scaled(dim, tests->here.gradient, step, tests->dual, tests->vector);
        const AdabcoTilt tilt = {.step = 1, .pull = tests->vector};
        ADABCO_TRY(barrier->type->conjugate(context, barrier->state, &tilt, to->x));
    }
    return local_read(context, to);
}

static AdabcoStatus test_drift(PointTests *tests, const Local *other, double ratio) {
    AdabcoContext *context = tests->tester.context;
    const Barrier *barrier = tests->barrier;
    if (!barrier->type->drift || !adabco_body_has_facets(tests->tester.body)) {
        return ADABCO_OK;
    }
    AdabcoFacets facets;
    ADABCO_TRY(adabco_body_facets(context, &facets));
    double *slacks = adabco_doubles(context, 2 * facets.count);
    ADABCO_TRY(adabco_allocated(context));
    adabco_facets_slacks(context, &facets, tests->here.x, slacks);
    adabco_facets_slacks(context, &facets, other->x, slacks + facets.count);
    double least = INFINITY, greatest = 0;
    for (size_t i = 0; i < facets.count; i++) {
        least = fmin(least, slacks[facets.count + i] / slacks[i]);
        greatest = fmax(greatest, slacks[facets.count + i] / slacks[i]);
    }
    adabco_release(context, slacks);
    const double bound = barrier->type->drift(barrier->state, least, greatest);
    const double change = fmax(ratio, 1 / ratio);
    tester_expect(&tests->tester, "drift", change <= bound * (1 + tests->noise),
                  "a length changed by the factor %.9g, and `drift` allows %.9g", change, bound);
    return ADABCO_OK;
}

/* Self-concordance says just that 1/|h| changes no faster than x moves along h. */
static AdabcoStatus test_concordance(PointTests *tests, double step) {
    Tester *tester = &tests->tester;
    Local *other = &tests->behind, *back = &tests->ahead;
    ADABCO_TRY(move(tests, step, other));
    double there = 0, here = 0;
    adabco_add_scaled(tester->dim, other->x, -1, tests->here.x, tests->vector);
    ADABCO_TRY(tester_form(tester, &other->hessian, tests->vector, tests->work, &there));
    ADABCO_TRY(move(tests, 0, back));
    adabco_add_scaled(tester->dim, other->x, -1, tests->here.x, tests->vector);
    ADABCO_TRY(tester_form(tester, &back->hessian, tests->vector, tests->work, &here));
    const double rate = fabs(1 / sqrt(there) - 1 / sqrt(here));
    tester_expect(tester, "self-concordance",
                  rate <= 1 + RESOLUTION + tests->noise / fabs(step) + tests->sampling,
                  "the third derivative along a direction h reaches %.6g |h|^3, above 2 |h|^3",
                  2 * rate);
    return test_drift(tests, other, sqrt(there / here));
}

/* Central differences of the value and the gradient, less what the derivatives predict. */
static AdabcoStatus differentiate(PointTests *tests, double step, Differences *differences) {
    const size_t dim = tests->tester.dim;
    Local *ahead = &tests->ahead, *behind = &tests->behind;
    double *bend = differences->bend_error, *span = tests->work;
    ADABCO_TRY(move(tests, step, ahead));
    ADABCO_TRY(move(tests, -step, behind));
    adabco_add_scaled(dim, ahead->x, -1, behind->x, span);
    adabco_add_scaled(dim, ahead->gradient, -1, behind->gradient, bend);
    differences->slope_error =
        (ahead->value - behind->value - adabco_dot(dim, tests->here.gradient, span)) / (2 * step);
    ADABCO_TRY(move(tests, 0, ahead));
    ADABCO_TRY(
        adabco_matrix_apply(tests->tester.context, &ahead->hessian, dim, span, tests->vector));
    adabco_add_scaled(dim, bend, -1, tests->vector, bend);
    adabco_body_flatten(tests->tester.body, bend);
    adabco_scale(dim, 1 / (2 * step), bend, bend);
    return ADABCO_OK;
}

/* Doubling the step makes the truncation error four times larger, which measures it. */
static AdabcoStatus test_derivatives(PointTests *tests, double *fine_bend, double *coarse_bend) {
    Tester *tester = &tests->tester;
    const double value_noise = tests->noise * (1 + point_dual_length(tests, tests->here.gradient)) +
                               100 * DBL_EPSILON * fabs(tests->here.value);
    const double step = fmin(cbrt(value_noise), 0.02);
    Differences fine = {.bend_error = fine_bend}, coarse = {.bend_error = coarse_bend};
    ADABCO_TRY(differentiate(tests, step, &fine));
    ADABCO_TRY(differentiate(tests, 2 * step, &coarse));
    const double allowance = RESOLUTION + tests->sampling;
    tester_expect(tester, "gradient",
                  fabs(fine.slope_error) <=
                      allowance + value_noise / step + fabs(coarse.slope_error - fine.slope_error),
                  "the gradient differs from finite differences of the value by %.3g",
                  fabs(fine.slope_error));
    adabco_add_scaled(tester->dim, coarse_bend, -1, fine_bend, coarse_bend);
    const double error = point_dual_length(tests, fine_bend);
    tester_expect(tester, "hessian",
                  error <= allowance + value_noise / step + point_dual_length(tests, coarse_bend),
                  "the Hessian differs from finite differences of the gradient by %.3g of its size",
                  error);
    return ADABCO_OK;
}

AdabcoStatus test_along_line(PointTests *tests) {
    Tester *tester = &tests->tester;
    double *kept = adabco_doubles(tester->context, 3 * tester->dim);
    ADABCO_TRY(adabco_allocated(tester->context));
    ADABCO_TRY(move(tests, 0, &tests->ahead));
    const double value = tests->ahead.value;
    memcpy(kept, tests->ahead.gradient, tester->dim * sizeof *kept);

    ADABCO_TRY(test_derivatives(tests, kept + tester->dim, kept + 2 * tester->dim));
    ADABCO_TRY(test_concordance(tests, 0.05));
    ADABCO_TRY(test_concordance(tests, -0.05));
    tester_expect(tester, "repeatability",
                  value == tests->ahead.value &&
                      memcmp(kept, tests->ahead.gradient, tester->dim * sizeof *kept) == 0,
                  "the same point gave other answers after a visit to its neighbours");
    adabco_release(tester->context, kept);
    return ADABCO_OK;
}

/* `here` solves the tilted problem whose pull is its gradient plus ridge x. */
static AdabcoStatus test_tilt(PointTests *tests, const char *property, double ridge) {
    Tester *tester = &tests->tester;
    const Barrier *barrier = tests->barrier;
    const Local *here = &tests->here;
    Local *answer = &tests->ahead;
    double *pull = tests->behind.gradient, *start = tests->behind.x;
    adabco_add_scaled(tester->dim, here->gradient, ridge, here->x, pull);
    adabco_scale(tester->dim, 4, pull, pull);
    adabco_add_scaled(tester->dim, here->x, 0.1, tests->direction, start);
    for (size_t i = 0; i < tester->dim; i++) {
        answer->x[i] = NAN;
    }
    const AdabcoTilt tilt = {
        .step = 0.25, .pull = pull, .ridge = ridge, .start = ridge > 0 ? start : NULL};
    ADABCO_TRY(barrier->type->conjugate(tester->context, barrier->state, &tilt, answer->x));
    ADABCO_TRY(local_read(tester->context, answer));

    double squared = 0, curvature = 0;
    adabco_add_scaled(tester->dim, answer->x, -1, here->x, tests->vector);
    ADABCO_TRY(tester_form(tester, &answer->hessian, tests->vector, tests->work, &squared));
    ADABCO_TRY(tester_form(tester, &answer->hessian, tests->direction, tests->work, &curvature));
    adabco_add_scaled(tester->dim, answer->gradient, -1, here->gradient, tests->vector);
    const double slope = 1 + point_dual_length(tests, here->gradient);
    const double errors[] = {sqrt(fabs(squared)), point_dual_length(tests, tests->vector),
                             fabs(answer->value - here->value) / (slope + fabs(here->value)),
                             fabs(curvature - 1)};
    /* The pull holds ridge x, whose rounding error can swamp the gradient's. */
    const double noise =
        tests->noise * slope + 300 * DBL_EPSILON * sqrt(ridge) * adabco_norm(tester->dim, here->x);
    static const char *const names[] = {"point", "gradient", "value", "Hessian"};
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++) {
        tester_expect(tester, property, errors[i] <= RESOLUTION + noise + tests->sampling,
                      "the %s after `conjugate` is off by %.3g", names[i], errors[i]);
    }
    return ADABCO_OK;
}

AdabcoStatus test_conjugate(PointTests *tests) {
    const Barrier *barrier = tests->barrier;
    if (!barrier->type->conjugate) {
        return ADABCO_OK;
    }
    ADABCO_TRY(test_tilt(tests, "conjugate", 0));
    if (!barrier->type->takes_ridge || barrier->traits.refuses_ridge) {
        return ADABCO_OK;
    }
    /* A ridge as strong as the Hessian along the direction. */
    const double ridge = 1 / adabco_dot(tests->tester.dim, tests->direction, tests->direction);
    return test_tilt(tests, "conjugate with a ridge", ridge);
}
