/* The maximum of the affine pieces a_k . (x - c) + b_k, and its soft form
 * temperature * log(the mean of exp(piece/temperature)). */
#include "sequence.h"

#include <string.h>

enum { MOST_PIECES = 1000, BLOCK = 1024 };

typedef struct {
    Sequence sequence;
    uint64_t count;
    AdabcoTable given;
    AdabcoVector offsets;
    double temperature; /* 0 for the maximum itself */

    const double *slopes; /* a_k starts at slopes[k * dim] */
    double *heights;      /* the pieces at a point, and then their shares */

    /* For the total loss, whose Hessian is slopes' core slopes. */
    double *shifts;            /* the pieces at the origin, for each position */
    double *products, *nudges; /* of the slopes with x, and with the nudge */
    double *own_shares, *shares, *core, *vectors, *pivots;
} Pieces;

ADABCO_KERNEL static void measure(const Pieces *pieces, const double *x, const double *center,
                                  double *restrict heights) {
    const size_t dim = pieces->sequence.dim;
    for (size_t k = 0; k < pieces->count; k++) {
        heights[k] = pieces->offsets.count ? pieces->offsets.values[k] : 0;
    }
    /* A block of x and the centre stays in cache for all the pieces. */
    for (size_t start = 0; start < dim; start += BLOCK) {
        const size_t end = start + BLOCK < dim ? start + BLOCK : dim;
        for (size_t k = 0; k < pieces->count; k++) {
            const double *slope = pieces->slopes + k * dim;
            double sum = 0;
#pragma omp simd reduction(+ : sum)
            for (size_t i = start; i < end; i++) {
                sum += slope[i] * (x[i] - center[i]);
            }
            heights[k] += sum;
        }
    }
}

static size_t highest(size_t count, const double *heights) {
    size_t top = 0;
    for (size_t k = 1; k < count; k++) {
        top = heights[k] > heights[top] ? k : top;
    }
    return top;
}

/* The soft maximum. Its derivatives, which sum to 1, go to `shares`, which may be `heights`. */
ADABCO_KERNEL static double soften(size_t count, const double *heights, double temperature,
                                   double *shares) {
    const double top = heights[highest(count, heights)];
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t k = 0; k < count; k++) {
        const double exponent = (heights[k] - top) / temperature;
        shares[k] = exp(exponent < -200 ? -200 : exponent);
        sum += shares[k];
    }
    adabco_scale(count, 1 / sum, shares, shares);
    return top + temperature * log(sum / (double)count);
}

static double shape(const Pieces *pieces, double *heights) {
    return pieces->temperature > 0 ? soften(pieces->count, heights, pieces->temperature, heights)
                                   : heights[highest(pieces->count, heights)];
}

/* out = the sum of weights[k] a_k, over k from `first` on. */
static void combine(const Pieces *pieces, size_t first, const double *weights, double *out) {
    const size_t dim = pieces->sequence.dim;
    memset(out, 0, dim * sizeof *out);
    for (size_t k = first; k < pieces->count; k++) {
        adabco_add_scaled(dim, out, weights[k], pieces->slopes + k * dim, out);
    }
}

/* Opposite pairs of unit vectors, and a zero if the count is odd. They sum to zero, so the loss is
 * least, and zero, at its centre. */
static AdabcoStatus draw_slopes(AdabcoContext *context, Pieces *pieces) {
    const size_t dim = context->body->dim;
    if (pieces->offsets.count) {
        return adabco_reject(context, "loss.offsets needs loss.slopes");
    }
    pieces->count = pieces->count ? pieces->count : 8;
    double *slopes = adabco_doubles(context, pieces->count * dim);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t k = 0; k + 1 < pieces->count; k += 2) {
        seeded_direction(context, "loss slopes", k, slopes + k * dim);
        adabco_scale(dim, -1, slopes + k * dim, slopes + (k + 1) * dim);
    }
    pieces->slopes = slopes;
    return ADABCO_OK;
}

