/* Building and multiplying matrices whose rows are spread over the ranks in contiguous ranges. */
#ifndef LINALG_ROWS_H
#define LINALG_ROWS_H

#include "core/row_source.h"

#include <adabco/matrix.h>

/* Stores the rows densely or compressed, whichever multiplies faster. */
AdabcoStatus rows_create(AdabcoContext *context, size_t count, size_t dim, RowSource *read_row,
                         void *source, AdabcoRows **rows);

/* A RowSource's answer for one of the rows that this rank holds. */
size_t rows_read_local(const AdabcoRows *rows, size_t row, size_t *columns, double *values);

/* adabco_rows_apply for `count` vectors, one after another. */
void rows_apply_block(const AdabcoContext *context, const AdabcoRows *rows, size_t count,
                      const double *vectors, double *products);

/* out += this rank's share of the sum of weights[i] products[i] a_i, for at most PANEL_WIDTH
 * vectors of products, one after another. */
void rows_add_weighted(const AdabcoRows *rows, const double *weights, size_t count,
                       const double *products, double *out);

/* Work on many vectors is done in panels of at most so many; a triangle of G takes wider ones. */
enum { PANEL_WIDTH = 128, GRAM_WIDTH = 2 * PANEL_WIDTH };

/* The rest add this rank's share to `out`, and do not communicate. G is `scale` times the sum of
 * weights[i] a_i a_i', and `width` is at most PANEL_WIDTH. */

/* out += G panel */
void rows_add_gram_product(const AdabcoRows *rows, double scale, const double *weights,
                           size_t width, const double *panel, double *out);

/* out += the top `height` entries of G's columns from `column` on */
void rows_add_gram_columns(const AdabcoRows *rows, double scale, const double *weights,
                           size_t height, size_t column, size_t width, double *out, size_t stride);

/* out += G's columns from `column` on, down to its diagonal, with weights >= 0. `work` holds
 * GRAM_WIDTH `width` numbers, and may be NULL if `width` is at most GRAM_WIDTH. */
void rows_add_gram_triangle(const AdabcoRows *rows, double scale, const double *weights,
                            size_t column, size_t width, double *work, double *out, size_t stride);

/* out[i] += |panel' a_i|^2, for a panel whose vectors are zero after `height` entries */
void rows_add_squares(const AdabcoRows *rows, size_t height, size_t width, const double *panel,
                      double *out);

#endif
