#include "core/context.h"
#include "domains/polytope/polytope.h"
#include "domains/polytope/presolve/reduction.h"
#include "domains/polytope/presolve/refusals.h"

#include <float.h>
#include <string.h>

/* A row is constant if this share of its length is all that lies within the hull. */
static const double CONSTANT_ROW = 1e-10;

/* At the centre, every slack must be this share of the numbers that it is computed from. */
static const double THINNEST = 1e-11, LEAST_DISTANCE = 1e-50;

static AdabcoStatus refuse(AdabcoContext *context, const Reduction *reduction, Refusal refusal) {
    return refuse_polytope(context, reduction->constraints, refusal);
}

/* The distance left between the new equalities at a least-squares point, and its rounding error. */
static AdabcoStatus measure_gap(AdabcoContext *context, Reduction *reduction, double *gap,
                                double *rounding) {
    ADABCO_TRY(reduction_meet_equalities(context, reduction));
    ADABCO_TRY(reduction_measure(context, reduction));
    double sum = 0, largest = 0;
    for (size_t i = 0; i < reduction->constraints->count; i++) {
        const RowMeasure *measure = &reduction->measures[i];
        if (reduction->roles[i] == ROLE_NEW_EQUALITY) {
            *gap += measure->slack / measure->length;
            sum += measure->magnitude / measure->length;
        } else if (reduction->roles[i] == ROLE_EQUALITY && measure->length > 0) {
            largest = fmax(largest, measure->magnitude / measure->length);
        }
    }
    *rounding = 16 * DBL_EPSILON * (sum + largest);
    return ADABCO_OK;
}

/* Facets that the search found tight are equalities unless there is a real gap between them. It is
 * measured at the search's point and nearest the origin, where rounding is least; a gap that is the
 * same at both does not come from the rounding of the normals. */
static AdabcoStatus adopt_equalities(AdabcoContext *context, Reduction *reduction) {
    double gap = 0, rounding = 0, near_gap = 0, near_rounding = 0;
    ADABCO_TRY(measure_gap(context, reduction, &gap, &rounding));
    memset(reduction->x, 0, reduction->constraints->dim * sizeof(double));
    ADABCO_TRY(measure_gap(context, reduction, &near_gap, &near_rounding));
    if (near_gap > near_rounding && (gap > rounding || fabs(gap - near_gap) < 0.01 * gap)) {
        return refuse(context, reduction, REFUSAL_THIN);
    }
    for (size_t i = 0; i < reduction->constraints->count; i++) {
        if (reduction->roles[i] == ROLE_NEW_EQUALITY) {
            reduction->roles[i] = ROLE_EQUALITY;
        }
    }
    return ADABCO_OK;
}

/* Starts again from the point of the equalities that is nearest to the origin, and lists the rows
 * that still vary. */
static AdabcoStatus restrict_to_equalities(AdabcoContext *context, Reduction *reduction) {
    const Constraints *constraints = reduction->constraints;
    memset(reduction->x, 0, constraints->dim * sizeof(double));
    ADABCO_TRY(reduction_hull(context, reduction, 0, &reduction->hull));
    ADABCO_TRY(reduction_meet_equalities(context, reduction));
    ADABCO_TRY(reduction_measure(context, reduction));
    reduction->facet_count = 0;
    for (size_t i = 0; i < constraints->count; i++) {
        const RowMeasure *measure = &reduction->measures[i];
        if (reduction->roles[i] == ROLE_FACET &&
            measure->flat_length > CONSTANT_ROW * measure->length) {
            reduction->facets[reduction->facet_count++] = i;
            continue;
        }
        const bool equal = reduction->roles[i] == ROLE_EQUALITY;
        const double violation = equal ? fabs(measure->slack) : -measure->slack;
        if (violation > 0 && violation > reduction_tolerance(reduction, i)) {
            return refuse(context, reduction, REFUSAL_EMPTY);
        }
        reduction->roles[i] = equal ? ROLE_EQUALITY : ROLE_CONSTANT;
    }
    if (hull_codimension(reduction->hull) == constraints->dim) {
        return refuse(context, reduction, REFUSAL_POINT);
    }
    return reduction->facet_count ? ADABCO_OK : refuse(context, reduction, REFUSAL_UNBOUNDED);
}

/* Whether Newton's method can start from the measured point. */
static bool is_well_inside(const Reduction *reduction) {
    double nearest = INFINITY, farthest = adabco_norm(reduction->constraints->dim, reduction->x);
    for (size_t k = 0; k < reduction->facet_count; k++) {
        const RowMeasure *measure = &reduction->measures[reduction->facets[k]];
        nearest = fmin(nearest, measure->slack / measure->length);
        farthest = fmax(farthest, measure->slack / measure->length);
    }
    return nearest > 1e-4 * farthest;
}

