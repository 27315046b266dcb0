/* A polytope's bounding box, its farthest point and its diameter. The last two
 * are NP-hard, so they are bounded. Budgets count operations, never time. */
#include "domains/polytope/bounds.h"

#include "core/context.h"
#include "core/group.h"
#include "solvers/linear_program.h"

#include <string.h>

/* The most operations to spend on a bounding box, and on one bound on a distance. */
static const double BOX_BUDGET = 1e10, DISTANCE_BUDGET = 2e8;

static double program_cost(const AdabcoBody *body) {
    const double dim = (double)body->dim;
    return 15 * ((double)body->facets.count + dim) * dim * (dim + 100);
}

typedef struct {
    size_t dim;
    const double *entries;
} WholeRows;

static size_t read_whole_row(void *source, size_t row, size_t *columns, double *values) {
    const WholeRows *whole = source;
    return compress_row(whole->dim, whole->entries + row * whole->dim, 1, columns, values);
}

/* Side 2j is the lower limit of x_j and side 2j + 1 the upper. */
static AdabcoStatus solve_sides(AdabcoContext *alone, WholeRows *whole, size_t first, size_t stride,
                                double *distances) {
    Region region = ((const Polytope *)alone->body->details)->region;
    double *direction = adabco_doubles(alone, region.dim);
    double *offset = adabco_doubles(alone, region.dim);
    AdabcoRows *rows = NULL;
    Interior solver;
    ADABCO_TRY(rows_create(alone, region.count, region.dim, read_whole_row, whole, &rows));
    region.rows = rows;
    ADABCO_TRY(interior_create(alone, region, &solver));
    for (size_t side = first; side < 2 * region.dim; side += stride) {
        direction[side / 2] = side % 2 ? 1 : -1;
        ADABCO_TRY(polytope_maximize(alone, alone->body->details, &solver, direction,
                                     &distances[side], offset));
        direction[side / 2] = 0;
    }
    return ADABCO_OK;
}

/* These programs are too small to share, so each rank solves some alone, on a copy of the rows. */
static AdabcoStatus solve_box(AdabcoContext *context, Enclosure *box) {
    const Polytope *polytope = context->body->details;
    const Region *region = &polytope->region;
    double *entries = adabco_doubles(context, region->count * region->dim);
    double *distances = adabco_doubles(context, 2 * region->dim);
    ADABCO_TRY(adabco_allocated(context));
    adabco_rows_copy(context, region->rows, 0, region->count, entries);
    AdabcoContext alone = context_open(NULL);
    alone.body = context->body;
    const AdabcoStatus status =
        solve_sides(&alone, &(WholeRows){region->dim, entries}, (size_t)context->rank,
                    (size_t)context->ranks, distances);
    ADABCO_TRY(group_agree(context, context_finish(&alone, context, status)));
    adabco_sum_over_ranks(context, distances, 2 * region->dim);
    for (size_t j = 0; j < region->dim; j++) {
        box->lower[j] = fmax(box->lower[j], polytope->center[j] - distances[2 * j]);
        box->upper[j] = fmin(box->upper[j], polytope->center[j] + distances[2 * j + 1]);
    }
    return ADABCO_OK;
}

/* Lowers *distance by the maximum over the polytope of a linear function that lies above
 * |x - point|^2. Within a box that is the secant in each coordinate, which is exact at the corners;
 * within a ball about the centre it is exact on the sphere. */
static AdabcoStatus try_linear_bound(AdabcoContext *context, const double *point, bool by_box,
                                     double *distance) {
    const Polytope *polytope = context->body->details;
    const Enclosure *tight = &polytope->tight;
    const size_t dim = polytope->region.dim;
    double *slope = adabco_doubles(context, dim), *offset = adabco_doubles(context, dim);
    Interior solver;
    ADABCO_TRY(interior_create(context, polytope->region, &solver));
    double square = by_box ? 0 : tight->radius * tight->radius, rise = 0;
    for (size_t j = 0; j < dim; j++) {
        const double low = by_box ? tight->lower[j] - polytope->center[j] : 0;
        const double high = by_box ? tight->upper[j] - polytope->center[j] : 0;
        const double away = point[j] - polytope->center[j];
        slope[j] = low + high - 2 * away;
        square += away * away - low * high;
    }
    ADABCO_TRY(polytope_maximize(context, polytope, &solver, slope, &rise, offset));
    *distance = fmin(*distance, sqrt(square + rise) * (1 + 1e-13));
    return ADABCO_OK;
}

static AdabcoStatus bound_distance(AdabcoContext *context, const double *point, double *distance) {
    const Polytope *polytope = context->body->details;
    const Enclosure *tight = &polytope->tight;
    const size_t dim = polytope->region.dim;
    adabco_add_scaled(dim, point, -1, polytope->center, polytope->offset);
    *distance = fmin(tight->radius + adabco_norm(dim, polytope->offset),
                     farthest_corner(dim, tight->lower, tight->upper, point));
    if (!polytope->sparse && program_cost(context->body) <= DISTANCE_BUDGET) {
        ADABCO_TRY(try_linear_bound(context, point, true, distance));
        ADABCO_TRY(try_linear_bound(context, point, false, distance));
    }
    return ADABCO_OK;
}

static AdabcoStatus tighten(AdabcoContext *context, Polytope *polytope) {
    const size_t dim = polytope->region.dim;
    Enclosure *tight = &polytope->tight;
    ADABCO_TRY(polytope_enclose(context));
    memcpy(tight->lower, polytope->rough.lower, dim * sizeof(double));
    memcpy(tight->upper, polytope->rough.upper, dim * sizeof(double));
    tight->radius = polytope->rough.radius;
    if (2 * (double)dim * program_cost(context->body) <= BOX_BUDGET) {
        ADABCO_TRY(solve_box(context, tight));
    }
    double radius = 0;
    ADABCO_TRY(bound_distance(context, polytope->center, &radius));
    tight->radius = radius;
    tight->known = true;
    return ADABCO_OK;
}

AdabcoStatus polytope_extent(AdabcoContext *context, const double **lower, const double **upper) {
    Polytope *polytope = context->body->details;
    *lower = polytope->tight.lower;
    *upper = polytope->tight.upper;
    if (polytope->tight.known) {
        return ADABCO_OK;
    }
    AdabcoContext scratch = context_scratch(context);
    return context_finish(&scratch, context, tighten(&scratch, polytope));
}

AdabcoStatus polytope_farthest(AdabcoContext *context, const double *point, double *distance) {
    const double *lower = NULL, *upper = NULL;
    ADABCO_TRY(polytope_extent(context, &lower, &upper));
    AdabcoContext scratch = context_scratch(context);
    return context_finish(&scratch, context, bound_distance(&scratch, point, distance));
}

AdabcoStatus polytope_diameter(AdabcoContext *context, double *diameter) {
    const Polytope *polytope = context->body->details;
    const double *lower = NULL, *upper = NULL;
    ADABCO_TRY(polytope_extent(context, &lower, &upper));
    *diameter = fmin(2 * polytope->tight.radius,
                     farthest_corner(polytope->region.dim, lower, upper, lower));
    return ADABCO_OK;
}
