#include "polytope.h"

double polytope_aspect(const Polytope *polytope) {
    const size_t count = polytope->n * polytope->dim;
    return adabco_norm(count, polytope->lift) * adabco_norm(count, polytope->map) /
           (double)polytope->n;
}

static bool are_opposite(const Polytope *polytope, size_t i, size_t k) {
    bool opposite = true;
    for (size_t j = 0; opposite && j < polytope->n; j++) {
        const double *column = polytope->rows + j * polytope->m;
        opposite = fabs(column[i] + column[k]) <= 1e-6;
    }
    return opposite;
}

bool polytope_is_symmetric(const Polytope *polytope) {
    bool found = true;
    for (size_t i = 0; found && i < polytope->m; i++) {
        found = false;
        for (size_t k = 0; !found && k < polytope->m; k++) {
            found = are_opposite(polytope, i, k);
        }
    }
    return found;
}

bool polytope_slacks(const AdabcoContext *context, Polytope *polytope, const double *x,
                     double *slacks) {
    const bool inside = adabco_facets_slacks(context, &polytope->facets, x, polytope->user_slacks);
    for (size_t i = 0; i < polytope->m; i++) {
        const RowIndex row = polytope->source[i];
        slacks[i] = polytope->user_slacks[row] / polytope->center_slacks[row];
    }
    return inside;
}

void polytope_frame(Polytope *polytope, const double *slacks) {
    const size_t n = polytope->n, m = polytope->m;
    for (size_t j = 0; j < n; j++) {
        for (size_t i = 0; i < m; i++) {
            polytope->framed_rows[i + j * m] = polytope->rows[i + j * m] / slacks[i];
        }
    }
    dense_orthonormalize(m, n, polytope->framed_rows, polytope->frame, polytope->work);
}

AdabcoMatrix polytope_hessian(Polytope *polytope, const double *factor) {
    const size_t n = polytope->n, dim = polytope->dim;
    dense_multiply(DENSE_TRANSPOSED, dim, n, n, polytope->map, factor, polytope->vectors);
    return (AdabcoMatrix){
        .scale = 1, .rank = n, .vectors = polytope->vectors, .weights = polytope->ones};
}
