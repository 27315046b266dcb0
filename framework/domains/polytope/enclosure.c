/* Encloses a polytope without linear programs. Let s be the slacks at the analytic centre, H the
 * log barrier's Hessian there, and g_i = H^-1 a_i / s_i. A point's relative slacks v >= 0 sum to m,
 * and its offset is z = -sum of v_i g_i. So the points -m g_i span a set that contains the
 * polytope, and equals it for a simplex. With P_ik = a_i . g_k / s_i and Q_ik = g_i . g_k, also
 *
 *     v = 1 + P v,    z' H z = |v|^2 - m,    |z|^2 = v' Q v,
 *
 * which give more where all pairs of facets can be afforded. */
#include "domains/polytope/bounds.h"

#include "core/context.h"
#include "core/group.h"
#include "core/sizes.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* The most facets^2 * dim for which pairs are compared. */
static const double PAIR_BUDGET = 2.5e9;

typedef struct {
    Polytope *polytope;
    Gram gram;
    double *panel;
    double longest;     /* the largest |g_i| */
    double pair_square; /* bounds |z|^2 */

    bool with_pairs;
    double *leverages;    /* P_ii */
    double *slack_bounds; /* upper bounds on v_i */
    double *columns;      /* of P or Q, for a panel, each entry i times s_i */
} Workspace;

static void solve_panel(const AdabcoContext *context, const Workspace *work, size_t width) {
    const Gram *gram = &work->gram;
    gram->factor->operations->solve_block(context, gram->factor, width, work->panel);
}

static void include_vertex(Workspace *work, const double *g) {
    const Polytope *polytope = work->polytope;
    const size_t dim = polytope->region.dim;
    const double m = (double)polytope->region.count;
    double *lower = polytope->rough.lower, *upper = polytope->rough.upper;
    for (size_t j = 0; j < dim; j++) {
        const double vertex = -m * g[j];
        lower[j] = vertex < lower[j] ? vertex : lower[j];
        upper[j] = vertex > upper[j] ? vertex : upper[j];
    }
    work->longest = fmax(work->longest, adabco_norm(dim, g));
}

/* The largest of 0 and the entries of column i of P or Q off the diagonal. */
static double largest_off_diagonal(const Polytope *polytope, size_t i, const double *column) {
    const size_t after = polytope->region.count - i - 1;
    return fmax(largest_ratio(i, 1, column, polytope->slacks),
                largest_ratio(after, 1, column + i + 1, polytope->slacks + i + 1));
}

/* Bounds v_i by v = 1 + P v, and by the facet that is most nearly opposite. */
static double bound_slack(const Workspace *work, size_t i, const double *column) {
    const Polytope *polytope = work->polytope;
    const double m = (double)polytope->region.count, own = work->leverages[i];
    const double other = largest_off_diagonal(polytope, i, column);
    double bound = fmin(m, (1 + other * m) / fmax(1 - own + other, DBL_EPSILON));
    const double rounding = own * (1e-15 + 10 * polytope->accuracy.factor_error);
    for (size_t k = 0; k < polytope->region.count; k++) {
        const double entry = column[k] / polytope->slacks[k];
        if (entry < 0 && entry * entry > 0.99 * own * work->leverages[k]) {
            const double multiple = -entry / work->leverages[k];
            bound =
                fmin(bound, 1 + multiple + m * sqrt(fmax(own + multiple * entry, 0) + rounding));
        }
    }
    return bound;
}

static void compare_pairs(const AdabcoContext *context, Workspace *work, size_t first,
                          size_t width) {
    const Polytope *polytope = work->polytope;
    const Region *region = &polytope->region;
    const double m = (double)region->count;
    rows_apply_block(context, region->rows, width, work->panel, work->columns);
    for (size_t k = 0; k < width; k++) {
        work->slack_bounds[first + k] =
            bound_slack(work, first + k, work->columns + k * region->count);
    }
    solve_panel(context, work, width);
    rows_apply_block(context, region->rows, width, work->panel, work->columns);
    for (size_t k = 0, i = first; k < width; k++, i++) {
        const double *column = work->columns + k * region->count;
        const double other = largest_off_diagonal(polytope, i, column);
        const double excess = fmax(column[i] / polytope->slacks[i] - other, 0);
        work->pair_square =
            fmax(work->pair_square, m * (m * other + excess * work->slack_bounds[i]));
    }
}

static void visit_facets(const AdabcoContext *context, Workspace *work) {
    const Region *region = &work->polytope->region;
    for (size_t first = 0; first < region->count; first += PANEL_WIDTH) {
        const size_t width = smaller(PANEL_WIDTH, region->count - first);
        adabco_rows_copy(context, region->rows, first, width, work->panel);
        solve_panel(context, work, width);
        for (size_t k = 0; k < width; k++) {
            double *g = work->panel + k * region->dim;
            adabco_scale(region->dim, 1 / work->polytope->slacks[first + k], g, g);
            include_vertex(work, g);
        }
        if (work->with_pairs) {
            compare_pairs(context, work, first, width);
        }
    }
}

static AdabcoStatus prepare_pairs(AdabcoContext *context, Workspace *work) {
    const Region *region = &work->polytope->region;
    Factor *factor = work->gram.factor;
    work->leverages = adabco_doubles(context, region->count);
    work->slack_bounds = adabco_doubles(context, region->count);
    work->columns = adabco_doubles(context, region->count * PANEL_WIDTH);
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(factor->operations->row_lengths(context, factor, region->rows, work->leverages));
    for (size_t i = 0; i < region->count; i++) {
        work->leverages[i] *= work->leverages[i] * work->gram.weights[i];
    }
    return ADABCO_OK;
}

