#include "geometry/part_facets.h"

#include "domains/sum_barrier.h"

/* For context->body, whose coordinates start at `first`. */
static AdabcoStatus limit_by_facets(AdabcoContext *context, Factor *factor, size_t first,
                                    const double *x, double *radius) {
    AdabcoFacets facets;
    ADABCO_TRY(adabco_body_facets(context, &facets));
    double *slacks = adabco_doubles(context, facets.count);
    double *row = adabco_doubles(context, factor->dim),
           *solved = adabco_doubles(context, factor->dim);
    ADABCO_TRY(adabco_allocated(context));
    if (!adabco_facets_slacks(context, &facets, x + first, slacks)) {
        return adabco_fail(context, "the iterate has reached the boundary");
    }
    for (size_t i = 0; i < facets.count; i++) {
        adabco_rows_copy(context, facets.rows, i, 1, row + first);
        factor->operations->solve(context, factor, row, solved);
        *radius = fmin(*radius, slacks[i] / sqrt(fabs(adabco_dot(factor->dim, row, solved))));
    }
    return ADABCO_OK;
}

static AdabcoStatus limit_within(AdabcoContext *context, const Barrier *barrier, Factor *factor,
                                 size_t first, const double *x, double *radius) {
    if (!barrier->traits.approximate) {
        return ADABCO_OK;
    }
    const AdabcoBody *body = barrier->body, *previous = adabco_body_select(context, body);
    const SumBarrier *sum = adabco_body_has_facets(body) ? NULL : barrier_as_sum(barrier);
    AdabcoStatus status = adabco_body_has_facets(body)
                              ? limit_by_facets(context, factor, first, x, radius)
                              : ADABCO_OK;
    for (size_t k = 0; sum && status == ADABCO_OK && k < body->part_count; k++) {
        status = limit_within(context, &sum->parts[k], factor,
                              first + body->parts[k].coordinates.first, x, radius);
    }
    adabco_body_select(context, previous);
    return status;
}

AdabcoStatus limit_by_part_facets(AdabcoContext *context, const Barrier *barrier, Factor *factor,
                                  const double *x, double *radius) {
    return limit_within(context, barrier, factor, 0, x, radius);
}
