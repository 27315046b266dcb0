/* v . x, where v is a vector that may move, a row of a file, or the cost of an MPS file. */
#include "linear_model.h"
#include "sequence.h"

#include <string.h>

typedef struct {
    Sequence sequence;
    LinearModel rows; /* has a link if there is a file, and then stands in for the rest */
    double offset;
    double *minima;         /* of each position; NaN until it is needed */
    double *best, best_gap; /* the first anchor's minimiser and its gap, if they are costly */
} Linear;

static double identity(double z, double label) {
    (void)label;
    return z;
}

static LinkPoint expand_identity(double z, double label, Rounding rounding) {
    (void)rounding;
    return (LinkPoint){identity(z, label), 1, 0, z};
}

static double no_curvature(Interval range, double label) {
    (void)range;
    (void)label;
    return 0;
}

static AdabcoStatus open_linear(AdabcoContext *context, void *state, AdabcoLossHints *hints) {
    static const Link link = {identity, expand_identity, no_curvature, .straight = true};
    Linear *linear = state;
    LinearModel *rows = &linear->rows;
    const Sequence *sequence = &linear->sequence;
    if (!rows->source.file) {
        return rows->shuffle || rows->l2 > 0
                   ? adabco_reject(context, "loss.shuffle and loss.l2 need loss.file; for one "
                                            "vector and a ridge, use the quadratic's loss.linear")
                   : sequence_open(context, state, hints);
    }
    if (sequence->first.count || sequence->signs > 0 || sequence->time != TIME_FIXED) {
        return adabco_reject(context, "loss.file gives each round's vector, so leave out "
                                      "loss.vector, loss.signs and loss.time");
    }
    rows->link = &link;
    ADABCO_TRY(adabco_data_read(context, &rows->source, &rows->data));
    *hints = (AdabcoLossHints){rows->data.columns, rows->data.rows, NULL, rows->data.summary};
    return ADABCO_OK;
}

/* The largest value over the body of sign * (vector . x + offset). */
static AdabcoStatus highest(AdabcoContext *context, const Linear *linear, const double *vector,
                            double sign, double *value, double *point) {
    double *direction = adabco_doubles(context, linear->sequence.dim);
    ADABCO_TRY(adabco_allocated(context));
    adabco_scale(linear->sequence.dim, sign, vector, direction);
    ADABCO_TRY(adabco_body_support(context, direction, value, point));
    *value += sign * linear->offset;
    adabco_release(context, direction);
    return ADABCO_OK;
}

static AdabcoStatus exact_bound(AdabcoContext *context, Linear *linear, const double *vector,
                                double *bound) {
    double above = 0;
    double below = 0;
    ADABCO_TRY(highest(context, linear, vector, 1, &above, NULL));
    ADABCO_TRY(highest(context, linear, vector, -1, &below, linear->best));
    if (linear->best) {
        const double reached = adabco_dot(linear->sequence.dim, vector, linear->best);
        linear->best_gap = fmax(reached + linear->offset + below, 0);
    }
    *bound = fmax(above, below);
    return ADABCO_OK;
}

static AdabcoStatus cover_anchor(AdabcoContext *context, Linear *linear, const double *vector,
                                 AdabcoConstants *constants) {
    const AdabcoBody *body = context->body;
    double slope = 0;
    ADABCO_TRY(length_along_body(context, vector, &slope));
    double bound = 0;
    if (affords_supports(body, linear->sequence.anchors)) {
        ADABCO_TRY(exact_bound(context, linear, vector, &bound));
    } else {
        ADABCO_TRY(adabco_body_farthest(context, body->center, &bound));
        bound = slope * bound + fabs(adabco_dot(body->dim, vector, body->center));
    }
    constants->lipschitz = fmax(constants->lipschitz, slope);
    constants->loss_bound = fmax(constants->loss_bound, bound);
    return ADABCO_OK;
}

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoLossTraits *traits) {
    Linear *linear = state;
    Sequence *sequence = &linear->sequence;
    if (linear->rows.link) {
        return linear_model_create(context, &linear->rows, traits);
    }
    ADABCO_TRY(sequence_create(context, sequence, POINT_VECTOR));
    linear->minima = adabco_doubles(context, sequence->positions);
    if (context->body->support_cost > 0 && sequence->anchors == 1) {
        linear->best = adabco_doubles(context, sequence->dim);
    }
    ADABCO_TRY(adabco_allocated(context));
    for (size_t j = 0; j < sequence->positions; j++) {
        linear->minima[j] = NAN;
    }
    traits->constants.declared = ADABCO_LOSS_BOUND | ADABCO_LIPSCHITZ | ADABCO_SMOOTHNESS;
    for (size_t k = 0; k < sequence->anchors; k++) {
        ADABCO_TRY(cover_anchor(context, linear, sequence_anchor(sequence, k), &traits->constants));
    }
    traits->moving =
        sequence_moves(sequence) && affords_supports(context->body, sequence->positions);
    sequence_declare(sequence, traits);
    return ADABCO_OK;
}

