/* Domains that hand everything on to a body and a barrier that they make themselves. `bare`
 * supplies only an interior point and the barrier, and `broken` every operation, with one fault of
 * the job's choice. */
#include <adabco/plugin.h>
#include <string.h>

static const char *const faults[] = {
    "none",        "gauge",        "chord",      "chords",        "support",  "loose-support",
    "stray-point", "forgetful",    "range",      "extent",        "farthest", "farthest-l1",
    "diameter",    "inner-radius", "projection", "no-projection", "facets",   "outside",
    "no-center",   "unbounded",    NULL};

typedef struct {
    const char *like;
    int fault;
    const AdabcoBody *inner;
    double *lower, calls;
} Wrapper;

static Wrapper *wrapper(const AdabcoContext *context) {
    return context->body->details;
}

static bool has(const AdabcoContext *context, const char *fault) {
    return strcmp(faults[wrapper(context)->fault], fault) == 0;
}

static double error(const AdabcoContext *context, const char *fault, double factor) {
    return has(context, fault) ? factor : 1;
}

static AdabcoContext on_inner(const AdabcoContext *context) {
    AdabcoContext inner = *context;
    inner.body = wrapper(context)->inner;
    return inner;
}

#define TRY_INNER(call)                                                                            \
    do {                                                                                           \
        const AdabcoBody *outer = adabco_body_select(context, wrapper(context)->inner);            \
        const AdabcoStatus status = (call);                                                        \
        adabco_body_select(context, outer);                                                        \
        ADABCO_TRY(status);                                                                        \
    } while (0)

static double gauge(const AdabcoContext *context, const double *x) {
    const AdabcoContext inner = on_inner(context);
    return error(context, "gauge", 0.999) * adabco_body_gauge(&inner, x);
}

static double chord(const AdabcoContext *context, const double *x, const double *direction) {
    const AdabcoContext inner = on_inner(context);
    return error(context, "chord", 1.0001) * adabco_body_chord(&inner, x, direction);
}

static void chords(const AdabcoContext *context, const double *x, const double *direction,
                   double *forward, double *backward) {
    const AdabcoContext inner = on_inner(context);
    adabco_body_chords(&inner, x, direction, forward, backward);
    *backward = has(context, "chords") ? *forward : *backward;
}

static AdabcoStatus support(AdabcoContext *context, const double *direction, double *bound,
                            double *point) {
    TRY_INNER(adabco_body_support(context, direction, bound, point));
    *bound *= error(context, "support", 0.9999) * error(context, "loose-support", 1.01) *
              error(context, "forgetful", 1 + 1e-13 * ++wrapper(context)->calls);
    if (point) {
        adabco_scale(context->body->dim, error(context, "stray-point", 1.001), point, point);
    }
    return ADABCO_OK;
}

static AdabcoStatus range(AdabcoContext *context, AdabcoSparseVector vector, double *low,
                          double *high) {
    TRY_INNER(adabco_body_range(context, vector, low, high));
    *high *= error(context, "range", 0.99);
    return ADABCO_OK;
}

static AdabcoStatus extent(AdabcoContext *context, const double **lower, const double **upper) {
    TRY_INNER(adabco_body_extent(context, lower, upper));
    adabco_scale(context->body->dim, error(context, "extent", 0.999), *lower,
                 wrapper(context)->lower);
    *lower = wrapper(context)->lower;
    return ADABCO_OK;
}

static AdabcoStatus farthest(AdabcoContext *context, const double *point, double *distance) {
    TRY_INNER(adabco_body_farthest(context, point, distance));
    *distance *= error(context, "farthest", 0.99);
    return ADABCO_OK;
}

static AdabcoStatus farthest_l1(AdabcoContext *context, const double *point, double *distance) {
    TRY_INNER(adabco_body_farthest_l1(context, point, distance));
    *distance *= error(context, "farthest-l1", 0.99);
    return ADABCO_OK;
}

static AdabcoStatus diameter(AdabcoContext *context, double *length) {
    TRY_INNER(adabco_body_diameter(context, length));
    *length *= error(context, "diameter", 0.99);
    return ADABCO_OK;
}

static AdabcoStatus inner_radius(AdabcoContext *context, double *radius) {
    TRY_INNER(adabco_body_inner_radius(context, radius));
    *radius *= error(context, "inner-radius", 1.01);
    return ADABCO_OK;
}

static AdabcoStatus facets(AdabcoContext *context, AdabcoFacets *list) {
    TRY_INNER(adabco_body_facets(context, list));
    adabco_scale(list->count, error(context, "facets", 1.001), list->bounds,
                 (double *)list->bounds);
    return ADABCO_OK;
}

static AdabcoStatus start_projector(AdabcoContext *context, AdabcoProjector *projector) {
    AdabcoProjector *inner = NULL;
    TRY_INNER(adabco_projector_create(context, &inner));
    projector->state = inner;
    return ADABCO_OK;
}

