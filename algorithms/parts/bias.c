/* What an explorer adds to the estimates' regret to make a certificate: the bias of smoothing and
 * of playing beside the iterate, and the price of cut rounds. docs/certificates.md has the proof.
 */
#include "explorer.h"

#include "../compare.h"

#include <adabco/kernel.h>

AdabcoBiasRule adabco_best_bias_rule(const AdabcoConstants *constants) {
    if (constants->declared & ADABCO_SMOOTHNESS) {
        return ADABCO_BIAS_SMOOTH;
    }
    return constants->declared & ADABCO_LIPSCHITZ ? ADABCO_BIAS_LIPSCHITZ : ADABCO_BIAS_UNKNOWN;
}

bool adabco_is_linear(const AdabcoConstants *constants) {
    return constants->declared & ADABCO_SMOOTHNESS && constants->smoothness == 0 &&
           !constants->smoothness_matrix;
}

bool adabco_is_quadratic(const AdabcoConstants *constants) {
    const bool pinned = constants->declared & ADABCO_CURVATURE && !constants->smoothness_matrix &&
                        constants->strong_convexity == constants->smoothness;
    return constants->declared & ADABCO_SMOOTHNESS &&
           (constants->properties & ADABCO_QUADRATIC || pinned || adabco_is_linear(constants));
}

/* A convex function of size at most C on a ball of radius r has a slope of at most 2 C / r at the
 * ball's centre. */
static AdabcoStatus bound_slope(AdabcoContext *context, AdabcoExplorer *self,
                                const AdabcoConstants *constants) {
    double inner = 0;
    ADABCO_TRY(adabco_body_inner_radius(context, &inner));
    self->center_slope = 2 * constants->loss_bound / inner;
    return adabco_body_farthest(context, context->body->center, &self->farthest);
}

AdabcoStatus bias_start(AdabcoContext *context, AdabcoExplorer *self, AdabcoGeometry *geometry,
                        const AdabcoConstants *constants, bool signs, bool bias_only) {
    const bool quadratic = adabco_is_quadratic(constants);
    const bool separable = self->corners && constants->properties & ADABCO_SEPARABLE;
    self->exact_when_cut = quadratic || separable;
    self->needs_corners = separable && !quadratic;
    self->keeps_curvature = quadratic;
    self->extends = quadratic || constants->properties & ADABCO_EXTENDS;
    self->certified = self->rule != ADABCO_BIAS_UNKNOWN && adabco_geometry_is_exact(geometry) &&
                      constants->declared & (ADABCO_LIPSCHITZ | ADABCO_LOSS_BOUND) &&
                      (!signs || self->exact_when_cut);
    if (bias_only && self->reaches) {
        return adabco_reject(context, "an explorer that may cut rounds must keep the certificate");
    }
    if (!self->certified || bias_only) {
        return ADABCO_OK;
    }
    if (!(constants->declared & ADABCO_LIPSCHITZ)) {
        ADABCO_TRY(bound_slope(context, self, constants));
    }
    return adabco_certificate_create(context, geometry, &self->certificate);
}

AdabcoStatus adabco_explorer_price(AdabcoContext *context, AdabcoExplorer *explorer,
                                   const AdabcoConstants *constants, double *price) {
    const bool smooth = explorer->rule == ADABCO_BIAS_SMOOTH;
    const AdabcoMatrix *matrix = smooth ? constants->smoothness_matrix : NULL;
    const double multiple = explorer->rule == ADABCO_BIAS_UNKNOWN ? 0
                            : !smooth                             ? constants->lipschitz
                            : matrix                              ? 1
                                                                  : constants->smoothness;
    double trace = 0;
    if (multiple > 0) {
        ADABCO_TRY(adabco_metric_trace(context, explorer->metric, matrix, &trace));
    }
    const double mean = trace / explorer->n;
    *price = explorer->price = multiple * (smooth ? mean : sqrt(mean));
    if (!(*price >= 0 && *price < INFINITY)) {
        return adabco_fail(context, "the smoothness matrix has trace %g in the local norm", trace);
    }
    return ADABCO_OK;
}

