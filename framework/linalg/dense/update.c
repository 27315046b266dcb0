/* Changing the weights of a few rows in a dense factor, by matrix products.
 *
 * With G G' = A^-1 and V = G'(a_1 ... a_k), the metric A + sum of d_j a_j a_j' has the root
 * G (I + V C V'), where the small matrix C depends only on d and V'V. So F stays the same on every
 * process grid, if it was before. */
#include "linalg/dense/factor.h"
#include "linalg/lapack.h"

#include <adabco/kernel.h>
#include <string.h>

enum { BATCH = PANEL_WIDTH / 2 };

/* Makes `basis` the whole of F, in place of eigenvectors and scales or a triangle. */
static void form_root(const AdabcoContext *context, DenseFactor *factor) {
    const size_t dim = factor->base.dim;
    if (factor->scales) {
        Cyclic root = factor->basis;
        root.values = factor->solver.work;
        cyclic_clear(&root);
        for (size_t column = 0; column < factor->n; column += PANEL_WIDTH) {
            const size_t width = smaller(PANEL_WIDTH, factor->n - column);
            cyclic_read_columns(context, &factor->basis, column, width, factor->panel, dim);
            cyclic_add_outer(&root, 1, factor->scales + column, width, factor->panel, factor->panel,
                             dim);
        }
        cyclic_copy(&root, &factor->basis);
    }
    factor->scales = NULL;
    factor->shape = SHAPE_FULL;
    factor->updated = true;
}

/* Multiplies T = I + V C V' by one factor I + gamma v v' for each row, where v = T'V e_j = V t.
 * Both matrices are k x k, by columns, and `gram` is V'V. False if the metric is not definite. */
static bool find_core(size_t k, const double *gram, const double *changes, double *core) {
    double t[BATCH], image[BATCH], left[BATCH];
    memset(core, 0, k * k * sizeof *core);
    for (size_t j = 0; j < k; j++) {
        blas_multiply('T', 'N', j, 1, j, 1, core, k, gram + j * k, k, 0, t, k);
        t[j] = 1;
        blas_multiply('N', 'N', j + 1, 1, j + 1, 1, gram, k, t, k, 0, image, k);
        const double root = sqrt(1 + changes[j] * adabco_dot(j + 1, t, image));
        if (!(root > 0 && root < INFINITY)) {
            return false;
        }
        memcpy(left, t, (j + 1) * sizeof *t);
        blas_multiply('N', 'N', j, 1, j, 1, core, k, image, k, 1, left, k);
        const double gamma = -changes[j] / (root * (1 + root));
        for (size_t i = 0; i <= j; i++) {
            adabco_add_scaled(j + 1, core + i * k, gamma * t[i], left, core + i * k);
        }
    }
    return true;
}

static bool update_batch(const AdabcoContext *context, DenseFactor *factor, const AdabcoRows *rows,
                         size_t k, const uint32_t *indices, const double *changes) {
    const size_t dim = factor->base.dim, n = factor->n;
    double *first = factor->panel, *second = first + BATCH * dim, *v = factor->other_panel;
    double gram[BATCH * BATCH], core[BATCH * BATCH];
    size_t first_held = 0, held = 0;
    adabco_rows_local_range(rows, &first_held, &held);
    for (size_t j = 0; j < k; j++) {
        if (indices[j] - first_held < held) {
            adabco_rows_copy_local(rows, indices[j], first + j * dim);
        } else {
            memset(first + j * dim, 0, dim * sizeof *first);
        }
    }
    adabco_sum_over_ranks(context, first, k * dim);
    dense_root_apply_transpose(context, factor, k, first, v);
    blas_multiply('T', 'N', k, k, n, 1, v, dim, v, dim, 0, gram, k);
    if (!find_core(k, gram, changes, core)) {
        return false;
    }
    blas_multiply('N', 'N', n, k, k, 1, v, dim, core, k, 0, first, dim);
    cyclic_multiply(context, &factor->basis, SHAPE_FULL, 'N', k, first, second, dim);
    cyclic_add_outer(&factor->basis, 1, NULL, k, second, v, dim);
    return true;
}

bool dense_factor_update(const AdabcoContext *context, Factor *base, const AdabcoRows *rows,
                         size_t count, const uint32_t *indices, const double *changes) {
    DenseFactor *factor = (DenseFactor *)base;
    if (!factor->updated) {
        form_root(context, factor);
    }
    memset(&factor->known, 0, sizeof factor->known);
    for (size_t done = 0, batches = (count + BATCH - 1) / BATCH; batches > 0; batches--) {
        const size_t k = (count - done) / batches; /* equal batches multiply fastest */
        if (!update_batch(context, factor, rows, k, indices + done, changes + done)) {
            return false;
        }
        done += k;
    }
    return true;
}
