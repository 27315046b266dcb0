/* The metric U -> S U S + ridge U on symmetric matrices of trace zero. It is diagonal in the
 * eigenvectors of S, so a solve is four products of matrices of that order. */
#ifndef LINALG_KRONECKER_FACTOR_H
#define LINALG_KRONECKER_FACTOR_H

#include "linalg/factor.h"

bool kronecker_factor_serves(const FactorRequest *request);
AdabcoStatus kronecker_factor_create(AdabcoContext *context, const FactorRequest *request,
                                     Factor **factor);

#endif
