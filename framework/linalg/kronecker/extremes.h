/* The least and the greatest eigenvalue of a symmetric matrix, for about a third of the work of all
 * its eigenvectors. Each rank works alone. */
#ifndef LINALG_KRONECKER_EXTREMES_H
#define LINALG_KRONECKER_EXTREMES_H

#include <adabco/context.h>

typedef struct {
    size_t order;
    double *matrix, *triangle, *work;
    int *integers;
} ExtremeSolver;

typedef struct {
    double least, greatest; /* NaN if the matrix is not finite */
} Extremes;

AdabcoStatus extreme_solver_create(AdabcoContext *context, size_t order, ExtremeSolver *solver);

/* Of the symmetric part of the matrix. */
Extremes extremes_of(const ExtremeSolver *solver, const double *matrix);

/* The extreme t for which matrix - t (metric + shift I) is singular. False unless metric + shift I
 * is positive definite. */
bool extremes_relative(const ExtremeSolver *solver, const double *matrix, const double *metric,
                       double shift, Extremes *extremes);

#endif
