#include "linalg/sparse/normal.h"

#include "core/context.h"
#include "linalg/sparse/split.h"

#include <amd.h>
#include <ldl.h>
#include <limits.h>
#include <math.h>
#include <string.h>

/* Added to the unit diagonal, so that rounding cannot stop the factorisation. */
static const double RIDGE = 1e-15;

static const double MOST_ENTRIES = INT_MAX / 4;
static const char *const PURPOSE = "the polytope's sparse factor";

static AdabcoStatus refuse_size(AdabcoContext *context) {
    return adabco_reject(context, "%s would have more than %.2g entries, which is the limit",
                         PURPOSE, MOST_ENTRIES);
}

/* The pattern of the upper triangle of M M'. */
static AdabcoStatus find_pattern(AdabcoContext *context, const SparseMatrix *rows,
                                 NormalEquations *normal) {
    const SparseMatrix *columns = &normal->columns;
    ADABCO_TRY(sparse_transpose(context, rows, &normal->columns));
    normal->gram_starts = adabco_allocate(context, rows->height + 1, sizeof(int));
    size_t *seen = adabco_allocate(context, rows->height, sizeof *seen), count = 0, capacity = 0;
    for (size_t i = 0; i < rows->height; i++) {
        normal->gram_rows =
            grow_array(context, normal->gram_rows, &capacity, count + i + 1, sizeof(int));
        ADABCO_TRY(adabco_allocated(context));
        normal->gram_rows[count++] = (int)i;
        for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
            const uint32_t *other = columns->columns + columns->starts[rows->columns[k]];
            for (; *other < i; other++) {
                if (seen[*other] != i) {
                    seen[*other] = i;
                    normal->gram_rows[count++] = (int)*other;
                }
            }
        }
        ADABCO_TRY((double)count > MOST_ENTRIES ? refuse_size(context) : ADABCO_OK);
        normal->gram_starts[i + 1] = (int)count;
    }
    adabco_release(context, seen);
    return adabco_allocated(context);
}

static AdabcoStatus find_order(AdabcoContext *context, const SparseMatrix *rows, int *order,
                               SparseCost *cost) {
    NormalEquations unordered = {0};
    double facts[AMD_INFO];
    *cost = (SparseCost){0};
    if (rows->height == 0) {
        return ADABCO_OK;
    }
    ADABCO_TRY(find_pattern(context, rows, &unordered));
    if (amd_order((int)rows->height, unordered.gram_starts, unordered.gram_rows, order, NULL,
                  facts) < AMD_OK) {
        return adabco_fail(context, "there is not enough memory to order %s", PURPOSE);
    }
    *cost = (SparseCost){facts[AMD_LNZ], facts[AMD_NMULTSUBS_LDL]};
    return ADABCO_OK;
}

/* A column of length k makes k (k + 1) / 2 products. */
static AdabcoStatus count_products(AdabcoContext *context, const SparseMatrix *rows,
                                   double *products) {
    double *lengths = adabco_doubles(context, rows->width);
    ADABCO_TRY(adabco_allocated(context));
    *products = 0;
    for (size_t k = 0; k < rows->entries; k++) {
        *products += ++lengths[rows->columns[k]];
    }
    adabco_release(context, lengths);
    return ADABCO_OK;
}

static AdabcoStatus predict(AdabcoContext *context, const SparseMatrix *given,
                            double most_operations, SparseCost *cost) {
    SparseMatrix rows;
    uint32_t *origins = NULL;
    double products = 0;
    *cost = (SparseCost){INFINITY, INFINITY};
    ADABCO_TRY(split_columns(context, given, &rows, &origins));
    ADABCO_TRY(count_products(context, &rows, &products));
    if (products > fmin(most_operations, MOST_ENTRIES)) {
        return ADABCO_OK;
    }
    int *order = adabco_allocate(context, rows.height, sizeof *order);
    ADABCO_TRY(find_order(context, &rows, order, cost));
    cost->operations += products;
    return ADABCO_OK;
}

AdabcoStatus normal_predict(AdabcoContext *context, const SparseMatrix *rows,
                            double most_operations, SparseCost *cost) {
    AdabcoContext scratch = context_scratch(context);
    return context_finish(&scratch, context, predict(&scratch, rows, most_operations, cost));
}

static AdabcoStatus copy_in_order(AdabcoContext *context, const Equations *given,
                                  const SparseMatrix *rows, Equations *copy) {
    const size_t height = rows->height;
    int *order = adabco_allocate(context, height, sizeof *order);
    *copy = (Equations){.rows = {.width = rows->width},
                        .sides = adabco_doubles(context, height),
                        .sizes = adabco_doubles(context, height)};
    ADABCO_TRY(adabco_allocated(context));
    SparseCost cost;
    AdabcoContext scratch = context_scratch(context);
    ADABCO_TRY(context_finish(&scratch, context, find_order(&scratch, rows, order, &cost)));
    ADABCO_TRY(cost.entries > MOST_ENTRIES ? refuse_size(context) : ADABCO_OK);
    ADABCO_TRY(adabco_expect_memory(context, 12 * cost.entries, PURPOSE));
    for (size_t i = 0; i < height; i++) {
        const size_t row = (size_t)order[i];
        sparse_add_entries(context, &copy->rows, rows, row);
        sparse_end_row(context, &copy->rows);
        if (given->sides && row < given->rows.height) {
            copy->sides[i] = given->sides[row];
            copy->sizes[i] = given->sizes[row];
        }
    }
    adabco_release(context, order);
    return adabco_allocated(context);
}

