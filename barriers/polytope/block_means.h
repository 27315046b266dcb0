/* Weighted means over terms that are spread over the ranks in blocks; for a sample, a block is a
 * chain. Blocks are summed in order, so no result depends on the number of ranks. */
#ifndef POLYTOPE_BLOCK_MEANS_H
#define POLYTOPE_BLOCK_MEANS_H

#include "dense.h"

enum { MOST_BLOCKS = 32 };

typedef struct {
    size_t n, blocks;
    size_t first, end; /* this rank's blocks */
    size_t terms;      /* in all blocks; may be lowered at any time */
    size_t
        block_capacity; /* block b's terms start at block_means_offset in an array of `capacity` */
    size_t capacity;

    /* The terms' log weights, which block_means_weigh turns into weights that sum to 1. */
    double *weights;
    double log_total;
    double efficiency; /* the effective sample size, as a fraction */
    double shares[MOST_BLOCKS];

    double *vectors, *matrices; /* each block's part of a mean: n entries, and n x n */
    double *root, *work;
} BlockMeans;

AdabcoStatus block_means_create(AdabcoContext *context, size_t n, size_t blocks, size_t terms,
                                BlockMeans *means);

/* How many terms come before a block, on all ranks together. */
static inline size_t block_means_before(const BlockMeans *means, size_t block) {
    return means->terms * block / means->blocks;
}

static inline size_t block_means_size(const BlockMeans *means, size_t block) {
    return block_means_before(means, block + 1) - block_means_before(means, block);
}

static inline size_t block_means_offset(const BlockMeans *means, size_t block) {
    return (block - means->first) * means->block_capacity;
}

/* Gives every rank all blocks' parts, of `length` entries each, from the ranks that own them. */
void block_means_share(const AdabcoContext *context, const BlockMeans *means, size_t length,
                       double *parts);

void block_means_weigh(const AdabcoContext *context, BlockMeans *means);

/* The sum of `vectors`. */
void block_means_mean(const AdabcoContext *context, BlockMeans *means, double *mean);

/* Writes the Cholesky factor of ridge I plus the sum of the lower triangles `matrices` to `root`.
 */
AdabcoStatus block_means_factor(AdabcoContext *context, BlockMeans *means, double ridge);

/* After block_means_factor: that sum's relative error in its worst direction, from the spread
 * between blocks. Needs MOST_BLOCKS independent ones. */
double block_means_error(BlockMeans *means);

#endif
