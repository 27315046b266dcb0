#include "linalg/rows.h"

#include "core/context.h"
#include "core/group.h"
#include "linalg/lapack.h"

#include <adabco/kernel.h>
#include <string.h>

/* Rows meet a panel this many at a time, which bounds the work space. */
enum { CHUNK = GRAM_WIDTH * GRAM_WIDTH / PANEL_WIDTH };

/* Below this share of nonzero entries, indexed loops beat BLAS. */
static const double SPARSE_DENSITY = 0.08;

struct AdabcoRows {
    size_t count, dim;
    size_t first, held; /* this rank's range */
    double *values;     /* row after row */
    size_t *starts;     /* of each held row in `values` and `columns`; NULL for dense rows */
    uint32_t *columns;
    bool single;  /* each held row has one entry */
    double *work; /* CHUNK x PANEL_WIDTH, or GRAM_WIDTH x GRAM_WIDTH */
};

typedef struct {
    RowSource *read;
    void *source;
    size_t *columns;
    double *values;
} Reader;

static size_t read_held_row(const Reader *reader, const AdabcoRows *rows, size_t row) {
    return reader->read(reader->source, rows->first + row, reader->columns, reader->values);
}

static AdabcoStatus store_dense(AdabcoContext *context, const Reader *reader, AdabcoRows *rows) {
    rows->values = adabco_doubles(context, rows->held * rows->dim);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < rows->held; i++) {
        const size_t entries = read_held_row(reader, rows, i);
        for (size_t k = 0; k < entries; k++) {
            rows->values[i * rows->dim + reader->columns[k]] = reader->values[k];
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus store_sparse(AdabcoContext *context, const Reader *reader, size_t nonzeros,
                                 AdabcoRows *rows) {
    rows->values = adabco_doubles(context, nonzeros);
    rows->columns = adabco_allocate(context, nonzeros, sizeof *rows->columns);
    rows->starts = adabco_allocate(context, rows->held + 1, sizeof *rows->starts);
    ADABCO_TRY(adabco_allocated(context));
    rows->single = true;
    for (size_t i = 0; i < rows->held; i++) {
        const size_t entries = read_held_row(reader, rows, i), start = rows->starts[i];
        for (size_t k = 0; k < entries; k++) {
            rows->columns[start + k] = (uint32_t)reader->columns[k];
            rows->values[start + k] = reader->values[k];
        }
        rows->starts[i + 1] = start + entries;
        rows->single &= entries == 1;
    }
    return ADABCO_OK;
}

/* Each rank chooses the form of its own rows. */
static AdabcoStatus store(AdabcoContext *context, const Reader *reader, AdabcoRows *rows) {
    rows->work = adabco_doubles(context, smaller(rows->held, GRAM_WIDTH) * GRAM_WIDTH);
    ADABCO_TRY(adabco_allocated(context));
    const double most = SPARSE_DENSITY * (double)rows->held * (double)rows->dim;
    size_t nonzeros = 0;
    for (size_t i = 0; i < rows->held; i++) {
        nonzeros += read_held_row(reader, rows, i);
        if ((double)nonzeros > most) {
            return store_dense(context, reader, rows);
        }
    }
    return store_sparse(context, reader, nonzeros, rows);
}

AdabcoStatus rows_create(AdabcoContext *context, size_t count, size_t dim, RowSource *read_row,
                         void *source, AdabcoRows **rows) {
    const Reader reader = {read_row, source, adabco_allocate(context, dim, sizeof(size_t)),
                           adabco_doubles(context, dim)};
    *rows = adabco_allocate(context, 1, sizeof **rows);
    AdabcoStatus status = adabco_allocated(context);
    if (status == ADABCO_OK) {
        const size_t rank = (size_t)context->rank, ranks = (size_t)context->ranks;
        const size_t first = count * rank / ranks, end = count * (rank + 1) / ranks;
        **rows = (AdabcoRows){.count = count, .dim = dim, .first = first, .held = end - first};
        status = store(context, &reader, *rows);
    }
    adabco_release(context, reader.columns);
    adabco_release(context, reader.values);
    return group_agree(context, status);
}

size_t adabco_rows_count(const AdabcoRows *rows) {
    return rows->count;
}

void adabco_rows_local_range(const AdabcoRows *rows, size_t *first, size_t *count) {
    *first = rows->first;
    *count = rows->held;
}

void adabco_rows_copy_local(const AdabcoRows *rows, size_t row, double *out) {
    const size_t i = row - rows->first;
    if (!rows->starts) {
        memcpy(out, rows->values + i * rows->dim, rows->dim * sizeof *out);
        return;
    }
    memset(out, 0, rows->dim * sizeof *out);
    for (size_t k = rows->starts[i]; k < rows->starts[i + 1]; k++) {
        out[rows->columns[k]] = rows->values[k];
    }
}

size_t rows_read_local(const AdabcoRows *rows, size_t row, size_t *columns, double *values) {
    const size_t i = row - rows->first;
    if (!rows->starts) {
        return compress_row(rows->dim, rows->values + i * rows->dim, 1, columns, values);
    }
    const size_t start = rows->starts[i], count = rows->starts[i + 1] - start;
    for (size_t k = 0; k < count; k++) {
        columns[k] = rows->columns[start + k];
        values[k] = rows->values[start + k];
    }
    return count;
}

void adabco_rows_copy(const AdabcoContext *context, const AdabcoRows *rows, size_t first,
                      size_t count, double *out) {
    for (size_t row = first; row < first + count; row++) {
        double *copy = out + (row - first) * rows->dim;
        if (row >= rows->first && row < rows->first + rows->held) {
            adabco_rows_copy_local(rows, row, copy);
        } else {
            memset(copy, 0, rows->dim * sizeof *copy);
        }
    }
    adabco_sum_over_ranks(context, out, count * rows->dim);
}

/* out = (`count` held rows from `from` on) times vectors that are zero after `height` entries. */
static void multiply(const AdabcoRows *rows, size_t from, size_t count, size_t height, size_t width,
                     const double *vectors, double *out, size_t stride) {
    if (!rows->starts) {
        blas_multiply('T', 'N', count, width, height, 1, rows->values + from * rows->dim, rows->dim,
                      vectors, rows->dim, 0, out, stride);
        return;
    }
    for (size_t j = 0; j < width; j++) {
        const double *vector = vectors + j * rows->dim;
        for (size_t i = 0; rows->single && i < count; i++) {
            out[i + j * stride] = rows->values[from + i] * vector[rows->columns[from + i]];
        }
        for (size_t i = 0; !rows->single && i < count; i++) {
            double sum = 0;
            for (size_t k = rows->starts[from + i]; k < rows->starts[from + i + 1]; k++) {
                sum += rows->values[k] * vector[rows->columns[k]];
            }
            out[i + j * stride] = sum;
        }
    }
}

/* out += those rows, transposed, times `width` vectors of `count` weights. */
static void add_combinations(const AdabcoRows *rows, size_t from, size_t count, size_t width,
                             const double *weights, double *out) {
    if (!rows->starts) {
        blas_multiply('N', 'N', rows->dim, width, count, 1, rows->values + from * rows->dim,
                      rows->dim, weights, count, 1, out, rows->dim);
        return;
    }
    for (size_t j = 0; j < width; j++) {
        double *sum = out + j * rows->dim;
        for (size_t i = 0; i < count; i++) {
            for (size_t k = rows->starts[from + i]; k < rows->starts[from + i + 1]; k++) {
                sum[rows->columns[k]] += weights[i + j * count] * rows->values[k];
            }
        }
    }
}

void rows_apply_block(const AdabcoContext *context, const AdabcoRows *rows, size_t count,
                      const double *vectors, double *products) {
    if (context->ranks > 1) {
        memset(products, 0, count * rows->count * sizeof *products);
    }
    multiply(rows, 0, rows->held, rows->dim, count, vectors, products + rows->first, rows->count);
    adabco_sum_over_ranks(context, products, count * rows->count);
}

void adabco_rows_apply(const AdabcoContext *context, const AdabcoRows *rows, const double *x,
                       double *products) {
    rows_apply_block(context, rows, 1, x, products);
}

void adabco_rows_combine(const AdabcoContext *context, const AdabcoRows *rows,
                         const double *weights, double *sum) {
    memset(sum, 0, rows->dim * sizeof *sum);
    add_combinations(rows, 0, rows->held, 1, weights + rows->first, sum);
    adabco_sum_over_ranks(context, sum, rows->dim);
}

ADABCO_KERNEL static void weigh(size_t count, double scale, const double *weights, double *values) {
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        values[i] *= scale * weights[i];
    }
}

void rows_add_weighted(const AdabcoRows *rows, const double *weights, size_t count,
                       const double *products, double *out) {
    for (size_t from = 0; from < rows->held; from += CHUNK) {
        const size_t height = smaller(CHUNK, rows->held - from), first = rows->first + from;
        for (size_t j = 0; j < count; j++) {
            memcpy(rows->work + j * height, products + j * rows->count + first,
                   height * sizeof *products);
            weigh(height, 1, weights + first, rows->work + j * height);
        }
        add_combinations(rows, from, height, count, rows->work, out);
    }
}

void rows_add_gram_product(const AdabcoRows *rows, double scale, const double *weights,
                           size_t width, const double *panel, double *out) {
    /* A short chunk is still in cache for the second of two matrix-vector products. */
    const size_t chunk = width == 1 ? 64 : CHUNK;
    for (size_t from = 0; from < rows->held; from += chunk) {
        const size_t count = smaller(chunk, rows->held - from);
        multiply(rows, from, count, rows->dim, width, panel, rows->work, count);
        for (size_t j = 0; j < width; j++) {
            weigh(count, scale, weights + rows->first + from, rows->work + j * count);
        }
        add_combinations(rows, from, count, width, rows->work, out);
    }
}

static void add_sparse_gram(const AdabcoRows *rows, double scale, const double *weights,
                            size_t height, size_t column, size_t width, double *out,
                            size_t stride) {
    for (size_t i = 0; i < rows->held; i++) {
        const size_t start = rows->starts[i], end = rows->starts[i + 1];
        for (size_t k = start; k < end && rows->columns[k] < column + width; k++) {
            if (rows->columns[k] < column) {
                continue;
            }
            const double weight = scale * weights[rows->first + i] * rows->values[k];
            double *target = out + (rows->columns[k] - column) * stride;
            for (size_t l = start; l < end && rows->columns[l] < height; l++) {
                target[rows->columns[l]] += weight * rows->values[l];
            }
        }
    }
}

void rows_add_gram_columns(const AdabcoRows *rows, double scale, const double *weights,
                           size_t height, size_t column, size_t width, double *out, size_t stride) {
    if (rows->starts) {
        add_sparse_gram(rows, scale, weights, height, column, width, out, stride);
        return;
    }
    for (size_t from = 0; from < rows->held; from += CHUNK) {
        const size_t count = smaller(CHUNK, rows->held - from);
        const double *chunk = rows->values + from * rows->dim;
        for (size_t i = 0; i < count; i++) {
            adabco_scale(width, scale * weights[rows->first + from + i],
                         chunk + i * rows->dim + column, rows->work + i * width);
        }
        blas_multiply('N', 'T', height, width, count, 1, chunk, rows->dim, rows->work, width, 1,
                      out, stride);
    }
}

static void add_triangle(size_t order, size_t count, double scale, const double *vectors,
                         double *out, size_t stride) {
    const int n = (int)order, k = (int)count, ldc = (int)stride;
    const double one = 1;
    dsyrk_("U", "N", &n, &k, &scale, vectors, &n, &one, out, &ldc, 1, 1);
}

void rows_add_gram_triangle(const AdabcoRows *rows, double scale, const double *weights,
                            size_t column, size_t width, double *work, double *out, size_t stride) {
    if (rows->starts) {
        add_sparse_gram(rows, scale, weights, column + width, column, width, out, stride);
        return;
    }
    work = work ? work : rows->work;
    for (size_t from = 0; from < rows->held; from += GRAM_WIDTH) {
        const size_t count = smaller(GRAM_WIDTH, rows->held - from);
        const double *chunk = rows->values + from * rows->dim;
        const double *chunk_weights = weights + rows->first + from;
        for (size_t i = 0; i < count; i++) {
            adabco_scale(width, sqrt(chunk_weights[i]), chunk + i * rows->dim + column,
                         work + i * width);
        }
        add_triangle(width, count, scale, work, out + column, stride);
        for (size_t i = 0; column > 0 && i < count; i++) {
            adabco_scale(width, sqrt(chunk_weights[i]), work + i * width, work + i * width);
        }
        blas_multiply('N', 'T', column, width, count, scale, chunk, rows->dim, work, width, 1, out,
                      stride);
    }
}

void rows_add_squares(const AdabcoRows *rows, size_t height, size_t width, const double *panel,
                      double *out) {
    for (size_t from = 0; from < rows->held; from += CHUNK) {
        const size_t count = smaller(CHUNK, rows->held - from);
        multiply(rows, from, count, height, width, panel, rows->work, count);
        add_squares(count, width, rows->work, out + rows->first + from);
    }
}
