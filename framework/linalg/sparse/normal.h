/* The normal equations of sparse rows M, for variables of given scales. With D the scales and S
 * the factors that give the rows of W = S M D length 1, this holds L and the pivots of
 * W W' = L diag(pivots) L'. SuiteSparse's AMD orders the rows and its LDL factors them.
 *
 * A run is mostly solves. In CPU time, MUMPS 5.5 took 2.6 times as long for a solve on Birkhoff
 * 100, 10 times on a flow of 1e5 variables, and 17 to 19 times on two metabolic models. Its
 * factorisation was faster only on the first. */
#ifndef LINALG_SPARSE_NORMAL_H
#define LINALG_SPARSE_NORMAL_H

#include "linalg/sparse/matrix.h"

/* Vectors are worked on singly, or this many together with their entries interleaved. */
enum { SPARSE_LANES = 8 };

/* Marks a function that is compiled once for each number of lanes. */
#define FOR_ANY_LANES static inline __attribute__((always_inline))

typedef struct {
    Equations equations;  /* M, in the order of elimination */
    SparseMatrix scaled;  /* W, which shares M's pattern */
    SparseMatrix columns; /* W', whose values are filled in from W's */
    double *row_scales;

    /* Long columns are split, as in split.h. M and W have the added rows, but each entry has the
     * column that it came from, so that those rows are 0. `columns` has a row for each copy. */
    uint32_t *copies;    /* for each entry */
    uint32_t *origins;   /* for each copy */
    double *copy_counts; /* for each given column */

    double *targets, *residuals; /* an entry for each row, and SPARSE_LANES of them */

    int *gram_starts, *gram_rows; /* the upper triangle of W W', by columns */
    double *gram_values;
    int *starts, *rows; /* L below its diagonal, by columns */
    double *values, *pivots;
    double least_pivot; /* near 0 if the rows of W are nearly dependent */

    int *parents, *integers;
    size_t *cursors;
    double *work;
} NormalEquations;

/* What a factor would cost: the entries of L, and the multiplications that compute them. Both are
 * infinite if the products of the rows alone take more than `most_operations`. */
typedef struct {
    double entries, operations;
} SparseCost;

AdabcoStatus normal_predict(AdabcoContext *context, const SparseMatrix *rows,
                            double most_operations, SparseCost *cost);

/* Orders the rows and reserves the factor. It keeps no pointer into the equations. */
AdabcoStatus normal_create(AdabcoContext *context, const Equations *equations,
                           NormalEquations *normal);
void normal_release(AdabcoContext *context, NormalEquations *normal);

/* The scales must be finite. Sets `least_pivot`, to 0 if the factor is of no use. */
void normal_factor(NormalEquations *normal, const double *scales);

/* Sets the residuals W x, less the targets if `with_targets`, which needs one lane; `lanes` is
 * otherwise 1 or SPARSE_LANES. Returns whether they are as small as a correction would make them.
 */
bool normal_residuals(const NormalEquations *normal, size_t lanes, const double *x,
                      bool with_targets);

/* x -= W' (W W')^-1 residuals, which are destroyed. */
void normal_correct(const NormalEquations *normal, size_t lanes, double *x);

/* The diagonal of W' (W W')^-1 W. It costs a few times as much as the factor. */
AdabcoStatus normal_leverages(AdabcoContext *context, const NormalEquations *normal,
                              double *leverages);

#endif
