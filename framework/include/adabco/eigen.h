/* Eigenvalues and eigenvectors of a symmetric matrix that every rank holds whole: through LAPACK on
 * one rank and ScaLAPACK on more. Every rank makes the same calls and gets the same bits. */
#ifndef ADABCO_EIGEN_H
#define ADABCO_EIGEN_H

#include <adabco/context.h>

ADABCO_BEGIN_C

typedef struct AdabcoEigen AdabcoEigen;

AdabcoStatus adabco_eigen_create(AdabcoContext *context, size_t order, AdabcoEigen **eigen);

/* Decomposes the symmetric part of a matrix of order^2 entries as V diag(values) V'. The values
 * increase. */
AdabcoStatus adabco_eigen_solve(AdabcoContext *context, AdabcoEigen *eigen, const double *matrix,
                                double *values);

/* The columns of the latest V, one after another. */
const double *adabco_eigen_vectors(const AdabcoEigen *eigen);

/* matrix = V diag(values) V', exactly symmetric, for any values that are not negative. */
void adabco_eigen_compose(AdabcoEigen *eigen, const double *values, double *matrix);

ADABCO_END_C

#endif
