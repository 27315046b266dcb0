#include "geometry/objective.h"

#include <string.h>

static const double TOLERANCE = 1e-7;

/* Above this decrement a step needs a fresh Hessian and a line search. */
static const double FAR = 0.6;

/* With long moves, the first step tries the old Hessian up to this one. */
static const double FIRST_FAR = 2;

/* Below this decrement, a few true Newton steps would reach the tolerance but for rounding. */
static const double ROUNDING_ZONE = 1e-2;

/* Where the curvature exceeds the barrier's by this factor, their difference is mostly rounding. */
static const double SWAMPED = 1e12;

enum { MOST_STEPS = 500, MOST_HALVINGS = 60, MOST_RESAMPLES = 50, MOST_FINAL_FACTORS = 2 };

/* If this many true Newton steps from below FAR have not reached the tolerance, x is rounded too
 * coarsely for it, as along a very long body. */
enum { MOST_NEAR_FACTORS = 12 };

static void swap(double **a, double **b) {
    double *first = *a;
    *a = *b;
    *b = first;
}

static ObjectiveMethod choose_method(const Barrier *barrier, CurvatureForm form) {
    if (!barrier->type->conjugate) {
        return METHOD_PRIMAL;
    }
    const bool takes_ridge = barrier->type->takes_ridge && !barrier->traits.refuses_ridge;
    if (form == CURVATURE_NONE || (form == CURVATURE_SCALAR && takes_ridge)) {
        return METHOD_DIRECT;
    }
    return METHOD_DUAL;
}

/* Whether a direct solve starts from the previous point, which is then kept in `spare`. */
static bool keeps_start(const Objective *objective) {
    return objective->curvature.form != CURVATURE_NONE && !objective->barrier->traits.ignores_start;
}

static AdabcoStatus load_direct(AdabcoContext *context, Objective *objective) {
    if (objective->tilt) {
        adabco_add_scaled(objective->dim, objective->tilt, -objective->eta, objective->linear,
                          objective->theta);
    }
    const AdabcoTilt tilt = {.step = objective->tilt ? 1 : -objective->eta,
                             .pull = objective->tilt ? objective->theta : objective->linear,
                             .ridge = objective->eta * objective->curvature.total.scale,
                             .start = objective->spare};
    return objective->barrier->type->conjugate(context, objective->barrier->state, &tilt,
                                               objective->x);
}

/* Loads the point that the method's own variable stands for. */
static AdabcoStatus load(AdabcoContext *context, Objective *objective) {
    const Barrier *barrier = objective->barrier;
    if (objective->method == METHOD_PRIMAL) {
        /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): with no conjugate there is a load */
        return barrier->type->load(context, barrier->state, objective->x);
    }
    if (objective->method == METHOD_DIRECT) {
        return load_direct(context, objective);
    }
    AdabcoTilt tilt = {.step = 1, .pull = objective->theta};
    if (barrier->traits.rounded) {
        tilt = (AdabcoTilt){.step = objective->tilt ? 1 : 0,
                            .pull = objective->tilt ? objective->tilt : objective->theta,
                            .shift = objective->theta};
    }
    return barrier->type->conjugate(context, barrier->state, &tilt, objective->x);
}

AdabcoStatus objective_reload(AdabcoContext *context, Objective *objective) {
    const AdabcoStatus status = load(context, objective);
    if (status == ADABCO_OUTSIDE) {
        return adabco_fail(context, "the %s barrier finds the iterate on or outside the boundary",
                           objective->barrier->type->module.name);
    }
    return status;
}

static AdabcoStatus allocate_vectors(AdabcoContext *context, Objective *objective) {
    double **vectors[] = {&objective->linear, &objective->x,        &objective->theta,
                          &objective->spare,  &objective->residual, &objective->step,
                          &objective->work};
    for (size_t k = 0; k < sizeof vectors / sizeof *vectors; k++) {
        *vectors[k] = adabco_doubles(context, objective->dim);
    }
    return adabco_allocated(context);
}

AdabcoStatus objective_clone(AdabcoContext *context, const Objective *objective, Objective *clone) {
    *clone = *objective;
    ADABCO_TRY(curvature_clone(context, &objective->curvature, &clone->curvature));
    return allocate_vectors(context, clone);
}