static AdabcoStatus take_slopes(AdabcoContext *context, Pieces *pieces) {
    static const double origin = 0;
    const AdabcoTable *given = &pieces->given;
    if (given->columns != context->body->dim) {
        return adabco_reject(context,
                             "loss.slopes has rows of %zu entries, but the domain has %zu "
                             "coordinates",
                             given->columns, context->body->dim);
    }
    if (given->rows > MOST_PIECES) {
        return adabco_reject(context, "loss.slopes has %zu rows; the limit is %d", given->rows,
                             MOST_PIECES);
    }
    if (pieces->count && pieces->count != given->rows) {
        return adabco_reject(context, "loss.pieces is %zu, but loss.slopes has %zu rows",
                             (size_t)pieces->count, given->rows);
    }
    if (pieces->offsets.count && pieces->offsets.count != given->rows) {
        return adabco_reject(context, "loss.offsets has %zu entries, but loss.slopes has %zu rows",
                             pieces->offsets.count, given->rows);
    }
    if (pieces->sequence.first.count == 0 && !(pieces->sequence.signs > 0)) {
        pieces->sequence.first = (AdabcoVector){1, &origin};
    }
    pieces->count = given->rows;
    pieces->slopes = given->values;
    return ADABCO_OK;
}

/* Both shapes increase with each piece, so they lie between their values at the pieces' least and
 * greatest heights. With seeded slopes the least is 0. */
static AdabcoStatus bound_loss(AdabcoContext *context, Pieces *pieces, double sign, double *bound) {
    const Sequence *sequence = &pieces->sequence;
    const double *middle = context->body->center;
    double *reaches = adabco_doubles(context, pieces->count);
    double *direction = adabco_doubles(context, sequence->dim);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t k = 0; k < pieces->count; k++) {
        adabco_scale(sequence->dim, sign, pieces->slopes + k * sequence->dim, direction);
        ADABCO_TRY(support_within_budget(context, pieces->count, direction, &reaches[k]));
        reaches[k] -= adabco_dot(sequence->dim, direction, middle);
    }
    /* From above, the extreme over mixtures of anchors is at an anchor; from below it need not be.
     */
    const size_t count = sign > 0 ? sequence->anchors : sequence->positions;
    for (size_t j = 0; j < count; j++) {
        sequence_move(&pieces->sequence, sign > 0 ? 0 : j);
        measure(pieces, middle, sign > 0 ? sequence_anchor(sequence, j) : sequence->point,
                pieces->heights);
        adabco_add_scaled(pieces->count, pieces->heights, sign, reaches, pieces->heights);
        *bound = fmax(*bound, sign * shape(pieces, pieces->heights));
    }
    adabco_release(context, reaches);
    adabco_release(context, direction);
    return ADABCO_OK;
}

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoLossTraits *traits) {
    Pieces *pieces = state;
    Sequence *sequence = &pieces->sequence;
    AdabcoConstants *constants = &traits->constants;
    ADABCO_TRY(pieces->given.rows ? take_slopes(context, pieces) : draw_slopes(context, pieces));
    ADABCO_TRY(sequence_create(context, sequence, POINT_CENTER));
    pieces->heights = adabco_doubles(context, pieces->count);
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(bound_loss(context, pieces, 1, &constants->loss_bound));
    if (pieces->given.rows) {
        ADABCO_TRY(bound_loss(context, pieces, -1, &constants->loss_bound));
    }
    for (size_t k = 0; k < pieces->count; k++) {
        const double length = adabco_norm(sequence->dim, pieces->slopes + k * sequence->dim);
        constants->lipschitz = fmax(constants->lipschitz, length);
    }
    constants->declared = ADABCO_LOSS_BOUND | ADABCO_LIPSCHITZ;
    if (pieces->temperature > 0) {
        /* The Hessian is a covariance of the slopes, over the temperature. */
        constants->smoothness = constants->lipschitz * constants->lipschitz / pieces->temperature;
        constants->declared |= ADABCO_SMOOTHNESS;
        constants->properties = ADABCO_EXTENDS;
    }
    if (pieces->given.rows) {
        sequence_declare(sequence, traits);
        return ADABCO_OK;
    }
    return sequence_declare_centered(context, sequence, traits);
}

static AdabcoStatus open_pieces(AdabcoContext *context, void *state, AdabcoLossHints *hints) {
    const AdabcoTable *given = &((const Pieces *)state)->given;
    ADABCO_TRY(sequence_open(context, state, hints));
    hints->dim = given->rows ? given->columns : hints->dim;
    return ADABCO_OK;
}

