/* The domain `birkhoff`: doubly stochastic matrices, row by row. */
#include "domains/keys.h"
#include "domains/polytope/polytope.h"
#include "domains/polytope/presolve/presolve.h"

enum { DEFAULT_ORDER = 4 };

typedef struct {
    uint64_t order;
} Birkhoff;

/* The signs of the entries, then the sums of the rows, then those of the columns. */
static size_t read_row(void *source, size_t row, size_t *columns, double *values) {
    const size_t order = ((const Birkhoff *)source)->order, dim = order * order;
    if (row < dim) {
        columns[0] = row;
        values[0] = -1;
        return 1;
    }
    const size_t line = row - dim;
    for (size_t k = 0; k < order; k++) {
        columns[k] = line < order ? line * order + k : k * order + line - order;
        values[k] = 1;
    }
    return order;
}

static AdabcoStatus describe(AdabcoContext *context, void *state, Constraints *constraints) {
    const size_t order = ((const Birkhoff *)state)->order, dim = order * order;
    const size_t count = dim + 2 * order;
    const double entry = 1 / (double)order;
    const double *center = whole_vector(context, (AdabcoVector){1, &entry}, dim);
    double *bounds = adabco_doubles(context, count);
    bool *equal = adabco_allocate(context, count, sizeof *equal);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = dim; i < count; i++) {
        bounds[i] = 1;
        equal[i] = true;
    }
    *constraints = (Constraints){.origin = "domain.order",
                                 .dim = dim,
                                 .count = count,
                                 .entries = (double)dim,
                                 .read_row = read_row,
                                 .source = state,
                                 .bounds = bounds,
                                 .equal = equal,
                                 .center = center};
    return ADABCO_OK;
}

static AdabcoStatus measure(AdabcoContext *context, void *state, size_t default_dim,
                            AdabcoDomainSize *size) {
    Birkhoff *self = state;
    if (self->order == 0) {
        self->order = default_dim ? (uint64_t)round(sqrt((double)default_dim)) : DEFAULT_ORDER;
    }
    if (self->order == 1) {
        return adabco_reject(context, "domain.order: the polytope of order 1 is a single point");
    }
    return polytope_measure_described(context, describe, self, size);
}

/* Every vertex is a permutation matrix, at the same distance from the centre. */
static void enclose(size_t order, Enclosure *enclosure) {
    for (size_t j = 0; j < order * order; j++) {
        enclosure->lower[j] = 0;
        enclosure->upper[j] = 1;
    }
    enclosure->known = true;
    enclosure->radius = sqrt((double)order - 1);
}

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoBody *body) {
    const size_t order = ((const Birkhoff *)state)->order;
    ADABCO_TRY(presolve_described(context, describe, state, body));
    Polytope *polytope = body->details;
    enclose(order, &polytope->rough);
    enclose(order, &polytope->tight);
    return ADABCO_OK;
}

static const AdabcoParameter parameters[] = {
    {"order", ADABCO_COUNT, offsetof(Birkhoff, order), "auto", "[1, 1000]", NULL,
     "the number of rows of the matrix: by default what the loss's data implies, else 4"},
    {0}};

const AdabcoDomain birkhoff_domain = {
    .module = {.name = "birkhoff",
               .summary = "doubly stochastic matrices, row by row",
               .parameters = parameters,
               .state_size = sizeof(Birkhoff),
               .stateless = true,
               .revision = 1},
    .measure = measure,
    .create = create};
