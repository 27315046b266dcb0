/* How far the metric has drifted from the anchor's. */
#include "geometry/reuse/anchor.h"

#include "geometry/reuse/block_weights.h"
#include "linalg/matrix.h"

/* Beyond this k, rounding in the eigenvalues could matter to the bounds. */
static const double LARGEST_BARRIER_DRIFT = 16;

void anchor_measure_slacks(Anchor *anchor, Range ratios, double max_radius) {
    const Barrier *barrier = anchor->objective.barrier;
    anchor->kept.ratios = ratios;
    anchor->kept.max_radius = max_radius;
    anchor->kept.barrier = barrier->type->drift
                               ? barrier->type->drift(barrier->state, ratios.least, ratios.greatest)
                               : INFINITY;
}

ADABCO_KERNEL void anchor_compare_slacks(Anchor *anchor) {
    const double *slacks = anchor->slacks, *inverses = anchor->inverse_slacks;
    const double *inverse_lengths = anchor->inverse_lengths;
    const size_t count = anchor->facets.count;
    double least = 1, greatest = 1, radius = 1;
#pragma omp simd reduction(min : least, radius) reduction(max : greatest)
    for (size_t i = 0; i < count; i++) {
        const double ratio = slacks[i] * inverses[i], limit = slacks[i] * inverse_lengths[i];
        least = ratio < least ? ratio : least;
        greatest = ratio > greatest ? ratio : greatest;
        radius = limit < radius ? limit : radius;
    }
    anchor_measure_slacks(anchor, (Range){least, greatest}, radius);
}

/* Gives the k of the Hessian's blocks that have weights, and clears `move` on their coordinates. */
static AdabcoStatus compare_weights(AdabcoContext *context, Anchor *anchor, double *move,
                                    double *k) {
    const Barrier *barrier = anchor->objective.barrier;
    const size_t count = anchor->weight_count;
    AdabcoMatrix hessian = {0};
    ADABCO_TRY(barrier->type->hessian(context, barrier->state, &hessian));
    if (block_weights(context->body, &hessian, NULL) != count) {
        return ADABCO_OK;
    }
    block_weights(context->body, &hessian, anchor->weights + count);
    clear_weighted_blocks(context->body, &hessian, move);
    double worst = 1;
    for (size_t i = 0; i < count; i++) {
        const double ratio = anchor->weights[count + i] / anchor->weights[i];
        worst = ratio > 0 ? fmax(worst, fmax(ratio, 1 / ratio)) : INFINITY;
    }
    *k = sqrt(worst);
    return ADABCO_OK;
}

/* Self-concordance gives k = 1 / (1 - r) for the local distance r from the anchor, and
 * r^2 / (1 + r) <= (change in the gradient) . (change in x), which needs no Hessian. */
static AdabcoStatus compare_gradients(AdabcoContext *context, Anchor *anchor,
                                      Objective *objective) {
    const size_t dim = objective->dim;
    ADABCO_TRY(
        objective->barrier->type->gradient(context, objective->barrier->state, objective->work));
    adabco_add_scaled(dim, objective->work, -1, anchor->gradient, objective->work);
    adabco_body_flatten(context->body, objective->work);
    adabco_add_scaled(dim, objective->x, -1, anchor->objective.x, objective->residual);
    double k = 1;
    if (anchor->weight_count > 0) {
        ADABCO_TRY(compare_weights(context, anchor, objective->residual, &k));
    }
    const double product = fabs(adabco_dot(dim, objective->work, objective->residual));
    const double distance = (product + sqrt(product * (product + 4))) / 2;
    if (distance < 1) {
        anchor->kept.barrier = fmin(anchor->kept.barrier, fmax(k, 1 / (1 - distance)));
    }
    return ADABCO_OK;
}

static AdabcoStatus compare_diagonals(AdabcoContext *context, Anchor *anchor) {
    const Barrier *barrier = anchor->objective.barrier;
    AdabcoMatrix hessian = {0};
    ADABCO_TRY(barrier->type->hessian(context, barrier->state, &hessian));
    if (!matrix_is_diagonal(&hessian)) {
        return ADABCO_OK;
    }
    double worst = 1;
    for (size_t i = 0; i < anchor->objective.dim; i++) {
        const double ratio = matrix_diagonal_part(&hessian, i) / anchor->diagonal[i];
        worst = ratio > 0 ? fmax(worst, fmax(ratio, 1 / ratio)) : INFINITY;
    }
    anchor->kept.barrier = fmin(anchor->kept.barrier, sqrt(worst));
    return ADABCO_OK;
}

