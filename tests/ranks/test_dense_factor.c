/* The dense factors against products that are formed entry by entry in long double. */
#include "core/group.h"
#include "linalg/dense/sum.h"
#include "linalg/kinds.h"
#include "linalg/rows.h"
#include "support/suite.h"

#include <adabco/kernel.h>
#include <adabco/random.h>
#include <stdio.h>
#include <string.h>

static const FactorKind KINDS[] = {FACTOR_EIGEN, FACTOR_CHOLESKY};

/* Replaces ScaLAPACK's handler, which sees errors in inner routines that `info` hides. */
void pxerbla_(const int *grid, const char *routine, const int *argument, size_t length);
void pxerbla_(const int *grid, const char *routine, const int *argument, size_t length) {
    fprintf(stderr, "%.*s on grid %d: argument %d\n", (int)length, routine, *grid, *argument);
    CU_FAIL("ScaLAPACK reported an error");
}

typedef struct {
    AdabcoContext context;
    size_t dim, count;
    const Hull *hull;
    double *entries; /* the rows, whole */
    AdabcoMatrix matrix;
    uint64_t drawn;
} Case;

static double *normals(Case *c, size_t count) {
    AdabcoRandom random;
    adabco_random_start(&random, 7, 0, "test");
    double *values = adabco_doubles(&c->context, count);
    adabco_normals(&random, c->drawn, count, values);
    c->drawn += count;
    return values;
}

static double *positives(Case *c, size_t count) {
    double *values = normals(c, count);
    for (size_t i = 0; i < count; i++) {
        values[i] = exp(values[i] / 2);
    }
    return values;
}

static size_t read_row(void *source, size_t row, size_t *columns, double *values) {
    const Case *c = source;
    size_t count = 0;
    for (size_t j = 0; j < c->dim; j++) {
        if (c->entries[row * c->dim + j] != 0) {
            columns[count] = j;
            values[count++] = c->entries[row * c->dim + j];
        }
    }
    return count;
}

static double tile_entry(size_t i, size_t j) {
    return 1 / (1 + fabs((double)i - (double)j));
}

static void tile(const void *source, size_t row, size_t column, size_t height, size_t width,
                 double *out, size_t stride) {
    (void)source;
    for (size_t j = 0; j < width; j++) {
        for (size_t i = 0; i < height; i++) {
            out[i + j * stride] = tile_entry(row + i, column + j);
        }
    }
}

static void open_case(Case *c, size_t dim, size_t equalities, bool sparse) {
    *c = (Case){.context = context_open(test_group()), .dim = dim, .count = 2 * dim + 1};
    REQUIRE_OK(c->context.error, hull_create(&c->context, dim, equalities,
                                             normals(c, equalities * dim), 1e-10, &c->hull));
    c->entries = normals(c, c->count * dim);
    for (size_t i = 0; sparse && i < c->count * dim; i++) {
        c->entries[i] *= fabs(c->entries[i]) > 2.1;
    }
    AdabcoRows *rows;
    REQUIRE_OK(c->context.error, rows_create(&c->context, c->count, dim, read_row, c, &rows));
    c->matrix = (AdabcoMatrix){.scale = 0.5, .rows = rows, .row_weights = positives(c, c->count)};
}

static void add_other_parts(Case *c) {
    const size_t dim = c->dim;
    double *weights = positives(c, 2), *dense = adabco_doubles(&c->context, dim * dim);
    weights[1] = -0.01 / (double)dim;
    for (size_t i = 0; i < dim * dim; i++) {
        dense[i] = pow(0.5, fabs((double)(i % dim) - floor((double)i / (double)dim)));
    }
    c->matrix.identity = 0.25;
    c->matrix.diagonal = positives(c, dim);
    c->matrix.rank = 2;
    c->matrix.vectors = normals(c, 2 * dim);
    c->matrix.weights = weights;
    c->matrix.dense = dense;
    c->matrix.tile = tile;
}

static long double long_dot(size_t count, const double *a, const double *b) {
    long double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += (long double)a[i] * b[i];
    }
    return sum;
}

