#include "linalg/matrix.h"

#include "linalg/coordinates.h"
#include "linalg/lapack.h"

#include <adabco/kernel.h>
#include <adabco/random.h>
#include <string.h>

static const double TRACE_ROUNDING = 1e-12;

enum { TILE = CYCLIC_BLOCK };

bool adabco_matrix_is_structured(const AdabcoMatrix *matrix) {
    return !matrix->rows && !matrix->dense && !matrix->tile && !matrix->distributed &&
           !matrix->blocks && !matrix->kronecker;
}

bool matrix_is_diagonal(const AdabcoMatrix *matrix) {
    return adabco_matrix_is_structured(matrix) && matrix->rank == 0;
}

double matrix_diagonal_part(const AdabcoMatrix *matrix, size_t index) {
    return matrix->scale * (matrix->identity + (matrix->diagonal ? matrix->diagonal[index] : 0));
}

bool matrix_same_parts(const AdabcoMatrix *a, const AdabcoMatrix *b) {
    return a->identity == b->identity && a->diagonal == b->diagonal && a->rank == b->rank &&
           a->vectors == b->vectors && a->weights == b->weights &&
           a->row_weights == b->row_weights && a->distributed == b->distributed &&
           a->rows == b->rows && a->dense == b->dense && a->tile == b->tile &&
           a->source == b->source && a->blocks == b->blocks && a->kronecker == b->kronecker;
}

static bool multiplies_by_tiles(const AdabcoMatrix *term) {
    return term->tile && !term->multiply;
}

/* The ranks take turns at the tiles of the upper triangle, each of which serves twice. */
static void add_tile_product(const AdabcoContext *context, const AdabcoMatrix *term, size_t dim,
                             size_t width, const double *panel, double *out) {
    double tile[TILE * TILE];
    size_t turn = 0;
    for (size_t column = 0; column < dim; column += TILE) {
        for (size_t row = 0; row <= column; row += TILE) {
            if (turn++ % (size_t)context->ranks != (size_t)context->rank) {
                continue;
            }
            const size_t height = smaller(TILE, dim - row), breadth = smaller(TILE, dim - column);
            term->tile(term->source, row, column, height, breadth, tile, TILE);
            blas_multiply('N', 'N', height, width, breadth, term->scale, tile, TILE, panel + column,
                          dim, 1, out + row, dim);
            if (row != column) {
                blas_multiply('T', 'N', breadth, width, height, term->scale, tile, TILE,
                              panel + row, dim, 1, out + column, dim);
            }
        }
    }
}

/* Adds this rank's share of the parts that the ranks divide, and returns whether there are any. */
static bool add_shared_parts(const AdabcoContext *context, const AdabcoMatrix *term, size_t dim,
                             size_t width, const double *panel, double *out) {
    if (term->rows) {
        rows_add_gram_product(term->rows, term->scale, term->row_weights, width, panel, out);
    }
    if (multiplies_by_tiles(term)) {
        add_tile_product(context, term, dim, width, panel, out);
    }
    if (term->distributed) {
        cyclic_add_product(&term->distributed->matrix, SHAPE_FULL, 'T', term->scale, width, panel,
                           out, dim);
    }
    return term->rows || multiplies_by_tiles(term) || term->distributed;
}

ADABCO_KERNEL static void add_diagonal_product(size_t dim, double scale, const double *diagonal,
                                               const double *x, double *out) {
#pragma omp simd
    for (size_t i = 0; i < dim; i++) {
        out[i] += scale * diagonal[i] * x[i];
    }
}

static void add_low_rank_product(const AdabcoMatrix *term, size_t dim, size_t width,
                                 const double *panel, double *out) {
    double along[TILE * PANEL_WIDTH];
    for (size_t from = 0; from < term->rank; from += TILE) {
        const size_t count = smaller(TILE, term->rank - from);
        const double *vectors = term->vectors + from * dim;
        blas_multiply('T', 'N', count, width, dim, 1, vectors, dim, panel, dim, 0, along, count);
        for (size_t i = 0; i < count * width; i++) {
            along[i] *= term->weights[from + i % count];
        }
        blas_multiply('N', 'N', dim, width, count, term->scale, vectors, dim, along, count, 1, out,
                      dim);
    }
}

static void add_whole_parts(const AdabcoMatrix *term, size_t dim, size_t width, const double *panel,
                            double *out) {
    if (term->identity != 0) {
        adabco_add_scaled(dim * width, out, term->scale * term->identity, panel, out);
    }
    for (size_t j = 0; term->diagonal && j < width; j++) {
        add_diagonal_product(dim, term->scale, term->diagonal, panel + j * dim, out + j * dim);
    }
    add_low_rank_product(term, dim, width, panel, out);
    if (term->dense) {
        blas_multiply('T', 'N', dim, width, dim, term->scale, term->dense, dim, panel, dim, 1, out,
                      dim);
    }
}

