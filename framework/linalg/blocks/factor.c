#include "linalg/blocks/factor.h"

#include "linalg/blocks/hull.h"
#include "linalg/coordinates.h"
#include "linalg/rows.h"

#include <string.h>

/* A term gives a block two: its structured parts, and its own block. */
enum { MOST_TERMS = 4, MOST_BLOCK_TERMS = 2 * MOST_TERMS };

typedef struct {
    AdabcoCoordinates coordinates;
    Factor *factor;
    size_t capacity; /* the vectors that it samples at a time */
    double *buffer;  /* twice that many vectors */
} Block;

typedef struct {
    Factor base;
    AdabcoContext *owner;
    size_t count;
    Block *blocks;
    double *work; /* one whole vector */

    /* The terms' arrays at the coordinates of a block that has `indices`. */
    double *gathered;
    size_t gathered_vectors;
} BlockFactor;

/* The hull names the blocks if it has any, and otherwise the first term does. */
static size_t count_blocks(const FactorRequest *request) {
    const AdabcoPart *parts = NULL;
    return request->hull ? block_hull_parts(request->hull, &parts) : request->terms->block_count;
}

static AdabcoCoordinates block_of(const FactorRequest *request, size_t index, const Hull **hull) {
    const AdabcoPart *parts = NULL;
    block_hull_parts(request->hull, &parts);
    *hull = parts ? parts[index].body->hull : NULL;
    return parts ? parts[index].coordinates : request->terms->blocks[index].coordinates;
}

/* Outer products join blocks, but a trace takes them one at a time. */
static bool splits(const FactorRequest *request, const AdabcoMatrix *term, bool traced) {
    const size_t count = count_blocks(request);
    AdabcoMatrix rest = *term;
    rest.blocks = NULL;
    bool fits = adabco_matrix_is_structured(&rest) && (term->rank == 0 || count == 1 || traced) &&
                (!term->blocks || term->block_count == count);
    for (size_t k = 0; fits && term->blocks && k < count; k++) {
        const AdabcoCoordinates own = term->blocks[k].coordinates,
                                wanted = block_of(request, k, &(const Hull *){NULL});
        fits =
            own.count == wanted.count && own.first == wanted.first && own.indices == wanted.indices;
    }
    return fits;
}

bool block_factor_serves(const FactorRequest *request) {
    if (request->count == 0 || request->count > MOST_TERMS || count_blocks(request) == 0) {
        return false;
    }
    bool fits = !request->traced || splits(request, request->traced, true);
    for (size_t k = 0; k < request->count; k++) {
        fits = fits && splits(request, &request->terms[k], false);
    }
    size_t covered = 0;
    for (size_t k = 0; !request->hull && k < request->terms->block_count; k++) {
        const AdabcoCoordinates own = request->terms->blocks[k].coordinates;
        fits = fits && !own.indices && own.first == covered;
        covered += own.count;
    }
    return fits && (request->hull || covered == request->dim);
}

/* Whether a block of a fixed diagonal is a multiple of I, which a Kronecker product's factor needs.
 */
static bool is_constant(const AdabcoMatrix *term, AdabcoCoordinates coordinates) {
    const double *entries = term->diagonal + coordinates.first;
    return term->fixed && !coordinates.indices &&
           memcmp(entries, entries + 1, (coordinates.count - 1) * sizeof *entries) == 0;
}

/* Writes what the terms have in a block, and returns how many matrices that makes. For a block with
 * `indices`, the arrays go into `buffer`; without buffer, the matrices only show which parts there
 * are.
 */
