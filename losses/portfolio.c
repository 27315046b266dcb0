/* -log(r . x), where r holds each asset's price over its price a row earlier. */
#include "linear_model.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

enum {
    VALUES_AUTO,
    VALUES_RELATIVES,
    VALUES_PRICES,
    VALUES_WANDERING_RELATIVES,
    VALUES_RETURNS,
    VALUES_PERCENT
};
enum { ORDER_AUTO, ORDER_FILE, ORDER_REVERSED };

static const char *const value_kinds[] = {"auto",    "relatives", "prices", "wandering-relatives",
                                          "returns", "percent",   NULL};

/* With fewer rows, the numbers cannot tell prices from their ratios. */
enum { TELLING_ROWS = 30 };

typedef struct {
    LinearModel model;
    int values, order;
    char read[2200];

    /* The wealth is mantissa * 2^exponent, so that it cannot overflow. */
    double mantissa, exponent;
    double wealth;
} Portfolio;

static double value(double z, double label) {
    (void)label;
    return -log(z);
}

static LinkPoint expand(double z, double label, Rounding rounding) {
    (void)rounding;
    const double loss = value(z, label);
    return (LinkPoint){loss, -1 / z, 1 / (z * z), loss};
}

static double curvature(Interval range, double label) {
    return expand(range.low, label, (Rounding){0}).curvature;
}

static const Link wealth = {value, expand, curvature, true, false};

/* Turns returns into ratios, and checks that every ratio or price is positive. */
static AdabcoStatus make_positive(AdabcoContext *context, const AdabcoData *data, int values,
                                  bool *were_positive) {
    static const char *const causes[] = {
        [VALUES_RETURNS] =
            "is a loss of everything or more; for percentages, set loss.values to percent",
        [VALUES_PERCENT] = "percent is a loss of everything or more"};
    const double unit = values == VALUES_RETURNS ? 1 : values == VALUES_PERCENT ? 100 : 0;
    for (size_t k = 0; k < data->rows * data->columns; k++) {
        const double given = data->values[k];
        *were_positive &= given > 0;
        data->values[k] = unit > 0 ? 1 + given / unit : given;
        if (data->values[k] <= 0) {
            return adabco_data_reject(
                context, data, k / data->columns, k % data->columns, "%g %s", given,
                unit > 0 ? causes[values]
                         : "is not positive, as a price or a ratio of prices must be; "
                           "for returns, set loss.values to returns or percent");
        }
    }
    return ADABCO_OK;
}

/* The logarithms of ratios scatter about 0 afresh in each row, so that their steps are as large as
 * they are. Those of prices wander by small steps; but prices that stay near 1 may still be ratios.
 * An index that starts from exactly 1 is never taken for ratios. */
static int judge_values(const AdabcoData *data, bool *wandering) {
    if (data->dataset && strcmp(data->dataset, "relatives") == 0) {
        return VALUES_RELATIVES;
    }
    if (data->dataset && strcmp(data->dataset, "prices") == 0) {
        return VALUES_PRICES;
    }
    const double rows = (double)data->rows;
    double squares = 0;
    double steps = 0;
    double drift = 0;
    bool based = true;
    for (size_t j = 0; j < data->columns; j++) {
        double previous = log(data->values[j]);
        double sum = 0;
        based &= previous == 0;
        for (size_t i = 0; i < data->rows; i++) {
            const double level = log(data->values[i * data->columns + j]);
            squares += level * level;
            steps += (level - previous) * (level - previous);
            sum += level;
            previous = level;
        }
        drift += sum * sum / rows;
    }
    if (data->rows < TELLING_ROWS) {
        return VALUES_AUTO;
    }
    *wandering = steps > 0 && steps < 0.3 * (squares - drift);
    if (!based && steps > 1.2 * squares && drift < 0.1 * squares) {
        return VALUES_RELATIVES;
    }
    const bool far_from_one = squares > 4 * rows * (double)data->columns;
    return far_from_one && steps > 0 && steps < 0.01 * squares ? VALUES_PRICES : VALUES_AUTO;
}