/* out += scale S U S, where S = V D V'. */
static void add_kronecker_product(const AdabcoKronecker *map, double scale, const double *u,
                                  double *out) {
    const size_t k = map->order;
    const double *v = map->vectors;
    double *half = map->work, *rotated = half + k * k;
    blas_multiply('N', 'N', k, k, k, 1, u, k, v, k, 0, half, k);
    blas_multiply('T', 'N', k, k, k, 1, v, k, half, k, 0, rotated, k);
    for (size_t j = 0; j < k; j++) {
        for (size_t i = 0; i < k; i++) {
            rotated[i + j * k] *= map->values[i] * map->values[j];
        }
    }
    blas_multiply('N', 'N', k, k, k, 1, v, k, rotated, k, 0, half, k);
    blas_multiply('N', 'T', k, k, k, scale, half, k, v, k, 1, out, k);
}

static void add_block_product(const AdabcoContext *context, const AdabcoBlock *block, double scale,
                              const double *x, double *out) {
    const size_t count = block->coordinates.count;
    const double *part = coordinates_gather(block->coordinates, x, block->work);
    matrix_multiply(context, &block->matrix, 1, count, 1, part, block->work + count);
    coordinates_add(block->coordinates, scale, block->work + count, out);
}

static void add_nested_parts(const AdabcoContext *context, const AdabcoMatrix *term,
                             const double *x, double *out) {
    for (size_t k = 0; term->blocks && k < term->block_count; k++) {
        add_block_product(context, &term->blocks[k], term->scale, x, out);
    }
    if (term->kronecker) {
        add_kronecker_product(term->kronecker, term->scale, x, out);
    }
}

void matrix_multiply(const AdabcoContext *context, const AdabcoMatrix *terms, size_t count,
                     size_t dim, size_t width, const double *panel, double *out) {
    memset(out, 0, dim * width * sizeof *out);
    /* A `multiply` overwrites its result, so only one term can use its own, and it goes first. */
    size_t own = 0;
    while (own < count && !(terms[own].tile && terms[own].multiply)) {
        own++;
    }
    bool shared = false;
    for (size_t j = 0; own < count && j < width; j++) {
        terms[own].multiply(terms[own].source, panel + j * dim, out + j * dim);
        adabco_scale(dim, context->rank == 0 ? terms[own].scale : 0, out + j * dim, out + j * dim);
        shared = true;
    }
    for (size_t k = 0; k < count; k++) {
        AdabcoMatrix term = terms[k];
        term.multiply = k == own ? term.multiply : NULL;
        shared |= add_shared_parts(context, &term, dim, width, panel, out);
    }
    if (shared) {
        adabco_sum_over_ranks(context, out, dim * width);
    }
    for (size_t k = 0; k < count; k++) {
        add_whole_parts(&terms[k], dim, width, panel, out);
        for (size_t j = 0; (terms[k].blocks || terms[k].kronecker) && j < width; j++) {
            add_nested_parts(context, &terms[k], panel + j * dim, out + j * dim);
        }
    }
}

AdabcoStatus adabco_matrix_apply(AdabcoContext *context, const AdabcoMatrix *matrix, size_t dim,
                                 const double *x, double *out) {
    matrix_multiply(context, matrix, 1, dim, 1, x, out);
    return ADABCO_OK;
}

/* Each rank multiplies its own rows, and the ranks add up a panel of columns at a time. */
static void assemble_gram(const AdabcoContext *context, const AdabcoMatrix *term, Shape shape,
                          double *work, Cyclic *target) {
    const size_t order = target->order;
    if (context->ranks == 1 && shape == SHAPE_UPPER) {
        rows_add_gram_triangle(term->rows, term->scale, term->row_weights, 0, order, work,
                               target->values, order);
        return;
    }
    const size_t panel = shape == SHAPE_UPPER ? GRAM_WIDTH : PANEL_WIDTH;
    for (size_t column = 0; column < order; column += panel) {
        const size_t width = smaller(panel, order - column);
        const size_t height = shape == SHAPE_UPPER ? column + width : order;
        memset(work, 0, height * width * sizeof *work);
        if (shape == SHAPE_UPPER) {
            rows_add_gram_triangle(term->rows, term->scale, term->row_weights, column, width, NULL,
                                   work, height);
        } else {
            rows_add_gram_columns(term->rows, term->scale, term->row_weights, height, column, width,
                                  work, height);
        }
        adabco_sum_over_ranks(context, work, height * width);
        cyclic_add_columns(target, height, column, width, work, height);
    }
}