/* x' A y */
static double form(const Case *c, const double *x, const double *y) {
    const AdabcoMatrix *m = &c->matrix;
    const size_t dim = c->dim;
    long double sum = m->identity * long_dot(dim, x, y);
    for (size_t i = 0; i < c->count; i++) {
        const double *row = c->entries + i * dim;
        sum += m->row_weights[i] * long_dot(dim, row, x) * long_dot(dim, row, y);
    }
    for (size_t k = 0; k < m->rank; k++) {
        const double *vector = m->vectors + k * dim;
        sum += m->weights[k] * long_dot(dim, vector, x) * long_dot(dim, vector, y);
    }
    for (size_t i = 0; m->dense && i < dim; i++) {
        sum += m->diagonal[i] * x[i] * y[i];
        for (size_t j = 0; j < dim; j++) {
            sum += (m->dense[i * dim + j] + tile_entry(i, j)) * x[i] * y[j];
        }
    }
    return (double)(m->scale * sum);
}

static void assert_same_on_all_ranks(Case *c, const double *values, size_t count) {
    double *first = adabco_doubles(&c->context, count);
    memcpy(first, values, count * sizeof *first);
    group_broadcast(&c->context, first, count * sizeof *first, 0);
    CU_ASSERT(memcmp((const char *)first, (const char *)values, count * sizeof *first) == 0);
}

static Factor *factored(Case *c, FactorKind kind, const AdabcoMatrix *terms, size_t count) {
    Factor *factor;
    REQUIRE_OK(c->context.error, dense_factor_create(&c->context, kind, c->dim, c->hull, &factor));
    REQUIRE_OK(c->context.error, factor->operations->compute(&c->context, factor, terms, count));
    return factor;
}

/* For unit vectors u and v: (F u)' A (F v) = (F u)' (F^-T v) = u'v. */
static void check_sample(Case *c, Factor *factor, double tolerance) {
    const size_t dim = c->dim, count = 3;
    double *steps = normals(c, count * dim), *duals = normals(c, count * dim);
    double *flat = normals(c, count * dim);
    memcpy(flat, steps, count * dim * sizeof *flat);
    REQUIRE_OK(c->context.error,
               factor->operations->sample(&c->context, factor, count, steps, duals));
    assert_same_on_all_ranks(c, steps, count * dim);
    assert_same_on_all_ranks(c, duals, count * dim);
    for (size_t j = 0; j < count; j++) {
        double *u = flat + j * dim;
        hull_flatten(c->hull, dim, u);
        adabco_scale(dim, 1 / adabco_norm(dim, u), u, u);
        ASSERT_CLOSE(form(c, steps, steps + j * dim), adabco_dot(dim, flat, u), tolerance);
        ASSERT_CLOSE(adabco_dot(dim, steps, duals + j * dim), adabco_dot(dim, flat, u), tolerance);
        if (factor->kind == FACTOR_EIGEN) { /* the root is symmetric */
            ASSERT_CLOSE(adabco_dot(dim, flat, steps + j * dim), adabco_dot(dim, u, steps),
                         tolerance * adabco_norm(dim, steps));
        }
    }
    for (size_t k = 0; k < hull_codimension(c->hull); k++) {
        ASSERT_CLOSE(adabco_dot(dim, hull_normals(c->hull) + k * dim, steps), 0,
                     1e-13 * adabco_norm(dim, steps));
    }
}

static void check_solve_and_lengths(Case *c, Factor *factor) {
    const size_t dim = c->dim;
    double *x = normals(c, dim), *test = normals(c, dim), *lengths = normals(c, c->count);
    hull_flatten(c->hull, dim, test);
    REQUIRE_OK(c->context.error,
               factor->operations->row_lengths(&c->context, factor, c->matrix.rows, lengths));
    assert_same_on_all_ranks(c, lengths, c->count);
    for (size_t i = 0; i < c->count; i += dim) {
        const double *row = c->entries + i * dim;
        factor->operations->solve(&c->context, factor, row, x);
        ASSERT_CLOSE(form(c, test, x), adabco_dot(dim, test, row), 1e-10);
        ASSERT_CLOSE(lengths[i] * lengths[i], adabco_dot(dim, row, x), 1e-11);
    }
}

static void check_traces(Case *c, Factor *factor) {
    const size_t dim = c->dim, n = dim - hull_codimension(c->hull);
    double trace, expected = 0, *x = normals(c, dim), *dual = normals(c, dim);
    REQUIRE_OK(c->context.error,
               factor->operations->trace(&c->context, factor, &c->matrix, &trace));
    ASSERT_CLOSE(trace, (double)n, 1e-9);
    for (size_t i = 0; i < dim; i++) {
        memset(x, 0, dim * sizeof *x);
        x[i] = 1;
        factor->operations->solve(&c->context, factor, x, x);
        expected += x[i];
    }
    REQUIRE_OK(c->context.error, factor->operations->trace(&c->context, factor, NULL, &trace));
    ASSERT_CLOSE(trace, expected, 1e-11 * expected);
    if (factor->kind == FACTOR_EIGEN) {
        double *spectrum = normals(c, n);
        factor->operations->spectrum(factor, spectrum);
        assert_same_on_all_ranks(c, spectrum, n);
        CU_ASSERT(spectrum[0] >= spectrum[n - 1]);
        factor->operations->axis(&c->context, factor, n / 2, x, dual);
        ASSERT_CLOSE(form(c, x, x), 1, 1e-11);
        ASSERT_CLOSE(adabco_norm(dim, x), spectrum[n / 2], 1e-12);
        ASSERT_CLOSE(adabco_dot(dim, x, dual), 1, 1e-12);
    }
}