static size_t restrict_terms(const AdabcoMatrix *terms, size_t count, size_t dim, size_t index,
                             AdabcoCoordinates coordinates, double *buffer, AdabcoMatrix *out) {
    size_t written = 0;
    for (const AdabcoMatrix *term = terms; term < terms + count; term++) {
        if (term->blocks) {
            out[written] = term->blocks[index].matrix;
            out[written++].scale *= term->scale;
        }
        if (term->blocks && term->identity == 0 && !term->diagonal && term->rank == 0) {
            continue;
        }
        AdabcoMatrix *own = &out[written++];
        *own = (AdabcoMatrix){.scale = term->scale,
                              .identity = term->identity,
                              .diagonal = term->diagonal,
                              .rank = term->rank,
                              .vectors = term->vectors,
                              .weights = term->weights};
        if (term->diagonal && is_constant(term, coordinates)) {
            own->identity += term->diagonal[coordinates.first];
            own->diagonal = NULL;
        } else if (buffer && term->diagonal) {
            own->diagonal = coordinates_gather(coordinates, term->diagonal, buffer);
            buffer += coordinates.indices ? coordinates.count : 0;
        }
        own->vectors = buffer && coordinates.indices ? buffer : own->vectors;
        for (size_t k = 0; buffer && coordinates.indices && k < term->rank; k++) {
            coordinates_gather(coordinates, term->vectors + k * dim, buffer);
            buffer += coordinates.count;
        }
    }
    return written;
}

AdabcoMatrix block_of_diagonal(const AdabcoMatrix *matrix, AdabcoCoordinates coordinates) {
    AdabcoMatrix own = {
        .scale = matrix->scale, .identity = matrix->identity, .fixed = matrix->fixed};
    if (matrix->diagonal && is_constant(matrix, coordinates)) {
        own.identity += matrix->diagonal[coordinates.first];
    } else if (matrix->diagonal) {
        own.diagonal = matrix->diagonal + coordinates.first;
    }
    return own;
}

static AdabcoStatus reserve(AdabcoContext *context, BlockFactor *self, const AdabcoMatrix *terms,
                            size_t count) {
    size_t vectors = 0;
    for (size_t k = 0; k < count; k++) {
        vectors += terms[k].rank + 1;
    }
    if (vectors > self->gathered_vectors) {
        const AdabcoCoordinates first = self->blocks->coordinates;
        adabco_release(self->owner, self->gathered);
        self->gathered = adabco_doubles(self->owner, first.indices ? vectors * first.count : 0);
        self->gathered_vectors = vectors;
    }
    return self->gathered ? ADABCO_OK : adabco_fail(context, "%s", self->owner->error.message);
}

static AdabcoStatus compute(AdabcoContext *context, Factor *factor, const AdabcoMatrix *terms,
                            size_t count) {
    BlockFactor *self = (BlockFactor *)factor;
    bool fits = count <= MOST_TERMS;
    for (size_t k = 0; k < count; k++) {
        AdabcoMatrix rest = terms[k];
        rest.blocks = NULL;
        fits = fits && adabco_matrix_is_structured(&rest) && (rest.rank == 0 || self->count == 1) &&
               (!terms[k].blocks || terms[k].block_count == self->count);
    }
    if (!fits) {
        return adabco_fail(context,
                           "a block-diagonal factor was given a matrix that joins its blocks");
    }
    ADABCO_TRY(reserve(context, self, terms, count));
    factor->diagonal = true;
    for (size_t k = 0; k < self->count; k++) {
        AdabcoMatrix own[MOST_BLOCK_TERMS];
        Factor *part = self->blocks[k].factor;
        part->best_effort = factor->best_effort;
        const size_t written = restrict_terms(terms, count, factor->dim, k,
                                              self->blocks[k].coordinates, self->gathered, own);
        ADABCO_TRY(part->operations->compute(context, part, own, written));
        factor->diagonal &= part->diagonal;
    }
    return ADABCO_OK;
}

/* Completes a write to coordinates_place, with zeros for the fixed coordinates. */
static void finish_write(const Factor *factor, const Block *block, const double *part,
                         double *vector) {
    if (block->coordinates.indices) {
        memset(vector, 0, factor->dim * sizeof *vector);
        coordinates_scatter(block->coordinates, part, vector);
    } else if (part != vector + block->coordinates.first) {
        memcpy(vector + block->coordinates.first, part, block->coordinates.count * sizeof *vector);
    }
}

static void solve(const AdabcoContext *context, Factor *factor, const double *b, double *x) {
    const BlockFactor *self = (const BlockFactor *)factor;
    for (const Block *block = self->blocks; block < self->blocks + self->count; block++) {
        double *part = coordinates_place(block->coordinates, x, block->buffer);
        block->factor->operations->solve(
            context, block->factor, coordinates_gather(block->coordinates, b, block->buffer), part);
        finish_write(factor, block, part, x);
    }
}

