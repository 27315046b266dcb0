#include "domains/barrier.h"

#include "core/snapshot.h"

#include <string.h>

enum { MOST_STEPS = 2000 };

/* Newton's method for the theta whose conjugate point is a given x. */
typedef struct Inversion {
    double *theta, *trial, *image, *miss, *step;
} Inversion;

AdabcoStatus barrier_create(AdabcoContext *context, const AdabcoBarrier *type, void *state,
                            Barrier *barrier) {
    *barrier = (Barrier){.type = type, .state = state, .body = context->body};
    ADABCO_TRY(type->create(context, state, &barrier->traits));
    if (!(barrier->traits.nu > 0 && isfinite(barrier->traits.nu))) {
        return adabco_reject(context, "barrier.kind: %s gives no positive nu", type->module.name);
    }
    Inversion *inversion = adabco_allocate(context, 1, sizeof *inversion);
    const size_t dim = type->conjugate ? context->body->dim : 0;
    double *vectors = adabco_doubles(context, 5 * dim);
    ADABCO_TRY(adabco_allocated(context));
    *inversion = (Inversion){vectors, vectors + dim, vectors + 2 * dim, vectors + 3 * dim,
                             vectors + 4 * dim};
    barrier->inversion = inversion;
    return ADABCO_OK;
}

/* Loads theta's point, and gives R*(theta) - theta . x, which the right theta minimises. */
static AdabcoStatus try_theta(AdabcoContext *context, Barrier *barrier, const double *theta,
                              const double *x, double *merit) {
    const Inversion *inversion = barrier->inversion;
    const size_t dim = context->body->dim;
    const AdabcoTilt tilt = {.step = 1, .pull = theta};
    double value = 0;
    ADABCO_TRY(barrier->type->conjugate(context, barrier->state, &tilt, inversion->image));
    ADABCO_TRY(barrier->type->value(context, barrier->state, &value));
    adabco_add_scaled(dim, x, -1, inversion->image, inversion->miss);
    adabco_body_flatten(context->body, inversion->miss);
    *merit = -adabco_dot(dim, theta, inversion->miss) - value;
    return ADABCO_OK;
}

/* A step no longer than 1 / (1 + decrement) needs no test, since R* is self-concordant. */
static AdabcoStatus advance_theta(AdabcoContext *context, Barrier *barrier, const double *x,
                                  double decrement, double *merit) {
    const Inversion *inversion = barrier->inversion;
    const size_t dim = context->body->dim;
    const double before = *merit;
    const double safe = decrement < 0.25 ? 1 : 1 / (1 + decrement);
    double length = barrier->traits.approximate ? safe : 1; /* a sample serves only nearby */
    for (;;) {
        adabco_add_scaled(dim, inversion->theta, length, inversion->step, inversion->trial);
        ADABCO_TRY(try_theta(context, barrier, inversion->trial, x, merit));
        if (length <= safe || *merit <= before - 0.1 * length * decrement * decrement) {
            break;
        }
        length = fmax(length / 2, safe);
    }
    memcpy(inversion->theta, inversion->trial, dim * sizeof *x);
    return ADABCO_OK;
}