static void check_unchecked_solve(Case *c, FactorKind kind) {
    Factor *factor;
    REQUIRE_OK(c->context.error, dense_factor_create(&c->context, kind, c->dim, c->hull, &factor));
    factor->unchecked = true;
    REQUIRE_OK(c->context.error, factor->operations->compute(&c->context, factor, &c->matrix, 1));
    double *b = normals(c, c->dim), *x = normals(c, c->dim), *test = normals(c, c->dim);
    hull_flatten(c->hull, c->dim, test);
    factor->operations->solve(&c->context, factor, b, x);
    assert_same_on_all_ranks(c, x, c->dim);
    ASSERT_CLOSE(form(c, test, x), adabco_dot(c->dim, test, b), 1e-10);
}

/* n = 1, n below the block size, the sizes at which ScaLAPACK asks for too little space, and one
 * that is assembled in two panels. */
static void factors_every_part_at_every_size(void) {
    const size_t sizes[][2] = {{1, 0},  {2, 1},   {2, 0},   {7, 3},   {32, 0}, {33, 0},
                               {50, 0}, {70, 37}, {100, 0}, {161, 2}, {290, 0}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        Case c;
        open_case(&c, sizes[i][0], sizes[i][1], i % 3 == 1);
        add_other_parts(&c);
        for (size_t k = 0; k < 2; k++) {
            Factor *factor = factored(&c, KINDS[k], &c.matrix, 1);
            check_sample(&c, factor, 1e-11);
            check_solve_and_lengths(&c, factor);
            check_traces(&c, factor);
            check_unchecked_solve(&c, KINDS[k]);
        }
        context_close(&c.context);
    }
}

static void samples_do_not_depend_on_the_ranks(void) {
    double steps[2][2][75], duals[75];
    for (size_t alone = 0; alone < 2; alone++) {
        Case c;
        open_case(&c, 75, 4, false);
        if (alone) {
            AdabcoRows *rows;
            c.context.ranks = 1;
            c.context.rank = 0;
            REQUIRE_OK(c.context.error, rows_create(&c.context, c.count, 75, read_row, &c, &rows));
            c.matrix.rows = rows;
        }
        Factor *factor = factored(&c, FACTOR_EIGEN, &c.matrix, 1);
        memcpy(steps[alone][0], normals(&c, 75), sizeof duals);
        REQUIRE_OK(c.context.error,
                   factor->operations->sample(&c.context, factor, 1, steps[alone][0], duals));
        factor->operations->axis(&c.context, factor, 5, steps[alone][1], duals);
        context_close(&c.context);
    }
    for (size_t i = 0; i < 75; i++) {
        ASSERT_CLOSE(steps[0][0][i], steps[1][0][i], 1e-13);
        ASSERT_CLOSE(steps[0][1][i], steps[1][1][i], 1e-10);
    }
}

static void a_shift_matches_the_shifted_metric(void) {
    Case c;
    open_case(&c, 45, 2, false);
    c.matrix.identity = 1e4;
    Factor *factor = factored(&c, FACTOR_EIGEN, &c.matrix, 1);
    CU_ASSERT(!factor->operations->shift(factor, -c.matrix.scale * 1e4));
    check_traces(&c, factor);
    CU_ASSERT(factor->operations->shift(factor, -c.matrix.scale * 9e3));
    c.matrix.identity = 1e3;
    check_sample(&c, factor, 1e-11);
    check_traces(&c, factor);
    context_close(&c.context);
}