static AdabcoStatus trace(AdabcoContext *context, Factor *factor, const AdabcoMatrix *matrix,
                          double *result) {
    const BlockFactor *self = (const BlockFactor *)factor;
    AdabcoMatrix split = matrix ? *matrix : (AdabcoMatrix){.scale = 1, .identity = 1};
    *result = 0;
    for (size_t k = 0; k < split.rank; k++) {
        const double *vector = split.vectors + k * factor->dim;
        solve(context, factor, vector, self->work);
        *result += split.scale * split.weights[k] * adabco_dot(factor->dim, vector, self->work);
    }
    split.rank = 0;
    for (size_t k = 0; k < self->count; k++) {
        AdabcoMatrix own[2];
        Factor *part = self->blocks[k].factor;
        const size_t written =
            restrict_terms(&split, 1, factor->dim, k, self->blocks[k].coordinates, self->work, own);
        for (size_t j = 0; j < written; j++) {
            double share = 0;
            ADABCO_TRY(part->operations->trace(context, part, matrix ? &own[j] : NULL, &share));
            *result += share;
        }
    }
    return ADABCO_OK;
}

/* Replaces a block's part of z by F z, and writes F^-T z, for `count` vectors. */
static AdabcoStatus sample_block(AdabcoContext *context, const Factor *factor, const Block *block,
                                 size_t count, double *steps, double *duals) {
    const AdabcoCoordinates coordinates = block->coordinates;
    const size_t size = coordinates.count;
    const bool in_place = count == 1 && !coordinates.indices;
    double *own_steps = in_place ? steps + coordinates.first : block->buffer;
    double *own_duals = in_place ? duals + coordinates.first : block->buffer + count * size;
    for (size_t j = 0; !in_place && j < count; j++) {
        double *own = own_steps + j * size;
        memmove(own, coordinates_gather(coordinates, steps + j * factor->dim, own),
                size * sizeof *own);
    }
    ADABCO_TRY(
        block->factor->operations->sample(context, block->factor, count, own_steps, own_duals));
    if (factor_order(block->factor) != factor_order(factor)) {
        const double share =
            sqrt((double)factor_order(block->factor) / (double)factor_order(factor));
        adabco_scale(count * size, share, own_steps, own_steps);
        adabco_scale(count * size, share, own_duals, own_duals);
    }
    for (size_t j = 0; j < count; j++) {
        finish_write(factor, block, own_steps + j * size, steps + j * factor->dim);
        finish_write(factor, block, own_duals + j * size, duals + j * factor->dim);
    }
    return ADABCO_OK;
}

/* The blocks' factors are unnormalized, so that u is uniform on the whole sphere. */
static AdabcoStatus sample(AdabcoContext *context, Factor *factor, size_t count, double *steps,
                           double *duals) {
    const BlockFactor *self = (const BlockFactor *)factor;
    const size_t dim = factor->dim;
    for (const Block *block = self->blocks; block < self->blocks + self->count; block++) {
        for (size_t first = 0; first < count; first += block->capacity) {
            const size_t width = count - first < block->capacity ? count - first : block->capacity;
            block->factor->entries = factor->entries;
            block->factor->first_draw =
                factor->first_draw + first + (size_t)(block - self->blocks) * DRAW_SPACING;
            ADABCO_TRY(sample_block(context, factor, block, width, steps + first * dim,
                                    duals + first * dim));
        }
    }
    for (size_t j = 0; !factor->unnormalized && j < count; j++) {
        double *step = steps + j * dim, *dual = duals + j * dim;
        const double length = sqrt(adabco_dot(dim, step, dual));
        adabco_scale(dim, 1 / length, step, step);
        adabco_scale(dim, 1 / length, dual, dual);
    }
    return ADABCO_OK;
}

static double root_trace(const Factor *factor) {
    const BlockFactor *self = (const BlockFactor *)factor;
    double sum = 0;
    for (const Block *block = self->blocks; block < self->blocks + self->count; block++) {
        sum += block->factor->operations->root_trace
                   ? block->factor->operations->root_trace(block->factor)
                   : NAN;
    }
    return sum;
}

