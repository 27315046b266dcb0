/* The domain `ellipsoid`: from semi-axes or a matrix to principal axes. */
#include "core/context.h"
#include "domains/ellipsoid.h"
#include "domains/keys.h"
#include "linalg/factor.h"

typedef struct {
    uint64_t dim;
    AdabcoVector axes, center;
    AdabcoTable matrix;
} EllipsoidKeys;

/* Rounding moves the longest axis by about 1e-16 times the matrix's condition number. */
static const double WORST_CONDITION = 1e10;
static const double ASYMMETRY = 1e-9;
static const double THINNEST = 1e-10;

static AdabcoStatus check_matrix(AdabcoContext *context, const EllipsoidKeys *keys) {
    const size_t dim = keys->matrix.rows;
    const double *entries = keys->matrix.values;
    if (keys->axes.count) {
        return adabco_reject(context, "give domain.axes or domain.matrix, not both");
    }
    if (keys->matrix.columns != dim) {
        return adabco_reject(context, "domain.matrix must be square, not %zu by %zu", dim,
                             keys->matrix.columns);
    }
    if (keys->dim && keys->dim != dim) {
        return adabco_reject(context, "domain.matrix has %zu rows, but domain.dim is %zu", dim,
                             (size_t)keys->dim);
    }
    for (size_t i = 0; i < dim; i++) {
        for (size_t j = 0; j < i; j++) {
            const double below = entries[i * dim + j], above = entries[j * dim + i];
            const double size = sqrt(fabs(entries[i * dim + i] * entries[j * dim + j]));
            if (fabs(below - above) > ASYMMETRY * size) {
                return adabco_reject(context,
                                     "domain.matrix must be symmetric, but row %zu, column %zu is "
                                     "%.12g and row %zu, column %zu is %.12g",
                                     i + 1, j + 1, below, j + 1, i + 1, above);
            }
        }
    }
    return ADABCO_OK;
}

/* Evenly spaced from 1 down to 1/2. */
static AdabcoStatus choose_axes(AdabcoContext *context, EllipsoidKeys *keys) {
    double *axes = adabco_doubles(context, keys->dim);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < keys->dim; i++) {
        axes[i] = 1 - 0.5 * (double)i / fmax((double)keys->dim - 1, 1);
    }
    keys->axes = (AdabcoVector){keys->dim, axes};
    return ADABCO_OK;
}

static AdabcoStatus measure(AdabcoContext *context, void *state, size_t default_dim,
                            AdabcoDomainSize *size) {
    EllipsoidKeys *keys = state;
    const bool dense = keys->matrix.rows > 0;
    if (dense) {
        ADABCO_TRY(check_matrix(context, keys));
        keys->dim = keys->matrix.rows;
    }
    const SizedKey sizes[] = {{"axes", keys->axes.count}, {"center", keys->center.count}};
    const size_t fallback = default_dim ? default_dim : keys->axes.count;
    ADABCO_TRY(settle_dim(context, sizes, 2, fallback, &keys->dim));
    if (!dense && keys->axes.count == 0) {
        ADABCO_TRY(choose_axes(context, keys));
    }
    const double dim = (double)keys->dim;
    *size =
        (AdabcoDomainSize){.dim = keys->dim, .entries = dense ? 3 * dim * dim : 0, .dense = dense};
    return ADABCO_OK;
}

