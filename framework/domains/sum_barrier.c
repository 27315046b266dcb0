#include "domains/sum_barrier.h"

#include "linalg/coordinates.h"

#include <string.h>

/* A part's loaded point stays in the first of its vectors, and the others are work space. */
enum { POINT, FIRST_WORK, SECOND_WORK, BUFFERS };

static double *buffer(const SumBarrier *sum, size_t part, size_t which) {
    return sum->buffers[part] + which * sum->blocks[part].coordinates.count;
}

static AdabcoStatus create_part(AdabcoContext *context, SumBarrier *sum, size_t k) {
    const AdabcoPart *part = &sum->body->parts[k];
    Barrier *barrier = &sum->parts[k];
    sum->buffers[k] = adabco_doubles(context, BUFFERS * part->body->dim);
    ADABCO_TRY(adabco_allocated(context));
    sum->blocks[k].coordinates = part->coordinates;
    sum->blocks[k].work = buffer(sum, k, FIRST_WORK);
    adabco_body_select(context, part->body);
    const AdabcoStatus status = barrier_create(context, barrier->type, barrier->state, barrier);
    adabco_body_select(context, sum->body);
    return status;
}

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoBarrierTraits *traits) {
    SumBarrier *sum = state;
    sum->merged = (MergedBlocks){.owner = context, .dim = sum->body->dim};
    for (size_t k = 0; k < sum->body->part_count; k++) {
        ADABCO_TRY(create_part(context, sum, k));
        const Barrier *part = &sum->parts[k];
        sum->multiples[k] = 1;
        traits->nu += part->traits.nu;
        traits->rounded |= part->traits.rounded && sum->type.conjugate;
        traits->approximate |= part->traits.approximate;
        traits->refuses_ridge |= part->traits.refuses_ridge || !part->type->takes_ridge;
    }
    return ADABCO_OK;
}

static AdabcoStatus load(AdabcoContext *context, void *state, const double *x) {
    const SumBarrier *sum = state;
    const size_t dim = sum->body->dim;
    for (size_t k = 0; k < sum->body->part_count; k++) {
        double *own = buffer(sum, k, POINT);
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
        own.pull = coordinates_gather(coordinates, tilt->pull, buffer(sum, k, FIRST_WORK));
        own.start = tilt->ridge > 0
                        ? coordinates_gather(coordinates, tilt->start, buffer(sum, k, SECOND_WORK))
                        : NULL;
        own.shift =
            tilt->shift && sum->parts[k].traits.rounded ? tilt->shift + coordinates.first : NULL;
        if (tilt->shift && !own.shift) { /* in the user's coordinates */
            double *pull = buffer(sum, k, FIRST_WORK);
            adabco_add_scaled(coordinates.count, tilt->shift + coordinates.first, own.step,
                              own.pull, pull);
            own.pull = pull;
            own.step = 1;
        }
        double *point = coordinates_place(coordinates, x, buffer(sum, k, POINT));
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
        *result += sum->multiples[k] * part;
    }
    return ADABCO_OK;
}

static AdabcoStatus gradient(AdabcoContext *context, void *state, double *result) {
    const SumBarrier *sum = state;
    memset(result, 0, sum->body->dim * sizeof *result);
    for (size_t k = 0; k < sum->body->part_count; k++) {
        double *part = buffer(sum, k, FIRST_WORK);
        ADABCO_TRY(adabco_barrier_gradient(context, &sum->parts[k], part));
        coordinates_add(sum->blocks[k].coordinates, sum->multiples[k], part, result);
    }
    return ADABCO_OK;
}

static AdabcoStatus hessian(AdabcoContext *context, void *state, AdabcoMatrix *result) {
    SumBarrier *sum = state;
    for (size_t k = 0; k < sum->body->part_count; k++) {
        ADABCO_TRY(adabco_barrier_hessian(context, &sum->parts[k], &sum->blocks[k].matrix));
        sum->blocks[k].matrix.scale *= sum->multiples[k];
    }
    *result =
        (AdabcoMatrix){.scale = 1, .block_count = sum->body->part_count, .blocks = sum->blocks};
    return sum->body->intersects ? merge_blocks(context, &sum->merged, result) : ADABCO_OK;
}

static AdabcoStatus shift_part(AdabcoContext *context, Barrier *part, const double *direction,
                               double *shift, double *length) {
    if (part->traits.rounded) {
        return part->type->shift_for(context, part->state, direction, shift, length);
    }
    AdabcoMatrix own;
    ADABCO_TRY(adabco_barrier_hessian(context, part, &own));
    ADABCO_TRY(adabco_matrix_apply(context, &own, part->body->dim, direction, shift));
    adabco_body_flatten(part->body, shift);
    *length = sqrt(fabs(adabco_dot(part->body->dim, direction, shift)));
    return ADABCO_OK;
}

static AdabcoStatus shift_for(AdabcoContext *context, void *state, const double *direction,
                              double *shift, double *length) {
    const SumBarrier *sum = state;
    *length = 0;
    for (size_t k = 0; k < sum->body->part_count; k++) {
        const size_t first = sum->blocks[k].coordinates.first;
        double own = 0;
        adabco_body_select(context, sum->parts[k].body);
        const AdabcoStatus status =
            shift_part(context, &sum->parts[k], direction + first, shift + first, &own);
        adabco_body_select(context, sum->body);
        ADABCO_TRY(status);
        *length = hypot(*length, own);
    }
    return ADABCO_OK;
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
                         .multiples = adabco_doubles(context, body->part_count),
                         .buffers = adabco_allocate(context, body->part_count, sizeof(double *))};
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
                                .sampling_error = sampling_error,
                                .shift_for = shift_for};
}

SumBarrier *barrier_as_sum(const Barrier *barrier) {
    return barrier->type->create == create ? barrier->state : NULL;
}

static void balance(Barrier *barrier) {
    const SumBarrier *sum = barrier_as_sum(barrier);
    if (!sum) {
        return;
    }
    double largest = 0;
    for (size_t k = 0; k < sum->body->part_count; k++) {
        balance(&sum->parts[k]);
        largest = fmax(largest, sum->parts[k].traits.nu);
    }
    barrier->traits.nu = 0;
    for (size_t k = 0; k < sum->body->part_count; k++) {
        sum->multiples[k] = sum->body->intersects ? largest / sum->parts[k].traits.nu : 1;
        barrier->traits.nu += sum->multiples[k] * sum->parts[k].traits.nu;
    }
}

AdabcoStatus path_barrier_create(AdabcoContext *context, const AdabcoBody *body,
                                 Barrier **barrier) {
    ADABCO_TRY(adabco_barrier_create(context, body, "log", barrier));
    balance(*barrier);
    return ADABCO_OK;
}
