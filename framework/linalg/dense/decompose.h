/* Factorisations of the upper triangle of a cyclic matrix: LAPACK on one rank, ScaLAPACK on more.
 * Every rank gets the same verdict and the same eigenvalues. */
#ifndef LINALG_DENSE_DECOMPOSE_H
#define LINALG_DENSE_DECOMPOSE_H

#include "linalg/dense/cyclic.h"

/* In place, R with R'R = matrix. False unless the matrix is positive definite. It is faster
 * with a `spare` matrix to overwrite, which may be NULL. */
bool decompose_cholesky(const AdabcoContext *context, Cyclic *matrix, Cyclic *spare);

/* vector = (R'R)^-1 vector, on every rank. */
void triangle_solve(const AdabcoContext *context, const Cyclic *triangle, double *vector);

/* For upper triangles: inverse = triangle^-1, and triangle = left triangle. */
void triangle_invert(const AdabcoContext *context, const Cyclic *triangle, Cyclic *inverse);
void triangle_multiply(const AdabcoContext *context, const Cyclic *left, Cyclic *triangle);

typedef struct {
    Cyclic input; /* on one rank, the eigenvectors' own memory */
    double *work;
    int *integers;
    int work_size, integer_count;
} EigenSolver;

/* The numbers of work space that each rank needs. It must not pass INT_MAX. */
double eigen_work_size(size_t order, int ranks);

AdabcoStatus eigen_solver_create(AdabcoContext *context, const Cyclic *vectors,
                                 EigenSolver *solver);

/* Destroys solver->input. The eigenvalues increase. False if the iteration fails. */
bool decompose_eigen(const AdabcoContext *context, EigenSolver *solver, double *values,
                     Cyclic *vectors);

/* The singular values, decreasing, and left singular vectors of a matrix, which is destroyed. */
AdabcoStatus decompose_singular(AdabcoContext *context, Cyclic *matrix, double *values,
                                Cyclic *vectors);

#endif