/* The eigenvectors are numbered block by block. */
static void axis(const AdabcoContext *context, Factor *factor, size_t index, double *step,
                 double *dual) {
    const Block *block = ((const BlockFactor *)factor)->blocks;
    for (; index >= factor_order(block->factor); block++) {
        index -= factor_order(block->factor);
    }
    Factor *part = block->factor;
    const FusedOperations *fused = part->operations->fused;
    double *own_step = block->buffer, *own_dual = block->buffer + part->dim;
    if (fused) {
        part->unnormalized = false;
        fused->draw_axis(part, index, 1);
        fused->step(part, NULL, 1, own_step);
        fused->dual(part, own_dual);
        part->unnormalized = true;
    } else {
        part->operations->axis(context, part, index, own_step, own_dual);
    }
    memset(step, 0, factor->dim * sizeof *step);
    memset(dual, 0, factor->dim * sizeof *dual);
    coordinates_add(block->coordinates, 1, own_step, step);
    coordinates_add(block->coordinates, 1, own_dual, dual);
}

static const FactorOperations operations = {.compute = compute,
                                            .solve = solve,
                                            .trace = trace,
                                            .sample = sample,
                                            .root_trace = root_trace,
                                            .axis = axis};

/* `matrices` has space for the block's terms and two more. */
static FactorRequest block_request(const FactorRequest *request, size_t index,
                                   AdabcoMatrix *matrices) {
    FactorRequest own = *request;
    const AdabcoCoordinates coordinates = block_of(request, index, &own.hull);
    own.symmetric = false; /* no block's spectrum is recorded, and a Cholesky factor is cheaper */
    own.dim = coordinates.count;
    own.blocks = NULL;
    own.terms = matrices;
    own.count = restrict_terms(request->terms, request->count, request->dim, index, coordinates,
                               NULL, matrices);
    if (request->traced) {
        own.traced = matrices + own.count;
        restrict_terms(request->traced, 1, request->dim, index, coordinates, NULL,
                       matrices + own.count);
    }
    return own;
}

FactorKind block_factor_kind(const FactorRequest *request) {
    for (size_t k = 0; k < count_blocks(request); k++) {
        AdabcoMatrix matrices[MOST_BLOCK_TERMS + 2];
        const FactorRequest own = block_request(request, k, matrices);
        if (factor_choose(&own) != FACTOR_STRUCTURED) {
            return FACTOR_AUTO;
        }
    }
    return FACTOR_STRUCTURED;
}

AdabcoStatus block_factor_create(AdabcoContext *context, const FactorRequest *request,
                                 Factor **factor) {
    const size_t count = count_blocks(request);
    BlockFactor *self = adabco_allocate(context, 1, sizeof *self);
    Block *blocks = adabco_allocate(context, count, sizeof *blocks);
    double *work = adabco_doubles(context, request->dim);
    ADABCO_TRY(adabco_allocated(context));
    *self = (BlockFactor){.base = {.operations = &operations,
                                   .kind = block_factor_kind(request),
                                   .dim = request->dim,
                                   .hull = request->hull,
                                   .cheap = true},
                          .owner = context,
                          .count = count,
                          .blocks = blocks,
                          .work = work};
    for (size_t k = 0; k < count; k++) {
        AdabcoMatrix matrices[MOST_BLOCK_TERMS + 2];
        const FactorRequest own = block_request(request, k, matrices);
        Block *block = &blocks[k];
        block->factor = request->blocks ? request->blocks[k] : NULL;
        ADABCO_TRY(block->factor ? ADABCO_OK : factor_create(context, &own, &block->factor));
        block->factor->unnormalized = true;
        block->coordinates = block_of(request, k, &(const Hull *){NULL});
        block->capacity = block->factor->cheap || request->blocks ? 1 : PANEL_WIDTH;
        block->buffer = adabco_doubles(context, 2 * block->capacity * own.dim);
        self->base.further_entries += block->factor->further_entries;
        self->base.cheap &= block->factor->cheap;
    }
    *factor = &self->base;
    return adabco_allocated(context);
}
