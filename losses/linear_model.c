#include "linear_model.h"

#include "shuffle.h"

#include <string.h>

const char *const example_formats[] = {"auto", "csv", "libsvm", "hdf5", NULL};
const char *const example_headers[] = {"auto", "present", "absent", NULL};
const char *const example_decimals[] = {"auto", "point", "comma", NULL};
const char *const example_missing[] = {"refuse", "skip-rows", "drop-assets", NULL};

struct RowConstants {
    double lipschitz, smoothness;
    double curvature; /* H_t is this multiple of a a' */
};

static double label_of(const LinearModel *model, size_t row) {
    return model->data.labels ? model->data.labels[row] : 0;
}

static double row_dot(AdabcoDataRow row, const double *x) {
    if (!row.indices) {
        return adabco_dot(row.count, row.values, x);
    }
    double sum = 0;
    for (size_t k = 0; k < row.count; k++) {
        sum += row.values[k] * x[row.indices[k]];
    }
    return sum;
}

double linear_model_product(const LinearModel *model, const double *x) {
    return row_dot(adabco_data_row(&model->data, model->row), x);
}

static double penalty(const LinearModel *model, const double *x) {
    return model->l2 > 0 ? model->l2 * adabco_dot(model->data.columns, x, x) / 2 : 0;
}

/* H_t = curvature a a' + l2 I */
static void set_curvature(LinearModel *model, double curvature) {
    model->hessian.scale = model->l2 > 0 ? 1 : curvature;
    model->weight = model->l2 > 0 ? curvature : 1;
}

/* Makes a row the current one, in time that is proportional to its entries. */
static void move_to(LinearModel *model, size_t index) {
    const AdabcoDataRow row = adabco_data_row(&model->data, index);
    model->hessian.vectors = row.indices ? model->scattered : row.values;
    if (row.indices) {
        const AdabcoDataRow old = adabco_data_row(&model->data, model->row);
        for (size_t k = 0; k < old.count; k++) {
            model->scattered[old.indices[k]] = 0;
        }
        for (size_t k = 0; k < row.count; k++) {
            model->scattered[row.indices[k]] = row.values[k];
        }
    }
    model->row = index;
}

/* The range of a . x over the body, for the current row. A sparse row on a simple body costs only
 * its entries, where the support function would cost the dimension. */
static AdabcoStatus find_range(AdabcoContext *context, const LinearModel *model, double *work,
                               Interval *range) {
    const AdabcoBody *body = context->body;
    const AdabcoDataRow row = adabco_data_row(&model->data, model->row);
    const AdabcoSparseVector vector = {row.count, row.indices, row.values};
    ADABCO_TRY(adabco_body_range(context, vector, &range->low, &range->high));
    /* A loose limit must not make a positive a . x look negative. */
    if (isfinite(range->high - range->low) && (range->low > 0 || !model->link->needs_positive)) {
        return ADABCO_OK;
    }
    const size_t count = 2 * model->used;
    adabco_scale(body->dim, -1, model->hessian.vectors, work);
    ADABCO_TRY(support_within_budget(context, count, model->hessian.vectors, &range->high));
    ADABCO_TRY(support_within_budget(context, count, work, &range->low));
    if (model->link->needs_positive && range->low >= 0) {
        ADABCO_TRY(adabco_body_support(context, work, &range->low, NULL));
    }
    range->low = -range->low;
    return ADABCO_OK;
}

/* The link is continued linearly beyond its range on the body, so its constants there hold
 * everywhere. It is convex, so its size and slope are greatest at an end: the only link that can be
 * negative is monotone. */