static AdabcoStatus value(AdabcoContext *context, void *state, const double *x, double *result) {
    (void)context;
    const Pieces *pieces = state;
    measure(pieces, x, pieces->sequence.point, pieces->heights);
    *result = pieces->sequence.weight * shape(pieces, pieces->heights);
    return ADABCO_OK;
}

static AdabcoStatus gradient(AdabcoContext *context, void *state, const double *x, double *out) {
    (void)context;
    const Pieces *pieces = state;
    const Sequence *sequence = &pieces->sequence;
    const double *slope = out;
    measure(pieces, x, sequence->point, pieces->heights);
    if (pieces->temperature > 0) {
        soften(pieces->count, pieces->heights, pieces->temperature, pieces->heights);
        combine(pieces, 0, pieces->heights, out);
    } else {
        slope = pieces->slopes + highest(pieces->count, pieces->heights) * sequence->dim;
    }
    adabco_scale(sequence->dim, sequence->weight, slope, out);
    return ADABCO_OK;
}

static AdabcoStatus minimize(AdabcoContext *context, void *state, double *x, double *gap,
                             bool *solved) {
    const Pieces *pieces = state;
    if (pieces->given.rows || pieces->sequence.positions > 1) {
        return ADABCO_OK;
    }
    memcpy(x, pieces->sequence.first.values, pieces->sequence.dim * sizeof *x);
    *gap = 0;
    return body_contains(context, x, solved);
}

static AdabcoStatus prepare_total(AdabcoContext *context, Pieces *pieces) {
    Sequence *sequence = &pieces->sequence;
    const size_t count = pieces->count;
    ADABCO_TRY(sequence_weigh(context, sequence));
    pieces->shifts = adabco_doubles(context, sequence->positions * count);
    pieces->products = adabco_doubles(context, count);
    pieces->nudges = adabco_doubles(context, count);
    pieces->own_shares = adabco_doubles(context, count);
    pieces->shares = adabco_doubles(context, count);
    pieces->pivots = adabco_doubles(context, count);
    pieces->core = adabco_doubles(context, count * count);
    pieces->vectors = adabco_doubles(context, count * sequence->dim);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t j = 0; j < sequence->positions; j++) {
        sequence_move(sequence, j);
        measure(pieces, pieces->vectors, sequence->point, pieces->shifts + j * count);
    }
    return ADABCO_OK;
}

/* The core is a graph's Laplacian, held as the weights of the edges (k, l > k). Eliminating a node
 * joins its neighbours, with no subtraction, so each pivot is accurate however uneven the weights.
 * Pieces that are far from the top contribute nothing. */
static AdabcoMatrix factor_core(const Pieces *pieces) {
    const size_t count = pieces->count;
    size_t rank = 0;
    for (size_t k = 0; k + 1 < count; k++) {
        double *edges = pieces->core + k * count;
        const double pivot = adabco_sum(count - k - 1, edges + k + 1);
        if (pivot < 1e-30 * pieces->sequence.mass) {
            continue;
        }
        for (size_t l = k + 1; l < count; l++) {
            double *later = pieces->core + l * count + l + 1;
            adabco_add_scaled(count - l - 1, later, edges[l] / pivot, edges + l + 1, later);
        }
        adabco_scale(count, -1 / pivot, edges, edges);
        edges[k] = 1;
        combine(pieces, k, edges, pieces->vectors + rank * pieces->sequence.dim);
        pieces->pivots[rank++] = pivot;
    }
    return (AdabcoMatrix){.rank = rank, .vectors = pieces->vectors, .weights = pieces->pivots};
}

/* Any shares that are not negative and sum to 1 give a minorant of the maximum. */
static void nudge_shares(size_t count, const double *nudges, double temperature, double *shares) {
    const double mean = adabco_dot(count, shares, nudges);
    for (size_t k = 0; k < count; k++) {
        shares[k] *= fmax(1 + (nudges[k] - mean) / temperature, 1e-100);
    }
    adabco_scale(count, 1 / adabco_sum(count, shares), shares, shares);
}

