/* R(X) = -log det X is the simplex's log barrier of the eigenvalues, so each operation is one
 * eigen-solve and that barrier's own. The universal barrier is (order + 1) / 2 times R, since the
 * volume of the polar is proportional to the characteristic function of the semidefinite cone. */
#include "../universal/universal.h"
#include "log.h"

#include <adabco/plugin.h>
#include <stdio.h>

typedef struct {
    size_t order;
    double weight;
    AdabcoEigen *eigen;
    const AdabcoBody *simplex;
    AdabcoBoundBarrier *on_simplex;
    double *values, *inverses; /* the eigenvalues of X and of its inverse */
    AdabcoKronecker hessian;   /* U -> X^-1 U X^-1 */
} LogDeterminant;

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoBarrierTraits *traits) {
    LogDeterminant *self = state;
    const size_t order = self->order = (size_t)lround(sqrt((double)context->body->dim));
    char simplex[64];
    snprintf(simplex, sizeof simplex, "{kind: simplex, dim: %zu}", order);
    ADABCO_TRY(adabco_body_create(context, simplex, &self->simplex));
    ADABCO_TRY(adabco_barrier_create(context, self->simplex, "log", &self->on_simplex));
    ADABCO_TRY(adabco_eigen_create(context, order, &self->eigen));
    self->weight = 1;
    self->values = adabco_doubles(context, order);
    self->inverses = adabco_doubles(context, order);
    self->hessian = (AdabcoKronecker){order, self->inverses, adabco_eigen_vectors(self->eigen),
                                      adabco_doubles(context, 2 * order * order)};
    traits->nu = (double)order;
    return adabco_allocated(context);
}

static AdabcoStatus create_universal(AdabcoContext *context, void *state,
                                     AdabcoBarrierTraits *traits) {
    LogDeterminant *self = state;
    ADABCO_TRY(create(context, state, traits));
    self->weight = ((double)self->order + 1) / 2;
    traits->nu = (double)context->body->intrinsic_dim;
    return ADABCO_OK;
}

static void invert_values(LogDeterminant *self) {
    for (size_t i = 0; i < self->order; i++) {
        self->inverses[i] = 1 / self->values[i];
    }
}

static AdabcoStatus load(AdabcoContext *context, void *state, const double *x) {
    LogDeterminant *self = state;
    ADABCO_TRY(adabco_eigen_solve(context, self->eigen, x, self->values));
    invert_values(self);
    return adabco_barrier_load(context, self->on_simplex, self->values);
}

static AdabcoStatus value(AdabcoContext *context, void *state, double *result) {
    const LogDeterminant *self = state;
    ADABCO_TRY(adabco_barrier_value(context, self->on_simplex, result));
    *result *= self->weight;
    return ADABCO_OK;
}

static AdabcoStatus gradient(AdabcoContext *context, void *state, double *result) {
    const LogDeterminant *self = state;
    adabco_eigen_compose(self->eigen, self->inverses, result);
    adabco_scale(context->body->dim, -self->weight, result, result);
    return ADABCO_OK;
}

static AdabcoStatus hessian(AdabcoContext *context, void *state, AdabcoMatrix *result) {
    (void)context;
    const LogDeterminant *self = state;
    *result = (AdabcoMatrix){.scale = self->weight, .kronecker = &self->hessian};
    return ADABCO_OK;
}

/* The answer has the eigenvectors of the pull. */
static AdabcoStatus conjugate(AdabcoContext *context, void *state, const AdabcoTilt *tilt,
                              double *x) {
    LogDeterminant *self = state;
    double *pull = self->inverses;
    ADABCO_TRY(adabco_eigen_solve(context, self->eigen, tilt->pull, pull));
    const AdabcoTilt own = {tilt->step / self->weight, pull, tilt->ridge / self->weight,
                            self->simplex->center, NULL};
    ADABCO_TRY(adabco_barrier_conjugate(context, self->on_simplex, &own, self->values));
    invert_values(self);
    adabco_eigen_compose(self->eigen, self->values, x);
    return ADABCO_OK;
}

#define OPERATIONS                                                                                 \
    .domain = "spectrahedron", .load = load, .value = value, .gradient = gradient,                 \
    .hessian = hessian, .conjugate = conjugate, .takes_ridge = true

const AdabcoBarrier log_spectrahedron_barrier = {
    .module = LOG_MODULE(LogDeterminant), .create = create, OPERATIONS};
const AdabcoBarrier universal_spectrahedron_barrier = {
    .module = UNIVERSAL_MODULE(LogDeterminant), .create = create_universal, OPERATIONS};
