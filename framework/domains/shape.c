#include "domains/shape.h"

Extent extent_reserve(AdabcoContext *context, size_t dim) {
    return (Extent){.lower = adabco_doubles(context, dim), .upper = adabco_doubles(context, dim)};
}

void extent_fill(Extent *extent, size_t dim, double lower, double upper) {
    for (size_t i = 0; !extent->known && i < dim; i++) {
        extent->lower[i] = lower;
        extent->upper[i] = upper;
    }
    extent->known = true;
}

ADABCO_KERNEL double farthest_corner(size_t dim, const double *lower, const double *upper,
                                     const double *point) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < dim; i++) {
        const double below = point[i] - lower[i], above = upper[i] - point[i];
        const double distance = below > above ? below : above;
        sum += distance * distance;
    }
    return sqrt(sum);
}

AdabcoStatus scaled_norms(AdabcoContext *context, AdabcoSparseVector vector, ScaledNorms *norms) {
    const double *lower = NULL, *upper = NULL, *center = context->body->center;
    ADABCO_TRY(adabco_body_extent(context, &lower, &upper));
    double sum = 0, squares = 0, largest = 0;
    double middle = vector.indices ? 0 : adabco_dot(vector.count, vector.values, center);
    for (size_t k = 0; k < vector.count; k++) {
        const size_t i = vector.indices ? vector.indices[k] : k;
        const double entry = fabs(vector.values[k]) * (upper[i] - lower[i]) / 2;
        sum += entry;
        squares += entry * entry;
        largest = entry > largest ? entry : largest;
        middle += vector.indices ? vector.values[k] * center[i] : 0;
    }
    *norms = (ScaledNorms){sum, sqrt(squares), largest, middle};
    return ADABCO_OK;
}

ADABCO_KERNEL void dilate_on_hull(const AdabcoBody *body, const double *x, double factor,
                                  double *out) {
    adabco_add_scaled(body->dim, x, -1, body->center, out);
    adabco_body_flatten(body, out);
    adabco_add_scaled(body->dim, body->center, factor, out, out);
}

double l1_distance(size_t dim, const double *a, const double *b) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < dim; i++) {
        sum += fabs(a[i] - b[i]);
    }
    return sum;
}

AdabcoStatus bound_farthest_l1(AdabcoContext *context, const double *point, double *distance) {
    const size_t dim = context->body->dim;
    const double *lower = NULL, *upper = NULL;
    ADABCO_TRY(adabco_body_extent(context, &lower, &upper));
    ADABCO_TRY(adabco_body_farthest(context, point, distance));
    double on_box = 0;
    for (size_t i = 0; i < dim; i++) {
        on_box += fmax(upper[i] - point[i], point[i] - lower[i]);
    }
    *distance = fmin(*distance * sqrt((double)dim), on_box);
    return ADABCO_OK;
}