static AdabcoStatus cover_row(AdabcoContext *context, LinearModel *model, double *work,
                              AdabcoConstants *worst) {
    const Link *link = model->link;
    const double label = label_of(model, model->row);
    Interval range;
    ADABCO_TRY(find_range(context, model, work, &range));
    if (link->needs_positive && !(range.low > 0)) {
        return adabco_data_reject(context, &model->data, model->row, SIZE_MAX,
                                  "the domain holds a portfolio whose wealth is not positive "
                                  "after this row; use domain.kind: simplex, or a part of it");
    }
    const LinkPoint low = link->expand(range.low, label, (Rounding){0});
    const LinkPoint high = link->expand(range.high, label, (Rounding){0});
    const AdabcoDataRow row = adabco_data_row(&model->data, model->row);
    double length = adabco_norm(row.count, row.values);
    if (context->body->intrinsic_dim < context->body->dim) {
        ADABCO_TRY(length_along_body(context, model->hessian.vectors, &length));
    }
    const double bound = fmax(fabs(low.value), fabs(high.value));
    struct RowConstants *constants = &model->constants[model->row];
    constants->lipschitz = fmax(fabs(low.slope), fabs(high.slope)) * length + model->penalty_slope;
    constants->curvature = link->curvature ? link->curvature(range, label) : 0;
    constants->smoothness = constants->curvature * length * length + model->l2;
    if (!isfinite(bound + constants->lipschitz + constants->smoothness)) {
        return adabco_data_reject(context, &model->data, model->row, SIZE_MAX,
                                  "the loss overflows on the domain; rescale the data");
    }
    /* Rounding in a . x moves the loss by this much, even where the loss itself is tiny. */
    const double rounding =
        (ROUNDING_MARGIN - 1) * fmax(fabs(low.slope * range.low), fabs(high.slope * range.high));
    worst->loss_bound = fmax(worst->loss_bound, bound * ROUNDING_MARGIN + rounding);
    worst->lipschitz = fmax(worst->lipschitz, constants->lipschitz);
    worst->smoothness = fmax(worst->smoothness, constants->smoothness);
    return ADABCO_OK;
}

/* A loss with curvature declares its constants on K + (K - K)/2. */
static AdabcoStatus cover_penalty(AdabcoContext *context, LinearModel *model, const double *origin,
                                  double *bound) {
    double distance = 0, diameter = 0;
    ADABCO_TRY(adabco_body_farthest(context, origin, &distance));
    ADABCO_TRY(adabco_body_diameter(context, &diameter));
    *bound = model->l2 * distance * distance / 2 * ROUNDING_MARGIN;
    model->penalty_slope = model->l2 * (distance + diameter / 2);
    return ADABCO_OK;
}

AdabcoStatus linear_model_create(AdabcoContext *context, void *state, AdabcoLossTraits *traits) {
    LinearModel *model = state;
    AdabcoData *data = &model->data;
    const size_t dim = context->body->dim;
    /* A sparse file cannot list a feature that is zero in every row. */
    data->columns = data->starts && data->columns < dim ? dim : data->columns;
    if (data->columns != dim) {
        return adabco_reject(context, "%s has %zu %s, but the domain has %zu coordinates",
                             data->file, data->columns,
                             data->labels           ? "features"
                             : model->source.prices ? "assets"
                                                    : "columns",
                             dim);
    }
    ADABCO_TRY(model->shuffle ? shuffle_rows(context, data) : ADABCO_OK);
    model->used = context->rounds < data->rows ? context->rounds : data->rows;
    model->constants = adabco_allocate(context, model->used, sizeof *model->constants);
    model->scattered = adabco_doubles(context, data->starts ? dim : 0);
    double *work = adabco_doubles(context, dim);
    ADABCO_TRY(adabco_allocated(context));
    model->hessian = (AdabcoMatrix){.identity = model->l2, .rank = 1, .weights = &model->weight};
    double penalty_bound = 0;
    ADABCO_TRY(model->l2 > 0 ? cover_penalty(context, model, work, &penalty_bound) : ADABCO_OK);
    AdabcoConstants *constants = &traits->constants;
    for (size_t i = 0; i < model->used; i++) {
        move_to(model, i);
        ADABCO_TRY(cover_row(context, model, work, constants));
    }
    adabco_release(context, work);
    const bool curved = model->link->curvature && !model->link->straight;
    constants->loss_bound += penalty_bound;
    constants->strong_convexity = model->l2;
    constants->varying = ADABCO_LIPSCHITZ | (curved ? ADABCO_SMOOTHNESS : 0);
    constants->declared = ADABCO_LOSS_BOUND | ADABCO_LIPSCHITZ |
                          (model->link->curvature ? ADABCO_SMOOTHNESS : 0) |
                          (model->l2 > 0 ? ADABCO_CURVATURE : 0);
    constants->smoothness_matrix = curved ? &model->hessian : NULL;
    constants->properties = ADABCO_EXTENDS;
    move_to(model, 0);
    set_curvature(model, model->constants[0].curvature);
    return ADABCO_OK;
}