void objective_copy(const Objective *objective, Objective *clone) {
    const size_t bytes = objective->dim * sizeof(double);
    clone->eta = objective->eta;
    memcpy(clone->linear, objective->linear, bytes);
    memcpy(clone->x, objective->x, bytes);
    memcpy(clone->theta, objective->theta, bytes);
    memcpy(clone->spare, objective->spare, bytes);
    curvature_copy(&objective->curvature, &clone->curvature);
}

AdabcoStatus objective_create(AdabcoContext *context, Barrier *barrier,
                              const AdabcoConstants *constants, Objective *objective) {
    const size_t dim = context->body->dim;
    *objective = (Objective){.barrier = barrier, .dim = dim};
    ADABCO_TRY(curvature_create(context, constants, &objective->curvature));
    objective->method = choose_method(barrier, objective->curvature.form);
    if (objective->method == METHOD_DUAL) {
        ADABCO_TRY(adabco_body_diameter(context, &objective->diameter));
    }
    ADABCO_TRY(allocate_vectors(context, objective));
    memcpy(objective->x, context->body->center, dim * sizeof *objective->x);
    return objective_reload(context, objective);
}

AdabcoStatus objective_terms(AdabcoContext *context, const Objective *objective, double eta,
                             AdabcoMatrix terms[2], size_t *count) {
    terms[0] = objective->zero;
    *count = eta * objective->curvature.total.scale > 0 ? 2 : 1;
    if (*count == 2) {
        terms[1] = objective->curvature.total;
        terms[1].scale *= eta;
    }
    return objective->barrier->type->hessian(context, objective->barrier->state, &terms[0]);
}

AdabcoStatus objective_factor(AdabcoContext *context, Objective *objective, double eta) {
    AdabcoMatrix terms[2];
    size_t count = 0;
    ADABCO_TRY(objective_terms(context, objective, eta, terms, &count));
    return adabco_metric_factor(context, objective->metric, terms, count);
}

/* work = Q vector */
static AdabcoStatus apply_curvature(AdabcoContext *context, Objective *objective,
                                    const double *vector) {
    return adabco_matrix_apply(context, &objective->curvature.total, objective->dim, vector,
                               objective->work);
}

static AdabcoStatus find_residual(AdabcoContext *context, Objective *objective) {
    const size_t dim = objective->dim;
    const double *gradient = objective->theta;
    const Barrier *barrier = objective->barrier;
    if (objective->method == METHOD_PRIMAL || barrier->traits.rounded) {
        ADABCO_TRY(barrier->type->gradient(context, barrier->state, objective->residual));
        gradient = objective->residual;
    }
    adabco_add_scaled(dim, gradient, objective->eta, objective->linear, objective->residual);
    if (objective->tilt) {
        adabco_add_scaled(dim, objective->residual, -1, objective->tilt, objective->residual);
    }
    if (objective->curvature.form != CURVATURE_NONE) {
        ADABCO_TRY(apply_curvature(context, objective, objective->x));
        adabco_add_scaled(dim, objective->residual, objective->eta, objective->work,
                          objective->residual);
    }
    hull_flatten_gradient(context->body->hull, dim, objective->residual);
    return ADABCO_OK;
}

static void find_step(const AdabcoContext *context, Objective *objective) {
    adabco_metric_solve(context, objective->metric, objective->residual, objective->step);
    objective->decrement =
        sqrt(fabs(adabco_dot(objective->dim, objective->residual, objective->step)));
}

AdabcoStatus objective_measure(AdabcoContext *context, Objective *objective) {
    ADABCO_TRY(find_residual(context, objective));
    find_step(context, objective);
    return ADABCO_OK;
}

static AdabcoStatus evaluate(AdabcoContext *context, Objective *objective, double *value) {
    ADABCO_TRY(objective->barrier->type->value(context, objective->barrier->state, value));
    ADABCO_TRY(apply_curvature(context, objective, objective->x));
    *value += objective->eta * (adabco_dot(objective->dim, objective->linear, objective->x) +
                                adabco_dot(objective->dim, objective->work, objective->x) / 2);
    *value -= objective->tilt ? adabco_dot(objective->dim, objective->tilt, objective->x) : 0;
    return ADABCO_OK;
}

/* Turns `step` into the change in theta, Hess R step. As residual - eta Q step it needs no Hessian
 * and forgives an old one in the factor, but along a long body's axis Hess R may be only 1 /
 * diameter^2. */
