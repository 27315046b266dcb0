#include "solvers/polytope.h"

#include <adabco/kernel.h>

double polytope_offset_gauge(const AdabcoContext *context, const Polytope *polytope,
                             const double *offset) {
    const Region *region = &polytope->region;
    adabco_rows_apply(context, region->rows, offset, polytope->products);
    const double nan_or_zero = 0 * adabco_sum(region->dim, offset); /* a maximum drops a NaN */
    return largest_ratio(region->count, 1, polytope->products, polytope->slacks) + nan_or_zero;
}

void polytope_shrink_to_fit(const AdabcoContext *context, const Polytope *polytope,
                            double *offset) {
    const double gauge = polytope_offset_gauge(context, polytope, offset);
    if (gauge > 1) {
        adabco_scale(polytope->region.dim, 1 / gauge, offset, offset);
    }
}

double polytope_inner_radius(const Polytope *polytope) {
    return 1 / largest_ratio(polytope->region.count, 1, polytope->lengths, polytope->slacks);
}