static void add_position(const Pieces *pieces, size_t position, double temperature,
                         AdabcoTotal *out) {
    const size_t count = pieces->count;
    const double mass = pieces->sequence.masses[position];
    double *heights = pieces->heights;
    double *shares = pieces->own_shares;
    adabco_add_scaled(count, pieces->products, 1, pieces->shifts + position * count, heights);
    const double soft = soften(count, heights, temperature, shares);
    const bool smooth = pieces->temperature > 0;
    if (out->nudge && !smooth) {
        nudge_shares(count, pieces->nudges, temperature, shares);
    }
    out->value += mass * (smooth ? soft : heights[highest(count, heights)]);
    out->minorant += mass * (smooth ? soft : adabco_dot(count, shares, heights));
    adabco_add_scaled(count, pieces->shares, mass, shares, pieces->shares);
    for (size_t k = 0; k + 1 < count; k++) {
        double *edges = pieces->core + k * count + k + 1;
        adabco_add_scaled(count - k - 1, edges, mass * shares[k], shares + k + 1, edges);
    }
}

static AdabcoStatus total(AdabcoContext *context, void *state, const double *x, double smoothing,
                          AdabcoTotal *out) {
    Pieces *pieces = state;
    const Sequence *sequence = &pieces->sequence;
    const size_t count = pieces->count;
    if (!pieces->shifts) {
        ADABCO_TRY(prepare_total(context, pieces));
    }
    for (size_t k = 0; k < count; k++) {
        const double *slope = pieces->slopes + k * sequence->dim;
        pieces->products[k] = adabco_dot(sequence->dim, slope, x);
        pieces->nudges[k] = out->nudge ? adabco_dot(sequence->dim, slope, out->nudge) : 0;
    }
    memset(pieces->shares, 0, count * sizeof(double));
    memset(pieces->core, 0, count * count * sizeof(double));
    out->value = out->minorant = 0;
    const double temperature =
        pieces->temperature > 0 ? pieces->temperature : smoothing / sequence->mass;
    for (size_t j = 0; j < sequence->positions; j++) {
        add_position(pieces, j, temperature, out);
    }
    combine(pieces, 0, pieces->shares, out->gradient);
    out->hessian = factor_core(pieces);
    out->hessian.scale = 1 / temperature;
    return ADABCO_OK;
}

/* clang-format off */
#define PIECE_PARAMETERS                                                                           \
    CENTER_PARAMETER,                                                                              \
    {"pieces", ADABCO_COUNT, offsetof(Pieces, count), "auto", "[2, 1000]", NULL,                   \
     "how many pieces there are (auto: 8)"},                                                       \
    {"slopes", ADABCO_TABLE, offsetof(Pieces, given), NULL, NULL, NULL,                            \
     "the rows a_k, in place of seeded unit vectors; c is then 0 by default"},                     \
    {"offsets", ADABCO_VECTOR, offsetof(Pieces, offsets), NULL, NULL, NULL,                        \
     "b_k, one for each row of the slopes"},                                                       \
    SEQUENCE_PARAMETERS

#define PIECE_OPERATIONS                                                                           \
    .open = open_pieces, .create = create, .value = value, .begin = sequence_begin,                \
    .gradient = gradient, .least = sequence_least_is_zero, .minimize = minimize, .total = total,   \
    .account = sequence_account
/* clang-format on */

static const AdabcoParameter hard_parameters[] = {PIECE_PARAMETERS, {0}};

static const AdabcoParameter soft_parameters[] = {
    {"temperature", ADABCO_REAL, offsetof(Pieces, temperature), "0.1", "[1e-6, 1e6]", NULL,
     "the width over which one piece gives way to the next"},
    PIECE_PARAMETERS,
    {0}};

const AdabcoLoss max_affine_loss = {.module = {"max-affine", "the largest of a_k . (x - c) + b_k",
                                               hard_parameters, sizeof(Pieces),
                                               .visit = sequence_visit},
                                    PIECE_OPERATIONS};

const AdabcoLoss log_sum_exp_loss = {.module = {"log-sum-exp", "max-affine with a soft maximum",
                                                soft_parameters, sizeof(Pieces),
                                                .visit = sequence_visit},
                                     PIECE_OPERATIONS};