static void running_sums_add_every_part(void) {
    Case c;
    open_case(&c, 140, 3, false);
    add_other_parts(&c);
    DenseSum *sum;
    REQUIRE_OK(c.context.error, dense_sum_create(&c.context, c.dim, &sum));
    REQUIRE_OK(c.context.error, dense_sum_add(&c.context, sum, &c.matrix));
    REQUIRE_OK(c.context.error, dense_sum_add(&c.context, sum, &c.matrix));
    const AdabcoMatrix terms[] = {{.scale = 1, .distributed = sum}, c.matrix};
    c.matrix.scale *= 3;
    check_sample(&c, factored(&c, FACTOR_CHOLESKY, terms, 2), 1e-11);
    double *x = normals(&c, c.dim), *y = normals(&c, c.dim), *product = normals(&c, c.dim);
    REQUIRE_OK(c.context.error, adabco_matrix_apply(&c.context, terms, c.dim, x, product));
    ASSERT_CLOSE(1.5 * adabco_dot(c.dim, y, product), form(&c, x, y), 1e-8);
    context_close(&c.context);
}

/* A few huge weights, as near a face of a polytope. Assembly alone loses every other direction. */
static void ill_conditioned_metrics_stay_accurate(void) {
    const size_t sizes[][2] = {{2, 0}, {9, 2}, {40, 0}, {90, 5}};
    const double conditions[] = {1e10, 1e15, 1e20};
    for (size_t i = 0; i < 24; i++) {
        Case c;
        open_case(&c, sizes[i % 4][0], sizes[i % 4][1], false);
        double *weights = positives(&c, c.count);
        const double condition = conditions[i / 4 % 3];
        for (size_t j = 0; j <= c.dim / 3; j++) {
            weights[j] *= condition;
        }
        c.matrix.row_weights = weights;
        check_sample(&c, factored(&c, KINDS[i / 12], &c.matrix, 1), 1e-7 + 1e-14 * sqrt(condition));
        context_close(&c.context);
    }
}

static void assert_fails(Case *c, const AdabcoMatrix *matrix, const char *message) {
    for (size_t k = 0; k < 2; k++) {
        Factor *factor = factored(c, KINDS[k], &c->matrix, 1);
        CU_ASSERT(factor->operations->compute(&c->context, factor, matrix, 1) == ADABCO_FAILED);
        CU_ASSERT(strstr(c->context.error.message, message) != NULL);
    }
}

static void bad_metrics_fail_on_every_rank(void) {
    Case c;
    open_case(&c, 40, 0, false);
    double *diagonal = positives(&c, c.dim), *weights = positives(&c, c.count);
    const double entries[] = {NAN, INFINITY, 0, -1e-9, -1};
    for (size_t i = 0; i < 5; i++) {
        diagonal[39] = entries[i];
        assert_fails(&c, &(AdabcoMatrix){.scale = 1, .diagonal = diagonal},
                     i < 2 ? "not finite" : "not positive definite");
    }
    memset(weights + 39, 0, (c.count - 39) * sizeof *weights);
    assert_fails(&c, &(AdabcoMatrix){.scale = 1, .rows = c.matrix.rows, .row_weights = weights},
                 "not positive definite");
    context_close(&c.context);
}

static void overflow_is_refused_with_the_ranks_needed(void) {
    AdabcoContext context = context_open(test_group()), alone = context_open(NULL);
    Factor *factor;
    CU_ASSERT(dense_factor_create(&alone, FACTOR_EIGEN, 32767, NULL, &factor) == ADABCO_BAD_INPUT);
    CU_ASSERT(strstr(alone.error.message, "at least 5 ranks") != NULL);
    CU_ASSERT(dense_factor_create(&context, FACTOR_EIGEN, 100000, NULL, &factor) ==
              ADABCO_BAD_INPUT);
    CU_ASSERT(strstr(context.error.message, "at least 38 ranks") != NULL);
    CU_ASSERT(context.allocated_bytes == 0);
}

static void memory_follows_the_model(void) {
    for (size_t k = 0; k < 2; k++) {
        AdabcoContext context = context_open(test_group());
        Factor *factor;
        REQUIRE_OK(context.error, dense_factor_create(&context, KINDS[k], 4000, NULL, &factor));
        ASSERT_CLOSE((double)context.allocated_bytes /
                         dense_factor_bytes(KINDS[k], 4000, context.ranks),
                     1, 0.08);
        context_close(&context);
    }
}

CU_TestInfo tests[] = {TEST(factors_every_part_at_every_size),
                       TEST(samples_do_not_depend_on_the_ranks),
                       TEST(a_shift_matches_the_shifted_metric),
                       TEST(running_sums_add_every_part),
                       TEST(ill_conditioned_metrics_stay_accurate),
                       TEST(bad_metrics_fail_on_every_rank),
                       TEST(overflow_is_refused_with_the_ranks_needed),
                       TEST(memory_follows_the_model),
                       CU_TEST_INFO_NULL};
