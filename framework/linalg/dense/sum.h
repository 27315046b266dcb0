/* A running sum of symmetric matrices, spread over the ranks. It enters an AdabcoMatrix as the
 * part `distributed`. */
#ifndef LINALG_DENSE_SUM_H
#define LINALG_DENSE_SUM_H

#include <adabco/matrix.h>

typedef struct DenseSum DenseSum;

AdabcoStatus dense_sum_create(AdabcoContext *context, size_t dim, DenseSum **sum);
AdabcoStatus dense_sum_add(AdabcoContext *context, DenseSum *sum, const AdabcoMatrix *term);
void dense_sum_copy(const DenseSum *from, DenseSum *to);

/* On several ranks this marks the snapshot incomplete. */
void dense_sum_visit(DenseSum *sum, AdabcoSnapshot *snapshot);

#endif
