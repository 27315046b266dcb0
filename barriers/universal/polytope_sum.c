#include "polytope_sum.h"

#include <string.h>

enum { LANES = 8, BATCH = 128 };

/* Half of the lanes. The compiler keeps this in a register, and an array in memory. */
typedef double Quad __attribute__((vector_size(4 * sizeof(double)), may_alias));

AdabcoStatus basis_sum_create(AdabcoContext *context, Polytope *polytope, size_t blocks,
                              size_t terms, BasisSum *sum) {
    const size_t n = polytope->n, m = polytope->m;
    sum->polytope = polytope;
    sum->lists_others = m - n < n;
    sum->width = sum->lists_others ? m - n : n;
    sum->stride = (n + LANES - 1) / LANES * LANES;
    ADABCO_TRY(block_means_create(context, n, blocks, terms, &sum->means));
    sum->lists = adabco_allocate(context, sum->means.capacity, sum->width * sizeof(RowIndex));
    sum->log_coefficients = adabco_doubles(context, sum->means.capacity);
    sum->logs = adabco_doubles(context, m);
    sum->presence = adabco_doubles(context, blocks * m);
    sum->gradient = adabco_doubles(context, n);
    sum->factor = adabco_doubles(context, n * n);
    sum->framed = adabco_doubles(context, m * sum->stride);
    sum->listed_mean = adabco_doubles(context, sum->stride);
    sum->deviations = adabco_doubles(context, BATCH * sum->stride);
    sum->scaled_rows = adabco_doubles(context, m * n);
    return adabco_allocated(context);
}

void basis_sum_set(BasisSum *sum, size_t place, const RowIndex *basis, double log_coefficient) {
    const size_t n = sum->polytope->n, m = sum->polytope->m;
    RowIndex *list = sum->lists + place * sum->width;
    sum->log_coefficients[place] = log_coefficient;
    if (!sum->lists_others) {
        memcpy(list, basis, n * sizeof *list);
        return;
    }
    bool held[2 * POLYTOPE_MOST_DIMENSIONS] = {false};
    for (size_t j = 0; j < n; j++) {
        held[basis[j]] = true;
    }
    for (size_t i = 0; i < m; i++) {
        if (!held[i]) {
            *list++ = (RowIndex)i;
        }
    }
}

static void add_listed_logs(const BasisSum *sum, size_t block, double constant) {
    const size_t offset = block_means_offset(&sum->means, block), width = sum->width;
    const size_t end = offset + block_means_size(&sum->means, block);
    for (size_t place = offset; place < end; place++) {
        const RowIndex *list = sum->lists + place * width;
        double total = constant + sum->log_coefficients[place];
        for (size_t k = 0; k < width; k++) {
            total += sum->logs[list[k]];
        }
        sum->means.weights[place] = total;
    }
}

void basis_sum_weigh(const AdabcoContext *context, BasisSum *sum, const double *slacks,
                     const double *units) {
    const size_t m = sum->polytope->m;
    for (size_t i = 0; i < m; i++) {
        sum->logs[i] = (sum->lists_others ? 1 : -1) * log(slacks[i] / units[i]);
    }
    const double constant = sum->lists_others ? -adabco_sum(m, sum->logs) : 0;
    for (size_t b = sum->means.first; b < sum->means.end; b++) {
        add_listed_logs(sum, b, constant);
    }
    block_means_weigh(context, &sum->means);
    sum->slacks = slacks;
    sum->has_gradient = sum->has_hessian = false;
}

static void find_presence(const BasisSum *sum, size_t block, double *presence) {
    const size_t offset = block_means_offset(&sum->means, block), width = sum->width;
    const size_t end = offset + block_means_size(&sum->means, block), m = sum->polytope->m;
    memset(presence, 0, m * sizeof *presence);
    for (size_t place = offset; place < end; place++) {
        const RowIndex *list = sum->lists + place * width;
        const double weight = sum->means.weights[place];
        for (size_t k = 0; k < width; k++) {
            presence[list[k]] += weight;
        }
    }
    for (size_t i = 0; sum->lists_others && i < m; i++) {
        presence[i] = fmax(sum->means.shares[block] - presence[i], 0);
    }
}

