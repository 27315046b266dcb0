/* Takes the body into the rounded coordinates of polytope.h. */
#include "polytope.h"

#include "redundancy.h"

#include <string.h>

static AdabcoStatus check_size(AdabcoContext *context, const Polytope *polytope) {
    if (polytope->n <= POLYTOPE_MOST_DIMENSIONS && polytope->dim <= POLYTOPE_MOST_VARIABLES &&
        polytope->m <= POLYTOPE_MOST_ROWS) {
        return ADABCO_OK;
    }
    return adabco_reject(context,
                         "barrier.kind: the entropic and universal barriers take polytopes of up "
                         "to %d dimensions, %d variables and %d inequalities, and this one has "
                         "%zu, %zu and %zu; use barrier.kind=log",
                         POLYTOPE_MOST_DIMENSIONS, POLYTOPE_MOST_VARIABLES, POLYTOPE_MOST_ROWS,
                         polytope->n, polytope->dim, polytope->m);
}

static AdabcoStatus allocate(AdabcoContext *context, Polytope *polytope) {
    const size_t n = polytope->n, m = polytope->m, dim = polytope->dim;
    polytope->rows = adabco_doubles(context, m * n);
    polytope->lift = adabco_doubles(context, dim * n);
    polytope->map = adabco_doubles(context, n * dim);
    polytope->source = adabco_allocate(context, m, sizeof(RowIndex));
    polytope->center_slacks = adabco_doubles(context, m);
    polytope->user_slacks = adabco_doubles(context, m);
    polytope->frame = adabco_doubles(context, n * n);
    polytope->framed_rows = adabco_doubles(context, m * n);
    polytope->vectors = adabco_doubles(context, dim * n);
    polytope->ones = adabco_doubles(context, m);
    polytope->work = adabco_doubles(context, (m + dim + 2) * n);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < m; i++) {
        polytope->ones[i] = 1;
    }
    return ADABCO_OK;
}

/* Takes the rows into an orthonormal basis of the affine hull, which `lift` and `map` receive. */
static void reduce(const AdabcoContext *context, Polytope *polytope) {
    const size_t n = polytope->n, m = polytope->m, dim = polytope->dim;
    double *reduced = polytope->work, *row = reduced + n;
    for (size_t i = 0; i < m; i++) {
        adabco_rows_copy(context, polytope->facets.rows, i, 1, row);
        adabco_body_reduce(context->body, row, reduced);
        for (size_t j = 0; j < n; j++) {
            polytope->rows[i + j * m] = reduced[j];
        }
    }
    for (size_t j = 0; j < n; j++) {
        memset(reduced, 0, n * sizeof *reduced);
        reduced[j] = 1;
        adabco_body_expand(context->body, reduced, polytope->lift + j * dim);
        for (size_t i = 0; i < dim; i++) {
            polytope->map[j + i * n] = polytope->lift[i + j * dim];
        }
    }
}

static void whiten(const AdabcoContext *context, Polytope *polytope) {
    const size_t n = polytope->n, dim = polytope->dim;
    adabco_facets_slacks(context, &polytope->facets, context->body->center,
                         polytope->center_slacks);
    polytope_frame(polytope, polytope->center_slacks);
    memcpy(polytope->rows, polytope->framed_rows, polytope->m * n * sizeof(double));
    dense_times_lower(DENSE_LEFT, DENSE_TRANSPOSED, polytope->frame, n, dim, polytope->map);
    dense_over_lower(DENSE_RIGHT, DENSE_TRANSPOSED, polytope->frame, dim, n, polytope->lift);
}

AdabcoStatus polytope_create(AdabcoContext *context, Polytope *polytope) {
    ADABCO_TRY(adabco_body_facets(context, &polytope->facets));
    polytope->n = context->body->intrinsic_dim;
    polytope->m = polytope->facets.count;
    polytope->dim = context->body->dim;
    ADABCO_TRY(check_size(context, polytope));
    ADABCO_TRY(allocate(context, polytope));
    reduce(context, polytope);
    whiten(context, polytope);
    return drop_redundant_rows(context, polytope);
}