static AdabcoStatus dualize_step(AdabcoContext *context, Objective *objective) {
    const size_t dim = objective->dim;
    ADABCO_TRY(apply_curvature(context, objective, objective->step));
    const double pull = objective->eta * adabco_norm(dim, objective->work) * objective->diameter;
    if (pull <= SWAMPED * adabco_norm(dim, objective->step) / objective->diameter) {
        adabco_add_scaled(dim, objective->residual, -objective->eta, objective->work,
                          objective->step);
        return ADABCO_OK;
    }
    AdabcoMatrix hessian = {0};
    ADABCO_TRY(objective->barrier->type->hessian(context, objective->barrier->state, &hessian));
    ADABCO_TRY(adabco_matrix_apply(context, &hessian, dim, objective->step, objective->work));
    adabco_body_flatten(context->body, objective->work);
    memcpy(objective->step, objective->work, dim * sizeof *objective->step);
    return ADABCO_OK;
}

/* Goes against `step`, halving until the point is inside and, when far, the objective falls. */
static AdabcoStatus take_step(AdabcoContext *context, Objective *objective) {
    const double decrement = objective->decrement;
    const bool dual = objective->method == METHOD_DUAL;
    double before = 0;
    if (decrement > FAR) {
        ADABCO_TRY(evaluate(context, objective, &before));
    }
    /* In theta only R is not quadratic, so the step's length in R's own metric is what counts. */
    double local_length = decrement;
    const Barrier *barrier = objective->barrier;
    if (dual && barrier->traits.rounded) {
        memset(objective->work, 0, objective->dim * sizeof(double));
        ADABCO_TRY(barrier->type->shift_for(context, barrier->state, objective->step,
                                            objective->work, &local_length));
        memcpy(objective->step, objective->work, objective->dim * sizeof(double));
        local_length = fmin(local_length, decrement);
    } else if (dual) {
        ADABCO_TRY(dualize_step(context, objective));
    }
    double **variable = dual ? &objective->theta : &objective->x;
    swap(variable, &objective->spare);
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        const double length = ldexp(1, -halvings);
        adabco_add_scaled(objective->dim, objective->spare, -length, objective->step, *variable);
        const AdabcoStatus status = load(context, objective);
        if (status == ADABCO_OUTSIDE) {
            continue;
        }
        /* Self-concordance vouches for a short step, where rounding may hide the fall. */
        if (status != ADABCO_OK || length * local_length <= FAR) {
            return status;
        }
        double after = 0;
        ADABCO_TRY(evaluate(context, objective, &after));
        if (after <= before - 0.1 * length * decrement * decrement) {
            return ADABCO_OK;
        }
    }
    return adabco_fail(context, "no step towards the leader stays inside the body");
}

/* Newton's method, keeping a factor for as long as each step gains enough on the last. */
static AdabcoStatus newton(AdabcoContext *context, Objective *objective, double tolerance) {
    const double enough = objective->metric->factor->cheap ? 0.03 : 0.4;
    double previous = INFINITY;
    int final_factors = 0, near_factors = 0;
    objective->at_resolution = false;
    bool doubtful = false; /* the last step was in theta, from an old factor */
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        ADABCO_TRY(objective_measure(context, objective));
        /* If eta Q has changed by more than Hess R since the factor was made, such a step is mostly
         * error, and may land where Newton's method cannot return from. It is taken back. */
        if (doubtful && !(objective->decrement <= FAR)) {
            swap(&objective->theta, &objective->spare);
            ADABCO_TRY(objective_reload(context, objective));
            ADABCO_TRY(find_residual(context, objective));
        }
        if (objective->decrement <= TOLERANCE || objective->decrement <= tolerance) {
            return ADABCO_OK;
        }
        const double far = steps == 0 && objective->long_moves ? FIRST_FAR : FAR;
        const bool fresh = !(objective->decrement <= fmin(far, enough * previous));
        if (fresh &&
            ((objective->decrement < ROUNDING_ZONE && final_factors == MOST_FINAL_FACTORS) ||
             (objective->decrement < FAR && near_factors >= MOST_NEAR_FACTORS))) {
            objective->at_resolution = near_factors >= MOST_NEAR_FACTORS;
            return ADABCO_OK;
        }
        if (fresh) {
            ADABCO_TRY(objective_factor(context, objective, objective->eta));
            find_step(context, objective);
            final_factors += objective->decrement < ROUNDING_ZONE;
            near_factors += objective->decrement < FAR;
        }
        if (!isfinite(objective->decrement)) {
            return adabco_fail(context, "the step towards the leader is not finite");
        }
        previous = objective->decrement;
        doubtful = !fresh && objective->method == METHOD_DUAL;
        ADABCO_TRY(take_step(context, objective));
    }
    return adabco_fail(context, "Newton's method did not reach the leader in %d steps", MOST_STEPS);
}

