#include "domains/derived/newton.h"

#include <string.h>

enum { MOST_STEPS = 500, MOST_PATH_STEPS = 25, FEW_STEPS = 8, MOST_TRIALS = 60 };

static const double NEAR_PATH = 0.05, LARGEST_GROWTH = 12, LEAST_GROWTH = 1.002;

/* Below this decrement a whole step is safe, and squares the decrement. */
static const double QUADRATIC_ZONE = 0.1;

AdabcoStatus newton_create(AdabcoContext *context, Barrier *barrier, Newton *newton) {
    const size_t dim = context->body->dim;
    *newton = (Newton){.barrier = barrier,
                       .dim = dim,
                       .x = adabco_doubles(context, dim),
                       .gradient = adabco_doubles(context, dim),
                       .step = adabco_doubles(context, dim),
                       .previous = adabco_doubles(context, dim),
                       .trial = adabco_doubles(context, dim)};
    return adabco_allocated(context);
}

/* Loads a point, and writes the objective's gradient there. */
static AdabcoStatus evaluate(AdabcoContext *context, Newton *self, const double *point) {
    ADABCO_TRY(adabco_barrier_load(context, self->barrier, point));
    ADABCO_TRY(adabco_barrier_gradient(context, self->barrier, self->gradient));
    if (self->pull) {
        adabco_add_scaled(self->dim, self->gradient, -self->weight, self->pull, self->gradient);
    }
    for (size_t i = 0; self->target && i < self->dim; i++) {
        self->gradient[i] += self->weight * (point[i] - self->target[i]);
    }
    hull_flatten_gradient(context->body->hull, self->dim, self->gradient);
    return ADABCO_OK;
}

static AdabcoStatus find_step(AdabcoContext *context, Newton *self) {
    const AdabcoBody *body = context->body;
    AdabcoMatrix terms[] = {{0}, {.scale = self->weight, .identity = 1}};
    ADABCO_TRY(adabco_barrier_hessian(context, self->barrier, &terms[0]));
    if (!self->factor) {
        const FactorRequest request = {
            .dim = body->dim, .hull = body->hull, .terms = terms, .count = 2};
        ADABCO_TRY(factor_create(context, &request, &self->factor));
    }
    ADABCO_TRY(
        self->factor->operations->compute(context, self->factor, terms, self->target ? 2 : 1));
    self->factor->operations->solve(context, self->factor, self->gradient, self->step);
    self->decrement = sqrt(fabs(adabco_dot(self->dim, self->gradient, self->step)));
    return isfinite(self->decrement) ? ADABCO_OK
                                     : adabco_fail(context, "a Newton step is not finite");
}

/* Goes against the step, to near the minimum on that line. It bisects on the slope, because
 * differences of values are lost in rounding close to the boundary. */
static AdabcoStatus take_step(AdabcoContext *context, Newton *self) {
    const double descent = self->decrement * self->decrement;
    double low = 0, high = 2;
    for (int trials = 0; trials < MOST_TRIALS; trials++) {
        const double length = (low + high) / 2;
        adabco_add_scaled(self->dim, self->x, -length, self->step, self->trial);
        const AdabcoStatus status = evaluate(context, self, self->trial);
        ADABCO_TRY(status == ADABCO_OUTSIDE ? ADABCO_OK : status);
        const double slope = status ? INFINITY : -adabco_dot(self->dim, self->gradient, self->step);
        const bool safe = status == ADABCO_OK && self->decrement < QUADRATIC_ZONE;
        if (safe || (slope <= 0.1 * descent && (trials == 0 || slope >= -0.2 * descent))) {
            double *left = self->x;
            self->x = self->trial;
            self->trial = left;
            return ADABCO_OK;
        }
        *(slope < 0 ? &low : &high) = length;
    }
    return adabco_fail(context, "no Newton step lowers the barrier");
}

static AdabcoStatus solve(AdabcoContext *context, Newton *self, double tolerance, int most_steps) {
    ADABCO_TRY(evaluate(context, self, self->x));
    double previous = INFINITY;
    for (self->steps = 0; self->steps < most_steps; self->steps++) {
        ADABCO_TRY(find_step(context, self));
        if (self->decrement <= tolerance ||
            (self->decrement < QUADRATIC_ZONE && self->decrement > previous / 2)) {
            return ADABCO_OK;
        }
        previous = self->decrement < QUADRATIC_ZONE ? self->decrement : INFINITY;
        ADABCO_TRY(take_step(context, self));
    }
    return adabco_fail(context, "Newton's method did not converge in %d steps", most_steps);
}

AdabcoStatus newton_solve(AdabcoContext *context, Newton *self, double tolerance) {
    self->growth = 0;
    return solve(context, self, tolerance, MOST_STEPS);
}

AdabcoStatus newton_advance(AdabcoContext *context, Newton *self) {
    const double weight = self->weight;
    const bool quick = self->steps <= FEW_STEPS;
    self->growth = self->growth == 0 ? LARGEST_GROWTH
                                     : fmin(pow(self->growth, quick ? 1.5 : 1), LARGEST_GROWTH);
    memcpy(self->previous, self->x, self->dim * sizeof(double));
    for (;;) {
        self->weight = weight * self->growth;
        const AdabcoStatus status = solve(context, self, NEAR_PATH, MOST_PATH_STEPS);
        if (self->steps < MOST_PATH_STEPS || self->growth < LEAST_GROWTH) {
            return status;
        }
        memcpy(self->x, self->previous, self->dim * sizeof(double));
        self->growth = sqrt(self->growth);
    }
}
