#include "radial.h"

#include "slack.h"

enum { HALLEY_LIMIT = 200 };

static bool is_ball(const AdabcoBody *body) {
    return !body->form.diagonal && !body->form.dense;
}

AdabcoStatus radial_create(AdabcoContext *context, Radial *radial, const RadialProfile *profile,
                           double parameter, AdabcoBarrierTraits *traits) {
    const AdabcoBody *body = context->body;
    radial->profile = profile;
    radial->parameter = parameter;
    radial->centered = true;
    for (size_t i = 0; i < body->dim; i++) {
        radial->centered = radial->centered && body->center[i] == 0;
    }
    radial->offset = radial->centered ? NULL : adabco_doubles(context, body->dim);
    radial->product = is_ball(body) ? NULL : adabco_doubles(context, body->dim);
    radial->normal_scale = is_ball(body) ? body->form.identity : 1;
    traits->refuses_ridge = !is_ball(body);
    traits->ignores_start = true;
    return adabco_allocated(context);
}

AdabcoStatus radial_load(AdabcoContext *context, void *state, const double *x) {
    Radial *radial = state;
    const AdabcoBody *body = context->body;
    const double *offset = x;
    if (!radial->centered) {
        adabco_add_scaled(body->dim, x, -1, body->center, radial->offset);
        offset = radial->offset;
    }
    radial->normal = offset;
    if (!is_ball(body)) {
        ADABCO_TRY(adabco_matrix_apply(context, &body->form, body->dim, offset, radial->product));
        radial->normal = radial->product;
    }
    const double square = radial->normal_scale * adabco_dot(body->dim, offset, radial->normal);
    const double slack =
        square > 0.5 && square < 2
            ? quadratic_slack(body->dim, radial->normal_scale, offset, radial->normal)
            : 1 - square;
    if (!(slack > 0)) {
        return ADABCO_OUTSIDE;
    }
    radial->point = radial->profile->at_radius(radial, fmax(square, 0), slack);
    return ADABCO_OK;
}

AdabcoStatus radial_gradient(AdabcoContext *context, void *state, double *gradient) {
    const Radial *radial = state;
    adabco_scale(context->body->dim, radial->point.stiffness * radial->normal_scale, radial->normal,
                 gradient);
    return ADABCO_OK;
}

AdabcoStatus radial_hessian(AdabcoContext *context, void *state, AdabcoMatrix *hessian) {
    Radial *radial = state;
    const AdabcoMatrix *form = &context->body->form;
    radial->weight = radial->point.bend * radial->normal_scale * radial->normal_scale;
    *hessian = *form;
    hessian->scale = radial->point.stiffness;
    hessian->rank = 1;
    hessian->vectors = radial->normal;
    hessian->weights = &radial->weight;
    hessian->fixed = false;
    return ADABCO_OK;
}

static void conjugate_on_ball(const AdabcoBody *body, Radial *radial, const AdabcoTilt *tilt,
                              double *x) {
    const double *pull = tilt->pull;
    double step = tilt->step;
    if (!radial->centered) {
        adabco_scale(body->dim, step, pull, radial->offset);
        adabco_add_scaled(body->dim, radial->offset, -tilt->ridge, body->center, radial->offset);
        pull = radial->offset;
        step = 1;
    }
    const double squared_radius = body->inverse_form.identity;
    const double force = fabs(step) * sqrt(squared_radius * adabco_dot(body->dim, pull, pull));
    radial->point = radial->profile->balance(radial, force, tilt->ridge * squared_radius);
    double *offset = radial->centered ? x : radial->offset;
    adabco_scale(body->dim, step / (radial->point.stiffness * body->form.identity + tilt->ridge),
                 pull, offset);
    if (!radial->centered) {
        adabco_add_scaled(body->dim, body->center, 1, offset, x);
    }
    radial->normal = offset;
}

static AdabcoStatus conjugate_on_ellipsoid(AdabcoContext *context, Radial *radial,
                                           const AdabcoTilt *tilt, double *x) {
    const AdabcoBody *body = context->body;
    if (tilt->ridge != 0) {
        return adabco_fail(context, "a barrier on an ellipsoid takes a ridge only if it is a ball");
    }
    ADABCO_TRY(adabco_matrix_apply(context, &body->inverse_form, body->dim, tilt->pull, x));
    const double force = fabs(tilt->step) * sqrt(fabs(adabco_dot(body->dim, tilt->pull, x)));
    radial->point = radial->profile->balance(radial, force, 0);
    const double weight = tilt->step / radial->point.stiffness;
    adabco_add_scaled(body->dim, body->center, weight, x, x);
    adabco_scale(body->dim, weight, tilt->pull, radial->product);
    radial->normal = radial->product;
    return ADABCO_OK;
}

AdabcoStatus radial_conjugate(AdabcoContext *context, void *state, const AdabcoTilt *tilt,
                              double *x) {
    if (!is_ball(context->body)) {
        return conjugate_on_ellipsoid(context, state, tilt, x);
    }
    conjugate_on_ball(context->body, state, tilt, x);
    return ADABCO_OK;
}

/* The stiffness a is the greatest root of the cubic a (b^2 - force^2) = 2 weight b^2, where
 * b = a + ridge. All its roots are real, so Halley's method descends to it from an upper bound. */
static double stiffness_with_ridge(double weight, double force, double ridge, double a) {
    const double least = 2 * weight + ridge;
    const double inner = 2 * weight * least * least / ((least - force) * (least + force));
    a = inner > 0 && inner < a ? inner : a;
    for (int iteration = 0; iteration < HALLEY_LIMIT; iteration++) {
        const double b = a + ridge;
        const double difference = (a + (ridge - force)) * (b + force);
        const double cubic = a * difference - 2 * weight * b * b;
        const double rate = difference + 2 * b * (a - 2 * weight);
        const double step = cubic * rate / (rate * rate - cubic * (a + 2 * (b - weight)));
        a -= step;
        if (!(step > 4e-6 * a)) {
            break;
        }
    }
    return a;
}

static RadialPoint logarithmic_balance(const Radial *radial, double force, double ridge) {
    const double weight = radial->parameter;
    const double unridged = weight + sqrt(weight * weight + force * force);
    if (ridge == 0) {
        return (RadialPoint){force, unridged, unridged / weight};
    }
    const double stiffness = stiffness_with_ridge(weight, force, ridge, unridged);
    return (RadialPoint){force * stiffness / (stiffness + ridge), stiffness, stiffness / weight};
}

static RadialPoint logarithmic_at_radius(const Radial *radial, double square, double slack) {
    const double stiffness = 2 * radial->parameter / slack;
    return (RadialPoint){stiffness * sqrt(square), stiffness, 2 / slack};
}

const RadialProfile logarithmic_profile = {logarithmic_balance, logarithmic_at_radius};

AdabcoStatus logarithmic_profile_value(AdabcoContext *context, void *state, double *value) {
    (void)context;
    const Radial *radial = state;
    const RadialPoint *point = &radial->point;
    *value = radial->parameter *
             log1p(point->slope * point->slope / (2 * radial->parameter * point->stiffness));
    return ADABCO_OK;
}
