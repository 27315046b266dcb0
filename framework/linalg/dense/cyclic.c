#include "linalg/dense/cyclic.h"

#include "core/group.h"
#include "linalg/dense/scalapack.h"
#include "linalg/lapack.h"

#include <adabco/kernel.h>
#include <stdlib.h>
#include <string.h>

struct Grid {
    int handle, context;
};

size_t side_index(Side side, size_t held) {
    return (held / CYCLIC_BLOCK * side.ranks + side.place) * CYCLIC_BLOCK + held % CYCLIC_BLOCK;
}

size_t side_held_before(Side side, size_t index) {
    const size_t cycle = side.ranks * CYCLIC_BLOCK, start = side.place * CYCLIC_BLOCK;
    const size_t rest = index % cycle;
    return index / cycle * CYCLIC_BLOCK + (rest > start ? smaller(rest - start, CYCLIC_BLOCK) : 0);
}

static Side side_of(size_t order, int ranks, int place) {
    Side side = {(size_t)ranks, (size_t)place, 0};
    side.held = side_held_before(side, order);
    return side;
}

Cyclic cyclic_layout(size_t order, int rank, int ranks) {
    int height = (int)sqrt(ranks);
    while (ranks % height != 0) {
        height--;
    }
    const int width = ranks / height;
    return (Cyclic){.order = order,
                    .rows = side_of(order, height, rank / width),
                    .columns = side_of(order, width, rank % width)};
}

static void destroy_grid(struct Grid *grid) {
    Cblacs_gridexit(grid->context);
    Cfree_blacs_system_handle(grid->handle);
    free(grid);
}

static AdabcoStatus open_grid(AdabcoContext *context, const Cyclic *layout) {
    AdabcoGroup *group = context->group;
    struct Grid grid = {.handle = Csys2blacs_handle(group->communicator)};
    grid.context = grid.handle;
    Cblacs_gridinit(&grid.context, "Row", (int)layout->rows.ranks, (int)layout->columns.ranks);
    Cblacs_set(grid.context, BLACS_REPEATABLE, &(int){1});
    group->grid = malloc(sizeof grid);
    if (!group->grid) {
        return adabco_fail(context, "out of memory for the process grid");
    }
    *group->grid = grid;
    group->destroy_grid = destroy_grid;
    return ADABCO_OK;
}

AdabcoStatus cyclic_create(AdabcoContext *context, size_t order, Cyclic *matrix) {
    *matrix = cyclic_layout(order, context->rank, context->ranks);
    if (context->ranks > 1) {
        if (!context->group->grid) {
            ADABCO_TRY(open_grid(context, matrix));
        }
        const int n = (int)order, stride = matrix->rows.held > 0 ? (int)matrix->rows.held : 1;
        const int descriptor[] = {
            1, context->group->grid->context, n, n, CYCLIC_BLOCK, CYCLIC_BLOCK, 0, 0, stride};
        memcpy(matrix->descriptor, descriptor, sizeof descriptor);
    }
    /* ScaLAPACK takes a rank with no rows to have one. */
    matrix->values = adabco_doubles(context, (matrix->rows.held + 1) * matrix->columns.held);
    matrix->row_panel = adabco_doubles(context, matrix->rows.held * PANEL_WIDTH);
    matrix->column_panel = adabco_doubles(context, matrix->columns.held * PANEL_WIDTH);
    return adabco_allocated(context);
}

void cyclic_clear(Cyclic *matrix) {
    memset(matrix->values, 0, matrix->rows.held * matrix->columns.held * sizeof(double));
}

void cyclic_clear_below_diagonal(Cyclic *matrix) {
    const size_t height = matrix->rows.held;
    for (size_t j = 0; j < matrix->columns.held; j++) {
        const size_t kept = side_held_before(matrix->rows, side_index(matrix->columns, j) + 1);
        memset(matrix->values + j * height + kept, 0, (height - kept) * sizeof(double));
    }
}

void cyclic_copy(const Cyclic *from, Cyclic *to) {
    memcpy(to->values, from->values, from->rows.held * from->columns.held * sizeof(double));
}

static bool side_holds(Side side, size_t index) {
    return index / CYCLIC_BLOCK % side.ranks == side.place;
}

static double *held_column(const Cyclic *matrix, size_t index) {
    return matrix->values + side_held_before(matrix->columns, index) * matrix->rows.held;
}

double *cyclic_diagonal(const Cyclic *matrix, size_t index) {
    if (!side_holds(matrix->rows, index) || !side_holds(matrix->columns, index)) {
        return NULL;
    }
    return held_column(matrix, index) + side_held_before(matrix->rows, index);
}

void side_gather(Side side, double scale, const double *whole, double *part) {
    for (size_t i = 0; i < side.held; i += CYCLIC_BLOCK) {
        adabco_scale(smaller(CYCLIC_BLOCK, side.held - i), scale, whole + side_index(side, i),
                     part + i);
    }
}

