#include "domains/sum_barrier.h"

#include "core/context.h"
#include "linalg/coordinates.h"
#include "linalg/matrix.h"

#include <string.h>

/* A part's loaded point stays in the first of its vectors, and the others are work space. */
enum { POINT, FIRST_WORK, SECOND_WORK, ROOMS };

static double *room(const SumBarrier *sum, size_t part, size_t which) {
    return sum->rooms[part] + which * sum->blocks[part].coordinates.count;
}

static AdabcoStatus create_part(AdabcoContext *context, SumBarrier *sum, size_t k) {
    const AdabcoPart *part = &sum->body->parts[k];
    Barrier *barrier = &sum->parts[k];
    sum->rooms[k] = adabco_doubles(context, ROOMS * part->body->dim);
    ADABCO_TRY(adabco_allocated(context));
    sum->blocks[k].coordinates = part->coordinates;
    sum->blocks[k].work = room(sum, k, FIRST_WORK);
    adabco_body_select(context, part->body);
    const AdabcoStatus status = barrier_create(context, barrier->type, barrier->state, barrier);
    adabco_body_select(context, sum->body);
    return status;
}

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoBarrierTraits *traits) {
    SumBarrier *sum = state;
    sum->owner = context;
    sum->diagonal = adabco_doubles(context, sum->body->intersects ? sum->body->dim : 0);
    for (size_t k = 0; k < sum->body->part_count; k++) {
        ADABCO_TRY(create_part(context, sum, k));
        const Barrier *part = &sum->parts[k];
        traits->nu += part->traits.nu;
        traits->approximate |= part->traits.approximate;
        traits->refuses_ridge |= part->traits.refuses_ridge || !part->type->takes_ridge;
    }
    return ADABCO_OK;
}

static AdabcoStatus load(AdabcoContext *context, void *state, const double *x) {
    const SumBarrier *sum = state;
    const size_t dim = sum->body->dim;
    for (size_t k = 0; k < sum->body->part_count; k++) {
        double *own = room(sum, k, POINT);
        const double *point = coordinates_gather(sum->blocks[k].coordinates, x, own);
        if (sum->shifts) {
            adabco_add_scaled(dim, x, 1, sum->shifts + k * dim, own);
        }
        ADABCO_TRY(adabco_barrier_load(context, &sum->parts[k], sum->shifts ? own : point));
    }
    return ADABCO_OK;
}

static AdabcoStatus conjugate(AdabcoContext *context, void *state, const AdabcoTilt *tilt,
                              double *x) {
    const SumBarrier *sum = state;
    for (size_t k = 0; k < sum->body->part_count; k++) {
        const AdabcoCoordinates coordinates = sum->blocks[k].coordinates;
        AdabcoTilt own = *tilt;
        own.pull = coordinates_gather(coordinates, tilt->pull, room(sum, k, FIRST_WORK));
        own.start = tilt->ridge > 0
                        ? coordinates_gather(coordinates, tilt->start, room(sum, k, SECOND_WORK))
                        : NULL;
        double *point = coordinates_place(coordinates, x, room(sum, k, POINT));
        ADABCO_TRY(adabco_barrier_conjugate(context, &sum->parts[k], &own, point));
        if (k == 0 && coordinates.indices) { /* the coordinates of no part are fixed */
            memcpy(x, sum->body->center, sum->body->dim * sizeof *x);
        }
        coordinates_scatter(coordinates, point, x);
    }
    return ADABCO_OK;
}

static AdabcoStatus value(AdabcoContext *context, void *state, double *result) {
    const SumBarrier *sum = state;
    *result = 0;
    for (size_t k = 0; k < sum->body->part_count; k++) {
        double part = NAN;
        ADABCO_TRY(adabco_barrier_value(context, &sum->parts[k], &part));
        *result += part;
    }
    return ADABCO_OK;
}

static AdabcoStatus gradient(AdabcoContext *context, void *state, double *result) {
    const SumBarrier *sum = state;
    memset(result, 0, sum->body->dim * sizeof *result);
    for (size_t k = 0; k < sum->body->part_count; k++) {
        double *part = room(sum, k, FIRST_WORK);
        ADABCO_TRY(adabco_barrier_gradient(context, &sum->parts[k], part));
        coordinates_add(sum->blocks[k].coordinates, 1, part, result);
    }
    return ADABCO_OK;
}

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

static void merge(const SumBarrier *sum, AdabcoMatrix matrix, const Placement *placement,
                  size_t *rank) {
    const size_t count = placement->coordinates.count, dim = sum->body->dim;
    for (size_t i = 0; (matrix.identity != 0 || matrix.diagonal) && i < count; i++) {
        sum->diagonal[final_index(placement, i)] += matrix_diagonal_part(&matrix, i);
    }
    for (size_t k = 0; k < matrix.rank; k++) {
        double *vector = memset(sum->vectors + *rank * dim, 0, dim * sizeof *vector);
        for (size_t i = 0; i < count; i++) {
            vector[final_index(placement, i)] = matrix.vectors[k * count + i];
        }
        sum->weights[(*rank)++] = matrix.scale * matrix.weights[k];
    }
    for (size_t k = 0; k < matrix.block_count; k++) {
        AdabcoMatrix inner = matrix.blocks[k].matrix;
        inner.scale *= matrix.scale;
        merge(sum, inner, &(Placement){matrix.blocks[k].coordinates, placement}, rank);
    }
}

