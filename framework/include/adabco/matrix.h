/* Matrices as modules see them. Vectors are whole on every rank; matrices need not be. */
#ifndef ADABCO_MATRIX_H
#define ADABCO_MATRIX_H

#include <adabco/context.h>

ADABCO_BEGIN_C

/* A matrix of `count` rows a_i, dense or sparse, spread over the run's ranks. Every rank must make
 * the same calls. */
typedef struct AdabcoRows AdabcoRows;

size_t adabco_rows_count(const AdabcoRows *rows);

/* products[i] = a_i . x */
void adabco_rows_apply(const AdabcoContext *context, const AdabcoRows *rows, const double *x,
                       double *products);

/* sum = the sum of weights[i] a_i */
void adabco_rows_combine(const AdabcoContext *context, const AdabcoRows *rows,
                         const double *weights, double *sum);

/* Copies `count` rows from `first` on, densely, one after another, to every rank. */
void adabco_rows_copy(const AdabcoContext *context, const AdabcoRows *rows, size_t first,
                      size_t count, double *out);

/* For modules that spread their own work: the rows that this rank holds, and a dense copy of one
 * of them. Neither call communicates. */
void adabco_rows_local_range(const AdabcoRows *rows, size_t *first, size_t *count);
void adabco_rows_copy_local(const AdabcoRows *rows, size_t row, double *out);

/* Writes entry (row + i, column + j) of a symmetric matrix to out[i + j * stride]. Ranks ask for
 * different tiles, so it must not communicate. */
typedef void AdabcoTileFunction(const void *source, size_t row, size_t column, size_t height,
                                size_t width, double *out, size_t stride);

/* Some of a vector's coordinates: `count` of them from `first` on or, with `indices`, those. */
typedef struct {
    size_t count, first;
    const size_t *indices;
} AdabcoCoordinates;

/* For a matrix U of this order, stored as a vector, the map from U to S U S, where the symmetric S
 * has these eigenvalues and, one after another, these unit eigenvectors. */
typedef struct {
    size_t order;
    const double *values, *vectors;
    double *work; /* 2 order^2 numbers */
} AdabcoKronecker;

typedef struct AdabcoBlock AdabcoBlock;

/* A symmetric dim x dim matrix in the user's coordinates: `scale` times the sum of the parts that
 * are present. Only its action within the body's affine hull matters. A matrix with just the first
 * three parts is structured and costs O(dim) a round. */
typedef struct {
    double scale;

    double identity;        /* this multiple of I */
    const double *diagonal; /* dim entries */

    size_t rank;           /* the sum of weights[k] v_k v_k^T; a weight may be negative */
    const double *vectors; /* v_k starts at vectors[k * dim] */
    const double *weights;

    const AdabcoRows *rows; /* the sum of row_weights[i] a_i a_i^T, with weights >= 0 */
    const double *row_weights;

    const double *dense; /* dim x dim entries, for matrices small enough to hold whole */

    AdabcoTileFunction *tile; /* dense, on request */
    const void *source;
    void (*multiply)(const void *source, const double *x, double *out); /* optional, for `tile` */

    size_t block_count; /* smaller matrices, each on some of the coordinates */
    const AdabcoBlock *blocks;

    const AdabcoKronecker *kronecker;

    const struct DenseSum *distributed; /* the framework's own */

    bool fixed; /* a promise that only `scale` ever changes, which lets work be cached */
} AdabcoMatrix;

struct AdabcoBlock {
    AdabcoCoordinates coordinates;
    AdabcoMatrix matrix;
    double *work; /* two numbers for each of its coordinates */
};

bool adabco_matrix_is_structured(const AdabcoMatrix *matrix);

/* The eigenvalues, increasing, of a symmetric matrix that is held whole. Overwrites `entries`. */
AdabcoStatus adabco_eigenvalues(AdabcoContext *context, size_t order, double *entries,
                                double *values);

/* out = matrix x. `out` is not `x`. */
AdabcoStatus adabco_matrix_apply(AdabcoContext *context, const AdabcoMatrix *matrix, size_t dim,
                                 const double *x, double *out);

ADABCO_END_C

#endif
