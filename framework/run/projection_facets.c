/* The point stays the nearest one on its active facets, with multipliers that are not negative.
 * The most violated facet is then made active, and one whose multiplier reaches 0 is dropped. */
#include "run/projection.h"

#include "domains/shape.h"

#include <adabco/kernel.h>
#include <adabco/metric.h>

/* A facet's violation, as a share of its slack at the centre, that counts as none. */
static const double TOLERANCE = 1e-12;

/* A normal with less than this share of its squared length left is a sum of the active ones. */
static const double DEPENDENCE = 1e-11;

typedef struct {
    size_t dim, count; /* the active facets come first, and then the one that is entering */
    double *normals;   /* a_j */
    double *images;    /* P^-1 a_j */
    double *multipliers;
    double *factor; /* by rows of dim entries: Cholesky's factor of a_i . P^-1 a_j */
    double *rates;  /* at which the multipliers fall as the entering one rises */
} ActiveFacets;

/* Fills in row k of the factor. Returns its squared diagonal entry, or 0 for a dependent normal. */
static double factor_row(const ActiveFacets *set, size_t k) {
    const size_t dim = set->dim;
    const double *image = set->images + k * dim;
    double *row = set->factor + k * dim;
    for (size_t j = 0; j < k; j++) {
        const double *earlier = set->factor + j * dim;
        row[j] = (adabco_dot(dim, set->normals + j * dim, image) - adabco_dot(j, earlier, row)) /
                 earlier[j];
    }
    const double whole = adabco_dot(dim, set->normals + k * dim, image);
    const double left = whole - adabco_dot(k, row, row);
    if (k == dim || !(left > DEPENDENCE * whole)) {
        return 0;
    }
    row[k] = sqrt(left);
    return left;
}

static void find_rates(const ActiveFacets *set) {
    adabco_scale(set->count, 1, set->factor + set->count * set->dim, set->rates);
    for (size_t j = set->count; j-- > 0;) {
        const double *row = set->factor + j * set->dim;
        set->rates[j] /= row[j];
        adabco_add_scaled(j, set->rates, -set->rates[j], row, set->rates);
    }
}

static bool drop(ActiveFacets *set, size_t j) {
    const size_t dim = set->dim, later = set->count-- - j;
    memmove(set->normals + j * dim, set->normals + (j + 1) * dim, later * dim * sizeof(double));
    memmove(set->images + j * dim, set->images + (j + 1) * dim, later * dim * sizeof(double));
    memmove(set->multipliers + j, set->multipliers + j + 1, later * sizeof(double));
    for (size_t k = j; k < set->count; k++) {
        if (factor_row(set, k) == 0) {
            return false;
        }
    }
    return true;
}

/* Moves x onto the entering facet. Returns false if rounding prevents that. */
static bool enter(ActiveFacets *set, double violation, double *x) {
    const size_t dim = set->dim;
    set->multipliers[set->count] = 0;
    for (;;) {
        const size_t count = set->count;
        const double curvature = factor_row(set, count);
        find_rates(set);
        double step = curvature > 0 ? violation / curvature : INFINITY;
        size_t leaving = count;
        for (size_t j = 0; j < count; j++) {
            if (set->rates[j] > 0 && set->multipliers[j] < step * set->rates[j]) {
                step = set->multipliers[j] / set->rates[j];
                leaving = j;
            }
        }
        if (!isfinite(step)) {
            return false;
        }
        set->rates[count] = -1;
        for (size_t j = 0; j <= count; j++) {
            adabco_add_scaled(dim, x, step * set->rates[j], set->images + j * dim, x);
            set->multipliers[j] -= step * set->rates[j];
        }
        if (leaving == count) {
            set->count++;
            return true;
        }
        violation -= step * curvature;
        if (!drop(set, leaving)) {
            return false;
        }
    }
}

/* point = the point of the affine hull that is nearest to x */
static AdabcoStatus project_on_hull(AdabcoContext *context, const AdabcoMatrix *matrix,
                                    AdabcoMetric *metric, const double *x, double *point) {
    const AdabcoBody *body = context->body;
    double *miss = adabco_doubles(context, body->dim), *pull = adabco_doubles(context, body->dim);
    ADABCO_TRY(adabco_allocated(context));
    dilate_on_hull(body, x, 1, point);
    adabco_add_scaled(body->dim, x, -1, point, miss);
    ADABCO_TRY(adabco_matrix_apply(context, matrix, body->dim, miss, pull));
    adabco_metric_solve(context, metric, pull, pull);
    adabco_add_scaled(body->dim, point, 1, pull, point);
    return ADABCO_OK;
}

AdabcoStatus project_on_facets(AdabcoContext *context, const AdabcoMatrix *matrix, double *x,
                               bool *found) {
    const size_t dim = context->body->dim;
    AdabcoFacets facets;
    AdabcoMetric *metric = NULL;
    ADABCO_TRY(adabco_body_facets(context, &facets));
    ADABCO_TRY(adabco_metric_create(context, matrix, 1, NULL, &metric));
    ActiveFacets set = {.dim = dim,
                        .normals = adabco_doubles(context, (dim + 1) * dim),
                        .images = adabco_doubles(context, (dim + 1) * dim),
                        .multipliers = adabco_doubles(context, dim + 1),
                        .factor = adabco_doubles(context, (dim + 1) * dim),
                        .rates = adabco_doubles(context, dim + 1)};
    double *point = adabco_doubles(context, dim), *slacks = adabco_doubles(context, facets.count);
    double *central = adabco_doubles(context, facets.count);
    ADABCO_TRY(adabco_allocated(context));
    (void)adabco_facets_slacks(context, &facets, context->body->center, central);
    ADABCO_TRY(project_on_hull(context, matrix, metric, x, point));
    for (size_t step = 0; step < 10 * dim + 10; step++) {
        (void)adabco_facets_slacks(context, &facets, point, slacks);
        size_t worst = 0;
        for (size_t i = 1; i < facets.count; i++) {
            worst = slacks[i] * central[worst] < slacks[worst] * central[i] ? i : worst;
        }
        if (slacks[worst] >= -TOLERANCE * central[worst]) {
            adabco_scale(dim, 1, point, x);
            *found = true;
            break;
        }
        double *normal = set.normals + set.count * dim;
        adabco_rows_copy(context, facets.rows, worst, 1, normal);
        adabco_metric_solve(context, metric, normal, set.images + set.count * dim);
        if (!enter(&set, -slacks[worst], point)) {
            break;
        }
    }
    return ADABCO_OK;
}
