/* The entropic barrier on a polytope: moments from a triangulation, or from a sample of points. */
#include "entropic.h"
#include "polytope_exact.h"
#include "polytope_sample.h"

typedef struct {
    Method method;
    Polytope polytope;
    ExactMoments exact;
    SampledMoments sample;
    double *tilt, *factor; /* in z */
} State;

/* From this ratio of length to width on, Newton's method works in the rounded coordinates. */
static const double LONG_AND_THIN = 3;

static bool sampled(const State *state) {
    return state->method.method == METHOD_SAMPLED;
}

static AdabcoStatus create(AdabcoContext *context, void *memory, AdabcoBarrierTraits *traits) {
    State *state = memory;
    Polytope *polytope = state->exact.polytope = &state->polytope;
    Faces *faces = &state->exact.faces;
    ADABCO_TRY(polytope_create(context, polytope));
    if (!sampled(state)) {
        ADABCO_TRY(faces_list(context, polytope, method_limits(&state->method, polytope), faces));
    }
    ADABCO_TRY(method_resolve(context, &state->method, polytope, faces->listing, traits));
    traits->rounded = polytope_aspect(polytope) > LONG_AND_THIN;
    state->factor = adabco_doubles(context, polytope->n * polytope->n);
    if (!sampled(state)) {
        state->tilt = adabco_doubles(context, polytope->n);
        return exact_moments_create(context, &state->exact);
    }
    faces_release(context, faces);
    ADABCO_TRY(sampled_moments_create(context, polytope, state->method.samples, &state->sample));
    state->tilt = state->sample.sampler.point;
    return ADABCO_OK;
}

static AdabcoStatus conjugate(AdabcoContext *context, void *memory, const AdabcoTilt *tilt,
                              double *x) {
    State *state = memory;
    const size_t n = state->polytope.n, dim = state->polytope.dim;
    dense_apply(DENSE_TRANSPOSED, dim, n, state->polytope.lift, dim, tilt->pull, state->tilt);
    adabco_scale(n, tilt->step, state->tilt, state->tilt);
    if (tilt->shift) {
        adabco_add_scaled(n, state->tilt, 1, tilt->shift, state->tilt);
    }
    if (!isfinite(adabco_norm(n, state->tilt))) {
        return adabco_fail(context, "the entropic barrier's gradient is not finite");
    }
    if (sampled(state)) {
        ADABCO_TRY(sampler_load(context, &state->sample.sampler));
    } else {
        exact_moments_load(&state->exact, state->tilt);
    }
    dense_apply(DENSE_PLAIN, dim, n, state->polytope.lift, dim,
                sampled(state) ? state->sample.mean : state->exact.mean, x);
    adabco_add_scaled(dim, x, 1, context->body->center, x);
    return ADABCO_OK;
}

static AdabcoStatus value(AdabcoContext *context, void *memory, double *out) {
    (void)context;
    const State *state = memory;
    const Sampler *sampler = &state->sample.sampler;
    *out = sampled(state) ? sampler->anchor_value + sampler->rise : state->exact.value;
    return ADABCO_OK;
}

static AdabcoStatus gradient(AdabcoContext *context, void *memory, double *out) {
    (void)context;
    const State *state = memory;
    const Polytope *polytope = &state->polytope;
    dense_apply(DENSE_TRANSPOSED, polytope->n, polytope->dim, polytope->map, polytope->n,
                state->tilt, out);
    return ADABCO_OK;
}

static AdabcoStatus find_factor(AdabcoContext *context, State *state) {
    if (sampled(state)) {
        ADABCO_TRY(sampled_moments_factor(context, &state->sample, state->factor));
    } else if (!exact_moments_factor(&state->exact, state->factor)) {
        return adabco_fail(context, "the entropic barrier's covariance is singular: the point is "
                                    "too near the boundary");
    }
    return ADABCO_OK;
}

static AdabcoStatus hessian(AdabcoContext *context, void *memory, AdabcoMatrix *out) {
    State *state = memory;
    ADABCO_TRY(find_factor(context, state));
    *out = polytope_hessian(&state->polytope, state->factor);
    return ADABCO_OK;
}

static AdabcoStatus shift_for(AdabcoContext *context, void *memory, const double *direction,
                              double *shift, double *length) {
    State *state = memory;
    const size_t n = state->polytope.n;
    double local[POLYTOPE_MOST_DIMENSIONS];
    ADABCO_TRY(find_factor(context, state));
    dense_apply(DENSE_PLAIN, n, state->polytope.dim, state->polytope.map, n, direction, shift);
    dense_apply(DENSE_TRANSPOSED, n, n, state->factor, n, shift, local);
    dense_apply(DENSE_PLAIN, n, n, state->factor, n, local, shift);
    *length = adabco_norm(n, local);
    return ADABCO_OK;
}

static AdabcoStatus resample(AdabcoContext *context, void *memory, bool settled, bool *changed) {
    State *state = memory;
    *changed = false;
    return sampled(state) ? sampler_resample(context, &state->sample.sampler, settled, changed)
                          : ADABCO_OK;
}

static AdabcoStatus sampling_error(AdabcoContext *context, void *memory, double *error) {
    State *state = memory;
    *error = 0;
    return sampled(state) ? sampled_moments_error(context, &state->sample, error) : ADABCO_OK;
}

static void visit(void *memory, AdabcoSnapshot *snapshot) {
    State *state = memory;
    if (sampled(state)) {
        sampled_moments_visit(&state->sample, snapshot);
    }
}

const AdabcoBarrier entropic_polytope_barrier = {.module = {.name = "entropic",
                                                            .summary = ENTROPIC_SUMMARY,
                                                            .parameters = method_parameters,
                                                            .state_size = sizeof(State),
                                                            .visit = visit,
                                                            .revision = 1},
                                                 .shapes = ADABCO_POLYTOPE,
                                                 .create = create,
                                                 .value = value,
                                                 .gradient = gradient,
                                                 .hessian = hessian,
                                                 .conjugate = conjugate,
                                                 .resample = resample,
                                                 .sampling_error = sampling_error,
                                                 .shift_for = shift_for};
