#include "geometry/estimates.h"
#include "geometry/geometry.h"

struct AdabcoCertificate {
    const AdabcoGeometry *geometry;
    Estimates estimates;
    double curvature; /* the sum of the sigma_t */
    double cut_price; /* of all cut rounds */
};

/* The leader is about to add the same draw at the same point, and a long one is read only once. */
static bool can_wait(const AdabcoCertificate *self, const AdabcoMetric *metric, const double *x) {
    return self->estimates.dim >= ADABCO_SHORTEST_SPLIT && metric == self->geometry->metric &&
           metric->drawn && metric->factor->operations->fused &&
           x == adabco_leader_point(self->geometry->leader);
}

static AdabcoStatus visit(AdabcoContext *context, void *object, AdabcoSnapshot *snapshot) {
    AdabcoCertificate *self = object;
    adabco_keep(snapshot, self->estimates.linear, context->body->dim * sizeof(double));
    ADABCO_KEEP(snapshot, self->estimates.paid);
    ADABCO_KEEP(snapshot, self->curvature);
    ADABCO_KEEP(snapshot, self->cut_price);
    return ADABCO_OK;
}

AdabcoStatus adabco_certificate_create(AdabcoContext *context, AdabcoGeometry *geometry,
                                       AdabcoCertificate **certificate) {
    if (!geometry) {
        return adabco_reject(context,
                             "an algorithm that makes a certificate must set `uses_barrier`");
    }
    AdabcoCertificate *self = *certificate = adabco_allocate(context, 1, sizeof *self);
    double *linear = adabco_doubles(context, context->body->dim);
    double *work = adabco_doubles(context, context->body->dim);
    ADABCO_TRY(adabco_allocated(context));
    self->geometry = geometry;
    self->estimates = estimates_start(context->body, linear, work);
    return geometry_add_part(context, geometry, (GeometryPart){.object = self, .visit = visit});
}

void adabco_certificate_add(AdabcoCertificate *certificate, AdabcoMetric *metric, const double *x,
                            double weight, double sigma) {
    certificate->curvature += sigma;
    Estimates *estimates = &certificate->estimates;
    if (can_wait(certificate, metric, x)) {
        estimates_postpone_draw(estimates, metric, weight, sigma, x);
    } else if (metric->drawn) {
        estimates_add_draw(estimates, metric, weight, sigma, x);
    } else { /* an estimate without a draw is a mistake, and leaves no certificate */
        estimates_add_vector(estimates, NULL, 0, sigma, x);
        estimates->paid += weight == 0 ? 0 : NAN;
    }
}

void adabco_certificate_add_gradient(AdabcoCertificate *certificate, const double *gradient,
                                     const double *x, double sigma) {
    certificate->curvature += sigma;
    estimates_add_vector(&certificate->estimates, gradient, 1, sigma, x);
}

AdabcoStatus adabco_certificate_add_cut(AdabcoContext *context, AdabcoCertificate *certificate,
                                        AdabcoMetric *metric, const double *x, double error) {
    if (!metric->drawn) {
        return adabco_fail(context, "a cut round needs a draw from the metric");
    }
    Estimates *estimates = &certificate->estimates;
    const double *dual = adabco_metric_dual(metric);
    const double at_x = adabco_dot(estimates->dim, dual, estimates_offset(estimates, x));
    double above = 0, below = 0;
    ADABCO_TRY(adabco_body_quick_support(context, dual, &above));
    adabco_scale(estimates->dim, -1, dual, estimates->work);
    ADABCO_TRY(adabco_body_quick_support(context, estimates->work, &below));
    certificate->cut_price +=
        (double)context->body->intrinsic_dim * error * fmax(above - at_x, below + at_x);
    return ADABCO_OK;
}

/* How far the estimates' tangent plane at `point` falls over K, from its value at the centre. It
 * leaves minus their gradient in the work space. */
static AdabcoStatus tangent_fall(AdabcoContext *context, AdabcoCertificate *self,
                                 const double *point, double *fall) {
    const AdabcoBody *body = context->body;
    double *descent = self->estimates.work;
    adabco_add_scaled(body->dim, self->estimates.linear, self->curvature, point, descent);
    adabco_scale(body->dim, -1, descent, descent);
    adabco_body_flatten(body, descent);
    return adabco_body_quick_support(context, descent, fall);
}

/* With z = w - center, the estimates at w sum to a constant + slope . z + curvature |z|^2 / 2,
 * which is at least its free minimum, and at least the minimum over K of its tangent plane, at the
 * centre or at x. */
AdabcoStatus adabco_certificate_estimated_regret(AdabcoContext *context,
                                                 AdabcoCertificate *certificate, const double *x,
                                                 double *bound) {
    const AdabcoBody *body = context->body;
    const double curvature = certificate->curvature, *descent = certificate->estimates.work;
    double fall = 0, beyond = 0;
    geometry_settle(certificate->geometry);
    ADABCO_TRY(tangent_fall(context, certificate, body->center, &fall));
    if (curvature > 0) {
        fall = fmin(fall, adabco_dot(body->dim, descent, descent) / (2 * curvature));
        ADABCO_TRY(tangent_fall(context, certificate, x, &beyond));
        const double squared = adabco_squared_distance(body->dim, x, body->center);
        fall = fmin(fall, beyond + curvature * squared / 2);
    }
    *bound = certificate->estimates.paid + fall + certificate->cut_price;
    return ADABCO_OK;
}