static void assemble_tiles(const AdabcoMatrix *term, Shape shape, Cyclic *target) {
    double tile[TILE * TILE];
    const size_t stride = target->rows.held;
    for (size_t j = 0; j < target->columns.held; j += TILE) {
        const size_t column = side_index(target->columns, j);
        const size_t width = smaller(TILE, target->columns.held - j);
        const size_t end =
            shape == SHAPE_UPPER ? side_held_before(target->rows, column + width) : stride;
        for (size_t i = 0; i < end; i += TILE) {
            const size_t height = smaller(TILE, end - i);
            term->tile(term->source, side_index(target->rows, i), column, height, width, tile,
                       TILE);
            for (size_t k = 0; k < width; k++) {
                double *entries = target->values + (j + k) * stride + i;
                adabco_add_scaled(height, entries, term->scale, tile + k * TILE, entries);
            }
        }
    }
}

static void assemble_diagonal(const AdabcoMatrix *term, Cyclic *target) {
    for (size_t i = 0; i < target->order; i++) {
        double *entry = cyclic_diagonal(target, i);
        if (entry) {
            *entry += matrix_diagonal_part(term, i);
        }
    }
}

/* A leading block is dealt out to the ranks just as the whole matrix is. */
static void assemble_distributed(const AdabcoMatrix *term, Cyclic *target) {
    const Cyclic *sum = &term->distributed->matrix;
    for (size_t j = 0; j < target->columns.held; j++) {
        double *entries = target->values + j * target->rows.held;
        adabco_add_scaled(target->rows.held, entries, term->scale, sum->values + j * sum->rows.held,
                          entries);
    }
}

/* Blocks that cover every coordinate are terms like any other. The rest go a column at a time. */
static void assemble_nested_parts(const AdabcoContext *context, const AdabcoMatrix *term,
                                  size_t dim, Shape shape, double *work, Cyclic *target) {
    bool whole = !term->kronecker;
    for (size_t k = 0; k < term->block_count; k++) {
        whole = whole && term->blocks[k].coordinates.count == dim &&
                !term->blocks[k].coordinates.indices;
    }
    for (size_t k = 0; whole && k < term->block_count; k++) {
        AdabcoMatrix block = term->blocks[k].matrix;
        block.scale *= term->scale;
        matrix_assemble(context, &block, dim, shape, work, target);
    }
    for (size_t column = 0; !whole && column < target->order; column++) {
        memset(work, 0, 2 * dim * sizeof *work);
        work[column] = 1;
        add_nested_parts(context, term, work, work + dim);
        cyclic_add_columns(target, target->order, column, 1, work + dim, dim);
    }
}

void matrix_assemble(const AdabcoContext *context, const AdabcoMatrix *term, size_t dim,
                     Shape shape, double *work, Cyclic *target) {
    if (term->identity != 0 || term->diagonal) {
        assemble_diagonal(term, target);
    }
    cyclic_add_outer(target, term->scale, term->weights, term->rank, term->vectors, term->vectors,
                     dim);
    if (term->rows) {
        assemble_gram(context, term, shape, work, target);
    }
    for (size_t j = 0; term->dense && j < target->columns.held; j++) {
        const size_t column = side_index(target->columns, j);
        adabco_scale(target->order, term->scale, term->dense + column * dim, work);
        cyclic_add_columns(target, target->order, column, 1, work, dim);
    }
    if (term->tile) {
        assemble_tiles(term, shape, target);
    }
    if (term->distributed) {
        assemble_distributed(term, target);
    }
    assemble_nested_parts(context, term, dim, shape, work, target);
}

/* Roughly the largest of the parts' norms. */
static AdabcoStatus measure_parts(AdabcoContext *context, const AdabcoMatrix *matrix, size_t dim,
                                  double *size) {
    double *probe = adabco_doubles(context, 2 * dim);
    ADABCO_TRY(adabco_allocated(context));
    AdabcoRandom random;
    adabco_random_start(&random, 0, 0, "matrix probe");
    adabco_normals(&random, 0, dim, probe);
    ADABCO_TRY(adabco_matrix_apply(context, matrix, dim, probe, probe + dim));
    double parts = fabs(matrix->identity);
    for (size_t i = 0; matrix->diagonal && i < dim; i++) {
        parts = fmax(parts, fabs(matrix->diagonal[i]));
    }
    for (size_t k = 0; k < matrix->rank; k++) {
        const double *vector = matrix->vectors + k * dim;
        parts = fmax(parts, fabs(matrix->weights[k]) * adabco_dot(dim, vector, vector));
    }
    *size = fmax(fabs(matrix->scale) * parts, adabco_norm(dim, probe + dim));
    adabco_release(context, probe);
    return ADABCO_OK;
}

AdabcoStatus matrix_round_trace(AdabcoContext *context, const AdabcoMatrix *matrix, size_t dim,
                                double width, double *trace) {
    double size = 0;
    if (*trace < 0) {
        ADABCO_TRY(measure_parts(context, matrix, dim, &size));
        *trace = *trace >= -TRACE_ROUNDING * size * width ? 0 : *trace;
    }
    return ADABCO_OK;
}