AdabcoStatus linear_model_begin(AdabcoContext *context, void *state, uint64_t round,
                                AdabcoConstants *constants) {
    (void)context;
    LinearModel *model = state;
    move_to(model, (round - 1) % model->used);
    const struct RowConstants *known = &model->constants[model->row];
    constants->lipschitz = known->lipschitz;
    constants->smoothness = known->smoothness;
    set_curvature(model, known->curvature);
    return ADABCO_OK;
}

AdabcoStatus linear_model_value(AdabcoContext *context, void *state, const double *x,
                                double *value) {
    (void)context;
    const LinearModel *model = state;
    const double z = linear_model_product(model, x);
    *value = model->link->value(z, label_of(model, model->row)) + penalty(model, x);
    return ADABCO_OK;
}

AdabcoStatus linear_model_gradient(AdabcoContext *context, void *state, const double *x,
                                   double *gradient) {
    const LinearModel *model = state;
    const double z = linear_model_product(model, x);
    const LinkPoint point = model->link->expand(z, label_of(model, model->row), (Rounding){0});
    adabco_scale(context->body->dim, point.slope, model->hessian.vectors, gradient);
    if (model->l2 > 0) {
        adabco_add_scaled(context->body->dim, gradient, model->l2, x, gradient);
    }
    return ADABCO_OK;
}

/* The diagonal of the total's Hessian. That of sparse data is very uneven. */
static const double *sum_diagonal(const LinearModel *model, double ridge) {
    for (size_t j = 0; j < model->data.columns; j++) {
        model->diagonal[j] = ridge;
    }
    for (size_t i = 0; i < model->used; i++) {
        const AdabcoDataRow row = adabco_data_row(&model->data, i);
        for (size_t k = 0; row.indices && k < row.count; k++) {
            model->diagonal[row.indices[k]] += model->curvatures[i] * row.values[k] * row.values[k];
        }
    }
    return model->diagonal;
}

AdabcoStatus linear_model_total(AdabcoContext *context, void *state, const double *x,
                                double smoothing, AdabcoTotal *total) {
    LinearModel *model = state;
    const size_t used = model->used;
    if (!model->matrix) {
        model->slopes = adabco_doubles(context, used);
        model->curvatures = adabco_doubles(context, used);
        model->diagonal = adabco_doubles(context, model->data.columns);
        ADABCO_TRY(adabco_allocated(context));
        ADABCO_TRY(adabco_data_matrix(context, &model->data, used, &model->matrix));
    }
    const uint64_t passes = context->rounds / used;
    const uint64_t extra = context->rounds % used;
    const double width = smoothing / (double)context->rounds;
    long double value = 0; /* the gap is a small difference of these long sums */
    long double shortfall = 0;
    adabco_rows_apply(context, model->matrix, x, model->slopes);
    if (total->nudge) {
        adabco_rows_apply(context, model->matrix, total->nudge, model->curvatures);
    }
    for (size_t i = 0; i < used; i++) {
        const double count = (double)(passes + (i < extra));
        const Rounding rounding = {total->nudge ? model->curvatures[i] : 0, width};
        const LinkPoint point = model->link->expand(model->slopes[i], label_of(model, i), rounding);
        value += count * point.value;
        shortfall += count * (point.value - point.minorant);
        model->slopes[i] = count * point.slope;
        model->curvatures[i] = count * point.curvature;
    }
    adabco_rows_combine(context, model->matrix, model->slopes, total->gradient);
    const double ridge = (double)context->rounds * model->l2;
    adabco_add_scaled(model->data.columns, total->gradient, ridge, x, total->gradient);
    value += (double)context->rounds * penalty(model, x);
    total->diagonal = model->data.starts ? sum_diagonal(model, ridge) : NULL;
    total->value = (double)value;
    total->minorant = (double)(value - shortfall);
    total->hessian = (AdabcoMatrix){
        .scale = 1, .identity = ridge, .rows = model->matrix, .row_weights = model->curvatures};
    return ADABCO_OK;
}
