/* The sparse factor against the dense Cholesky factor of the same metric. */
#include "linalg/factor.h"
#include "support/domain.h"
#include "support/suite.h"

enum { MOST_DIM = 225, BLOCK = 21, BLOCKS = 1000, PROBES = 4 };

/* Bounds only; rows with several entries and free variables; both, with equalities; and two bodies
 * that are presolved as sparse. The last has columns that are split. */
static const char *const BODIES[] = {
    "kind: birkhoff, order: 3",
    "kind: random-polytope, dim: 4, facets: 12",
    ("kind: polytope, A: [[1,2,0,0],[0,-1,3,0],[1,0,0,-1]], b: [4,5,2], E: [[1,1,1,1]], e: 1, "
     "lower: [-1,-2,-1e20,-3], upper: 6"),
    "kind: birkhoff, order: 15",
    "kind: flow, order: 11",
    "kind: random-polytope, dim: 3, facets: 300"};

typedef struct {
    Problem problem;
    AdabcoMatrix terms[2];
    Factor *sparse, *dense;
    size_t dim;
} Pair;

/* The facets' weights differ by a factor of up to 10^4. */
static void open_pair(Pair *pair, const char *keys) {
    AdabcoContext *context = &pair->problem.context;
    REQUIRE_OK(context->error, domain_open(&pair->problem, test_group(), keys));
    const AdabcoBody *body = context->body;
    double *weights = adabco_doubles(context, body->facets.count);
    for (size_t i = 0; i < body->facets.count; i++) {
        weights[i] = pow(100, sin(1 + 2.4 * (double)i));
    }
    pair->dim = body->dim;
    pair->terms[0] = (AdabcoMatrix){.scale = 2, .rows = body->facets.rows, .row_weights = weights};
    pair->terms[1] = (AdabcoMatrix){.scale = 0.01, .identity = 3};
    Factor **factors[] = {&pair->sparse, &pair->dense};
    for (size_t k = 0; k < 2; k++) {
        const FactorRequest request = {.kind = k ? FACTOR_CHOLESKY : FACTOR_SPARSE,
                                       .dim = body->dim,
                                       .hull = body->hull,
                                       .terms = pair->terms,
                                       .count = 2};
        REQUIRE_OK(context->error, factor_create(context, &request, factors[k]));
        REQUIRE_OK(context->error,
                   (*factors[k])->operations->compute(context, *factors[k], pair->terms, 2));
    }
}

static void fill(size_t dim, size_t index, double *vector) {
    for (size_t j = 0; j < dim; j++) {
        vector[j] = sin((double)((index + 1) * (j * j + 1)));
    }
}

static void solves_and_traces_agree(void) {
    for (size_t k = 0; k < sizeof BODIES / sizeof *BODIES; k++) {
        Pair pair;
        open_pair(&pair, BODIES[k]);
        AdabcoContext *context = &pair.problem.context;
        double b[MOST_DIM], actual[MOST_DIM], expected[MOST_DIM];
        fill(pair.dim, 0, b);
        pair.sparse->operations->solve(context, pair.sparse, b, actual);
        pair.dense->operations->solve(context, pair.dense, b, expected);
        ASSERT_CLOSE(sqrt(adabco_squared_distance(pair.dim, actual, expected)), 0,
                     1e-9 * adabco_norm(pair.dim, expected));
        const bool body_has_bounds = context->body->hull != NULL;
        const double one = 1;
        const AdabcoMatrix low_rank = {.scale = 3, .rank = 1, .vectors = b, .weights = &one};
        const AdabcoMatrix *matrices[] = {NULL, &pair.terms[0], &low_rank};
        for (size_t m = 0; m < sizeof matrices / sizeof(const AdabcoMatrix *); m++) {
            double traces[2];
            REQUIRE_OK(context->error,
                       pair.sparse->operations->trace(context, pair.sparse, matrices[m], traces));
            REQUIRE_OK(context->error,
                       pair.dense->operations->trace(context, pair.dense, matrices[m], traces + 1));
            /* It is rounded up, by most where the variables have no bounds of their own. */
            CU_ASSERT(traces[0] >= (1 - 1e-9) * traces[1]);
            ASSERT_CLOSE(traces[0], traces[1], (body_has_bounds ? 1e-7 : 1e-3) * traces[1]);
        }
        domain_close(&pair.problem);
    }
}