/* Overlapping structured blocks make one structured matrix. */
static AdabcoStatus merge_blocks(AdabcoContext *context, SumBarrier *sum, size_t rank,
                                 AdabcoMatrix *result) {
    const size_t dim = sum->body->dim;
    if (rank > sum->capacity) {
        adabco_release(sum->owner, sum->vectors);
        sum->vectors = adabco_doubles(sum->owner, rank * (dim + 1));
        ADABCO_TRY(context_report(sum->owner, adabco_allocated(sum->owner), &context->error));
        sum->weights = sum->vectors + rank * dim;
        sum->capacity = rank;
    }
    memset(sum->diagonal, 0, dim * sizeof(double));
    *result = (AdabcoMatrix){
        .scale = 1, .diagonal = sum->diagonal, .vectors = sum->vectors, .weights = sum->weights};
    for (size_t k = 0; k < sum->body->part_count; k++) {
        merge(sum, sum->blocks[k].matrix, &(Placement){sum->blocks[k].coordinates, NULL},
              &result->rank);
    }
    return ADABCO_OK;
}

static AdabcoStatus hessian(AdabcoContext *context, void *state, AdabcoMatrix *result) {
    SumBarrier *sum = state;
    for (size_t k = 0; k < sum->body->part_count; k++) {
        ADABCO_TRY(adabco_barrier_hessian(context, &sum->parts[k], &sum->blocks[k].matrix));
    }
    *result =
        (AdabcoMatrix){.scale = 1, .block_count = sum->body->part_count, .blocks = sum->blocks};
    size_t rank = 0;
    return sum->body->intersects && count_vectors(result, &rank)
               ? merge_blocks(context, sum, rank, result)
               : ADABCO_OK;
}

static AdabcoStatus resample(AdabcoContext *context, void *state, bool settled, bool *changed) {
    const SumBarrier *sum = state;
    *changed = false;
    for (Barrier *part = sum->parts; part < sum->parts + sum->body->part_count; part++) {
        bool own = false;
        ADABCO_TRY(part->type->resample ? barrier_resample(context, part, settled, &own)
                                        : ADABCO_OK);
        *changed |= own;
    }
    return ADABCO_OK;
}

static AdabcoStatus sampling_error(AdabcoContext *context, void *state, double *error) {
    const SumBarrier *sum = state;
    *error = 0;
    for (Barrier *part = sum->parts; part < sum->parts + sum->body->part_count; part++) {
        double own = part->traits.approximate ? NAN : 0;
        if (part->traits.approximate && part->type->sampling_error) {
            ADABCO_TRY(barrier_sampling_error(context, part, &own));
        }
        *error = own > *error || isnan(own) ? own : *error;
    }
    return ADABCO_OK;
}

static void visit(void *state, AdabcoSnapshot *snapshot) {
    const SumBarrier *sum = state;
    for (size_t k = 0; k < sum->body->part_count; k++) {
        adabco_barrier_visit(&sum->parts[k], snapshot);
    }
}

AdabcoStatus sum_barrier_allocate(AdabcoContext *context, const AdabcoBody *body,
                                  SumBarrier **sum) {
    *sum = adabco_allocate(context, 1, sizeof **sum);
    ADABCO_TRY(adabco_allocated(context));
    **sum = (SumBarrier){.body = body,
                         .parts = adabco_allocate(context, body->part_count, sizeof(Barrier)),
                         .blocks = adabco_allocate(context, body->part_count, sizeof(AdabcoBlock)),
                         .rooms = adabco_allocate(context, body->part_count, sizeof(double *))};
    return adabco_allocated(context);
}

void sum_barrier_describe(SumBarrier *sum, const char *name) {
    bool conjugates = !sum->body->intersects, loads = true, resamples = false;
    unsigned revision = 0;
    for (const Barrier *part = sum->parts; part < sum->parts + sum->body->part_count; part++) {
        conjugates &= part->type->conjugate != NULL;
        loads &= part->type->load != NULL;
        resamples |= part->type->resample != NULL;
        revision += part->type->module.revision;
    }
    sum->type = (AdabcoBarrier){.module = {.name = name, .visit = visit, .revision = revision},
                                .create = create,
                                .load = loads || !conjugates ? load : NULL,
                                .value = value,
                                .gradient = gradient,
                                .hessian = hessian,
                                .conjugate = conjugates ? conjugate : NULL,
                                .takes_ridge = conjugates,
                                .resample = resamples ? resample : NULL,
                                .sampling_error = sampling_error};
}
