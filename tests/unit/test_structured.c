/* The structured factor against plain products with the matrix that it was given. */
#include "linalg/kinds.h"
#include "support/suite.h"

#include <adabco/kernel.h>
#include <string.h>

enum { DIM = 700, RANK = 4 }; /* longer than a piece */

static double diagonal[DIM], vectors[RANK * DIM];
static const double weights[RANK] = {3, -0.0002, 1e6, 0.5};

static void multiply(const AdabcoMatrix *matrix, const double *x, double *out) {
    for (size_t i = 0; i < DIM; i++) {
        out[i] = (matrix->identity + (matrix->diagonal ? matrix->diagonal[i] : 0)) * x[i];
    }
    for (size_t k = 0; k < matrix->rank; k++) {
        const double *vector = matrix->vectors + k * DIM;
        adabco_add_scaled(DIM, out, matrix->weights[k] * adabco_dot(DIM, vector, x), vector, out);
    }
    adabco_scale(DIM, matrix->scale, out, out);
}

static double relative_distance(const double *a, const double *b) {
    double difference[DIM];
    adabco_add_scaled(DIM, a, -1, b, difference);
    return adabco_norm(DIM, difference) / adabco_norm(DIM, b);
}

static void check_factor(AdabcoContext *context, const AdabcoMatrix *matrix, const Hull *hull) {
    Factor *factor = NULL;
    REQUIRE_OK(context->error, structured_factor_create(context, DIM, hull, &factor));
    factor->borrows = true;
    REQUIRE_OK(context->error, factor->operations->compute(context, factor, matrix, 1));
    AdabcoRandom random;
    adabco_random_start(&random, 1, 0, "directions");
    double step[DIM], dual[DIM], image[DIM];
    adabco_normals(&random, 0, DIM, step);
    REQUIRE_OK(context->error, factor->operations->sample(context, factor, 1, step, dual));
    multiply(matrix, step, image);
    hull_flatten(hull, DIM, image);
    ASSERT_CLOSE(adabco_dot(DIM, step, image), 1, 1e-9);
    ASSERT_CLOSE(relative_distance(dual, image), 0, 1e-8);
    factor->operations->solve(context, factor, dual, image);
    ASSERT_CLOSE(relative_distance(image, step), 0, 1e-9);

    const AdabcoMatrix other = {.scale = 2,
                                .identity = 1,
                                .diagonal = diagonal,
                                .rank = 1,
                                .vectors = vectors + DIM,
                                .weights = weights};
    double expected = 0;
    for (size_t i = 0; i < DIM; i++) {
        memset(step, 0, sizeof step);
        step[i] = 1;
        multiply(&other, step, image);
        factor->operations->solve(context, factor, image, image);
        expected += image[i];
    }
    double trace = 0;
    REQUIRE_OK(context->error, factor->operations->trace(context, factor, &other, &trace));
    ASSERT_CLOSE(trace / expected, 1, 1e-9);
}

static void every_form_is_factored(void) {
    AdabcoContext context = context_open(NULL);
    AdabcoRandom random;
    adabco_random_start(&random, 1, 0, "matrix");
    adabco_normals(&random, 0, (size_t)(RANK - 1) * DIM, vectors);
    memcpy(vectors + (size_t)(RANK - 1) * DIM, vectors,
           DIM * sizeof *vectors); /* a dependent one */
    double normals[2 * DIM];
    for (size_t i = 0; i < DIM; i++) {
        diagonal[i] = exp(5 * adabco_uniform(&random, i));
        normals[i] = 1;
        normals[DIM + i] = (double)i;
    }
    const Hull *hulls[2] = {NULL};
    REQUIRE_OK(context.error, hull_create(&context, DIM, 2, normals, 1e-10, &hulls[1]));
    for (size_t rank = 0; rank <= RANK; rank++) {
        for (size_t form = 0; form < 4; form++) {
            const AdabcoMatrix matrix = {.scale = 3,
                                         .identity = 0.5,
                                         .diagonal = form / 2 ? diagonal : NULL,
                                         .rank = rank,
                                         .vectors = vectors,
                                         .weights = weights};
            check_factor(&context, &matrix, hulls[form % 2]);
        }
    }
    context_close(&context);
}

static void a_bad_metric_is_refused(void) {
    AdabcoContext context = context_open(NULL);
    Factor *factor = NULL;
    REQUIRE_OK(context.error, structured_factor_create(&context, 2, NULL, &factor));
    const double bad[] = {NAN, INFINITY, -1, 0};
    for (size_t k = 0; k < 4; k++) {
        const double entries[] = {1, bad[k]};
        const double weight = bad[k] - 1;
        const AdabcoMatrix matrices[] = {{.scale = 1, .diagonal = entries},
                                         {.scale = 1, .identity = bad[k]},
                                         {.scale = 1,
                                          .identity = 1,
                                          .rank = 1,
                                          .vectors = (double[]){1, 0},
                                          .weights = &weight}};
        for (size_t j = 0; j < 3; j++) {
            CU_ASSERT(factor->operations->compute(&context, factor, matrices + j, 1) ==
                      ADABCO_FAILED);
        }
    }
    context_close(&context);
}

CU_TestInfo tests[] = {TEST(every_form_is_factored), TEST(a_bad_metric_is_refused),
                       CU_TEST_INFO_NULL};
