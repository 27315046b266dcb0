#include "geometry/reuse/anchor.h"

#include "geometry/reuse/block_weights.h"
#include "linalg/matrix.h"

#include <string.h>

AdabcoStatus anchor_create(AdabcoContext *context, const Objective *objective, bool measures_facets,
                           Anchor *anchor) {
    *anchor = (Anchor){0};
    if (adabco_body_has_facets(context->body)) {
        ADABCO_TRY(adabco_body_facets(context, &anchor->facets));
    }
    anchor->inverse_slacks = adabco_doubles(context, anchor->facets.count);
    /* A sampled Hessian's ellipsoid may cross a facet. */
    const bool measured = objective->metric->factor->operations->row_lengths &&
                          (measures_facets || objective->barrier->traits.approximate);
    anchor->inverse_lengths =
        measured ? adabco_doubles(context, anchor->facets.count) : anchor->inverse_slacks;
    anchor->slacks = adabco_doubles(context, anchor->facets.count);
    anchor->gradient = adabco_doubles(context, objective->dim);
    anchor->diagonal = adabco_doubles(context, objective->dim);
    return objective_clone(context, objective, &anchor->objective);
}

static AdabcoStatus derive_barrier(AdabcoContext *context, Anchor *anchor) {
    const Barrier *barrier = anchor->objective.barrier;
    if (barrier->traits.logarithmic) { /* its slacks tell everything */
        return ADABCO_OK;
    }
    AdabcoMatrix hessian = {0};
    ADABCO_TRY(barrier->type->hessian(context, barrier->state, &hessian));
    anchor->is_diagonal = matrix_is_diagonal(&hessian);
    for (size_t i = 0; anchor->is_diagonal && i < anchor->objective.dim; i++) {
        anchor->diagonal[i] = matrix_diagonal_part(&hessian, i);
    }
    anchor->weight_count = block_weights(context->body, &hessian, NULL);
    if (anchor->weight_count > anchor->weight_capacity) {
        anchor->weight_capacity = anchor->weight_count;
        anchor->weights = adabco_doubles(context, 2 * anchor->weight_capacity);
        ADABCO_TRY(adabco_allocated(context));
    }
    block_weights(context->body, &hessian, anchor->weights);
    return barrier->type->gradient(context, barrier->state, anchor->gradient);
}

AdabcoStatus anchor_find_slacks(AdabcoContext *context, const Anchor *anchor, const double *x,
                                double *slacks) {
    if (!adabco_facets_slacks(context, &anchor->facets, x, slacks)) {
        return adabco_fail(context, "the iterate has reached the boundary");
    }
    return ADABCO_OK;
}

static void invert(size_t count, double *values) {
    for (size_t i = 0; i < count; i++) {
        values[i] = 1 / values[i];
    }
}

static AdabcoStatus derive_lengths(AdabcoContext *context, Anchor *anchor) {
    Factor *factor = anchor->objective.metric->factor;
    if (anchor->inverse_lengths == anchor->inverse_slacks) {
        return ADABCO_OK;
    }
    ADABCO_TRY(factor->operations->row_lengths(context, factor, anchor->facets.rows,
                                               anchor->inverse_lengths));
    invert(anchor->facets.count, anchor->inverse_lengths);
    return ADABCO_OK;
}

static void find_max_radius(Anchor *anchor) {
    anchor->kept.max_radius = 1;
    for (size_t i = 0; i < anchor->facets.count; i++) {
        anchor->kept.max_radius =
            fmin(anchor->kept.max_radius, anchor->slacks[i] * anchor->inverse_lengths[i]);
    }
}

static AdabcoStatus derive_curvature(AdabcoContext *context, Anchor *anchor) {
    const Curvature *curvature = &anchor->objective.curvature;
    Factor *factor = anchor->objective.metric->factor;
    const size_t n = context->body->intrinsic_dim;
    AdabcoMatrix unit = curvature->total;
    unit.scale = 1;
    double trace = 0;
    ADABCO_TRY(factor->operations->trace(context, factor, &unit, &trace));
    ADABCO_TRY(factor->operations->trace(context, factor, NULL, &anchor->widest));
    anchor->mean_share = trace / (double)n;
    anchor->share = (Range){0, fmin(trace, 1 / anchor->kept.weight)};
    if (factor->operations->spectrum) {
        double *roots = anchor->objective.work;
        factor->operations->spectrum(factor, roots);
        anchor->widest = roots[0] * roots[0];
        if (curvature->form == CURVATURE_SCALAR) {
            anchor->share = (Range){roots[n - 1] * roots[n - 1], anchor->widest};
        }
    }
    return ADABCO_OK;
}

