/* Structured blocks, which may overlap, as one structured matrix. */
#ifndef LINALG_BLOCKS_MERGE_H
#define LINALG_BLOCKS_MERGE_H

#include <adabco/matrix.h>

/* Start it zeroed, but for the first two fields. */
typedef struct {
    AdabcoContext *owner; /* of its memory */
    size_t dim;
    double *diagonal, *vectors, *weights;
    size_t capacity;
} MergedBlocks;

/* Replaces the matrix, unless a block within it is not structured. */
AdabcoStatus merge_blocks(AdabcoContext *context, MergedBlocks *merged, AdabcoMatrix *matrix);

#endif
