/* -log(r . x), where r holds each asset's price over its price a row earlier. */
#include "linear_model.h"

#include <string.h>

enum { VALUES_AUTO, VALUES_RELATIVES, VALUES_PRICES, VALUES_WANDERING_RELATIVES };
enum { ORDER_AUTO, ORDER_FILE, ORDER_REVERSED };

/* With fewer rows, the numbers cannot tell prices from their ratios. */
enum { TELLING_ROWS = 30 };

typedef struct {
    LinearModel model;
    int values, order;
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

static const Link wealth = {value, expand, curvature, true};

static AdabcoStatus check_positive(AdabcoContext *context, const AdabcoData *data) {
    for (size_t k = 0; k < data->rows * data->columns; k++) {
        if (data->values[k] <= 0) {
            return adabco_data_reject(context, data, k / data->columns, k % data->columns,
                                      "%g is not positive, as a price or a ratio of prices must be",
                                      data->values[k]);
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

static AdabcoStatus open_portfolio(AdabcoContext *context, void *state, AdabcoLossHints *hints) {
    Portfolio *portfolio = state;
    AdabcoData *data = &portfolio->model.data;
    portfolio->model.link = &wealth;
    ADABCO_TRY(adabco_data_read(context, &portfolio->model.source, data));
    ADABCO_TRY(check_positive(context, data));
    bool wandering = false;
    const int judged = judge_values(data, &wandering);
    portfolio->values = portfolio->values ? portfolio->values : judged;
    if (portfolio->values == VALUES_RELATIVES && wandering) {
        return adabco_reject(
            context,
            "loss.values is relatives, but the numbers in %s wander by small steps, as prices do; "
            "set it to prices or, if they really are ratios, to wandering-relatives",
            data->file);
    }
    if (portfolio->values == VALUES_AUTO) {
        return adabco_reject(context,
                             "%s could hold prices, or ratios of each price to the one before; "
                             "set loss.values to prices or relatives",
                             data->file);
    }
    if (portfolio->order == ORDER_AUTO && data->backwards) {
        return adabco_reject(context,
                             "%s has its newest date first; set loss.order to reversed to start "
                             "from the oldest, or to file",
                             data->file);
    }
    if (portfolio->order == ORDER_AUTO && data->unordered) {
        return adabco_reject(context,
                             "%s has dates that are out of order; sort its rows, or set loss.order "
                             "to file to take them as they stand",
                             data->file);
    }
    portfolio->order = portfolio->order ? portfolio->order : ORDER_FILE;
    if (portfolio->order == ORDER_REVERSED) {
        reverse_rows(data);
    }
    if (portfolio->values == VALUES_PRICES) {
        ADABCO_TRY(take_ratios(context, data));
    }
    *hints = (AdabcoLossHints){data->columns, data->rows, "simplex", NULL};
    return ADABCO_OK;
}

static const char *const value_kinds[] = {"auto", "relatives", "prices", "wandering-relatives",
                                          NULL};
static const char *const orders[] = {"auto", "file", "reversed", NULL};

static const AdabcoParameter parameters[] = {
    EXAMPLE_PARAMETERS,
    {"values", ADABCO_CHOICE, offsetof(Portfolio, values), "auto", NULL, value_kinds,
     "whether the file has ratios or prices (auto: asks unless the numbers leave no doubt)"},
    {"order", ADABCO_CHOICE, offsetof(Portfolio, order), "auto", NULL, orders,
     "the order of the rows (auto: the file's, but asks unless its dates run forwards)"},
    {0}};

const AdabcoLoss portfolio_loss = {.module = {"portfolio",
                                              "-log(r . x), for a file's price ratios r",
                                              parameters, sizeof(Portfolio), .stateless = true},
                                   .open = open_portfolio,
                                   EXAMPLE_OPERATIONS};