/* Each turn ends, or adds an equality that was not implied by the others. */
static AdabcoStatus find_interior(AdabcoContext *context, Reduction *reduction) {
    for (;;) {
        ADABCO_TRY(restrict_to_equalities(context, reduction));
        if (reduction->constraints->center || is_well_inside(reduction)) {
            return ADABCO_OK;
        }
        Depth depth = DEPTH_UNCLEAR;
        ADABCO_TRY(phase_one(context, reduction, &depth));
        switch (depth) {
        case DEPTH_INTERIOR:
            return reduction_meet_equalities(context, reduction);
        case DEPTH_EMPTY:
            return refuse(context, reduction, REFUSAL_EMPTY);
        case DEPTH_EMPTY_NEARBY:
            return refuse(context, reduction, REFUSAL_BADLY_SCALED);
        case DEPTH_UNCLEAR:
            return refuse(context, reduction, REFUSAL_THIN);
        case DEPTH_FLAT:
            ADABCO_TRY(adopt_equalities(context, reduction));
        }
    }
}

static size_t read_facet(void *source, size_t row, size_t *columns, double *values) {
    const Reduction *reduction = source;
    double bound = 0;
    return constraints_read(reduction->constraints, reduction->facets[row], columns, values,
                            &bound);
}

/* Moving every facet to distance 1 from the origin keeps the set's rays and makes it thick. */
static AdabcoStatus explain_failure(AdabcoContext *context, Reduction *reduction,
                                    const Polytope *polytope) {
    CenterAccuracy accuracy;
    memset(reduction->x, 0, polytope->region.dim * sizeof(double));
    const AdabcoStatus status = find_center(context, polytope->region, polytope->lengths,
                                            polytope->lengths, reduction->x, &accuracy);
    if (status == ADABCO_FAILED) {
        return refuse(context, reduction, REFUSAL_UNBOUNDED);
    }
    ADABCO_TRY(status);
    return refuse(context, reduction, REFUSAL_THIN);
}

static AdabcoStatus settle_center(AdabcoContext *context, Reduction *reduction,
                                  Polytope *polytope) {
    const size_t dim = polytope->region.dim;
    if (reduction->constraints->center) {
        memcpy(reduction->x, reduction->constraints->center, dim * sizeof(double));
    } else {
        const AdabcoStatus status =
            find_center(context, polytope->region, polytope->bounds, polytope->lengths,
                        reduction->x, &polytope->accuracy);
        ADABCO_TRY(status == ADABCO_FAILED ? explain_failure(context, reduction, polytope)
                                           : status);
    }
    ADABCO_TRY(reduction_measure(context, reduction));
    /* A hull mixes the rounding errors of all coordinates. */
    const double mixed = reduction->hull ? 0.01 * adabco_norm(dim, reduction->x) : 0;
    for (size_t k = 0; k < reduction->facet_count; k++) {
        const RowMeasure *measure = &reduction->measures[reduction->facets[k]];
        const double least = THINNEST * (measure->magnitude + mixed * measure->length);
        if (measure->slack <= least + LEAST_DISTANCE * measure->length) {
            return refuse(context, reduction, REFUSAL_THIN);
        }
        polytope->slacks[k] = measure->slack;
    }
    memcpy(polytope->center, reduction->x, dim * sizeof(double));
    return ADABCO_OK;
}

/* What the body keeps goes into the owner's memory. */
static AdabcoStatus keep_facets(AdabcoContext *owner, Reduction *reduction, AdabcoBody *body) {
    const Constraints *constraints = reduction->constraints;
    Region region = {.dim = constraints->dim, .count = reduction->facet_count};
    AdabcoRows *rows = NULL;
    ADABCO_TRY(reduction_hull(owner, reduction, 0, &region.hull));
    ADABCO_TRY(rows_create(owner, region.count, region.dim, read_facet, reduction, &rows));
    region.rows = rows;
    ADABCO_TRY(polytope_allocate(owner, region, body));
    Polytope *polytope = body->details;
    for (size_t k = 0; k < region.count; k++) {
        polytope->bounds[k] = reduction->measures[reduction->facets[k]].bound;
        polytope->lengths[k] = reduction->measures[reduction->facets[k]].flat_length;
    }
    return ADABCO_OK;
}

AdabcoStatus presolve_dense(AdabcoContext *context, AdabcoContext *owner,
                            const Constraints *constraints, AdabcoBody *body) {
    Reduction reduction;
    ADABCO_TRY(reduction_create(context, constraints, &reduction));
    ADABCO_TRY(find_interior(context, &reduction));
    ADABCO_TRY(context_report(owner, keep_facets(owner, &reduction, body), &context->error));
    return settle_center(context, &reduction, body->details);
}
