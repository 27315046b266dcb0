#include "run/oracle.h"

/* Uniform noise of standard deviation 1 reaches this far. */
static const double NOISE_REACH = 1.7320508075688772;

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
        .loss_bound =
            scale * plain->loss_bound + fabs(settings->offset) + NOISE_REACH * settings->noise,
        .lipschitz = scale * plain->lipschitz,
        .smoothness = scale * plain->smoothness,
        .strong_convexity = scale * plain->strong_convexity,
        .smoothness_matrix = scale_matrix(plain->smoothness_matrix, scale, &scaled->smoothness),
        .curvature_matrix = scale_matrix(plain->curvature_matrix, scale, &scaled->curvature)};
}

AdabcoStatus oracle_create(Problem *problem, Oracle *oracle) {
    oracle->problem = problem;
    oracle->loss = (const AdabcoLoss *)problem->modules[KIND_LOSS];
    oracle->state = problem->states[KIND_LOSS];
    adabco_random_start(&oracle->noise, problem->context.seed, problem->context.replicate, "noise");
    ADABCO_TRY(problem_build_loss(problem));
    scale_constants(&problem->loss_settings, &problem->loss_traits.constants, &oracle->whole_run);
    return ADABCO_OK;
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
    const double uniform = adabco_uniform(&oracle->noise, noise_position(round, point));
    return value + settings->offset + NOISE_REACH * settings->noise * (2 * uniform - 1);
}