void side_scatter_add(Side side, const double *part, double *whole) {
    for (size_t i = 0; i < side.held; i += CYCLIC_BLOCK) {
        double *block = whole + side_index(side, i);
        adabco_add_scaled(smaller(CYCLIC_BLOCK, side.held - i), block, 1, part + i, block);
    }
}

void cyclic_add_columns(Cyclic *matrix, size_t height, size_t column, size_t width,
                        const double *panel, size_t stride) {
    Side top = matrix->rows;
    top.held = side_held_before(top, height);
    for (size_t j = 0; j < width; j++) {
        if (side_holds(matrix->columns, column + j)) {
            double *target = held_column(matrix, column + j);
            side_gather(top, 1, panel + j * stride, matrix->row_panel);
            adabco_add_scaled(top.held, target, 1, matrix->row_panel, target);
        }
    }
}

void cyclic_read_columns(const AdabcoContext *context, const Cyclic *matrix, size_t column,
                         size_t width, double *panel, size_t stride) {
    memset(panel, 0, width * stride * sizeof *panel);
    for (size_t j = 0; j < width; j++) {
        if (side_holds(matrix->columns, column + j)) {
            side_scatter_add(matrix->rows, held_column(matrix, column + j), panel + j * stride);
        }
    }
    adabco_sum_over_ranks(context, panel, width * stride);
}

void cyclic_add_outer(Cyclic *matrix, double scale, const double *weights, size_t count,
                      const double *left, const double *right, size_t stride) {
    const size_t height = matrix->rows.held, breadth = matrix->columns.held;
    for (size_t from = 0; from < count; from += PANEL_WIDTH) {
        const size_t width = smaller(PANEL_WIDTH, count - from);
        for (size_t j = 0; j < width; j++) {
            const size_t k = from + j;
            side_gather(matrix->rows, 1, left + k * stride, matrix->row_panel + j * height);
            side_gather(matrix->columns, weights ? weights[k] : 1, right + k * stride,
                        matrix->column_panel + j * breadth);
        }
        blas_multiply('N', 'T', height, breadth, width, scale, matrix->row_panel, height,
                      matrix->column_panel, breadth, 1, matrix->values, height);
    }
}

/* The product of the held entries alone. A triangle goes in strips, to skip most of its zeros. */
static void add_held_product(const Cyclic *matrix, Shape shape, char op, double scale, size_t width,
                             const double *in, size_t in_stride, double *out, size_t out_stride) {
    const size_t stride = matrix->rows.held, breadth = matrix->columns.held;
    const size_t strip = shape == SHAPE_UPPER ? PANEL_WIDTH : breadth;
    for (size_t j = 0; j < breadth; j += strip) {
        const size_t count = smaller(strip, breadth - j);
        const size_t last = side_index(matrix->columns, j + count - 1);
        const size_t height =
            shape == SHAPE_UPPER ? side_held_before(matrix->rows, last + 1) : stride;
        const double *values = matrix->values + j * stride;
        if (op == 'N') {
            blas_multiply('N', 'N', height, width, count, scale, values, stride, in + j, in_stride,
                          1, out, out_stride);
        } else {
            blas_multiply('T', 'N', count, width, height, scale, values, stride, in, in_stride, 1,
                          out + j, out_stride);
        }
    }
}

void cyclic_add_product(const Cyclic *matrix, Shape shape, char op, double scale, size_t width,
                        const double *panel, double *out, size_t stride) {
    const Side from = op == 'N' ? matrix->columns : matrix->rows;
    const Side to = op == 'N' ? matrix->rows : matrix->columns;
    double *from_part = op == 'N' ? matrix->column_panel : matrix->row_panel;
    double *to_part = op == 'N' ? matrix->row_panel : matrix->column_panel;
    size_t in_stride = stride;
    if (from.ranks > 1) {
        for (size_t j = 0; j < width; j++) {
            side_gather(from, 1, panel + j * stride, from_part + j * from.held);
        }
        panel = from_part;
        in_stride = from.held;
    }
    if (to.ranks == 1) {
        add_held_product(matrix, shape, op, scale, width, panel, in_stride, out, stride);
        return;
    }
    memset(to_part, 0, width * to.held * sizeof *to_part);
    add_held_product(matrix, shape, op, scale, width, panel, in_stride, to_part, to.held);
    for (size_t j = 0; j < width; j++) {
        side_scatter_add(to, to_part + j * to.held, out + j * stride);
    }
}

void cyclic_multiply(const AdabcoContext *context, const Cyclic *matrix, Shape shape, char op,
                     size_t width, const double *panel, double *out, size_t stride) {
    memset(out, 0, width * stride * sizeof *out);
    cyclic_add_product(matrix, shape, op, 1, width, panel, out, stride);
    adabco_sum_over_ranks(context, out, width * stride);
}