AdabcoStatus anchor_measure_point(AdabcoContext *context, Anchor *anchor, Objective *objective) {
    anchor->kept.barrier = INFINITY;
    if (anchor->facets.count > 0) {
        ADABCO_TRY(anchor_find_slacks(context, anchor, objective->x, anchor->slacks));
        anchor_compare_slacks(anchor);
    }
    if (objective->barrier->traits.logarithmic) {
        return ADABCO_OK;
    }
    return anchor->is_diagonal ? compare_diagonals(context, anchor)
                               : compare_gradients(context, anchor, objective);
}

/* The growth of a diagonal Q is at most a multiple of I, and at most a multiple of the old Q. */
static double diagonal_growth(const Anchor *anchor, const Objective *objective) {
    double absolute = 0, relative = 0;
    for (size_t i = 0; i < objective->dim; i++) {
        const double old = matrix_diagonal_part(&anchor->objective.curvature.total, i);
        const double growth = matrix_diagonal_part(&objective->curvature.total, i) - old;
        absolute = fmax(absolute, growth);
        relative = growth > 0 ? fmax(relative, growth / old) : relative;
    }
    return fmin(absolute * anchor->widest, relative * anchor->share.greatest);
}

AdabcoStatus anchor_measure_curvature(AdabcoContext *context, Anchor *anchor,
                                      const Objective *objective) {
    const Curvature *curvature = &objective->curvature;
    if (curvature->form == CURVATURE_DIAGONAL) {
        anchor->kept.added = diagonal_growth(anchor, objective);
    } else if (curvature->form == CURVATURE_DENSE) {
        double trace = 0;
        ADABCO_TRY(objective->metric->factor->operations->trace(context, objective->metric->factor,
                                                                &curvature->latest, &trace));
        anchor->kept.added += trace;
    }
    return ADABCO_OK;
}

/* With the barrier's Hessian at `multiple` times the anchor's, F'AF has the eigenvalues
 * multiple + (weight - multiple * anchor's weight) share. */
static Range eigenvalue_range(const Anchor *anchor, double multiple, double weight) {
    const double slope = weight - multiple * anchor->kept.weight;
    const double first = multiple + slope * anchor->share.least;
    const double last = multiple + slope * anchor->share.greatest;
    return first < last ? (Range){first, last} : (Range){last, first};
}

/* The barrier's Hessian lies between these multiples of the anchor's. */
static Range metric_drift(const Anchor *anchor, const Objective *objective, double eta,
                          Range multiples) {
    const double weight = eta * objective->curvature.total.scale;
    if (!anchor->kept.exists || !(anchor->kept.barrier <= LARGEST_BARRIER_DRIFT)) {
        return (Range){0, INFINITY};
    }
    return (Range){eigenvalue_range(anchor, multiples.least, weight).least,
                   eigenvalue_range(anchor, multiples.greatest, weight).greatest +
                       eta * anchor->kept.added};
}

Range anchor_drift(const Anchor *anchor, const Objective *objective, double eta) {
    const double k = anchor->kept.barrier;
    return metric_drift(anchor, objective, eta, (Range){1 / (k * k), k * k});
}

Range anchor_slack_drift(const Anchor *anchor, const Objective *objective, double eta) {
    const Range ratios = anchor->kept.ratios;
    return metric_drift(
        anchor, objective, eta,
        (Range){1 / (ratios.greatest * ratios.greatest), 1 / (ratios.least * ratios.least)});
}

double anchor_curvature_drift(const Anchor *anchor, const Objective *objective, double eta) {
    const Range range = eigenvalue_range(anchor, 1, eta * objective->curvature.total.scale);
    /* For a dense sum, `added` is a trace: far above the typical eigenvalue. */
    const double count = objective->curvature.form == CURVATURE_DENSE ? (double)objective->dim : 1;
    return range.least > 0
               ? fmax(1 / range.least, range.greatest + eta * anchor->kept.added / count)
               : INFINITY;
}

/* Without facets, the ellipsoid must lie within the barrier's own at x. */
double anchor_max_radius(const Anchor *anchor) {
    if (anchor->facets.count > 0) {
        return anchor->kept.max_radius;
    }
    const double k = anchor->kept.barrier;
    return 1 / sqrt(fmax(1, eigenvalue_range(anchor, k * k, 0).greatest));
}
