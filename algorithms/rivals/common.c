#include "common.h"

const char *const rival_printed_schedules[] = {"practical", "printed", NULL};
const char *const rival_textbook_schedules[] = {"practical", "textbook", NULL};
const char *const rival_baselines[] = {"none", "mean", "previous", "auto", NULL};

/* The practical radius is at least this many r / sqrt(t), so that a sudden change of a noiseless
 * loss gives no huge estimate. */
static const double LEAST_RADIUS = 0.2;

/* Without a Lipschitz constant, residuals are taken to be this share of L R. */
static const double USUAL_NOISE = 0.04;

/* Smaller weights count for nothing, and would only slow the arithmetic as they underflow. */
static const double LEAST_EXPONENT = -300;

AdabcoEstimator rival_estimator(AdabcoParts *parts, int schedule, int printed) {
    if (parts->baseline == BASELINE_AUTO) {
        parts->baseline = schedule == SCHEDULE_PRACTICAL ? ADABCO_BASELINE_MEAN : printed;
    }
    return adabco_estimator_start(parts->baseline);
}

/* Signs in every coordinate, projected onto a hull, may be longer than 1. */
double rival_longest_direction(const AdabcoBody *body, AdabcoParts *parts) {
    if (parts->directions == ADABCO_DIRECTIONS_SIGNS) {
        return sqrt((double)body->dim / (double)body->intrinsic_dim);
    }
    parts->directions = ADABCO_DIRECTIONS_SPHERE;
    return 1;
}

const double *rival_first_point(const AdabcoContext *context) {
    return context->start ? context->start : context->body->center;
}

double rival_constant(const AdabcoConstants *constants, unsigned flag) {
    if (!(constants->declared & flag)) {
        return 0;
    }
    return flag == ADABCO_LOSS_BOUND ? constants->loss_bound : constants->lipschitz;
}

AdabcoStatus rival_need(AdabcoContext *context, const AdabcoConstants *constants, unsigned flag,
                        const char *key, double *value) {
    *value = rival_constant(constants, flag);
    if (*value > 0) {
        return ADABCO_OK;
    }
    return adabco_reject(
        context,
        "algorithm.%s: needed, since the loss declares no positive %s from which to derive it", key,
        flag == ADABCO_LOSS_BOUND ? "bound" : "Lipschitz constant");
}

ADABCO_KERNEL static void exponentiate(size_t count, const double *exponents, double *out) {
    double most = exponents[0];
    for (size_t i = 1; i < count; i++) {
        most = greater(most, exponents[i]);
    }
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        out[i] = exp(greater(exponents[i] - most, LEAST_EXPONENT));
    }
}

void rival_softmax(size_t count, const double *exponents, double *out) {
    exponentiate(count, exponents, out);
    adabco_scale(count, 1 / adabco_sum(count, out), out, out);
}

AdabcoStatus exploration_create(AdabcoContext *context, const AdabcoConstants *constants,
                                double size, double longest, double factor, Exploration *self) {
    *self = (Exploration){.longest = longest,
                          .factor = factor,
                          .size = size,
                          .lipschitz = rival_constant(constants, ADABCO_LIPSCHITZ)};
    ADABCO_TRY(adabco_body_inner_radius(context, &self->inner));
    ADABCO_TRY(adabco_body_farthest(context, context->body->center, &self->outer));
    exploration_follow(self, 1, 0);
    return ADABCO_OK;
}

void exploration_set(Exploration *self, double delta) {
    const double most = greater(delta, ADABCO_DELTA_MAX * self->inner) / self->longest;
    self->delta = lesser(self->factor * delta, most);
    self->limited = self->factor * delta > most;
    self->shrink = 1 - self->longest * self->delta / self->inner;
}

/* The estimates cost R size sqrt(V) / (delta sqrt(t)) a round. Exploring, and keeping clear of the
 * boundary, cost about L delta (1 + R / r) / 2. This delta makes the two equal. */
void exploration_follow(Exploration *self, uint64_t round, double variance) {
    const double root = sqrt((double)round);
    const double noise =
        self->lipschitz > 0 ? sqrt(variance) / self->lipschitz : USUAL_NOISE * self->outer;
    const double bias = (1 + self->outer / self->inner) / 2;
    const double balanced = sqrt(self->outer * self->size * noise / (bias * root));
    exploration_set(self, clamp(balanced, LEAST_RADIUS * self->inner / root, self->inner / 2));
    self->limited |= balanced > self->inner / 2;
}

AdabcoStatus exploration_check(AdabcoContext *context, const Exploration *self, double given) {
    if (given >= self->inner) {
        return adabco_reject(context,
                             "algorithm.radius: %g must be below the body's inner radius, %g",
                             given, self->inner);
    }
    return ADABCO_OK;
}
