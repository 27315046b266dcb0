#include "solvers/region.h"

#include <adabco/kernel.h>
#include <adabco/random.h>
#include <string.h>

static const double LEAST_RIDGE = 1e-15, LARGEST_RIDGE = 1e-6;

AdabcoStatus gram_create(AdabcoContext *context, Region region, bool spectrum, Gram *gram) {
    *gram = (Gram){.region = region,
                   .weights = adabco_doubles(context, region.count),
                   .diagonal = adabco_doubles(context, region.dim),
                   .row = adabco_doubles(context, region.dim),
                   .products = adabco_doubles(context, region.count)};
    ADABCO_TRY(adabco_allocated(context));
    return factor_create(
        context, &(FactorRequest){.dim = region.dim, .hull = region.hull, .spectrum = spectrum},
        &gram->factor);
}

void gram_weigh_slacks(Gram *gram, const double *slacks) {
    for (size_t i = 0; i < gram->region.count; i++) {
        gram->weights[i] = 1 / (slacks[i] * slacks[i]);
    }
}

static AdabcoStatus factor_sum(AdabcoContext *context, Gram *gram, const double *diagonal,
                               const AdabcoMatrix *extra) {
    const AdabcoMatrix terms[] = {
        {.scale = 1, .rows = gram->region.rows, .row_weights = gram->weights, .diagonal = diagonal},
        extra ? *extra : (AdabcoMatrix){0}};
    return gram->factor->operations->compute(context, gram->factor, terms, extra ? 2 : 1);
}

AdabcoStatus gram_factor(AdabcoContext *context, Gram *gram) {
    return factor_sum(context, gram, NULL, NULL);
}

ADABCO_KERNEL static void add_squares(size_t dim, double weight, const double *row, double *sums) {
#pragma omp simd
    for (size_t j = 0; j < dim; j++) {
        sums[j] += weight * row[j] * row[j];
    }
}

/* The scale of the rounding errors in each coordinate: H's diagonal, or its largest entry where a
 * hull mixes the coordinates. */
static void measure_diagonal(const AdabcoContext *context, Gram *gram) {
    const Region *region = &gram->region;
    size_t first = 0, held = 0;
    adabco_rows_local_range(region->rows, &first, &held);
    memset(gram->diagonal, 0, region->dim * sizeof(double));
    for (size_t i = first; i < first + held; i++) {
        adabco_rows_copy_local(region->rows, i, gram->row);
        add_squares(region->dim, gram->weights[i], gram->row, gram->diagonal);
    }
    adabco_sum_over_ranks(context, gram->diagonal, region->dim);
    double largest = 0;
    for (size_t j = 0; j < region->dim; j++) {
        largest = fmax(largest, gram->diagonal[j]);
    }
    for (size_t j = 0; j < region->dim; j++) {
        if (region->hull || gram->diagonal[j] == 0) {
            gram->diagonal[j] = largest;
        }
    }
}

AdabcoStatus gram_factor_with_ridge(AdabcoContext *context, Gram *gram, const AdabcoMatrix *extra) {
    gram->factor->unchecked = !gram->refined;
    gram->factor->best_effort = gram->refined;
    for (;;) {
        if (gram->ridge > 0) {
            measure_diagonal(context, gram);
            adabco_scale(gram->region.dim, gram->ridge, gram->diagonal, gram->diagonal);
        }
        const AdabcoStatus status =
            factor_sum(context, gram, gram->ridge > 0 ? gram->diagonal : NULL, extra);
        if (status != ADABCO_FAILED || gram->ridge >= LARGEST_RIDGE) {
            return status;
        }
        gram->ridge = fmax(LEAST_RIDGE, 10 * gram->ridge);
    }
}

void gram_solve(const AdabcoContext *context, const Gram *gram, double *x) {
    gram->factor->operations->solve(context, gram->factor, x, x);
}

/* For x = H^-1 b, x' H x = b . x; the left side comes from the rows, which do not cancel. */
double gram_error(const AdabcoContext *context, Gram *gram) {
    const Region *region = &gram->region;
    double *b = gram->diagonal, *x = gram->row;
    AdabcoRandom random;
    adabco_random_start(&random, 0, 0, "gram error");
    measure_diagonal(context, gram);
    adabco_normals(&random, 0, region->dim, x);
    for (size_t j = 0; j < region->dim; j++) {
        b[j] = x[j] = sqrt(b[j]) * x[j];
    }
    gram_solve(context, gram, x);
    adabco_rows_apply(context, region->rows, x, gram->products);
    double energy = 0;
    for (size_t i = 0; i < region->count; i++) {
        energy += gram->weights[i] * gram->products[i] * gram->products[i];
    }
    return fabs(energy / adabco_dot(region->dim, b, x) - 1);
}

ADABCO_KERNEL double largest_ratio(size_t count, double sign, const double *numerators,
                                   const double *denominators) {
    double largest = 0;
#pragma omp simd reduction(max : largest)
    for (size_t i = 0; i < count; i++) {
        const double ratio = sign * numerators[i] / denominators[i];
        largest = ratio > largest ? ratio : largest;
    }
    return fabs(largest); /* the reduction may give -0, and callers divide by it */
}

int compare_reals(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}