static double computed_weight(const Anchor *anchor) {
    return anchor->kept.eta * anchor->objective.curvature.total.scale;
}

static bool shift_factor(const Anchor *anchor, double weight) {
    Factor *factor = anchor->objective.metric->factor;
    return factor->operations->shift(factor, weight - computed_weight(anchor));
}

bool anchor_can_shift(const Anchor *anchor) {
    return anchor->objective.metric->factor->operations->shift &&
           anchor->objective.curvature.form == CURVATURE_SCALAR;
}

/* Derives everything from a newly computed factor, repeating the shifts that `kept` records. */
static AdabcoStatus derive(AdabcoContext *context, Anchor *anchor) {
    ADABCO_TRY(derive_barrier(context, anchor));
    if (anchor->facets.count > 0) {
        if (anchor_can_shift(anchor)) {
            shift_factor(anchor, anchor->kept.lengths_weight);
        }
        ADABCO_TRY(derive_lengths(context, anchor));
        ADABCO_TRY(
            anchor_find_slacks(context, anchor, anchor->objective.x, anchor->inverse_slacks));
        invert(anchor->facets.count, anchor->inverse_slacks);
    }
    if (anchor_can_shift(anchor)) {
        shift_factor(anchor, anchor->kept.weight);
    }
    return anchor->objective.curvature.form == CURVATURE_NONE ? ADABCO_OK
                                                              : derive_curvature(context, anchor);
}

AdabcoStatus anchor_renew(AdabcoContext *context, Anchor *anchor, const Objective *objective,
                          double eta, double loaded_scale) {
    objective_copy(objective, &anchor->objective);
    anchor->kept.exists = true;
    anchor->kept.eta = eta;
    anchor->kept.loaded_scale = loaded_scale;
    anchor->kept.added = 0;
    anchor->kept.barrier = 1;
    anchor->kept.ratios = (Range){1, 1};
    anchor->kept.weight = anchor->kept.lengths_weight = computed_weight(anchor);
    ADABCO_TRY(derive(context, anchor));
    memcpy(anchor->slacks, anchor->inverse_slacks, anchor->facets.count * sizeof(double));
    invert(anchor->facets.count, anchor->slacks);
    find_max_radius(anchor);
    return ADABCO_OK;
}

/* More curvature only shortens F' a_i, so the old lengths serve until they are far too long. */
AdabcoStatus anchor_shift(AdabcoContext *context, Anchor *anchor, double weight, double limit,
                          bool *done) {
    *done = shift_factor(anchor, weight);
    if (!*done) {
        return ADABCO_OK;
    }
    anchor->kept.weight = weight;
    ADABCO_TRY(derive_curvature(context, anchor));
    const double growth = (weight - anchor->kept.lengths_weight) * anchor->widest;
    const bool too_long = growth > 1 - 1 / limit && anchor->kept.max_radius < 1;
    if (anchor->facets.count > 0 && (growth < 0 || too_long)) {
        anchor->kept.lengths_weight = weight;
        ADABCO_TRY(derive_lengths(context, anchor));
        find_max_radius(anchor);
    }
    return ADABCO_OK;
}

void anchor_visit(Anchor *anchor, AdabcoSnapshot *snapshot) {
    ADABCO_KEEP(snapshot, anchor->kept);
    adabco_keep(snapshot, anchor->slacks, anchor->facets.count * sizeof(double));
    objective_visit(&anchor->objective, snapshot);
}

AdabcoStatus anchor_reload(AdabcoContext *context, Anchor *anchor) {
    if (!anchor->kept.exists) {
        return ADABCO_OK;
    }
    AdabcoMatrix *total = &anchor->objective.curvature.total;
    const double scale = total->scale;
    total->scale = anchor->kept.loaded_scale;
    const AdabcoStatus status = objective_reload(context, &anchor->objective);
    total->scale = scale;
    ADABCO_TRY(status);
    ADABCO_TRY(objective_factor(context, &anchor->objective, anchor->kept.eta));
    return derive(context, anchor);
}
