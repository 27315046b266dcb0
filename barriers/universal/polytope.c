/* The universal barrier on a polytope: a sum over all of its bases, or over a sample of them. */
#include "../polytope/bases.h"
#include "polytope_walk.h"
#include "universal.h"

enum { LEAST_BLOCK = 512 };

typedef struct {
    Method method;
    Polytope polytope;
    BasisSum sum;
    VertexWalk walk;
    double *slacks;
} State;

static bool sampled(const State *state) {
    return state->method.method == METHOD_SAMPLED;
}

static AdabcoStatus create_exact(AdabcoContext *context, State *state, const Bases *bases) {
    const size_t count = bases->set.count, m = state->polytope.m;
    const size_t blocks = 1 + count / LEAST_BLOCK;
    ADABCO_TRY(basis_sum_create(context, &state->polytope,
                                blocks < MOST_BLOCKS ? blocks : MOST_BLOCKS, count, &state->sum));
    const BlockMeans *means = &state->sum.means;
    for (size_t b = means->first; b < means->end; b++) {
        for (size_t k = 0; k < block_means_size(means, b); k++) {
            const size_t number = block_means_before(means, b) + k;
            basis_sum_set(&state->sum, block_means_offset(means, b) + k,
                          key_set_key(&bases->set, number), bases->log_determinants[number]);
        }
    }
    state->slacks = adabco_doubles(context, m);
    return adabco_allocated(context);
}

static AdabcoStatus create_sampled(AdabcoContext *context, State *state) {
    ADABCO_TRY(basis_sum_create(context, &state->polytope, SAMPLER_CHAINS, state->method.samples,
                                &state->sum));
    ADABCO_TRY(vertex_walk_create(context, &state->sum, &state->walk));
    state->slacks = state->walk.sampler.point;
    return ADABCO_OK;
}

static AdabcoStatus create(AdabcoContext *context, void *memory, AdabcoBarrierTraits *traits) {
    State *state = memory;
    Polytope *polytope = &state->polytope;
    ADABCO_TRY(polytope_create(context, polytope));
    Bases bases = {0};
    if (!sampled(state)) {
        ADABCO_TRY(
            bases_list(context, polytope, method_limits(&state->method, polytope).bases, &bases));
    }
    ADABCO_TRY(method_resolve(context, &state->method, polytope, bases.listing, traits));
    ADABCO_TRY(sampled(state) ? create_sampled(context, state)
                              : create_exact(context, state, &bases));
    bases_release(context, &bases);
    return ADABCO_OK;
}

static AdabcoStatus load(AdabcoContext *context, void *memory, const double *x) {
    State *state = memory;
    if (!polytope_slacks(context, &state->polytope, x, state->slacks)) {
        return ADABCO_OUTSIDE;
    }
    if (sampled(state)) {
        return sampler_load(context, &state->walk.sampler);
    }
    basis_sum_weigh(context, &state->sum, state->slacks, state->polytope.ones);
    return ADABCO_OK;
}

static AdabcoStatus value(AdabcoContext *context, void *memory, double *out) {
    (void)context;
    const State *state = memory;
    const Sampler *sampler = &state->walk.sampler;
    *out = sampled(state) ? sampler->anchor_value + sampler->rise : state->sum.means.log_total;
    return ADABCO_OK;
}

static AdabcoStatus gradient(AdabcoContext *context, void *memory, double *out) {
    State *state = memory;
    const Polytope *polytope = &state->polytope;
    basis_sum_find_gradient(context, &state->sum);
    dense_apply(DENSE_TRANSPOSED, polytope->n, polytope->dim, polytope->map, polytope->n,
                state->sum.gradient, out);
    return ADABCO_OK;
}

static AdabcoStatus hessian(AdabcoContext *context, void *memory, AdabcoMatrix *out) {
    State *state = memory;
    ADABCO_TRY(basis_sum_find_hessian(context, &state->sum));
    *out = polytope_hessian(&state->polytope, state->sum.factor);
    return ADABCO_OK;
}

static AdabcoStatus resample(AdabcoContext *context, void *memory, bool settled, bool *changed) {
    State *state = memory;
    *changed = false;
    return sampled(state) ? sampler_resample(context, &state->walk.sampler, settled, changed)
                          : ADABCO_OK;
}

static AdabcoStatus sampling_error(AdabcoContext *context, void *memory, double *error) {
    State *state = memory;
    ADABCO_TRY(basis_sum_find_hessian(context, &state->sum));
    *error = sampled(state) ? block_means_error(&state->sum.means) : 0;
    return ADABCO_OK;
}

static void visit(void *memory, AdabcoSnapshot *snapshot) {
    State *state = memory;
    if (sampled(state)) {
        sampler_visit(&state->walk.sampler, snapshot);
    }
}

const AdabcoBarrier universal_polytope_barrier = {.module = {.name = "universal",
                                                             .summary = UNIVERSAL_SUMMARY,
                                                             .parameters = method_parameters,
                                                             .state_size = sizeof(State),
                                                             .visit = visit},
                                                  .shapes = ADABCO_POLYTOPE,
                                                  .create = create,
                                                  .load = load,
                                                  .value = value,
                                                  .gradient = gradient,
                                                  .hessian = hessian,
                                                  .resample = resample,
                                                  .sampling_error = sampling_error};
