/* |x - c|_1 */
#include "sequence.h"

#include <string.h>

typedef struct {
    Sequence sequence;
    double *curvatures; /* of the total loss */
} Absolute;

typedef struct {
    double value, mass;
} Sample;

ADABCO_KERNEL static double distance(size_t dim, const double *x, const double *center) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < dim; i++) {
        sum += fabs(x[i] - center[i]);
    }
    return sum;
}

static AdabcoStatus create(AdabcoContext *context, void *state, AdabcoLossTraits *traits) {
    Sequence *sequence = state;
    AdabcoConstants *constants = &traits->constants;
    ADABCO_TRY(sequence_create(context, sequence, POINT_CENTER));
    for (size_t k = 0; k < sequence->anchors; k++) {
        double bound = 0;
        ADABCO_TRY(adabco_body_farthest_l1(context, sequence_anchor(sequence, k), &bound));
        constants->loss_bound = fmax(constants->loss_bound, bound);
    }
    constants->lipschitz = sqrt((double)sequence->dim);
    constants->declared = ADABCO_LOSS_BOUND | ADABCO_LIPSCHITZ;
    constants->properties = ADABCO_SEPARABLE;
    return sequence_declare_centered(context, sequence, traits);
}

static AdabcoStatus value(AdabcoContext *context, void *state, const double *x, double *result) {
    (void)context;
    const Sequence *sequence = state;
    *result = sequence->weight * distance(sequence->dim, x, sequence->point);
    return ADABCO_OK;
}

static AdabcoStatus gradient(AdabcoContext *context, void *state, const double *x, double *out) {
    (void)context;
    const Sequence *sequence = state;
    for (size_t i = 0; i < sequence->dim; i++) {
        out[i] = sequence->weight * ((x[i] > sequence->point[i]) - (x[i] < sequence->point[i]));
    }
    return ADABCO_OK;
}

/* Moves the samples below `pivot`, or with `ties` up to it, to the front. Returns their number and
 * adds up their mass. */
static size_t partition(Sample *samples, size_t count, double pivot, bool ties, double *mass) {
    size_t front = 0;
    for (size_t j = 0; j < count; j++) {
        const Sample sample = samples[j];
        const bool low = ties ? sample.value <= pivot : sample.value < pivot;
        samples[j] = samples[front];
        samples[front] = sample;
        front += low;
        *mass += low * sample.mass;
    }
    return front;
}

/* The least value with at least `wanted` mass at or below it. Reorders the samples. */
static double quantile(Sample *samples, size_t count, double wanted) {
    for (;;) {
        const double pivot = samples[count / 2].value;
        double mass = 0;
        size_t passed = partition(samples, count, pivot, false, &mass);
        if (passed > 0 && mass >= wanted) {
            count = passed;
            continue;
        }
        passed += partition(samples + passed, count - passed, pivot, true, &mass);
        if (mass >= wanted || passed == count) {
            return pivot;
        }
        samples += passed;
        count -= passed;
        wanted -= mass;
    }
}

/* Each coordinate's weighted median: the minimiser over all of space. */
static AdabcoStatus medians(AdabcoContext *context, Sequence *sequence, double *x) {
    const size_t count = sequence->positions;
    ADABCO_TRY(sequence_weigh(context, sequence));
    Sample *samples = adabco_allocate(context, count, sizeof *samples);
    Mixture *mixtures = adabco_allocate(context, count, sizeof *mixtures);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t j = 0; j < count; j++) {
        mixtures[j] = sequence_mixture(sequence, j);
    }
    for (size_t i = 0; i < sequence->dim; i++) {
        for (size_t j = 0; j < count; j++) {
            const double from = mixtures[j].from[i];
            const double entry = from + mixtures[j].fraction * (mixtures[j].to[i] - from);
            samples[j] = (Sample){entry, sequence->masses[j]};
        }
        x[i] = quantile(samples, count, sequence->mass / 2);
    }
    adabco_release(context, samples);
    adabco_release(context, mixtures);
    return ADABCO_OK;
}

static AdabcoStatus minimize(AdabcoContext *context, void *state, double *x, double *gap,
                             bool *solved) {
    *gap = 0;
    ADABCO_TRY(medians(context, state, x));
    return confine_separable(context, x, solved);
}

/* Adds the current position's part of the total. */
ADABCO_KERNEL static void add_position(const Absolute *absolute, const double *x, double width,
                                       AdabcoTotal *out) {
    const Sequence *sequence = &absolute->sequence;
    const double mass = sequence->masses[sequence->position];
    const double *center = sequence->point;
    const double *nudge = out->nudge ? out->nudge : x;
    const double nudged = out->nudge != NULL;
    double *slopes = out->gradient;
    double *curvatures = absolute->curvatures;
    double sum = 0;
    double minorant = 0;
#pragma omp simd reduction(+ : sum, minorant)
    for (size_t i = 0; i < sequence->dim; i++) {
        const double r = x[i] - center[i];
        const RoundedKink kink = round_kink(r, nudged * nudge[i], width);
        sum += fabs(r);
        minorant += kink.slope * r;
        slopes[i] += mass * kink.slope;
        curvatures[i] += mass * kink.curvature;
    }
    out->value += mass * sum;
    out->minorant += mass * minorant;
}

static AdabcoStatus total(AdabcoContext *context, void *state, const double *x, double smoothing,
                          AdabcoTotal *out) {
    Absolute *absolute = state;
    Sequence *sequence = &absolute->sequence;
    ADABCO_TRY(sequence_weigh(context, sequence));
    if (!absolute->curvatures) {
        absolute->curvatures = adabco_doubles(context, sequence->dim);
        ADABCO_TRY(adabco_allocated(context));
    }
    memset(out->gradient, 0, sequence->dim * sizeof(double));
    memset(absolute->curvatures, 0, sequence->dim * sizeof(double));
    out->value = out->minorant = 0;
    for (size_t j = 0; j < sequence->positions; j++) {
        sequence_move(sequence, j);
        add_position(absolute, x, smoothing / (sequence->mass * (double)sequence->dim), out);
    }
    out->hessian = (AdabcoMatrix){.scale = 1, .diagonal = absolute->curvatures};
    return ADABCO_OK;
}

static const AdabcoParameter parameters[] = {CENTER_PARAMETER, SEQUENCE_PARAMETERS, {0}};

const AdabcoLoss absolute_loss = {
    .module = {"absolute", "|x - c|_1", parameters, sizeof(Absolute), .visit = sequence_visit},
    .open = sequence_open,
    .create = create,
    .value = value,
    .begin = sequence_begin,
    .gradient = gradient,
    .least = sequence_least_is_zero,
    .minimize = minimize,
    .total = total,
    .account = sequence_account};