static AdabcoStatus join_copies(AdabcoContext *context, size_t width, NormalEquations *normal) {
    SparseMatrix *rows = &normal->equations.rows;
    normal->copies = adabco_allocate(context, rows->entries, sizeof(uint32_t));
    normal->copy_counts = adabco_doubles(context, width);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t k = 0; k < rows->entries; k++) {
        normal->copies[k] = rows->columns[k];
        rows->columns[k] = normal->origins[rows->columns[k]];
    }
    for (size_t copy = 0; copy < rows->width; copy++) {
        normal->copy_counts[normal->origins[copy]]++;
    }
    rows->width = width;
    return ADABCO_OK;
}

AdabcoStatus normal_create(AdabcoContext *context, const Equations *equations,
                           NormalEquations *normal) {
    SparseMatrix split;
    uint32_t *origins = NULL;
    ADABCO_TRY(split_columns(context, &equations->rows, &split, &origins));
    const size_t height = split.height;
    *normal = (NormalEquations){.row_scales = adabco_doubles(context, height),
                                .origins = origins,
                                .targets = adabco_doubles(context, height),
                                .residuals = adabco_doubles(context, SPARSE_LANES * height),
                                .starts = adabco_allocate(context, height + 1, sizeof(int)),
                                .pivots = adabco_doubles(context, height),
                                .parents = adabco_allocate(context, height, sizeof(int)),
                                .integers = adabco_allocate(context, 3 * height, sizeof(int)),
                                .cursors = adabco_allocate(context, split.width, sizeof(size_t)),
                                .work = adabco_doubles(context, height)};
    ADABCO_TRY(copy_in_order(context, equations, &split, &normal->equations));
    sparse_release(context, &split);
    ADABCO_TRY(find_pattern(context, &normal->equations.rows, normal));
    ADABCO_TRY(join_copies(context, equations->rows.width, normal));
    ldl_symbolic((int)height, normal->gram_starts, normal->gram_rows, normal->starts,
                 normal->parents, normal->integers, normal->integers + height, NULL, NULL);
    normal->scaled = normal->equations.rows;
    normal->scaled.values = adabco_doubles(context, normal->scaled.entries);
    normal->gram_values = adabco_doubles(context, (size_t)normal->gram_starts[height]);
    normal->rows = adabco_allocate(context, (size_t)normal->starts[height], sizeof(int));
    normal->values = adabco_doubles(context, (size_t)normal->starts[height]);
    return adabco_allocated(context);
}

void normal_release(AdabcoContext *context, NormalEquations *normal) {
    void *arrays[] = {normal->equations.sides, normal->equations.sizes,
                      normal->scaled.values,   normal->row_scales,
                      normal->copies,          normal->origins,
                      normal->copy_counts,     normal->targets,
                      normal->residuals,       normal->gram_starts,
                      normal->gram_rows,       normal->gram_values,
                      normal->starts,          normal->rows,
                      normal->values,          normal->pivots,
                      normal->parents,         normal->integers,
                      normal->cursors,         normal->work};
    for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++) {
        adabco_release(context, arrays[k]);
    }
    sparse_release(context, &normal->equations.rows);
    sparse_release(context, &normal->columns);
    *normal = (NormalEquations){0};
}

static void scale_row(NormalEquations *normal, const double *scales, size_t i) {
    const SparseMatrix *rows = &normal->equations.rows;
    double *scaled = normal->scaled.values, square = 0;
    for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
        scaled[k] = rows->values[k] * scales[rows->columns[k]];
        square += scaled[k] * scaled[k];
    }
    const double scale = normal->row_scales[i] = square > 0 ? 1 / sqrt(square) : 0;
    for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
        scaled[k] *= scale;
    }
}

/* Appends row i to the columns, and multiplies it by the rows that they hold so far. */
static void multiply_row(NormalEquations *normal, size_t i) {
    const SparseMatrix *rows = &normal->scaled, *columns = &normal->columns;
    double *sums = normal->work;
    for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
        const size_t j = normal->copies[k], last = normal->cursors[j]++;
        const double weight = normal->copy_counts[rows->columns[k]] * rows->values[k];
        columns->values[last] = rows->values[k];
        for (size_t p = columns->starts[j]; p <= last; p++) {
            sums[columns->columns[p]] += weight * columns->values[p];
        }
    }
    sums[i] += RIDGE;
    for (int p = normal->gram_starts[i]; p < normal->gram_starts[i + 1]; p++) {
        normal->gram_values[p] = sums[normal->gram_rows[p]];
        sums[normal->gram_rows[p]] = 0;
    }
}

void normal_factor(NormalEquations *normal, const double *scales) {
    const size_t height = normal->scaled.height;
    memcpy(normal->cursors, normal->columns.starts, normal->columns.height * sizeof(size_t));
    memset(normal->work, 0, height * sizeof(double));
    for (size_t i = 0; i < height; i++) {
        scale_row(normal, scales, i);
        multiply_row(normal, i);
    }
    int *integers = normal->integers;
    const int done = ldl_numeric((int)height, normal->gram_starts, normal->gram_rows,
                                 normal->gram_values, normal->starts, normal->parents, integers,
                                 normal->rows, normal->values, normal->pivots, normal->work,
                                 integers + height, integers + 2 * height, NULL, NULL);
    normal->least_pivot = done == (int)height;
    for (int i = 0; i < done; i++) {
        normal->least_pivot = fmin(normal->least_pivot, fmax(normal->pivots[i], 0));
    }
}