/* A mean, and whether it is within five standard errors of a value. */
typedef struct {
    double sum, squares;
} Mean;

static void add(Mean *mean, double value) {
    mean->sum += value;
    mean->squares += value * value;
}

static void assert_mean(Mean mean, double expected) {
    const double count = BLOCK * BLOCKS, average = mean.sum / count;
    ASSERT_CLOSE(average, expected, 5 * sqrt((mean.squares / count - average * average) / count));
}

/* With d = F u, n E[(a . d)(b . d)] = a' A^-1 b. For a direction v of the hull, the estimate of the
 * gradient a has n E[(a . d)(v . F^-T u)] = a . v. */
static void check_draws(Pair *pair, RandomEntries *entries) {
    AdabcoContext *context = &pair->problem.context;
    const size_t dim = pair->dim;
    const double n = (double)context->body->intrinsic_dim;
    static double steps[BLOCK * MOST_DIM], duals[BLOCK * MOST_DIM];
    double probes[PROBES][MOST_DIM], solved[PROBES][MOST_DIM];
    for (size_t p = 0; p < PROBES; p++) {
        fill(dim, p, probes[p]);
        pair->dense->operations->solve(context, pair->dense, probes[p], solved[p]);
    }
    Mean covariances[PROBES][PROBES] = {0}, estimates[PROBES][PROBES] = {0};
    AdabcoRandom random;
    adabco_random_start(&random, 1, 0, "test");
    pair->sparse->entries = entries;
    pair->sparse->unnormalized = entries == adabco_signs;
    for (size_t first = 0; first < (size_t)BLOCK * BLOCKS; first += BLOCK) {
        entries(&random, first * dim, BLOCK * dim, steps);
        pair->sparse->first_draw = first;
        REQUIRE_OK(context->error,
                   pair->sparse->operations->sample(context, pair->sparse, BLOCK, steps, duals));
        for (size_t k = 0; k < BLOCK; k++) {
            for (size_t p = 0; p < PROBES; p++) {
                const double along = n * adabco_dot(dim, probes[p], steps + k * dim);
                for (size_t q = 0; q <= p; q++) {
                    add(&covariances[p][q], along * adabco_dot(dim, probes[q], steps + k * dim));
                    add(&estimates[p][q], along * adabco_dot(dim, solved[q], duals + k * dim));
                }
            }
        }
    }
    for (size_t p = 0; p < PROBES; p++) {
        for (size_t q = 0; q <= p; q++) {
            assert_mean(covariances[p][q], adabco_dot(dim, probes[p], solved[q]));
            assert_mean(estimates[p][q], adabco_dot(dim, probes[p], solved[q]));
        }
    }
    if (!pair->sparse->unnormalized) {
        ASSERT_CLOSE(adabco_dot(dim, steps, duals), 1, 1e-10);
    }
}

static void draws_have_the_dense_covariance_and_give_unbiased_estimates(void) {
    for (size_t k = 0; k < sizeof BODIES / sizeof *BODIES; k++) {
        Pair pair;
        open_pair(&pair, BODIES[k]);
        check_draws(&pair, adabco_normals);
        check_draws(&pair, adabco_signs);
        domain_close(&pair.problem);
    }
}

CU_TestInfo tests[] = {TEST(solves_and_traces_agree),
                       TEST(draws_have_the_dense_covariance_and_give_unbiased_estimates),
                       CU_TEST_INFO_NULL};
