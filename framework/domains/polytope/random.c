/* The domain `random-polytope`. */
#include "domains/keys.h"
#include "domains/polytope/presolve/presolve.h"

typedef struct {
    uint64_t dim, facets, seed;
    AdabcoRandom random;
} RandomPolytope;

static size_t read_row(void *source, size_t row, size_t *columns, double *values) {
    RandomPolytope *self = source;
    adabco_normals(&self->random, row * self->dim, self->dim, values);
    /* A sum in a fixed order gives the same body on every processor. */
    double square = 0;
    for (size_t j = 0; j < self->dim; j++) {
        square += values[j] * values[j];
    }
    return compress_row(self->dim, values, 1 / sqrt(square), columns, values);
}

static AdabcoStatus measure(AdabcoContext *context, void *state, size_t default_dim,
                            AdabcoDomainSize *size) {
    RandomPolytope *self = state;
    ADABCO_TRY(settle_dim(context, NULL, 0, default_dim, &self->dim));
    if (self->facets == 0) {
        self->facets = 3 * self->dim + 20;
    }
    if (self->facets <= self->dim) {
        return adabco_reject(context,
                             "domain.facets: a polytope of %zu facets in %zu dimensions is "
                             "unbounded; about three times domain.dim is enough",
                             (size_t)self->facets, (size_t)self->dim);
    }
    return polytope_size(context, "domain.dim and domain.facets", self->dim, self->facets,
                         (double)self->dim * (double)self->facets, size);
}

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoBody *body) {
    RandomPolytope *self = state;
    const double one = 1;
    const Constraints constraints = {
        .origin = "domain.facets and domain.seed",
        .dim = self->dim,
        .count = self->facets,
        .read_row = read_row,
        .source = self,
        .bounds = whole_vector(context, (AdabcoVector){1, &one}, self->facets),
        .unbounded_advice = "draws are bounded only with over about twice as many facets as "
                            "dimensions, so give more facets or another seed"};
    ADABCO_TRY(adabco_allocated(context));
    adabco_random_start(&self->random, self->seed, 0, "random polytope");
    return presolve(context, &constraints, body);
}

static const AdabcoParameter parameters[] = {
    DIM_PARAMETER(RandomPolytope),
    {"facets", ADABCO_COUNT, offsetof(RandomPolytope, facets), "auto", "[1, 1e8]", NULL,
     "the number of rows: by default 3 dim + 20"},
    {"seed", ADABCO_COUNT, offsetof(RandomPolytope, seed), "1", NULL, NULL,
     "chooses the body, which depends on neither the job's seed nor the replicate"},
    {0}};

const AdabcoDomain random_polytope_domain = {
    .module = {.name = "random-polytope",
               .summary = "the points with A x <= 1, where the rows of A are uniform unit vectors",
               .parameters = parameters,
               .state_size = sizeof(RandomPolytope),
               .stateless = true},
    .measure = measure,
    .create = create};
