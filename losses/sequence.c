#include "sequence.h"

#include "seeded_points.h"

#include <string.h>

enum { MOST_KEPT_ANCHORS = 256 };
enum { DECLARE_EACH_ROUND, DECLARE_MAXIMUM };

/* Unless the job says otherwise, the anchors take at most this many numbers, or five vectors. */
static const uint64_t ANCHOR_NUMBERS = (uint64_t)1 << 22;

const char *const sequence_times[] = {"fixed",    "independent", "switching",
                                      "drifting", "bursts",      NULL};
const char *const sequence_declarations[] = {"each-round", "maximum", NULL};

static uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static uint64_t divide_up(uint64_t a, uint64_t b) {
    return a > b ? (a - 1) / b + 1 : 1;
}

static void default_count(uint64_t *value, uint64_t fallback) {
    *value = *value ? *value : fallback;
}

static void default_real(double *value, double fallback) {
    *value = isnan(*value) ? fallback : *value;
}

static void resolve_keys(Sequence *sequence, uint64_t rounds) {
    sequence->anchors = sequence->positions = 1;
    if (sequence->time == TIME_FIXED) {
        return;
    }
    if (sequence->time == TIME_BURSTS) {
        default_count(&sequence->period, divide_up(rounds, 10));
        default_real(&sequence->height, 100);
        default_real(&sequence->share, 0.05);
        return;
    }
    const bool independent = sequence->time == TIME_INDEPENDENT;
    const uint64_t room = ANCHOR_NUMBERS / sequence->dim;
    default_count(&sequence->points, room < 5 ? 5 : smaller(room, independent ? 256 : 16));
    default_real(&sequence->spread, independent ? 0.5 : 1);
    sequence->anchors = sequence->positions = sequence->points;
    if (independent) {
        return;
    }
    default_count(&sequence->period, divide_up(rounds, 4));
    const uint64_t legs = divide_up(rounds, sequence->period);
    sequence->anchors = sequence->positions = smaller(sequence->points, legs);
    if (sequence->time == TIME_DRIFTING) {
        default_count(&sequence->steps, 100);
        sequence->steps = smaller(sequence->steps, sequence->period);
        sequence->anchors = smaller(sequence->points, legs + 1);
        sequence->positions *= sequence->steps;
    }
}

static AdabcoStatus draw_points(AdabcoContext *context, PointKind kind, size_t first, size_t count,
                                double *out) {
    for (size_t k = 0; kind == POINT_VECTOR && k < count; k++) {
        seeded_direction(context, "loss points", first + k, out + k * context->body->dim);
    }
    return kind == POINT_VECTOR ? ADABCO_OK : seeded_points(context, first, count, out);
}

/* The instances of lower bounds, such as Shamir's (2013). An archived job gives the point too. */
static AdabcoStatus draw_signs(AdabcoContext *context, Sequence *sequence, const char *key) {
    if (!(sequence->signs > 0)) {
        return sequence->decay == 0 ? ADABCO_OK
                                    : adabco_reject(context, "loss.decay needs loss.signs");
    }
    double *point = adabco_doubles(context, sequence->dim);
    ADABCO_TRY(adabco_allocated(context));
    const double size = sequence->signs * pow((double)context->rounds, -sequence->decay);
    AdabcoRandom random;
    adabco_random_start(&random, context->seed, context->replicate, "loss signs");
    const AdabcoVector given = sequence->first;
    for (size_t i = 0; i < sequence->dim; i++) {
        point[i] = adabco_uniform(&random, i) < 0.5 ? -size : size;
        if (given.count &&
            (given.count != sequence->dim || fabs(given.values[i] - point[i]) > 1e-12 * size)) {
            return adabco_reject(context, "give loss.signs or loss.%s, not both", key);
        }
    }
    sequence->first = (AdabcoVector){sequence->dim, point};
    return ADABCO_OK;
}

static AdabcoStatus draw_later_anchors(AdabcoContext *context, Sequence *sequence, PointKind kind) {
    const size_t dim = sequence->dim;
    const double *first = sequence->first.values;
    sequence->later = adabco_doubles(context, (sequence->anchors - 1) * dim);
    sequence->mixture = adabco_doubles(context, sequence->time == TIME_DRIFTING ? dim : 0);
    ADABCO_TRY(adabco_allocated(context));
    const double length = kind == POINT_VECTOR ? adabco_norm(dim, first) : 1;
    ADABCO_TRY(draw_points(context, kind, 1, sequence->anchors - 1, sequence->later));
    for (size_t k = 1; k < sequence->anchors; k++) {
        double *anchor = sequence->later + (k - 1) * dim;
        adabco_scale(dim, length * sequence->spread, anchor, anchor);
        adabco_add_scaled(dim, anchor, 1 - sequence->spread, first, anchor);
    }
    return ADABCO_OK;
}

