/* Classification and regression on a file's rows, with no intercept. */
#include "linear_model.h"

static double logistic_value(double z, double label) {
    const double margin = label * z;
    return fmax(-margin, 0) + log1p(exp(-fabs(margin)));
}

static LinkPoint logistic_expand(double z, double label, Rounding rounding) {
    (void)rounding;
    const double margin = label * z;
    const double odds = exp(-fabs(margin));
    const double value = fmax(-margin, 0) + log1p(odds);
    const double error = (margin > 0 ? odds : 1) / (1 + odds);
    return (LinkPoint){value, -label * error, odds / ((1 + odds) * (1 + odds)), value};
}

static double logistic_curvature(Interval range, double label) {
    return logistic_expand(fmin(fmax(0, range.low), range.high), label, (Rounding){0}).curvature;
}

static double hinge_value(double z, double label) {
    const double shortfall = 1 - label * z;
    return shortfall < 0 ? 0 : shortfall;
}

/* max(r, 0) = (r + |r|)/2 */
static LinkPoint hinge_expand(double z, double label, Rounding rounding) {
    const double r = 1 - label * z;
    const RoundedKink kink = rounding.width > 0
                                 ? round_kink(r, -label * rounding.nudge, rounding.width)
                                 : (RoundedKink){r < 0 ? -1 : 1, 0};
    const double share = (1 + kink.slope) / 2;
    return (LinkPoint){hinge_value(z, label), -label * share, kink.curvature / 2, share * r};
}

static double squared_value(double z, double label) {
    return (z - label) * (z - label) / 2;
}

static LinkPoint squared_expand(double z, double label, Rounding rounding) {
    (void)rounding;
    const double value = squared_value(z, label);
    return (LinkPoint){value, z - label, 1, value};
}

static double squared_curvature(Interval range, double label) {
    (void)range;
    (void)label;
    return 1;
}

static const Link logistic = {logistic_value, logistic_expand, logistic_curvature, false, false};
static const Link hinge = {hinge_value, hinge_expand, NULL, false, false};
static const Link squared = {squared_value, squared_expand, squared_curvature, false, false};

/* The larger of two labels becomes +1. A file with one class goes by its sign. */
static AdabcoStatus sign_labels(AdabcoContext *context, const AdabcoData *data) {
    const double first = data->labels[0];
    double second = first;
    for (size_t i = 0; i < data->rows; i++) {
        const double label = data->labels[i];
        if (label != first && label != second && first != second) {
            return adabco_data_reject(context, data, i, SIZE_MAX,
                                      "the label %g is a third class, after %g and %g; this loss "
                                      "takes two%s",
                                      label, first, second,
                                      data->starts ? ""
                                                   : ", from the column that loss.label names");
        }
        second = label != first ? label : second;
    }
    const double negative = first == second ? 0 : fmin(first, second);
    for (size_t i = 0; i < data->rows; i++) {
        data->labels[i] = data->labels[i] > negative ? 1 : -1;
    }
    return ADABCO_OK;
}

static AdabcoStatus open_with(AdabcoContext *context, LinearModel *model, const Link *link,
                              AdabcoLossHints *hints) {
    model->link = link;
    model->source.labelled = true;
    model->source.two_classes = link != &squared;
    ADABCO_TRY(adabco_data_read(context, &model->source, &model->data));
    hints->dim = model->data.columns;
    hints->rounds = model->data.rows;
    hints->read = model->data.summary;
    return link == &squared ? ADABCO_OK : sign_labels(context, &model->data);
}

static AdabcoStatus open_logistic(AdabcoContext *context, void *state, AdabcoLossHints *hints) {
    return open_with(context, state, &logistic, hints);
}

static AdabcoStatus open_hinge(AdabcoContext *context, void *state, AdabcoLossHints *hints) {
    return open_with(context, state, &hinge, hints);
}

static AdabcoStatus open_squared(AdabcoContext *context, void *state, AdabcoLossHints *hints) {
    return open_with(context, state, &squared, hints);
}

static const AdabcoParameter parameters[] = {
    EXAMPLE_PARAMETERS(0),
    {"label", ADABCO_TEXT, offsetof(LinearModel, source.label), NULL, NULL, NULL,
     "the labels' column, by name or number, or HDF5 dataset (default: the only likely one)"},
    {0}};

const AdabcoLoss logistic_loss = {
    .module = {"logistic", "log(1 + exp(-label a . x)), for a file's rows a", parameters,
               sizeof(LinearModel), .stateless = true, .revision = 1},
    .open = open_logistic,
    .create = linear_model_create,
    EXAMPLE_OPERATIONS};

const AdabcoLoss hinge_loss = {.module = {"hinge", "max(0, 1 - label a . x), for a file's rows a",
                                          parameters, sizeof(LinearModel), .stateless = true,
                                          .revision = 1},
                               .open = open_hinge,
                               .create = linear_model_create,
                               EXAMPLE_OPERATIONS};

const AdabcoLoss squared_loss = {.module = {"squared", "(a . x - label)^2/2, for a file's rows a",
                                            parameters, sizeof(LinearModel), .stateless = true,
                                            .revision = 1},
                                 .open = open_squared,
                                 .create = linear_model_create,
                                 EXAMPLE_OPERATIONS};
