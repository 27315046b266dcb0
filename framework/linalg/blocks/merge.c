#include "linalg/blocks/merge.h"

#include "core/context.h"
#include "linalg/coordinates.h"
#include "linalg/matrix.h"

#include <adabco/kernel.h>
#include <string.h>

/* Whether all the blocks within a matrix are structured. Adds up their ranks. */
static bool count_vectors(const AdabcoMatrix *matrix, size_t *rank) {
    AdabcoMatrix rest = *matrix;
    rest.blocks = NULL;
    bool structured = adabco_matrix_is_structured(&rest);
    *rank += matrix->rank;
    for (size_t k = 0; k < matrix->block_count; k++) {
        structured = structured && count_vectors(&matrix->blocks[k].matrix, rank);
    }
    return structured;
}

/* The coordinates that a nested block has, and those of the blocks around it. */
typedef struct Placement {
    AdabcoCoordinates coordinates;
    const struct Placement *outer;
} Placement;

static size_t final_index(const Placement *placement, size_t index) {
    for (; placement; placement = placement->outer) {
        index = coordinates_index(placement->coordinates, index);
    }
    return index;
}

/* Whether the block's coordinates follow one another in the whole. */
static bool is_consecutive(const Placement *placement) {
    return !placement || (!placement->coordinates.indices && is_consecutive(placement->outer));
}

ADABCO_KERNEL static void add_diagonal(const AdabcoMatrix *matrix, size_t first, size_t count,
                                       double *restrict sums) {
    const double scale = matrix->scale, identity = matrix->identity, *diagonal = matrix->diagonal;
    for (size_t i = 0; i < count; i++) {
        sums[i] += scale * (identity + (diagonal ? diagonal[first + i] : 0));
    }
}

static void merge(const MergedBlocks *merged, AdabcoMatrix matrix, const Placement *placement,
                  size_t *rank) {
    const size_t count = placement->coordinates.count, dim = merged->dim;
    const size_t run = is_consecutive(placement) ? count : 1;
    for (size_t i = 0; (matrix.identity != 0 || matrix.diagonal) && i < count; i += run) {
        add_diagonal(&matrix, i, run, merged->diagonal + final_index(placement, i));
    }
    for (size_t k = 0; k < matrix.rank; k++) {
        double *vector = merged->vectors + *rank * dim;
        memset(vector, 0, (count < dim ? dim : 0) * sizeof *vector);
        for (size_t i = 0; i < count; i += run) {
            memcpy(vector + final_index(placement, i), matrix.vectors + k * count + i,
                   run * sizeof *vector);
        }
        merged->weights[(*rank)++] = matrix.scale * matrix.weights[k];
    }
    for (size_t k = 0; k < matrix.block_count; k++) {
        AdabcoMatrix inner = matrix.blocks[k].matrix;
        inner.scale *= matrix.scale;
        merge(merged, inner, &(Placement){matrix.blocks[k].coordinates, placement}, rank);
    }
}

AdabcoStatus merge_blocks(AdabcoContext *context, MergedBlocks *merged, AdabcoMatrix *matrix) {
    const size_t dim = merged->dim;
    size_t rank = 0;
    if (!count_vectors(matrix, &rank)) {
        return ADABCO_OK;
    }
    if (!merged->diagonal || rank > merged->capacity) {
        adabco_release(merged->owner, merged->diagonal);
        merged->diagonal = adabco_doubles(merged->owner, dim + rank * (dim + 1));
        ADABCO_TRY(context_report(merged->owner, adabco_allocated(merged->owner), &context->error));
        merged->vectors = merged->diagonal + dim;
        merged->weights = merged->vectors + rank * dim;
        merged->capacity = rank;
    }
    memset(merged->diagonal, 0, dim * sizeof(double));
    merge(merged, *matrix, &(Placement){{.count = dim}, NULL}, &(size_t){0});
    *matrix = (AdabcoMatrix){.scale = 1,
                             .diagonal = merged->diagonal,
                             .rank = rank,
                             .vectors = merged->vectors,
                             .weights = merged->weights};
    return ADABCO_OK;
}