static AdabcoStatus load_by_conjugate(AdabcoContext *context, Barrier *barrier, const double *x) {
    const Inversion *inversion = barrier->inversion;
    const size_t dim = context->body->dim;
    if (!(adabco_body_gauge(context, x) < 1)) {
        return ADABCO_OUTSIDE;
    }
    memset(inversion->theta, 0, dim * sizeof *x);
    double merit = 0;
    double previous = INFINITY;
    ADABCO_TRY(try_theta(context, barrier, inversion->theta, x, &merit));
    for (int steps = 0; steps < MOST_STEPS; steps++) {
        bool changed = false;
        if (barrier->type->resample) {
            const bool settled = previous < 0.25;
            ADABCO_TRY(barrier->type->resample(context, barrier->state, settled, &changed));
        }
        if (changed) {
            ADABCO_TRY(try_theta(context, barrier, inversion->theta, x, &merit));
            previous = INFINITY;
        }
        AdabcoMatrix hessian = {0};
        ADABCO_TRY(barrier->type->hessian(context, barrier->state, &hessian));
        ADABCO_TRY(adabco_matrix_apply(context, &hessian, dim, inversion->miss, inversion->step));
        adabco_body_flatten(context->body, inversion->step);
        const double decrement = sqrt(fabs(adabco_dot(dim, inversion->miss, inversion->step)));
        if (!isfinite(decrement)) {
            break;
        }
        if (decrement < 1e-14 || (decrement < 1e-2 && decrement > previous / 2)) {
            return ADABCO_OK; /* only rounding error is left */
        }
        previous = decrement;
        ADABCO_TRY(advance_theta(context, barrier, x, decrement, &merit));
    }
    return adabco_fail(context, "the %s barrier's conjugate map could not be inverted at the point",
                       barrier->type->module.name);
}

AdabcoStatus barrier_load(AdabcoContext *context, Barrier *barrier, const double *x) {
    return barrier->type->load ? barrier->type->load(context, barrier->state, x)
                               : load_by_conjugate(context, barrier, x);
}

/* Returns the call's status, with the barrier's body selected while it runs. */
#define RETURN_ON_OWN_BODY(call)                                                                   \
    const AdabcoBody *previous = adabco_body_select(context, barrier->body);                       \
    const AdabcoStatus status = (call);                                                            \
    adabco_body_select(context, previous);                                                         \
    return status

const AdabcoBarrierTraits *adabco_barrier_traits(const Barrier *barrier) {
    return &barrier->traits;
}

AdabcoStatus adabco_barrier_load(AdabcoContext *context, Barrier *barrier, const double *x) {
    RETURN_ON_OWN_BODY(barrier_load(context, barrier, x));
}

AdabcoStatus adabco_barrier_conjugate(AdabcoContext *context, Barrier *barrier,
                                      const AdabcoTilt *tilt, double *x) {
    const AdabcoBarrier *type = barrier->type;
    if (!type->conjugate ||
        (tilt->ridge > 0 && (!type->takes_ridge || barrier->traits.refuses_ridge))) {
        return adabco_reject(context, "the %s barrier on the %s has no conjugate map%s",
                             type->module.name, barrier->body->kind,
                             type->conjugate ? " that takes a ridge" : "");
    }
    RETURN_ON_OWN_BODY(type->conjugate(context, barrier->state, tilt, x));
}

AdabcoStatus adabco_barrier_value(AdabcoContext *context, Barrier *barrier, double *value) {
    RETURN_ON_OWN_BODY(barrier->type->value(context, barrier->state, value));
}

AdabcoStatus adabco_barrier_gradient(AdabcoContext *context, Barrier *barrier, double *gradient) {
    RETURN_ON_OWN_BODY(barrier->type->gradient(context, barrier->state, gradient));
}

AdabcoStatus adabco_barrier_hessian(AdabcoContext *context, Barrier *barrier,
                                    AdabcoMatrix *hessian) {
    *hessian = (AdabcoMatrix){0};
    RETURN_ON_OWN_BODY(barrier->type->hessian(context, barrier->state, hessian));
}

AdabcoStatus barrier_resample(AdabcoContext *context, Barrier *barrier, bool settled,
                              bool *changed) {
    RETURN_ON_OWN_BODY(barrier->type->resample(context, barrier->state, settled, changed));
}

AdabcoStatus barrier_sampling_error(AdabcoContext *context, Barrier *barrier, double *error) {
    RETURN_ON_OWN_BODY(barrier->type->sampling_error(context, barrier->state, error));
}

void adabco_barrier_visit(Barrier *barrier, AdabcoSnapshot *snapshot) {
    snapshot_visit_module(snapshot, &barrier->type->module, barrier->state);
}
