#include "linalg/hull.h"

#include "core/context.h"
#include "linalg/lapack.h"

#include <adabco/kernel.h>
#include <adabco/random.h>
#include <string.h>

/* The reflections I - tau_j v_j v_j' multiply to Q = I - W V' = [N | normals]. */
typedef struct {
    Hull base;
    double *tau, *v, *w, *normals;
} Reflections;

/* Reversing the coordinates makes LAPACK's QR put the null space first. */
static void normalize_and_reverse(size_t dim, double *normal) {
    const int length = (int)dim, one = 1;
    const double norm = dnrm2_(&length, normal, &one);
    for (size_t i = 0; norm > 0 && i < (dim + 1) / 2; i++) {
        const double front = normal[i] / norm;
        normal[i] = normal[dim - 1 - i] / norm;
        normal[dim - 1 - i] = front;
    }
}

static AdabcoStatus pivoted_qr(AdabcoContext *context, size_t dim, size_t count, double *normals,
                               double *tau) {
    const int rows = (int)dim, columns = (int)count, work_size = 66 * (columns + 1);
    int *pivots = adabco_allocate(context, count, sizeof *pivots);
    double *work = adabco_doubles(context, (size_t)work_size);
    ADABCO_TRY(adabco_allocated(context));
    int info;
    dgeqp3_(&rows, &columns, normals, &rows, pivots, tau, work, &work_size, &info);
    return ADABCO_OK;
}

static void reflect(const Reflections *hull, size_t dim, size_t index, double *vector) {
    const double *v = hull->v + index * dim;
    adabco_add_scaled(dim, vector, -hull->tau[index] * adabco_dot(dim, v, vector), v, vector);
}

/* Multiplies by the product of the first `count` reflections. */
static void reflect_back(const Reflections *hull, size_t dim, size_t count, double *vector) {
    while (count-- > 0) {
        reflect(hull, dim, count, vector);
    }
}

static void unpack_reflection(Reflections *hull, size_t dim, size_t index, const double *packed) {
    double *v = hull->v + index * dim, *w = hull->w + index * dim;
    double *normal = hull->normals + index * dim;
    const size_t pivot = dim - 1 - index;
    for (size_t i = 0; i < pivot; i++) {
        v[i] = packed[dim - 1 - i];
    }
    v[pivot] = 1;
    adabco_scale(dim, hull->tau[index], v, w);
    reflect_back(hull, dim, index, w);
    normal[pivot] = 1;
    reflect_back(hull, dim, index + 1, normal);
}

static void reduce(const Hull *base, size_t dim, const double *vector, double *reduced) {
    const Reflections *hull = (const Reflections *)base;
    const size_t count = base->codimension, n = dim - count;
    if (reduced == vector) {
        for (size_t j = 0; j < count; j++) {
            reflect(hull, dim, j, reduced);
        }
        return;
    }
    memcpy(reduced, vector, n * sizeof *reduced);
    for (size_t j = 0; j < count; j++) {
        const double along = adabco_dot(dim, hull->w + j * dim, vector);
        adabco_add_scaled(n, reduced, -along, hull->v + j * dim, reduced);
    }
}

static void expand(const Hull *base, size_t dim, const double *reduced, double *vector) {
    const size_t count = base->codimension, n = dim - count;
    if (vector != reduced) {
        memmove(vector, reduced, n * sizeof *vector);
    }
    memset(vector + n, 0, count * sizeof *vector);
    reflect_back((const Reflections *)base, dim, count, vector);
}

static void flatten(const Hull *base, size_t dim, double *vector) {
    for (size_t j = 0; j < base->codimension; j++) {
        const double *normal = ((const Reflections *)base)->normals + j * dim;
        adabco_add_scaled(dim, vector, -adabco_dot(dim, normal, vector), normal, vector);
    }
}

static const HullOperations REFLECTIONS = {.reduce = reduce, .expand = expand, .flatten = flatten};

AdabcoStatus hull_create(AdabcoContext *context, size_t dim, size_t count, double *normals,
                         double tolerance, const Hull **hull) {
    *hull = NULL;
    if (count == 0) {
        return ADABCO_OK;
    }
    double *tau = adabco_doubles(context, count);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t j = 0; j < count; j++) {
        normalize_and_reverse(dim, normals + j * dim);
    }
    AdabcoContext scratch = context_scratch(context);
    ADABCO_TRY(context_finish(&scratch, context, pivoted_qr(&scratch, dim, count, normals, tau)));
    size_t rank = 0;
    while (rank < smaller(dim, count) && fabs(normals[rank * dim + rank]) > tolerance) {
        rank++;
    }
    if (rank == 0) {
        return ADABCO_OK;
    }
    Reflections *made = adabco_allocate(context, 1, sizeof *made);
    double *vectors = adabco_doubles(context, 3 * rank * dim);
    ADABCO_TRY(adabco_allocated(context));
    *made = (Reflections){{.operations = &REFLECTIONS, .codimension = rank},
                          tau,
                          vectors,
                          vectors + rank * dim,
                          vectors + 2 * rank * dim};
    for (size_t j = 0; j < rank; j++) {
        unpack_reflection(made, dim, j, normals + j * dim);
    }
    *hull = &made->base;
    return ADABCO_OK;
}

/* What flattening removes from random vectors spans the normals. A few spare ones make the span
 * well conditioned. */
AdabcoStatus hull_explicit(AdabcoContext *context, size_t dim, const Hull **hull) {
    const Hull *given = *hull;
    if (!given || given->operations == &REFLECTIONS) {
        return ADABCO_OK;
    }
    const size_t count = given->codimension + 8;
    double *normals = adabco_doubles(context, (count + 1) * dim);
    ADABCO_TRY(adabco_allocated(context));
    double *along = normals + count * dim;
    AdabcoRandom random;
    adabco_random_start(&random, 0, 0, "hull normals");
    for (size_t k = 0; k < count; k++) {
        double *normal = normals + k * dim;
        adabco_normals(&random, k * dim, dim, normal);
        for (int pass = 0; pass < 2; pass++) {
            memcpy(along, normal, dim * sizeof *normal);
            hull_flatten(given, dim, along);
            adabco_add_scaled(dim, normal, -1, along, normal);
        }
    }
    ADABCO_TRY(hull_create(context, dim, count, normals, 1e-6, hull));
    adabco_release(context, normals);
    return hull_codimension(*hull) == given->codimension
               ? ADABCO_OK
               : adabco_fail(context, "rounding hides the normals of the domain's equalities");
}

size_t hull_codimension(const Hull *hull) {
    return hull ? hull->codimension : 0;
}

const double *hull_normals(const Hull *hull) {
    return hull ? ((const Reflections *)hull)->normals : NULL;
}

void hull_reflections(const Hull *hull, const double **w, const double **v) {
    *w = ((const Reflections *)hull)->w;
    *v = ((const Reflections *)hull)->v;
}

void hull_reduce(const Hull *hull, size_t dim, const double *vector, double *reduced) {
    if (hull) {
        hull->operations->reduce(hull, dim, vector, reduced);
    } else if (reduced != vector) {
        memcpy(reduced, vector, dim * sizeof *reduced);
    }
}

void hull_expand(const Hull *hull, size_t dim, const double *reduced, double *vector) {
    if (hull) {
        hull->operations->expand(hull, dim, reduced, vector);
    } else if (vector != reduced) {
        memmove(vector, reduced, dim * sizeof *vector);
    }
}

void hull_flatten(const Hull *hull, size_t dim, double *vector) {
    if (hull) {
        hull->operations->flatten(hull, dim, vector);
    }
}