/* Not inlined, so that a direct solve does not pay for its registers. */
__attribute__((noinline)) static AdabcoStatus iterate(AdabcoContext *context, Objective *objective,
                                                      double tolerance) {
    const Barrier *barrier = objective->barrier;
    for (int resamples = 0;; resamples++) {
        if (objective->method != METHOD_DIRECT) {
            ADABCO_TRY(newton(context, objective, tolerance));
        }
        bool changed = false;
        if (barrier->type->resample && resamples < MOST_RESAMPLES) {
            ADABCO_TRY(barrier->type->resample(context, barrier->state, true, &changed));
        }
        if (!changed) {
            return ADABCO_OK;
        }
        objective->redraws++;
        ADABCO_TRY(objective_reload(context, objective));
    }
}

AdabcoStatus objective_minimize(AdabcoContext *context, Objective *objective, double eta,
                                double tolerance) {
    objective->eta = eta;
    if (objective->method == METHOD_DIRECT) {
        if (keeps_start(objective)) {
            swap(&objective->x, &objective->spare);
        }
        ADABCO_TRY(objective_reload(context, objective));
    }
    const bool done = objective->method == METHOD_DIRECT && !objective->barrier->type->resample;
    return done ? ADABCO_OK : iterate(context, objective, tolerance);
}

/* R(x) - grad R(start) . x is least at the start. */
static AdabcoStatus tilt_towards(AdabcoContext *context, Objective *objective,
                                 const double *start) {
    Barrier *barrier = objective->barrier;
    double *tilt = adabco_doubles(context, objective->dim);
    ADABCO_TRY(adabco_allocated(context));
    memcpy(objective->x, start, objective->dim * sizeof *start);
    bool changed = true;
    for (int resamples = 0; changed; resamples++) {
        const AdabcoStatus status = barrier_load(context, barrier, objective->x);
        if (status == ADABCO_OUTSIDE) {
            return adabco_reject(context, "start: the point is not inside the domain");
        }
        ADABCO_TRY(status);
        changed = false;
        if (barrier->type->load && barrier->type->resample && resamples < MOST_RESAMPLES) {
            ADABCO_TRY(barrier->type->resample(context, barrier->state, true, &changed));
        }
    }
    ADABCO_TRY(barrier->type->gradient(context, barrier->state, tilt));
    objective->tilt = tilt;
    if (!barrier->traits.rounded) {
        memcpy(objective->theta, tilt, objective->dim * sizeof *tilt);
    }
    return objective_reload(context, objective);
}

AdabcoStatus objective_center(AdabcoContext *context, Objective *objective, const double *start) {
    if (start) {
        ADABCO_TRY(tilt_towards(context, objective, start));
    }
    if (objective->method != METHOD_DIRECT) {
        ADABCO_TRY(objective_factor(context, objective, 0));
    }
    return objective_minimize(context, objective, 0, 0);
}

AdabcoStatus barrier_minimize(AdabcoContext *context, Barrier *barrier, double *x,
                              double *minimum) {
    Objective objective;
    ADABCO_TRY(objective_create(context, barrier, NULL, &objective));
    if (objective.method != METHOD_DIRECT) {
        AdabcoMatrix terms[2];
        FactorRequest request = {.terms = terms};
        ADABCO_TRY(objective_terms(context, &objective, 0, terms, &request.count));
        ADABCO_TRY(metric_create(context, request, NULL, &objective.metric));
    }
    ADABCO_TRY(objective_center(context, &objective, NULL));
    memcpy(x, objective.x, objective.dim * sizeof *x);
    return barrier->type->value(context, barrier->state, minimum);
}

void objective_visit(Objective *objective, AdabcoSnapshot *snapshot) {
    const size_t bytes = objective->dim * sizeof(double);
    curvature_visit(&objective->curvature, snapshot);
    ADABCO_KEEP(snapshot, objective->eta);
    ADABCO_KEEP(snapshot, objective->decrement);
    adabco_keep(snapshot, objective->linear, bytes);
    if (objective->method == METHOD_PRIMAL) {
        adabco_keep(snapshot, objective->x, bytes);
    } else if (objective->method == METHOD_DUAL) {
        adabco_keep(snapshot, objective->theta, bytes);
    } else if (keeps_start(objective)) {
        adabco_keep(snapshot, objective->spare, bytes);
    }
}