AdabcoStatus sequence_open(AdabcoContext *context, void *state, AdabcoLossHints *hints) {
    (void)context;
    hints->dim = ((const Sequence *)state)->first.count;
    return ADABCO_OK;
}

AdabcoStatus sequence_create(AdabcoContext *context, Sequence *sequence, PointKind kind) {
    sequence->dim = context->body->dim;
    const char *key = kind == POINT_CENTER ? "center" : "vector";
    ADABCO_TRY(draw_signs(context, sequence, key));
    if (sequence->first.count == 0) {
        double *first = adabco_doubles(context, sequence->dim);
        ADABCO_TRY(adabco_allocated(context));
        ADABCO_TRY(draw_points(context, kind, 0, 1, first));
        sequence->first = (AdabcoVector){sequence->dim, first};
    }
    ADABCO_TRY(fit_vector(context, key, &sequence->first));
    resolve_keys(sequence, context->rounds);
    adabco_random_start(&sequence->random, context->seed, context->replicate, "loss schedule");
    sequence->point = sequence->first.values;
    sequence->weight = 1;
    return draw_later_anchors(context, sequence, kind);
}

void sequence_declare(Sequence *sequence, AdabcoLossTraits *traits) {
    AdabcoConstants *constants = &traits->constants;
    constants->loss_bound *= ROUNDING_MARGIN;
    traits->fixed = sequence->time == TIME_FIXED;
    if (sequence->time != TIME_BURSTS) {
        return;
    }
    if (sequence->declare == DECLARE_EACH_ROUND) {
        constants->varying = constants->declared & ~(unsigned)ADABCO_LOSS_BOUND;
        if (constants->smoothness == 0) {
            constants->varying &= ~(unsigned)ADABCO_SMOOTHNESS;
        }
    } else { /* H is then only a bound */
        constants->properties &= ~(unsigned)ADABCO_QUADRATIC;
    }
    sequence->unit = *constants;
    constants->strong_convexity /= sequence->height;
    if (constants->curvature_matrix) {
        sequence->quiet_form = sequence->matrix;
        sequence->quiet_form.scale /= sequence->height;
        constants->curvature_matrix = &sequence->quiet_form;
    }
}

bool sequence_moves(const Sequence *sequence) {
    return sequence->time != TIME_FIXED && sequence->time != TIME_BURSTS;
}

AdabcoStatus sequence_declare_centered(AdabcoContext *context, Sequence *sequence,
                                       AdabcoLossTraits *traits) {
    sequence_declare(sequence, traits);
    if (!sequence_moves(sequence)) {
        return ADABCO_OK;
    }
    /* Every position mixes the first anchor with points of the body. */
    ADABCO_TRY(body_contains(context, sequence->first.values, &traits->moving));
    if (!traits->moving) {
        return ADABCO_OK;
    }
    const size_t kept = sequence->anchors <= MOST_KEPT_ANCHORS ? sequence->anchors : 0;
    sequence->distances = kept ? adabco_doubles(context, kept * kept) : NULL;
    sequence->has_path = true;
    ADABCO_TRY(adabco_allocated(context));
    return adabco_record(context, "path_length",
                         "the Euclidean distance that the optimum has moved so far",
                         &sequence->path.length);
}

const double *sequence_anchor(const Sequence *sequence, size_t index) {
    return index == 0 ? sequence->first.values : sequence->later + (index - 1) * sequence->dim;
}

Mixture sequence_mixture(const Sequence *sequence, size_t position) {
    const size_t steps = sequence->time == TIME_DRIFTING ? sequence->steps : 1;
    const size_t leg = position / steps;
    return (Mixture){sequence_anchor(sequence, leg),
                     sequence_anchor(sequence, (leg + 1) % sequence->anchors),
                     (double)(position % steps) / (double)steps};
}

ADABCO_KERNEL static void mix(size_t dim, const Mixture *mixture, double *restrict out) {
    const double *from = mixture->from;
    const double *to = mixture->to;
    const double fraction = mixture->fraction;
#pragma omp simd
    for (size_t i = 0; i < dim; i++) {
        out[i] = from[i] + fraction * (to[i] - from[i]);
    }
}

void sequence_move(Sequence *sequence, size_t position) {
    if (position == sequence->position) {
        return;
    }
    sequence->position = position;
    if (sequence->time == TIME_DRIFTING) {
        const Mixture mixture = sequence_mixture(sequence, position);
        mix(sequence->dim, &mixture, sequence->mixture);
        sequence->point = sequence->mixture;
    } else {
        sequence->point = sequence_anchor(sequence, position);
    }
}