static AdabcoStatus find_axes(AdabcoContext *context, size_t dim, const double *form,
                              double *squares, double *directions, double *inverse) {
    Factor *factor = NULL;
    double *dual = adabco_doubles(context, dim);
    ADABCO_TRY(factor_create(context, &(FactorRequest){.dim = dim, .spectrum = true}, &factor));
    const AdabcoMatrix matrix = {.scale = 1, .dense = form};
    const AdabcoStatus status = factor->operations->compute(context, factor, &matrix, 1);
    if (status == ADABCO_FAILED) {
        return adabco_reject(context, "domain.matrix is not positive definite, so the set is "
                                      "unbounded");
    }
    ADABCO_TRY(status);
    factor->operations->spectrum(factor, squares);
    for (size_t k = 0; k < dim; k++) {
        double *direction = directions + k * dim;
        factor->operations->axis(context, factor, k, direction, dual);
        for (size_t i = 0; i < dim; i++) {
            adabco_add_scaled(dim, inverse + i * dim, direction[i], direction, inverse + i * dim);
        }
        adabco_scale(dim, 1 / squares[k], direction, direction);
        squares[k] *= squares[k];
    }
    if (squares[0] > WORST_CONDITION * squares[dim - 1]) {
        return adabco_reject(context,
                             "domain.matrix has the condition number %.3g, and the limit is %g: "
                             "the ellipsoid is unbounded or too thin for double precision",
                             squares[0] / squares[dim - 1], WORST_CONDITION);
    }
    return ADABCO_OK;
}

static AdabcoStatus create_rotated(AdabcoContext *context, const EllipsoidKeys *keys,
                                   const double *center, double *squares, AdabcoBody *body) {
    const size_t dim = keys->dim;
    double *form = adabco_doubles(context, dim * dim);
    double *inverse = adabco_doubles(context, dim * dim);
    double *directions = adabco_doubles(context, dim * dim);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < dim; i++) {
        for (size_t j = 0; j < dim; j++) {
            form[i * dim + j] =
                (keys->matrix.values[i * dim + j] + keys->matrix.values[j * dim + i]) / 2;
        }
    }
    AdabcoContext scratch = context_scratch(context);
    const AdabcoStatus status = find_axes(&scratch, dim, form, squares, directions, inverse);
    ADABCO_TRY(context_finish(&scratch, context, status));
    ADABCO_TRY(ellipsoid_create(context, dim, center, squares, directions, body));
    body->form.dense = form;
    body->inverse_form.dense = inverse;
    return ADABCO_OK;
}

static AdabcoStatus check_thickness(AdabcoContext *context, const AdabcoBody *body,
                                    const double *squares) {
    for (size_t i = 0; i < body->dim; i++) {
        const double axis = sqrt(squares[body->form.dense ? body->dim - 1 : i]);
        if (axis < THINNEST * fabs(body->center[i])) {
            return adabco_reject(context,
                                 "domain.center: a semi-axis of %g is too thin for double "
                                 "precision at %g from the origin",
                                 axis, fabs(body->center[i]));
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoBody *body) {
    const EllipsoidKeys *keys = state;
    const double *center = whole_vector(context, keys->center, keys->dim);
    double *squares = adabco_doubles(context, keys->dim);
    ADABCO_TRY(adabco_allocated(context));
    if (keys->matrix.rows) {
        ADABCO_TRY(create_rotated(context, keys, center, squares, body));
    } else {
        for (size_t i = 0; i < keys->dim; i++) {
            const double axis = keys->axes.values[keys->axes.count > 1 ? i : 0];
            squares[i] = axis * axis;
        }
        ADABCO_TRY(ellipsoid_create(context, keys->dim, center, squares, NULL, body));
    }
    return check_thickness(context, body, squares);
}

static const AdabcoParameter parameters[] = {
    DIM_PARAMETER(EllipsoidKeys),
    {"axes", ADABCO_VECTOR, offsetof(EllipsoidKeys, axes), "auto", LENGTH_RANGE, NULL,
     "the semi-axes, along the coordinates: by default evenly spaced from 1 down to 1/2"},
    {"matrix", ADABCO_TABLE, offsetof(EllipsoidKeys, matrix), NULL, "[-1e100, 1e100]", NULL,
     "instead of axes, a positive definite M for (x - center)' M (x - center) <= 1"},
    {"center", ADABCO_VECTOR, offsetof(EllipsoidKeys, center), "0", POSITION_RANGE, NULL,
     "the centre"},
    {0}};

const AdabcoDomain ellipsoid_domain = {
    .module = {.name = "ellipsoid",
               .summary = "an ellipsoid, from semi-axes or a matrix",
               .parameters = parameters,
               .state_size = sizeof(EllipsoidKeys),
               .stateless = true},
    .measure = measure,
    .create = create};