static AdabcoStatus project(AdabcoContext *context, AdabcoProjector *projector, double shrink,
                            double *x) {
    if (has(context, "projection")) { /* towards the centre, and so not to the nearest point */
        adabco_scale(context->body->dim, shrink / gauge(context, x), x, x);
    }
    return has(context, "no-projection") ? ADABCO_OK
                                         : adabco_project(context, projector->state, shrink, x);
}

static const AdabcoBodyOperations operations = {.gauge = gauge,
                                                .chord = chord,
                                                .chords = chords,
                                                .support = support,
                                                .range = range,
                                                .extent = extent,
                                                .farthest = farthest,
                                                .farthest_l1 = farthest_l1,
                                                .inner_radius = inner_radius,
                                                .diameter = diameter,
                                                .facets = facets,
                                                .project = project,
                                                .start_projector = start_projector};

static AdabcoStatus measure(AdabcoContext *context, void *state, size_t default_dim,
                            AdabcoDomainSize *size) {
    (void)default_dim;
    Wrapper *self = state;
    ADABCO_TRY(adabco_body_create(context, self->like, &self->inner));
    size->dim = self->inner->dim;
    return ADABCO_OK;
}

/* The interior point is off the centre, and the normals of the equalities are dependent. */
static AdabcoStatus create_bare(AdabcoContext *context, void *state, AdabcoBody *body) {
    const Wrapper *self = state;
    const size_t dim = body->dim, count = self->inner->intrinsic_dim < dim ? dim : 0;
    double *point = adabco_doubles(context, dim), *normals = adabco_doubles(context, count * dim),
           bound = 0;
    ADABCO_TRY(adabco_allocated(context));
    for (size_t k = 0; k < count; k++) {
        normals[k * dim + k] = -1;
        adabco_body_flatten(self->inner, normals + k * dim);
        normals[k * dim + k] += 1;
    }
    point[0] = 1;
    TRY_INNER(adabco_body_support(context, point, &bound, point));
    const double share = has(context, "outside") ? 1.5 : 0.99;
    for (size_t i = 0; i < dim; i++) {
        point[i] = share * point[i] + (1 - share) * self->inner->center[i];
    }
    body->center = has(context, "no-center") ? NULL : point;
    /* Without its equality, a simplex's barrier is that of the whole orthant. */
    return adabco_body_set_equalities(context, body, has(context, "unbounded") ? 0 : count,
                                      normals);
}

static AdabcoStatus create_broken(AdabcoContext *context, void *state, AdabcoBody *body) {
    Wrapper *self = state;
    self->lower = adabco_doubles(context, body->dim);
    ADABCO_TRY(create_bare(context, state, body));
    body->center = has(context, "outside") ? body->center : self->inner->center;
    body->operations = &operations;
    return ADABCO_OK;
}

typedef struct {
    AdabcoBoundBarrier *inner;
} Delegate;

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoBarrierTraits *traits) {
    Delegate *self = state;
    ADABCO_TRY(adabco_barrier_create(context, wrapper(context)->inner, "log", &self->inner));
    traits->nu = adabco_barrier_traits(self->inner)->nu;
    return ADABCO_OK;
}

static AdabcoStatus load(AdabcoContext *context, void *state, const double *x) {
    return adabco_barrier_load(context, ((Delegate *)state)->inner, x);
}

static AdabcoStatus value(AdabcoContext *context, void *state, double *out) {
    return adabco_barrier_value(context, ((Delegate *)state)->inner, out);
}

static AdabcoStatus gradient(AdabcoContext *context, void *state, double *out) {
    return adabco_barrier_gradient(context, ((Delegate *)state)->inner, out);
}

static AdabcoStatus hessian(AdabcoContext *context, void *state, AdabcoMatrix *out) {
    return adabco_barrier_hessian(context, ((Delegate *)state)->inner, out);
}

static const AdabcoParameter keys[] = {
    {"like", ADABCO_TEXT, offsetof(Wrapper, like), "'{kind: box, dim: 3}'", NULL, NULL,
     "the inner domain"},
    {"fault", ADABCO_CHOICE, offsetof(Wrapper, fault), "none", NULL, faults, "the fault"},
    {0}};

#define DOMAIN(name, create)                                                                       \
    &(const AdabcoDomain) {                                                                        \
        {name, "for tests", keys, sizeof(Wrapper), .stateless = true}, measure, create             \
    }
#define BARRIER(name)                                                                              \
    &(const AdabcoBarrier) {                                                                       \
        {"delegate", "for tests", NULL, sizeof(Delegate), .stateless = true}, 0, create, load,     \
            value, gradient, hessian, .domain = (name)                                             \
    }

static const AdabcoDomain *const domains[] = {DOMAIN("bare", create_bare),
                                              DOMAIN("broken", create_broken),
                                              DOMAIN("no-barrier", create_bare), NULL};
static const AdabcoBarrier *const barriers[] = {BARRIER("bare"), BARRIER("broken"), NULL};
ADABCO_PLUGIN(.domains = domains, .barriers = barriers);