static AdabcoStatus create_objective(AdabcoContext *context, void *state,
                                     AdabcoLossTraits *traits) {
    const AdabcoBody *body = context->body;
    if (!body->objective) {
        return adabco_reject(context, "loss.kind: objective is the cost of an MPS file, and the "
                                      "domain does not come from one that has a cost");
    }
    Linear *linear = state;
    linear->sequence.first = (AdabcoVector){body->dim, body->objective};
    linear->offset = body->objective_offset;
    return create(context, state, traits);
}

static AdabcoStatus begin(AdabcoContext *context, void *state, uint64_t round,
                          AdabcoConstants *constants) {
    Linear *linear = state;
    return linear->rows.link ? linear_model_begin(context, &linear->rows, round, constants)
                             : sequence_begin(context, state, round, constants);
}

static AdabcoStatus value(AdabcoContext *context, void *state, const double *x, double *result) {
    Linear *linear = state;
    const Sequence *sequence = &linear->sequence;
    if (linear->rows.link) {
        return linear_model_value(context, &linear->rows, x, result);
    }
    *result = sequence->weight * adabco_dot(sequence->dim, sequence->point, x) + linear->offset;
    return ADABCO_OK;
}

static AdabcoStatus gradient(AdabcoContext *context, void *state, const double *x, double *out) {
    Linear *linear = state;
    const Sequence *sequence = &linear->sequence;
    if (linear->rows.link) {
        return linear_model_gradient(context, &linear->rows, x, out);
    }
    adabco_scale(sequence->dim, sequence->weight, sequence->point, out);
    return ADABCO_OK;
}

static AdabcoStatus total(AdabcoContext *context, void *state, const double *x, double smoothing,
                          AdabcoTotal *out) {
    Linear *linear = state;
    Sequence *sequence = &linear->sequence;
    if (linear->rows.link) {
        return linear_model_total(context, &linear->rows, x, smoothing, out);
    }
    ADABCO_TRY(sequence_mean(context, sequence, out->gradient));
    adabco_scale(sequence->dim, sequence->mass, out->gradient, out->gradient);
    out->value = out->minorant = adabco_dot(sequence->dim, out->gradient, x);
    out->hessian = (AdabcoMatrix){0};
    return ADABCO_OK;
}

/* Without an l2 term, the total of a file's rows is linear too. */
static AdabcoStatus minimize_rows(AdabcoContext *context, LinearModel *rows, double *x,
                                  double *gap) {
    AdabcoTotal sum = {.gradient = x};
    ADABCO_TRY(linear_model_total(context, rows, context->body->center, 1, &sum));
    return minimize_linear(context, x, 1, x, gap);
}

static AdabcoStatus least(AdabcoContext *context, void *state, double *result) {
    const Linear *linear = state;
    double *minimum = &linear->minima[linear->sequence.position];
    if (isnan(*minimum)) {
        ADABCO_TRY(highest(context, linear, linear->sequence.point, -1, result, NULL));
        *minimum = -*result;
    }
    *result = linear->sequence.weight * *minimum;
    return ADABCO_OK;
}

static AdabcoStatus minimize(AdabcoContext *context, void *state, double *x, double *gap,
                             bool *solved) {
    Linear *linear = state;
    Sequence *sequence = &linear->sequence;
    *solved = linear->rows.l2 == 0;
    if (linear->rows.link) {
        return *solved ? minimize_rows(context, &linear->rows, x, gap) : ADABCO_OK;
    }
    ADABCO_TRY(sequence_mean(context, sequence, x));
    if (!linear->best) {
        return minimize_linear(context, x, sequence->mass, x, gap);
    }
    memcpy(x, linear->best, sequence->dim * sizeof *x);
    *gap = sequence->mass * linear->best_gap;
    return ADABCO_OK;
}

static const AdabcoParameter parameters[] = {{"vector", ADABCO_VECTOR, offsetof(Sequence, first),
                                              "auto", NULL, NULL, "v (auto: a seeded unit vector)"},
                                             SEQUENCE_PARAMETERS,
                                             EXAMPLE_PARAMETERS(offsetof(Linear, rows)),
                                             {0}};

const AdabcoLoss linear_loss = {.module = {"linear", "v . x, for a vector or a file's rows v",
                                           parameters, sizeof(Linear), .stateless = true},
                                .open = open_linear,
                                .create = create,
                                .value = value,
                                .begin = begin,
                                .gradient = gradient,
                                .least = least,
                                .minimize = minimize,
                                .total = total};

const AdabcoLoss objective_loss = {.module = {"objective", "the cost of the domain's MPS file",
                                              NULL, sizeof(Linear), .stateless = true},
                                   .create = create_objective,
                                   .value = value,
                                   .gradient = gradient,
                                   .minimize = minimize};
