#include "geometry/reuse/block_weights.h"

#include "linalg/matrix.h"

static bool is_rows(const AdabcoMatrix *matrix) {
    AdabcoMatrix rest = *matrix;
    rest.rows = NULL;
    return matrix->rows && matrix_is_diagonal(&rest) && !rest.diagonal && rest.identity == 0;
}

/* Collects weights and clears coordinates; either array may be NULL. Returns whether all blocks
 * within the matrix have weights. */
static bool collect(const AdabcoBody *body, const AdabcoMatrix *matrix, double scale,
                    double *weights, size_t *count, double *vector) {
    if (is_rows(matrix) || matrix_is_diagonal(matrix)) {
        const size_t own = matrix->rows ? adabco_rows_count(matrix->rows) : body->dim;
        for (size_t i = 0; weights && i < own; i++) {
            weights[*count + i] = scale * (matrix->rows ? matrix->scale * matrix->row_weights[i]
                                                        : matrix_diagonal_part(matrix, i));
        }
        *count += own;
        for (size_t i = 0; vector && i < body->dim; i++) {
            vector[i] = 0;
        }
        return true;
    }
    if (!matrix->blocks || matrix->block_count != body->part_count) {
        return false;
    }
    /* Blocks that overlap, or whose coordinates are scattered, count only all together. */
    const bool together = body->intersects || body->parts->coordinates.indices;
    bool all = true;
    for (size_t k = 0; k < body->part_count; k++) {
        const AdabcoPart *part = &body->parts[k];
        const AdabcoMatrix *block = &matrix->blocks[k].matrix;
        if (together && !collect(part->body, block, 1, NULL, &(size_t){0}, NULL)) {
            return false;
        }
    }
    for (size_t k = 0; k < body->part_count; k++) {
        const AdabcoPart *part = &body->parts[k];
        all &= collect(part->body, &matrix->blocks[k].matrix, scale * matrix->scale, weights, count,
                       vector && !together ? vector + part->coordinates.first : NULL);
    }
    for (size_t i = 0; vector && together && i < body->dim; i++) {
        vector[i] = 0;
    }
    return all;
}

size_t block_weights(const AdabcoBody *body, const AdabcoMatrix *hessian, double *weights) {
    size_t count = 0;
    if (hessian->blocks) {
        collect(body, hessian, 1, weights, &count, NULL);
    }
    return count;
}

void clear_weighted_blocks(const AdabcoBody *body, const AdabcoMatrix *hessian, double *vector) {
    collect(body, hessian, 1, NULL, &(size_t){0}, vector);
}
