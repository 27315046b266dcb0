/* A column with c entries puts c^2 of them into the normal equations. Vanderbei's remedy splits it
 * into short copies, and adds rows that make their variables equal. With each copy's squared scale
 * multiplied by their number, the solution for the given rows is unchanged. */
#ifndef LINALG_SPARSE_SPLIT_H
#define LINALG_SPARSE_SPLIT_H

#include "linalg/sparse/matrix.h"

/* The given rows come first, and column j is its own first copy. Columns need not increase along a
 * row. origins[c] is the column of which c is a copy. */
AdabcoStatus split_columns(AdabcoContext *context, const SparseMatrix *given, SparseMatrix *split,
                           uint32_t **origins);

#endif