void basis_sum_find_gradient(const AdabcoContext *context, BasisSum *sum) {
    if (sum->has_gradient) {
        return;
    }
    const size_t n = sum->polytope->n, m = sum->polytope->m;
    for (size_t b = sum->means.first; b < sum->means.end; b++) {
        double *presence = sum->presence + b * m;
        find_presence(sum, b, presence);
        for (size_t i = 0; i < m; i++) {
            sum->logs[i] = presence[i] / sum->slacks[i];
        }
        dense_apply(DENSE_TRANSPOSED, m, n, sum->polytope->rows, m, sum->logs,
                    sum->means.vectors + b * n);
    }
    block_means_mean(context, &sum->means, sum->gradient);
    sum->has_gradient = true;
}

/* Lays out the frame's rows for fast sums, and finds the mean of their sum over a term's list. */
static void prepare_frame(BasisSum *sum) {
    Polytope *polytope = sum->polytope;
    const size_t n = polytope->n, m = polytope->m;
    polytope_frame(polytope, sum->slacks);
    memcpy(sum->listed_mean, sum->gradient, n * sizeof(double));
    dense_over_lower(DENSE_LEFT, DENSE_PLAIN, polytope->frame, n, 1, sum->listed_mean);
    for (size_t j = 0; j < n; j++) {
        const double *column = polytope->framed_rows + j * m;
        for (size_t i = 0; i < m; i++) {
            sum->framed[j + i * sum->stride] = column[i];
        }
        if (sum->lists_others) {
            sum->listed_mean[j] = adabco_sum(m, column) - sum->listed_mean[j];
        }
    }
}

/* Each term's S_v - E S_v, up to its sign, times the root of its weight. */
ADABCO_KERNEL static void find_deviations(const BasisSum *sum, size_t first, size_t count) {
    const size_t width = sum->width, stride = sum->stride;
    for (size_t term = 0; term < count; term++) {
        const RowIndex *list = sum->lists + (first + term) * width;
        const double root = sqrt(sum->means.weights[first + term]);
        for (size_t j = 0; j < stride; j += LANES) {
            const Quad *mean = (const Quad *)(sum->listed_mean + j);
            Quad low = mean[0], high = mean[1];
            for (size_t k = 0; k < width; k++) {
                const Quad *row = (const Quad *)(sum->framed + list[k] * stride + j);
                low -= row[0];
                high -= row[1];
            }
            Quad *deviation = (Quad *)(sum->deviations + term * stride + j);
            deviation[0] = root * low;
            deviation[1] = root * high;
        }
    }
}

static void sum_block_hessian(BasisSum *sum, size_t block, double *part) {
    const size_t n = sum->polytope->n, m = sum->polytope->m;
    memset(part, 0, n * n * sizeof *part);
    for (size_t i = 0; i < m; i++) {
        adabco_scale(n, sqrt(sum->presence[block * m + i]), sum->framed + i * sum->stride,
                     sum->scaled_rows + i * n);
    }
    dense_add_square(DENSE_PLAIN, n, m, sum->scaled_rows, n, part);
    const size_t size = block_means_size(&sum->means, block);
    for (size_t done = 0; done < size; done += BATCH) {
        const size_t count = size - done < BATCH ? size - done : BATCH;
        find_deviations(sum, block_means_offset(&sum->means, block) + done, count);
        dense_add_square(DENSE_PLAIN, n, count, sum->deviations, sum->stride, part);
    }
}

AdabcoStatus basis_sum_find_hessian(AdabcoContext *context, BasisSum *sum) {
    if (sum->has_hessian) {
        return ADABCO_OK;
    }
    const size_t n = sum->polytope->n;
    basis_sum_find_gradient(context, sum);
    prepare_frame(sum);
    for (size_t b = sum->means.first; b < sum->means.end; b++) {
        sum_block_hessian(sum, b, sum->means.matrices + b * n * n);
    }
    ADABCO_TRY(block_means_factor(context, &sum->means, 0));
    dense_multiply(DENSE_PLAIN, n, n, n, sum->polytope->frame, sum->means.root, sum->factor);
    sum->has_hessian = true;
    return ADABCO_OK;
}
