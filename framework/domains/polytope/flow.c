/* The domain `flow`: flows along the edges of a square grid, which run rightwards and downwards.
 * Each edge has a seeded capacity. Each node has a supply, which is what leaves it under a seeded
 * flow that is strictly within the capacities. */
#include "domains/polytope/presolve/presolve.h"

enum { DEFAULT_ORDER = 10 };

typedef struct {
    uint64_t order, seed;
} Flow;

static size_t count_edges(size_t order) {
    return 2 * order * (order - 1);
}

/* A node's outflow less its inflow. The horizontal edges come first, and both kinds row by row. */
static size_t read_node(void *source, size_t node, size_t *columns, double *values) {
    const size_t order = ((const Flow *)source)->order, row = node / order, column = node % order;
    const size_t right = node - row, down = order * (order - 1) + node;
    const size_t edges[] = {right - 1, right, down - order, down};
    const bool exists[] = {column > 0, column + 1 < order, row > 0, row + 1 < order};
    size_t count = 0;
    for (size_t k = 0; k < 4; k++) {
        if (exists[k]) {
            columns[count] = edges[k];
            values[count++] = k % 2 ? 1 : -1;
        }
    }
    return count;
}

/* Multiples of 2^-10 keep the supplies exact, and the same on every processor. */
static double draw(AdabcoRandom *random, uint64_t position) {
    return floor(1024 * adabco_uniform(random, position)) / 1024;
}

static AdabcoStatus describe(AdabcoContext *context, void *state, Constraints *constraints) {
    Flow *self = state;
    const size_t nodes = self->order * self->order, dim = count_edges(self->order);
    double *supplies = adabco_doubles(context, nodes), *zeros = adabco_doubles(context, dim);
    double *capacities = adabco_doubles(context, dim), *flow = adabco_doubles(context, dim);
    bool *equal = adabco_allocate(context, nodes, sizeof *equal);
    ADABCO_TRY(adabco_allocated(context));
    AdabcoRandom random;
    adabco_random_start(&random, self->seed, 0, "flow polytope");
    for (size_t j = 0; j < dim; j++) {
        capacities[j] = 1 + draw(&random, 2 * j);
        flow[j] = capacities[j] * (0.25 + draw(&random, 2 * j + 1) / 2);
    }
    for (size_t node = 0; node < nodes; node++) {
        size_t edges[4];
        double signs[4];
        for (size_t k = read_node(self, node, edges, signs); k-- > 0;) {
            supplies[node] += signs[k] * flow[edges[k]];
        }
        equal[node] = true;
    }
    *constraints = (Constraints){.origin = "domain.order",
                                 .dim = dim,
                                 .count = nodes,
                                 .entries = 4 * (double)dim,
                                 .read_row = read_node,
                                 .source = self,
                                 .bounds = supplies,
                                 .equal = equal};
    return constraints_add_limits(context, zeros, capacities, constraints);
}

static AdabcoStatus measure(AdabcoContext *context, void *state, size_t default_dim,
                            AdabcoDomainSize *size) {
    Flow *self = state;
    if (self->order == 0) {
        self->order =
            default_dim ? 1 + (uint64_t)fmax(1, sqrt((double)default_dim / 2)) : DEFAULT_ORDER;
    }
    return polytope_measure_described(context, describe, self, size);
}

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoBody *body) {
    return presolve_described(context, describe, state, body);
}

static const AdabcoParameter parameters[] = {
    {"order", ADABCO_COUNT, offsetof(Flow, order), "auto", "[2, 2000]", NULL,
     "the nodes on a side of the grid, which has 2 order (order - 1) edges: by default what the "
     "loss's data implies, else 10"},
    {"seed", ADABCO_COUNT, offsetof(Flow, seed), "1", NULL, NULL,
     "chooses the capacities and supplies, which depend on neither the job's seed nor the "
     "replicate"},
    {0}};

const AdabcoDomain flow_domain = {
    .module = {.name = "flow",
               .summary =
                   "the flows on a grid with seeded capacities and supplies, which is sparse",
               .parameters = parameters,
               .state_size = sizeof(Flow),
               .stateless = true},
    .measure = measure,
    .create = create};
