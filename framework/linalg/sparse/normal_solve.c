/* Solves with the factor. Its entries are read from memory once for all lanes, which is what makes
 * several vectors cheaper than one at a time. */
#include "linalg/sparse/normal.h"

#include <adabco/kernel.h>
#include <string.h>

/* On a residual, relative to the terms of its own row and to those of any row. Errors within these
 * add up too slowly for iterates to drift from the equalities. */
static const double ROW_TOLERANCE = 1e-11, TOLERANCE = 3e-14;

FOR_ANY_LANES void add_lanes(size_t lanes, double weight, const double *restrict x,
                             double *restrict sum) {
#pragma omp simd
    for (size_t l = 0; l < lanes; l++) {
        sum[l] += weight * x[l];
    }
}

FOR_ANY_LANES void correct(const NormalEquations *normal, size_t lanes, double *y, double *x) {
    const SparseMatrix *columns = &normal->columns;
    const int *starts = normal->starts, *rows = normal->rows;
    const double *values = normal->values;
    const size_t height = columns->width, bytes = lanes * sizeof(double);
    for (size_t j = 0; j < height; j++) {
        double known[SPARSE_LANES];
        memcpy(known, y + j * lanes, bytes);
        for (int p = starts[j]; p < starts[j + 1]; p++) {
            add_lanes(lanes, -values[p], known, y + (size_t)rows[p] * lanes);
        }
    }
    for (size_t j = height; j-- > 0;) {
        double sum[SPARSE_LANES] = {0}, other[SPARSE_LANES] = {0}; /* two sums overlap in time */
        add_lanes(lanes, 1 / normal->pivots[j], y + j * lanes, sum);
        int p = starts[j + 1] - 1;
        for (; p > starts[j]; p -= 2) {
            add_lanes(lanes, -values[p], y + (size_t)rows[p] * lanes, sum);
            add_lanes(lanes, -values[p - 1], y + (size_t)rows[p - 1] * lanes, other);
        }
        if (p == starts[j]) {
            add_lanes(lanes, -values[p], y + (size_t)rows[p] * lanes, sum);
        }
        add_lanes(lanes, 1, other, sum);
        memcpy(y + j * lanes, sum, bytes);
    }
    for (size_t j = 0; j < columns->height; j++) {
        double sum[SPARSE_LANES] = {0};
        for (size_t p = columns->starts[j]; p < columns->starts[j + 1]; p++) {
            add_lanes(lanes, columns->values[p], y + columns->columns[p] * lanes, sum);
        }
        add_lanes(lanes, -1, sum, x + normal->origins[j] * lanes);
    }
}

ADABCO_KERNEL void normal_correct(const NormalEquations *normal, size_t lanes, double *x) {
    if (lanes == 1) {
        correct(normal, 1, normal->residuals, x);
    } else {
        correct(normal, SPARSE_LANES, normal->residuals, x);
    }
}

FOR_ANY_LANES bool find_residuals(const SparseMatrix *rows, size_t lanes, const double *x,
                                  const double *targets, double *residuals) {
    double excess[SPARSE_LANES] = {0}, worst[SPARSE_LANES] = {0}, largest[SPARSE_LANES] = {0};
    for (size_t i = 0; i < rows->height; i++) {
        double sum[SPARSE_LANES] = {0}, size[SPARSE_LANES] = {0};
        for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
            const double *entry = x + rows->columns[k] * lanes, value = rows->values[k];
#pragma omp simd
            for (size_t l = 0; l < lanes; l++) {
                sum[l] += value * entry[l];
                size[l] += fabs(value * entry[l]);
            }
        }
        const double target = targets ? targets[i] : 0;
#pragma omp simd
        for (size_t l = 0; l < lanes; l++) {
            residuals[i * lanes + l] = sum[l] - target;
            const double miss = fabs(sum[l] - target);
            excess[l] += miss > ROW_TOLERANCE * size[l] ? 1.0 : 0.0;
            worst[l] = miss > worst[l] ? miss : worst[l];
            largest[l] = size[l] > largest[l] ? size[l] : largest[l];
        }
    }
    bool small = true;
    for (size_t l = 0; l < lanes; l++) {
        small &= excess[l] == 0 && worst[l] <= TOLERANCE * largest[l];
    }
    return small;
}

ADABCO_KERNEL bool normal_residuals(const NormalEquations *normal, size_t lanes, const double *x,
                                    bool with_targets) {
    const double *targets = with_targets ? normal->targets : NULL;
    return lanes == 1 ? find_residuals(&normal->scaled, 1, x, targets, normal->residuals)
                      : find_residuals(&normal->scaled, SPARSE_LANES, x, NULL, normal->residuals);
}

/* Takahashi's recurrence gives column j of the inverse, on the pattern of L, from the later ones.
 * It is left scattered in `column`. `factor` is zero on entry and on return. */
static void invert_column(const NormalEquations *normal, size_t j, double *below, double *diagonal,
                          double *factor, double *column) {
    const int *starts = normal->starts, *rows = normal->rows;
    for (int p = starts[j]; p < starts[j + 1]; p++) {
        factor[rows[p]] = normal->values[p];
        column[rows[p]] = 0;
    }
    for (int p = starts[j]; p < starts[j + 1]; p++) {
        const int k = rows[p], last = rows[starts[j + 1] - 1];
        const double weight = factor[k];
        double sum = diagonal[k] * weight;
        for (int q = starts[k]; q < starts[k + 1] && rows[q] <= last; q++) {
            column[rows[q]] -= below[q] * weight;
            sum += below[q] * factor[rows[q]];
        }
        column[k] -= sum;
    }
    diagonal[j] = 1 / normal->pivots[j];
    for (int p = starts[j]; p < starts[j + 1]; p++) {
        below[p] = column[rows[p]];
        diagonal[j] -= below[p] * normal->values[p];
        factor[rows[p]] = 0;
    }
}

AdabcoStatus normal_leverages(AdabcoContext *context, const NormalEquations *normal,
                              double *leverages) {
    const SparseMatrix *rows = &normal->scaled, *columns = &normal->columns;
    const size_t height = rows->height;
    double *work = adabco_doubles(context, 3 * height + (size_t)normal->starts[height]);
    ADABCO_TRY(adabco_allocated(context));
    double *diagonal = work, *column = work + height;
    memset(leverages, 0, rows->width * sizeof *leverages);
    for (size_t i = height; i-- > 0;) {
        invert_column(normal, i, work + 3 * height, diagonal, work + 2 * height, column);
        for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
            const size_t j = normal->copies[k];
            if (j >= rows->width) {
                continue;
            }
            double sum = diagonal[i] * rows->values[k];
            for (size_t p = columns->starts[j + 1] - 1; columns->columns[p] > i; p--) {
                sum += 2 * column[columns->columns[p]] * columns->values[p];
            }
            leverages[j] += sum * rows->values[k];
        }
    }
    for (size_t j = 0; j < rows->width; j++) { /* each copy has an equal share of 1 - leverage */
        const double count = normal->copy_counts[j];
        leverages[j] = 1 - count * (1 - count * leverages[j]);
    }
    adabco_release(context, work);
    return ADABCO_OK;
}
