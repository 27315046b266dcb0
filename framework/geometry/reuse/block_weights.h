/* Drift of a Hessian that is made of blocks. A diagonal block, or one that is a weighted sum over
 * fixed rows, changes by no more than its weights do. That allows far more rounds with one factor
 * than the distance from the anchor does, so the distance is kept for the other blocks. */
#ifndef GEOMETRY_REUSE_BLOCK_WEIGHTS_H
#define GEOMETRY_REUSE_BLOCK_WEIGHTS_H

#include <adabco/body.h>

/* Writes the weights of those blocks, unless `weights` is NULL, and returns their number. It is 0
 * if they share coordinates with a block of another kind. */
size_t block_weights(const AdabcoBody *body, const AdabcoMatrix *hessian, double *weights);

/* Zeroes a vector on the coordinates of those blocks. */
void clear_weighted_blocks(const AdabcoBody *body, const AdabcoMatrix *hessian, double *vector);

#endif
