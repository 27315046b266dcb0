/* Losses of the form link(a . x, label) + l2 |x|^2/2, where round t takes the t-th row a of a file,
 * wrapping round at its end. */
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
    bool straight;       /* it has no curvature anywhere */
} Link;

/* The operations below take it as their state. */
typedef struct {
    AdabcoDataSource source;
    AdabcoData data;
    const Link *link;
    bool shuffle;
    double l2;
    double penalty_slope; /* a bound on the gradient of the l2 term */

    size_t used; /* the rows that the run reaches */
    struct RowConstants *constants;

    size_t row;           /* of the round last begun */
    double *scattered;    /* that row, dense, where the data is sparse */
    AdabcoMatrix hessian; /* H_t */
    double weight;        /* of its part a a' */

    /* For the total loss. */
    AdabcoRows *matrix;
    double *slopes, *curvatures, *diagonal;
} LinearModel;

extern const char *const example_formats[], *const example_headers[], *const example_decimals[],
                                                                          *const example_missing[];

/* clang-format off */
#define MODEL_FIELD(base, field) ((base) + offsetof(LinearModel, field))

/* For a LinearModel that starts `base` bytes into the state. */
#define EXAMPLE_PARAMETERS(base)                                                                   \
    {"file", ADABCO_PATH, MODEL_FIELD(base, source.file), NULL, NULL, NULL,                        \
     "the data, one row a round"},                                                                 \
    {"shuffle", ADABCO_FLAG, MODEL_FIELD(base, shuffle), "false", NULL, NULL,                      \
     "take the rows in a seeded order, fresh in each replicate"},                                  \
    {"l2", ADABCO_REAL, MODEL_FIELD(base, l2), "0", "[0, inf)", NULL,                              \
     "adds l2 |x|^2/2 to the loss of each row"},                                                   \
    {"format", ADABCO_CHOICE, MODEL_FIELD(base, source.format), "auto", NULL, example_formats,     \
     "the file's format (auto: from its contents)"},                                               \
    {"header", ADABCO_CHOICE, MODEL_FIELD(base, source.header), "auto", NULL, example_headers,     \
     "whether a CSV file names its columns"},                                                      \
    {"decimal", ADABCO_CHOICE, MODEL_FIELD(base, source.decimal), "auto", NULL, example_decimals,  \
     "a CSV file's decimal mark"},                                                                 \
    {"ignore", ADABCO_WORDS, MODEL_FIELD(base, source.ignore), NULL, NULL, NULL,                   \
     "columns to leave out, by name or by number from 1, or none"},                                \
    {"dataset", ADABCO_TEXT, MODEL_FIELD(base, source.dataset), NULL, NULL, NULL,                  \
     "the matrix in an HDF5 file that has several"},                                               \
    {"table", ADABCO_COUNT, MODEL_FIELD(base, source.table), "auto", "[1, 1e9]", NULL,             \
     "the table, from 1, in a CSV file that has several"},                                         \
    {"missing", ADABCO_CHOICE, MODEL_FIELD(base, source.missing), "refuse", NULL, example_missing, \
     "what to do about missing values (drop-assets is for portfolios)"}

#define EXAMPLE_OPERATIONS                                                                         \
    .value = linear_model_value, .begin = linear_model_begin, .gradient = linear_model_gradient,   \
    .total = linear_model_total
/* clang-format on */

/* a . x, for the round last begun. */
double linear_model_product(const LinearModel *model, const double *x);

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
