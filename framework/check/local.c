#include "check/local.h"

enum { MOST_SAMPLES = 50 };

AdabcoStatus local_create(AdabcoContext *context, Barrier *barrier, Local *local) {
    *local = (Local){.barrier = barrier,
                     .x = adabco_doubles(context, context->body->dim),
                     .gradient = adabco_doubles(context, context->body->dim)};
    return adabco_allocated(context);
}

AdabcoStatus local_load(AdabcoContext *context, Local *local) {
    Barrier *barrier = local->barrier;
    ADABCO_TRY(barrier_load(context, barrier, local->x));
    /* Inverting the conjugate map has already resampled. */
    bool changed = barrier->type->load && barrier->type->resample;
    for (int samples = 0; changed && samples < MOST_SAMPLES; samples++) {
        changed = false;
        ADABCO_TRY(barrier->type->resample(context, barrier->state, true, &changed));
        if (changed) {
            ADABCO_TRY(barrier_load(context, barrier, local->x));
        }
    }
    local->sampling_error = barrier->traits.approximate ? NAN : 0;
    if (barrier->traits.approximate && barrier->type->sampling_error) {
        ADABCO_TRY(barrier->type->sampling_error(context, barrier->state, &local->sampling_error));
    }
    return local_read(context, local);
}

AdabcoStatus local_read(AdabcoContext *context, Local *local) {
    const Barrier *barrier = local->barrier;
    local->value = NAN;
    for (size_t i = 0; i < context->body->dim; i++) {
        local->gradient[i] = NAN;
    }
    local->hessian = (AdabcoMatrix){0};
    ADABCO_TRY(barrier->type->value(context, barrier->state, &local->value));
    ADABCO_TRY(barrier->type->gradient(context, barrier->state, local->gradient));
    adabco_body_flatten(context->body, local->gradient);
    return barrier->type->hessian(context, barrier->state, &local->hessian);
}

AdabcoStatus local_factor(AdabcoContext *context, Local *local) {
    const AdabcoBody *body = context->body;
    const FactorRequest request = {
        .dim = body->dim, .hull = body->hull, .terms = &local->hessian, .count = 1};
    if (!local->factor || local->factor->kind != factor_choose(&request)) {
        ADABCO_TRY(factor_create(context, &request, &local->factor));
    }
    return local->factor->operations->compute(context, local->factor, &local->hessian, 1);
}
