/* A square matrix in ScaLAPACK's two-dimensional block-cyclic layout. On one rank that is an
 * ordinary matrix stored by columns, and nothing calls MPI. Panels are whole on every rank: at most
 * PANEL_WIDTH vectors, `stride` apart. */
#ifndef LINALG_DENSE_CYCLIC_H
#define LINALG_DENSE_CYCLIC_H

#include "linalg/rows.h"

enum { CYCLIC_BLOCK = 32 };

/* How the indices along one side are dealt out, a block at a time. */
typedef struct {
    size_t ranks, place;
    size_t held;
} Side;

typedef struct {
    size_t order;
    Side rows, columns;
    double *values; /* rows.held x columns.held */
    int descriptor[9];
    double *row_panel, *column_panel; /* work space: the held entries of a panel */
} Cyclic;

/* The layout, with no memory, on a rank of a grid that is as square as possible. */
Cyclic cyclic_layout(size_t order, int rank, int ranks);

/* Collective, but its failure for want of memory is not. */
AdabcoStatus cyclic_create(AdabcoContext *context, size_t order, Cyclic *matrix);

/* The index of a held entry, and the number of held entries before an index. */
size_t side_index(Side side, size_t held);
size_t side_held_before(Side side, size_t index);

/* part = scale times the held entries of a whole vector; and whole += part, in their places. */
void side_gather(Side side, double scale, const double *whole, double *part);
void side_scatter_add(Side side, const double *part, double *whole);

void cyclic_clear(Cyclic *matrix);
void cyclic_clear_below_diagonal(Cyclic *matrix);
void cyclic_copy(const Cyclic *from, Cyclic *to);

/* The entry (index, index), or NULL if another rank holds it. */
double *cyclic_diagonal(const Cyclic *matrix, size_t index);

/* Adds a panel to the top `height` entries of the columns from `column` on. */
void cyclic_add_columns(Cyclic *matrix, size_t height, size_t column, size_t width,
                        const double *panel, size_t stride);

/* Copies columns to every rank. */
void cyclic_read_columns(const AdabcoContext *context, const Cyclic *matrix, size_t column,
                         size_t width, double *panel, size_t stride);

/* matrix += scale times the sum of weights[k] left_k right_k', for any number of vectors. NULL
 * weights are ones. */
void cyclic_add_outer(Cyclic *matrix, double scale, const double *weights, size_t count,
                      const double *left, const double *right, size_t stride);

typedef enum { SHAPE_FULL, SHAPE_UPPER } Shape; /* an upper triangle has zeros below it */

/* out += this rank's share of scale op(matrix) panel, where op is 'N' or 'T'. */
void cyclic_add_product(const Cyclic *matrix, Shape shape, char op, double scale, size_t width,
                        const double *panel, double *out, size_t stride);

/* out = op(matrix) panel, on every rank. */
void cyclic_multiply(const AdabcoContext *context, const Cyclic *matrix, Shape shape, char op,
                     size_t width, const double *panel, double *out, size_t stride);

#endif
