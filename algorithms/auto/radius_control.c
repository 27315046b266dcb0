#include "radius_control.h"

#include "../compare.h"
#include "shape.h"

/* The first radius, as a share of the reach. One that is too small wastes a few rounds, and one
 * that is too large may cost any amount. */
static const double FIRST_RADIUS = 0.05;

/* A body is thin if a chord's size is below this share of a full play's. Its short axes then hold
 * every play at the reach, so s must be free to grow, and the ridge to fall, for the long ones. */
static const double THIN = 0.01;

/* The shares of rounds that are probes, when h is well known and when it is not. */
static const double FEWEST_PROBES = 0.04, MOST_PROBES = 0.25;

/* The relative variance that h gains over one memory of the iterate. */
static const double CURVATURE_DRIFT = 0.1;

/* A probe counts as at most this many standard errors away, since the loss may have jumped. */
static const double OUTLIER = 3;

/* An h below this share of its error counts as that much, so the radius grows until h shows. */
static const double LEAST_CURVATURE = 0.3;

/* The ridge makes delta^2 about RIDGE_SHARE of the first reach's square. It changes only by at
 * least RIDGE_STEP, since a dense factor may not survive a change. */
static const double RIDGE_SHARE = 0.5, RIDGE_STEP = 2;

/* Where noise is all of V, the best radius makes exploring cost E; without noise, narrower is
 * better. Half is near the best in both. A measured cost must also stand out from the noise, which
 * E alone does not in a few dimensions. */
static double cost_share(bool declared, double n) {
    return declared ? 0.5 : 1 + 4 / (n * n);
}

AdabcoStatus radius_control_create(AdabcoContext *context, const AdabcoConstants *constants,
                                   RadiusControl *control, AdabcoMatrix *shape) {
    control->declared = adabco_is_quadratic(constants);
    control->cost_share = cost_share(control->declared, (double)context->body->intrinsic_dim);
    control->error = INFINITY;
    ADABCO_TRY(shape_choose(context, constants, shape));
    return shape_measure_body(context, shape, &control->body_size);
}

void radius_control_begin(RadiusControl *control, double reach, double unit, double resolution) {
    const double whole = lesser(reach * reach * unit, control->body_size);
    control->size = control->measured_size = FIRST_RADIUS * FIRST_RADIUS * whole;
    control->long_size = whole < THIN * reach * reach * unit ? reach * reach * unit : 0;
    control->least_size = lesser(resolution * resolution * whole, control->size);
    control->ridge_size = RIDGE_SHARE * reach * reach;
}

/* At a kink h grows as the radius shrinks, so what is known of it holds only near the size at which
 * it was measured. */
static double present_error(const RadiusControl *control) {
    const double ratio = control->size / control->measured_size;
    const double change = control->curvature * (ratio - 1);
    return sqrt(control->error * control->error + change * change / ratio);
}

double radius_control_probe_chance(const RadiusControl *control, double size, double excess) {
    if (control->error == INFINITY) {
        return 2 * MOST_PROBES;
    }
    const double doubt = present_error(control) * size / excess;
    return clamp(doubt * doubt / 2, FEWEST_PROBES, MOST_PROBES);
}

double radius_control_probe(RadiusControl *control, double size, double surprise, double variance) {
    const double prior = present_error(control);
    const double fresh = sqrt(variance) / size; /* the error of this probe alone */
    const double gain = 1 / (1 + (fresh / prior) * (fresh / prior));
    const double most = OUTLIER * hypot(fresh, prior);
    const double change = greater(gain * clamp(surprise / size, -most, most), -control->curvature);
    control->curvature += change;
    control->error = fresh * sqrt(gain);
    control->measured_size = control->size;
    return change;
}

double radius_control_trust(const RadiusControl *control) {
    const double square = control->curvature * control->curvature;
    return control->declared ? 1 : square / (square + control->error * control->error);
}

static double assumed_curvature(const RadiusControl *control) {
    return greater(control->curvature, control->declared ? 0 : LEAST_CURVATURE * control->error);
}

double radius_control_shortfall(const RadiusControl *control, double size, double excess) {
    return control->cost_share * excess / (assumed_curvature(control) * size);
}

void radius_control_update(RadiusControl *control, const RadiusEvidence *evidence) {
    if (!control->declared && control->error == INFINITY) {
        return;
    }
    const double curvature = assumed_curvature(control);
    const double target = lesser(control->cost_share * evidence->excess / curvature,
                                 greater(2 * evidence->most, control->long_size));

    /* A round changes the cost by less than the feedback's deviation, so that the baseline keeps
     * up. After the first rounds, s grows by less than a factor e between the rarest probes. */
    const double speed = lesser(0.9, sqrt(evidence->variance) / (2 * curvature * evidence->played));
    const double change = lesser(speed * (target - control->size) / (target + control->size),
                                 mean_weight(evidence->steps / 4, FEWEST_PROBES));
    control->size = greater(control->size * (1 + change), control->least_size);
    if (!control->declared) {
        const double relative = greater(curvature / control->error, 1);
        control->error *= sqrt(1 + CURVATURE_DRIFT * evidence->rate * relative * relative);
    }
}

/* 1 / unit is about the ridge plus the barrier's share. */
bool radius_control_reshape(RadiusControl *control, double *unit) {
    const double wanted = control->ridge_size / control->size, old = control->ridge;
    if (wanted < RIDGE_STEP * old && old < RIDGE_STEP * wanted) {
        return false;
    }
    control->ridge = wanted;
    *unit = 1 / (wanted + greater(1 / *unit - old, 0));
    return true;
}
