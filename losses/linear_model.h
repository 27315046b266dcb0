/* Losses of the form link(a . x, label), where round t takes the t-th row a of a file, wrapping
 * round at its end. */
#ifndef LOSSES_LINEAR_MODEL_H
#define LOSSES_LINEAR_MODEL_H

#include "common.h"

/* A convex function of one number z at a point, as in AdabcoTotal. */
typedef struct {
    double value, slope, curvature, minorant;
} LinkPoint;

/* How a kink is rounded off, as in round_kink. A width of 0 gives a subgradient. */
typedef struct {
    double nudge, width;
} Rounding;

typedef struct {
    double low, high;
} Interval;

typedef struct {
    double (*value)(double z, double label);

    LinkPoint (*expand)(double z, double label, Rounding rounding);

    /* The greatest second derivative on an interval; NULL for a link with a kink. */
    double (*curvature)(Interval range, double label);

    bool needs_positive; /* z */
} Link;

/* The first member of a loss's state. */
typedef struct {
    AdabcoDataSource source;
    AdabcoData data;
    const Link *link;

    size_t used; /* the rows that the run reaches */
    struct RowConstants *constants;

    size_t row;           /* of the round last begun */
    double *scattered;    /* that row, dense, where the data is sparse */
    AdabcoMatrix hessian; /* H_t */

    /* For the total loss. */
    AdabcoRows *matrix;
    double *slopes, *curvatures, *diagonal;
} LinearModel;

extern const char *const example_formats[], *const example_headers[], *const example_decimals[],
                                                                          *const example_missing[];

/* clang-format off */
#define EXAMPLE_PARAMETERS                                                                         \
    {"file", ADABCO_PATH, offsetof(LinearModel, source.file), NULL, NULL, NULL,                       \
     "the data, one row a round"},                                                                 \
    {"format", ADABCO_CHOICE, offsetof(LinearModel, source.format), "auto", NULL, example_formats,    \
     "the file's format (auto: from its contents)"},                                               \
    {"header", ADABCO_CHOICE, offsetof(LinearModel, source.header), "auto", NULL, example_headers,    \
     "whether a CSV file names its columns"},                                                      \
    {"decimal", ADABCO_CHOICE, offsetof(LinearModel, source.decimal), "auto", NULL, example_decimals, \
     "a CSV file's decimal mark"},                                                                 \
    {"ignore", ADABCO_WORDS, offsetof(LinearModel, source.ignore), NULL, NULL, NULL,                  \
     "columns to leave out, by name or by number from 1, or none"},                                \
    {"dataset", ADABCO_TEXT, offsetof(LinearModel, source.dataset), NULL, NULL, NULL,                 \
     "the matrix in an HDF5 file that has several"},                                               \
    {"table", ADABCO_COUNT, offsetof(LinearModel, source.table), "auto", "[1, 1e9]", NULL,         \
     "the table, from 1, in a CSV file that has several"},                                         \
    {"missing", ADABCO_CHOICE, offsetof(LinearModel, source.missing), "refuse", NULL,              \
     example_missing, "what to do about missing values (drop-assets is for portfolios)"}

#define EXAMPLE_OPERATIONS                                                                         \
    .create = linear_model_create, .value = linear_model_value, .begin = linear_model_begin,                   \
    .gradient = linear_model_gradient, .total = linear_model_total
/* clang-format on */

/* For after `open` has set `data` and `link`. */
AdabcoStatus linear_model_create(AdabcoContext *context, void *state, AdabcoLossTraits *traits);
AdabcoStatus linear_model_begin(AdabcoContext *context, void *state, uint64_t round,
                                AdabcoConstants *constants);
AdabcoStatus linear_model_value(AdabcoContext *context, void *state, const double *x,
                                double *value);
AdabcoStatus linear_model_gradient(AdabcoContext *context, void *state, const double *x,
                                   double *gradient);
AdabcoStatus linear_model_total(AdabcoContext *context, void *state, const double *x,
                                double smoothing, AdabcoTotal *total);

#endif