/* Rounds that share a position and a weight, from the one that was asked about. */
static Stretch stretch_from(Sequence *sequence, uint64_t round) {
    if (sequence->time == TIME_FIXED) {
        return (Stretch){round, UINT64_MAX, 0, 1};
    }
    if (sequence->time == TIME_INDEPENDENT) {
        const double draw = adabco_uniform(&sequence->random, round);
        return (Stretch){round, round, (size_t)(draw * (double)sequence->positions), 1};
    }
    const uint64_t period = sequence->period;
    const uint64_t leg = (round - 1) / period;
    const uint64_t before = leg * period;
    if (sequence->time == TIME_SWITCHING) {
        return (Stretch){round, before + period, leg % sequence->anchors, 1};
    }
    if (sequence->time == TIME_DRIFTING) {
        const uint64_t steps = sequence->steps;
        const uint64_t step = (uint64_t)((__uint128_t)(round - 1 - before) * steps / period);
        const uint64_t end = (uint64_t)(((__uint128_t)(step + 1) * period + steps - 1) / steps);
        return (Stretch){round, before + end, leg % sequence->anchors * steps + step, 1};
    }
    const uint64_t length = smaller((uint64_t)ceil(sequence->share * (double)period), period);
    const double draw = adabco_uniform(&sequence->random, leg);
    const uint64_t wait = before + (uint64_t)(draw * (double)(period - length + 1));
    if (round > wait && round <= wait + length) {
        return (Stretch){round, wait + length, 0, 1};
    }
    return (Stretch){round, round <= wait ? wait : before + period, 0, 1 / sequence->height};
}

AdabcoStatus sequence_begin(AdabcoContext *context, void *state, uint64_t round,
                            AdabcoConstants *constants) {
    (void)context;
    Sequence *sequence = state;
    if (round < sequence->stretch.first || round > sequence->stretch.last) {
        sequence->stretch = stretch_from(sequence, round);
    }
    sequence_move(sequence, sequence->stretch.position);
    const double weight = sequence->weight = sequence->stretch.weight;
    const AdabcoConstants *unit = &sequence->unit;
    if (unit->varying) {
        constants->lipschitz = weight * unit->lipschitz;
        constants->smoothness = weight * unit->smoothness;
        constants->strong_convexity = weight * unit->strong_convexity;
        if (unit->curvature_matrix) {
            constants->smoothness_matrix = weight == 1 ? &sequence->matrix : &sequence->quiet_form;
            constants->curvature_matrix = constants->smoothness_matrix;
        }
    }
    return ADABCO_OK;
}

static double anchor_distance(const Sequence *sequence, size_t from, size_t to) {
    double unkept = 0;
    double *distance =
        sequence->distances ? &sequence->distances[from * sequence->anchors + to] : &unkept;
    if (*distance == 0) {
        *distance = sqrt(adabco_squared_distance(sequence->dim, sequence_anchor(sequence, from),
                                                 sequence_anchor(sequence, to)));
    }
    return *distance;
}

/* A drift takes its positions in turn, so each move is one step of the leg that it starts on. */
AdabcoStatus sequence_account(AdabcoContext *context, void *state, const AdabcoQuery *query) {
    (void)context;
    (void)query;
    Sequence *sequence = state;
    const size_t from = sequence->path.position - 1;
    if (sequence->has_path && sequence->path.position > 0 && from != sequence->position) {
        const bool drifts = sequence->time == TIME_DRIFTING;
        const size_t steps = drifts ? sequence->steps : 1, leg = from / steps;
        const size_t to = drifts ? (leg + 1) % sequence->anchors : sequence->position;
        sequence->path.length += anchor_distance(sequence, leg, to) / (double)steps;
    }
    sequence->path.position = sequence->position + 1;
    return ADABCO_OK;
}

void sequence_visit(void *state, AdabcoSnapshot *snapshot) {
    ADABCO_KEEP(snapshot, ((Sequence *)state)->path);
}

AdabcoStatus sequence_least_is_zero(AdabcoContext *context, void *state, double *value) {
    (void)context;
    (void)state;
    *value = 0;
    return ADABCO_OK;
}

AdabcoStatus sequence_weigh(AdabcoContext *context, Sequence *sequence) {
    if (sequence->masses) {
        return ADABCO_OK;
    }
    sequence->masses = adabco_doubles(context, sequence->positions);
    ADABCO_TRY(adabco_allocated(context));
    for (uint64_t done = 0; done < context->rounds;) {
        const Stretch stretch = stretch_from(sequence, done + 1);
        const uint64_t last = smaller(stretch.last, context->rounds);
        sequence->masses[stretch.position] += stretch.weight * (double)(last - done);
        done = last;
    }
    sequence->mass = adabco_sum(sequence->positions, sequence->masses);
    return ADABCO_OK;
}

AdabcoStatus sequence_mean(AdabcoContext *context, Sequence *sequence, double *mean) {
    ADABCO_TRY(sequence_weigh(context, sequence));
    memset(mean, 0, sequence->dim * sizeof *mean);
    for (size_t j = 0; j < sequence->positions; j++) {
        sequence_move(sequence, j);
        const double part = sequence->masses[j] / sequence->mass;
        adabco_add_scaled(sequence->dim, mean, part, sequence->point, mean);
    }
    return ADABCO_OK;
}
