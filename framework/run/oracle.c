#include "run/oracle.h"

static const AdabcoMatrix *scale_matrix(const AdabcoMatrix *matrix, double scale,
                                        AdabcoMatrix *copy) {
    if (!matrix) {
        return NULL;
    }
    *copy = *matrix;
    copy->scale *= scale;
    return copy;
}

static void scale_constants(const LossSettings *settings, const AdabcoConstants *plain,
                            ScaledConstants *scaled) {
    const double scale = settings->scale;
    scaled->constants = (AdabcoConstants){
        .declared = plain->declared,
        .varying = plain->varying,
        .properties = plain->properties,
        .loss_bound =
            scale * plain->loss_bound + fabs(settings->offset) + NOISE_REACH * settings->noise,
        .lipschitz = scale * plain->lipschitz,
        .smoothness = scale * plain->smoothness,
        .strong_convexity = scale * plain->strong_convexity,
        .smoothness_matrix = scale_matrix(plain->smoothness_matrix, scale, &scaled->smoothness),
        .curvature_matrix = scale_matrix(plain->curvature_matrix, scale, &scaled->curvature)};
}

/* A learner sees only differences of feedbacks, which shrink like the root of the horizon. Where a
 * constant in the feedback leaves them too few digits, neither it nor its certificate is right. */
static AdabcoStatus check_resolution(Problem *problem, const AdabcoConstants *constants) {
    AdabcoContext *context = &problem->context;
    const LossSettings *settings = &problem->loss_settings;
    const AdabcoConstants *plain = &problem->loss_traits.constants;
    const bool bounded = plain->declared & ADABCO_LOSS_BOUND,
               sloped = plain->declared & ADABCO_LIPSCHITZ;
    const double size =
        fabs(settings->offset) + (bounded ? settings->scale * plain->loss_bound : 0);
    const double finest = size / fmin(1e10, 1e13 / sqrt((double)context->rounds));
    double range = bounded  ? 2 * settings->scale * plain->loss_bound
                   : sloped ? INFINITY
                            : settings->scale;
    if (sloped && finest > settings->noise) {
        double length = 0; /* the radius is cheap, and nearly always enough */
        ADABCO_TRY(adabco_body_inner_radius(context, &length));
        if (constants->lipschitz * length < finest) {
            ADABCO_TRY(adabco_body_diameter(context, &length));
            range = fmin(range, constants->lipschitz * length);
        }
    }
    if (range > 0 && range + settings->noise < finest) {
        return adabco_reject(
            context,
            "the feedback has size %.3g, but the loss %s %.3g, which rounding would blur; %s%s",
            size,
            bounded || sloped ? "varies by at most"
                              : "declares no loss_bound, and is taken to vary by",
            range,
            settings->offset != 0 ? "lower loss.offset" : "take the constant out of the loss",
            settings->offset != 0 ? ", which changes no regret" : ", or move the domain nearer 0");
    }
    return ADABCO_OK;
}

AdabcoStatus oracle_create(Problem *problem, Oracle *oracle) {
    oracle->problem = problem;
    oracle->loss = (const AdabcoLoss *)problem->modules[KIND_LOSS];
    oracle->state = problem->states[KIND_LOSS];
    ADABCO_TRY(noise_start(&problem->context, &problem->loss_settings, &oracle->noise));
    ADABCO_TRY(problem_build_loss(problem));
    scale_constants(&problem->loss_settings, &problem->loss_traits.constants, &oracle->whole_run);
    return check_resolution(problem, &oracle->whole_run.constants);
}

AdabcoStatus oracle_begin(Oracle *oracle, uint64_t round, const AdabcoConstants **constants) {
    Problem *problem = oracle->problem;
    *constants = NULL;
    if (problem->loss_traits.fixed || !oracle->loss->begin) {
        return ADABCO_OK;
    }
    AdabcoConstants plain = problem->loss_traits.constants;
    ADABCO_TRY(oracle->loss->begin(&problem->context, oracle->state, round, &plain));
    if (problem->loss_traits.constants.varying) {
        scale_constants(&problem->loss_settings, &plain, &oracle->this_round);
        *constants = &oracle->this_round.constants;
    }
    return ADABCO_OK;
}

static AdabcoStatus scale_value(Oracle *oracle, double *value) {
    *value *= oracle->problem->loss_settings.scale;
    return isfinite(*value) ? ADABCO_OK
                            : adabco_fail(&oracle->problem->context, "the loss is %s",
                                          isnan(*value) ? "NaN" : "infinite");
}

AdabcoStatus oracle_value(Oracle *oracle, const double *x, double *value) {
    ADABCO_TRY(oracle->loss->value(&oracle->problem->context, oracle->state, x, value));
    /* With tails, the learner can no longer tell a wrong bound from the feedback. */
    const AdabcoConstants *plain = &oracle->problem->loss_traits.constants;
    if (noise_has_tails(&oracle->problem->loss_settings) && plain->declared & ADABCO_LOSS_BOUND &&
        fabs(*value) > plain->loss_bound * (1 + 1e-6)) {
        return adabco_fail(&oracle->problem->context,
                           "the loss %.9g is beyond the declared bound %.9g", *value,
                           plain->loss_bound);
    }
    return scale_value(oracle, value);
}

AdabcoStatus oracle_least(Oracle *oracle, double *value) {
    ADABCO_TRY(oracle->loss->least(&oracle->problem->context, oracle->state, value));
    return scale_value(oracle, value);
}

AdabcoStatus oracle_gradient(Oracle *oracle, const double *x, double *gradient) {
    Problem *problem = oracle->problem;
    ADABCO_TRY(oracle->loss->gradient(&problem->context, oracle->state, x, gradient));
    adabco_scale(problem->context.body->dim, problem->loss_settings.scale, gradient, gradient);
    return ADABCO_OK;
}

/* Rounds stay below 2^40, so further points take positions beyond those of the first two. */
static uint64_t noise_position(uint64_t round, unsigned point) {
    return ((uint64_t)(point / 2) << 41) + 2 * round + point % 2;
}

double oracle_feedback(Oracle *oracle, uint64_t round, unsigned point, double value) {
    const LossSettings *settings = &oracle->problem->loss_settings;
    if (settings->noise == 0) {
        return value + settings->offset;
    }
    return value + settings->offset + noise_draw(&oracle->noise, noise_position(round, point));
}