/* The most that z' H z can be: |v|^2 is largest when the largest bounds are reached first. */
static double outer_square(size_t count, double *slack_bounds) {
    qsort(slack_bounds, count, sizeof *slack_bounds, compare_reals);
    double left = (double)count, square = -left;
    for (size_t i = count; i-- > 0;) {
        const double share = fmin(slack_bounds[i], left);
        square += share * share;
        left -= share;
    }
    return square;
}

/* The longest semi-axis of the ellipsoid z' H z <= 1, or infinity if rounding hides it. */
static AdabcoStatus longest_axis(AdabcoContext *context, const Polytope *polytope, double *length) {
    const size_t n = context->body->intrinsic_dim;
    double *axes = adabco_doubles(context, n);
    Gram gram;
    ADABCO_TRY(gram_create(context, polytope->region, true, &gram));
    gram_weigh_slacks(&gram, polytope->slacks);
    const AdabcoStatus status = gram_factor(context, &gram);
    *length = INFINITY;
    if (status == ADABCO_OK) {
        gram.factor->operations->spectrum(gram.factor, axes);
        const double error = 10 * (double)n * DBL_EPSILON * pow(axes[0] / axes[n - 1], 2);
        *length = axes[0] / sqrt(fmax(1 - error, 0));
    }
    return status == ADABCO_FAILED ? ADABCO_OK : status;
}

/* Rows with a single entry limit their variable directly. */
static void apply_simple_bounds(const AdabcoContext *context, const Workspace *work) {
    const Polytope *polytope = work->polytope;
    const Region *region = &polytope->region;
    double *row = work->gram.row, *inverses = work->panel; /* 1 / distance: below, above */
    size_t first = 0, held = 0;
    adabco_rows_local_range(region->rows, &first, &held);
    memset(inverses, 0, 2 * region->dim * sizeof *inverses);
    for (size_t i = first; i < first + held; i++) {
        adabco_rows_copy_local(region->rows, i, row);
        size_t entries = 0, column = 0;
        for (size_t j = 0; j < region->dim && entries < 2; j++) {
            column = row[j] != 0 ? j : column;
            entries += row[j] != 0;
        }
        if (entries == 1) {
            double *side = inverses + 2 * column + (row[column] > 0);
            *side = fmax(*side, fabs(row[column]) / polytope->slacks[i]);
        }
    }
    group_maximum(context, inverses, 2 * region->dim);
    const Enclosure *box = &polytope->rough;
    for (size_t j = 0; j < region->dim; j++) {
        box->lower[j] = fmax(box->lower[j], -1 / inverses[2 * j]);
        box->upper[j] = fmin(box->upper[j], 1 / inverses[2 * j + 1]);
    }
}

/* Widens the bounds for the errors of the centre and the factor, and leaves offsets behind. */
static void widen_for_errors(const AdabcoContext *context, const Workspace *work, double radius) {
    Polytope *polytope = work->polytope;
    const size_t dim = polytope->region.dim;
    const CenterAccuracy accuracy = polytope->accuracy;
    const double m = (double)polytope->region.count;
    const double margin = 1 + 1e-12 + 10 * (accuracy.factor_error + sqrt(m) * accuracy.decrement);
    Enclosure *box = &polytope->rough;
    for (size_t j = 0; j < dim; j++) {
        const double spare = (margin - 1) * (box->upper[j] - box->lower[j]);
        box->lower[j] = fmax(box->lower[j] - spare, -margin * radius);
        box->upper[j] = fmin(box->upper[j] + spare, margin * radius);
    }
    apply_simple_bounds(context, work);
    adabco_add_scaled(dim, box->lower, 1, polytope->center, box->lower);
    adabco_add_scaled(dim, box->upper, 1, polytope->center, box->upper);
    polytope->rough.radius =
        fmin(margin * radius, farthest_corner(dim, box->lower, box->upper, polytope->center));
    box->known = true;
}

static AdabcoStatus run(AdabcoContext *context, Polytope *polytope) {
    const Region *region = &polytope->region;
    const double m = (double)region->count;
    Workspace work = {.polytope = polytope,
                      .panel = adabco_doubles(context, PANEL_WIDTH * region->dim),
                      .with_pairs = m * m * ((double)region->dim + 50) <= PAIR_BUDGET};
    ADABCO_TRY(gram_create(context, *region, false, &work.gram));
    gram_weigh_slacks(&work.gram, polytope->slacks);
    ADABCO_TRY(gram_factor(context, &work.gram));
    if (work.with_pairs) {
        ADABCO_TRY(prepare_pairs(context, &work));
    }
    visit_facets(context, &work);
    double radius = m * work.longest;
    if (work.with_pairs) {
        double axis = 0;
        ADABCO_TRY(longest_axis(context, polytope, &axis));
        radius = fmin(radius, sqrt(work.pair_square));
        radius = fmin(radius, axis * sqrt(outer_square(region->count, work.slack_bounds)));
    }
    widen_for_errors(context, &work, radius);
    return ADABCO_OK;
}

AdabcoStatus polytope_enclose(AdabcoContext *context) {
    Polytope *polytope = context->body->details;
    if (polytope->rough.known) {
        return ADABCO_OK;
    }
    AdabcoContext scratch = context_scratch(context);
    return context_finish(&scratch, context, run(&scratch, polytope));
}