static void reverse_rows(const AdabcoData *data) {
    for (size_t i = 0, other = data->rows - 1; i < other; i++, other--) {
        for (size_t j = 0; j < data->columns; j++) {
            const double kept = data->values[i * data->columns + j];
            data->values[i * data->columns + j] = data->values[other * data->columns + j];
            data->values[other * data->columns + j] = kept;
        }
        if (data->lines) {
            const size_t kept = data->lines[i];
            data->lines[i] = data->lines[other];
            data->lines[other] = kept;
        }
    }
}

static AdabcoStatus take_ratios(AdabcoContext *context, AdabcoData *data) {
    if (data->rows < 2) {
        return adabco_reject(context, "%s has one row of prices, and a ratio needs two",
                             data->file);
    }
    data->rows--;
    for (size_t k = 0; k < data->rows * data->columns; k++) {
        data->values[k] = data->values[k + data->columns] / data->values[k];
    }
    data->lines = data->lines ? data->lines + 1 : NULL;
    return ADABCO_OK;
}

static AdabcoStatus settle_values(AdabcoContext *context, Portfolio *portfolio) {
    const AdabcoData *data = &portfolio->model.data;
    bool positive = true, wandering = false;
    ADABCO_TRY(make_positive(context, data, portfolio->values, &positive));
    int judged = judge_values(data, &wandering);
    if (data->closes) {
        judged = judged == VALUES_RELATIVES ? VALUES_AUTO : VALUES_PRICES;
    }
    const int values = portfolio->values = portfolio->values ? portfolio->values : judged;
    if (wandering && positive && values != VALUES_PRICES && values != VALUES_AUTO &&
        values != VALUES_WANDERING_RELATIVES) {
        return adabco_reject(
            context,
            "loss.values is %s, but the numbers in %s wander by small steps, as prices do; "
            "set it to prices or, if they really are ratios, to wandering-relatives",
            value_kinds[values], data->file);
    }
    if (values == VALUES_AUTO) {
        return adabco_reject(context,
                             "%s could hold prices, ratios of each price to the one before, or "
                             "returns; set loss.values to prices, relatives, returns or percent",
                             data->file);
    }
    return ADABCO_OK;
}

static AdabcoStatus settle_order(AdabcoContext *context, Portfolio *portfolio) {
    const AdabcoData *data = &portfolio->model.data;
    if (portfolio->order == ORDER_AUTO && data->backwards) {
        return adabco_reject(context,
                             "%s has its newest date first; set loss.order to reversed to start "
                             "from the oldest, or to file",
                             data->file);
    }
    if (portfolio->order == ORDER_AUTO && data->unordered) {
        return adabco_reject(
            context,
            "%s has dates that are out of order, repeat or cannot be read; sort its "
            "rows, or set loss.order to file or reversed, or give the column that "
            "names each row's asset in loss.asset",
            data->file);
    }
    portfolio->order = portfolio->order && !data->tidy ? portfolio->order : ORDER_FILE;
    if (portfolio->order == ORDER_REVERSED) {
        reverse_rows(data);
    }
    return ADABCO_OK;
}

