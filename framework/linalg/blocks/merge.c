#include "linalg/blocks/merge.h"

#include "core/context.h"
#include "linalg/coordinates.h"
#include "linalg/matrix.h"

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

static void merge(const MergedBlocks *merged, AdabcoMatrix matrix, const Placement *placement,
                  size_t *rank) {
    const size_t count = placement->coordinates.count, dim = merged->dim;
    for (size_t i = 0; (matrix.identity != 0 || matrix.diagonal) && i < count; i++) {
        merged->diagonal[final_index(placement, i)] += matrix_diagonal_part(&matrix, i);
    }
    for (size_t k = 0; k < matrix.rank; k++) {
        double *vector = memset(merged->vectors + *rank * dim, 0, dim * sizeof *vector);
        for (size_t i = 0; i < count; i++) {
            vector[final_index(placement, i)] = matrix.vectors[k * count + i];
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
