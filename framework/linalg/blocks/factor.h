/* A block-diagonal metric, with a factor of its own for each block. */
#ifndef LINALG_BLOCKS_FACTOR_H
#define LINALG_BLOCKS_FACTOR_H

#include "linalg/factor.h"

/* Whether the hull and the matrices split into the same blocks. */
bool block_factor_serves(const FactorRequest *request);

/* For a request that it serves: FACTOR_STRUCTURED if every block's factor is, else FACTOR_AUTO. */
FactorKind block_factor_kind(const FactorRequest *request);

AdabcoStatus block_factor_create(AdabcoContext *context, const FactorRequest *request,
                                 Factor **factor);

/* The identity and diagonal parts of a matrix, on consecutive coordinates. */
AdabcoMatrix block_of_diagonal(const AdabcoMatrix *matrix, AdabcoCoordinates coordinates);

#endif