static AdabcoStatus open_portfolio(AdabcoContext *context, void *state, AdabcoLossHints *hints) {
    Portfolio *portfolio = state;
    AdabcoData *data = &portfolio->model.data;
    AdabcoDataSource *source = &portfolio->model.source;
    portfolio->model.link = &wealth;
    source->prices = true;
    source->ratios = portfolio->values != VALUES_AUTO && portfolio->values != VALUES_PRICES;
    source->percent = portfolio->values == VALUES_PERCENT;
    ADABCO_TRY(adabco_data_read(context, source, data));
    ADABCO_TRY(settle_order(context, portfolio));
    if (data->columns == 1) {
        return adabco_reject(
            context, "a portfolio needs two assets or more, and this is one asset: %s%s",
            data->summary,
            data->closes ? ". If every column is an asset, set loss.price to none" : "");
    }
    ADABCO_TRY(settle_values(context, portfolio));
    if (portfolio->values == VALUES_PRICES) {
        ADABCO_TRY(take_ratios(context, data));
    }
    snprintf(portfolio->read, sizeof portfolio->read, "%s; as %s%s, %zu rounds", data->summary,
             value_kinds[portfolio->values],
             portfolio->order == ORDER_REVERSED ? " from the last row to the first" : "",
             data->rows);
    *hints = (AdabcoLossHints){data->columns, data->rows, "simplex", portfolio->read};
    return ADABCO_OK;
}

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoLossTraits *traits) {
    Portfolio *portfolio = state;
    portfolio->mantissa = 1;
    ADABCO_TRY(adabco_record(context, "wealth", "what a first unit of money has become",
                             &portfolio->wealth));
    return linear_model_create(context, state, traits);
}

/* With several points a round, the loss is their mean, and so the growth is their geometric mean.
 * Wealth beyond the range of a double is shown as the end of that range. */
static AdabcoStatus account(AdabcoContext *context, void *state, const AdabcoQuery *query) {
    Portfolio *portfolio = state;
    for (size_t k = 0; k < query->count; k++) {
        const double *y = adabco_query_point(query, context->body->dim, k);
        const double growth = linear_model_product(&portfolio->model, y);
        portfolio->mantissa *= query->count == 1   ? growth
                               : query->count == 2 ? sqrt(growth)
                                                   : pow(growth, 1 / (double)query->count);
    }
    if (portfolio->mantissa > 1e100 || portfolio->mantissa < 1e-100) {
        int exponent = 0;
        portfolio->mantissa = frexp(portfolio->mantissa, &exponent);
        portfolio->exponent += exponent;
    }
    portfolio->wealth = portfolio->exponent == 0
                            ? portfolio->mantissa
                            : fmin(portfolio->mantissa * exp2(portfolio->exponent / 2) *
                                       exp2(portfolio->exponent / 2),
                                   DBL_MAX);
    return ADABCO_OK;
}

static void visit(void *state, AdabcoSnapshot *snapshot) {
    Portfolio *portfolio = state;
    ADABCO_KEEP(snapshot, portfolio->mantissa);
    ADABCO_KEEP(snapshot, portfolio->exponent);
}

static const char *const orders[] = {"auto", "file", "reversed", NULL};

static const AdabcoParameter parameters[] = {
    EXAMPLE_PARAMETERS(0),
    {"values", ADABCO_CHOICE, offsetof(Portfolio, values), "auto", NULL, value_kinds,
     "ratios, prices, or returns where 0.01 or 1 is 1% (auto: asks if there is doubt)"},
    {"order", ADABCO_CHOICE, offsetof(Portfolio, order), "auto", NULL, orders,
     "the order of the rows (auto: the file's, but asks unless its dates run forwards)"},
    {"price", ADABCO_TEXT, offsetof(Portfolio, model.source.price), NULL, NULL, NULL,
     "which of an asset's columns to read, or none (default: Adj Close, else Close, else Price)"},
    {"asset", ADABCO_TEXT, offsetof(Portfolio, model.source.asset), NULL, NULL, NULL,
     "the column that names each row's asset in a tidy table (default: Ticker or Symbol)"},
    {"date", ADABCO_TEXT, offsetof(Portfolio, model.source.date), NULL, NULL, NULL,
     "the column of dates, or none (default: found by its name or contents)"},
    {0}};

const AdabcoLoss portfolio_loss = {
    .module = {"portfolio", "-log(r . x), for a file's price ratios r", parameters,
               sizeof(Portfolio), .visit = visit, .revision = 1},
    .open = open_portfolio,
    .create = create,
    .account = account,
    EXAMPLE_OPERATIONS};