static double lipschitz_constant(const AdabcoExplorer *self, const AdabcoConstants *constants) {
    return constants->declared & ADABCO_LIPSCHITZ
               ? constants->lipschitz
               : self->center_slope + constants->smoothness * self->farthest;
}

/* d'Hd or L |d|, for the direction that was played. */
static AdabcoStatus sample_price(AdabcoContext *context, AdabcoExplorer *self,
                                 const AdabcoConstants *constants, bool smooth, double *price) {
    if (smooth && constants->smoothness_matrix) {
        return adabco_explorer_form(context, self, constants->smoothness_matrix, price);
    }
    const double multiple = smooth ? constants->smoothness : lipschitz_constant(self, constants);
    double square = 0;
    if (multiple > 0) {
        ADABCO_TRY(adabco_explorer_form(context, self, NULL, &square));
    }
    *price = multiple * (smooth ? square : sqrt(square));
    return ADABCO_OK;
}

/* H and Q are promised only near K. Further out, a loss that promises no more is replaced by its
 * Lipschitz extension, which has neither. */
AdabcoStatus bias_add(AdabcoContext *context, AdabcoExplorer *self,
                      const AdabcoConstants *constants) {
    const bool smooth = self->rule == ADABCO_BIAS_SMOOTH && (!self->beyond || self->extends);
    const bool curved =
        constants->declared & ADABCO_CURVATURE && (!self->beyond || self->keeps_curvature);
    const bool priced = !isnan(self->price) && smooth == (self->rule == ADABCO_BIAS_SMOOTH);
    const bool cut = self->radius < self->delta && !self->exact_when_cut;
    double sampled = 0;
    if (!priced || cut) {
        ADABCO_TRY(sample_price(context, self, constants, smooth, &sampled));
    }
    self->sigma = curved ? constants->strong_convexity : 0;
    self->kept.bias +=
        (priced ? self->price : sampled) * self->delta * (smooth ? self->delta : 2) / self->chance;
    if (!cut) {
        return ADABCO_OK;
    }
    const double error = sampled * (smooth ? self->delta / 2 : 2);
    return adabco_certificate_add_cut(context, self->certificate, self->metric,
                                      adabco_leader_point(self->leader), error / self->chance);
}

AdabcoStatus adabco_explorer_pay_round(AdabcoContext *context, AdabcoExplorer *explorer,
                                       const AdabcoConstants *constants) {
    if (!explorer->certified) {
        return ADABCO_OK;
    }
    const double sigma = constants->declared & ADABCO_CURVATURE ? constants->strong_convexity : 0;
    double far = 0;
    ADABCO_TRY(adabco_body_farthest(context, adabco_leader_point(explorer->leader), &far));
    explorer->kept.bias += constants->declared & ADABCO_LIPSCHITZ
                               ? constants->lipschitz * far
                               : 2 * constants->loss_bound + sigma * far * far / 2;
    return ADABCO_OK;
}

void adabco_explorer_pay_distance(const AdabcoContext *context, AdabcoExplorer *explorer,
                                  const AdabcoConstants *constants, const double *y) {
    const double *x = adabco_leader_point(explorer->leader);
    if (explorer->certified && y != x) {
        const double distance = sqrt(adabco_squared_distance(context->body->dim, x, y));
        explorer->kept.bias += lipschitz_constant(explorer, constants) * distance;
    }
}

bool adabco_explorer_is_certified(const AdabcoExplorer *explorer) {
    return explorer->certified;
}

AdabcoStatus adabco_explorer_bound(AdabcoContext *context, AdabcoExplorer *explorer,
                                   double *bound) {
    *bound = explorer->certified ? 0 : NAN;
    if (explorer->certificate) {
        ADABCO_TRY(adabco_certificate_estimated_regret(
            context, explorer->certificate, adabco_leader_point(explorer->leader), bound));
    }
    *bound += explorer->kept.bias;
    return ADABCO_OK;
}
