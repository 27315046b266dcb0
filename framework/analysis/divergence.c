#include "analysis/divergence.h"

#include "core/group.h"

#include <inttypes.h>
#include <math.h>

/* Relative to the loss: a little more than a long sum's rounding error. */
static const double DISTURBANCE = 1e-13;

/* The second replay may drift this much less than the archive. */
static const double REPLAY_SHARE = 1e-3;

static double largest_difference(size_t count, const double *a, const double *b) {
    double largest = 0;
    for (size_t i = 0; i < count; i++) {
        largest = fmax(largest, fabs(a[i] - b[i]));
    }
    return largest;
}

static AdabcoStatus play_disturbed(Problem *twin, const ExperimentFacts *facts, const RowPair *pair,
                                   Row *row) {
    Experiment *experiment = NULL;
    ADABCO_TRY(group_agree(&twin->context, experiment_create(twin, &experiment)));
    ADABCO_TRY(experiment_match_columns(experiment, facts));
    twin->loss_settings.noise += DISTURBANCE * pair->loss_scale;
    twin->loss_settings.scale *= 1 - DISTURBANCE; /* gradients get no noise */
    for (bool ready = false; !ready;) {
        ADABCO_TRY(experiment_prepare(experiment, twin->context.rounds, &ready));
    }
    return experiment_play(experiment, pair->recomputed->round, row);
}

bool divergence_is_harmless(const Problem *problem, const ExperimentFacts *facts,
                            const RowPair *pair, Field field, double tolerance) {
    const double iterate =
        largest_difference(facts->dim, pair->stored[FIELD_X], pair->recomputed->x);
    const double played =
        largest_difference(facts->dim, pair->stored[FIELD_Y], pair->recomputed->y);
    /* Neither point drifts far without the other. */
    const double far = tolerance * pair->point_scale;
    if (played == 0 ||
        (fmax(iterate, played) > far && fmin(iterate, played) < REPLAY_SHARE * far)) {
        return false;
    }
    double numbers[2];
    const size_t width = field_width(facts, field);
    const double *recomputed = row_entry(pair->recomputed, field, &numbers[0]);
    const double drift = largest_difference(width, pair->stored[field], recomputed);
    Problem twin;
    Row row;
    const bool harmless =
        problem_open(&twin, problem->job, problem->context.group, NULL, true) == ADABCO_OK &&
        play_disturbed(&twin, facts, pair, &row) == ADABCO_OK &&
        largest_difference(width, row_entry(&row, field, &numbers[1]), recomputed) >
            REPLAY_SHARE * drift;
    problem_close(&twin);
    return harmless;
}

static AdabcoStatus refuse(AdabcoContext *context, const RowPair *pair, const char *name,
                           const char *fault) {
    return adabco_fail(context, "%s of round %" PRIu64 " %s", name, pair->recomputed->round, fault);
}

static AdabcoStatus check_finite(AdabcoContext *context, const ExperimentFacts *facts,
                                 const RowPair *pair) {
    for (Field field = 0; field < COLUMN_COUNT; field++) {
        double number = 0;
        const double *recomputed = row_entry(pair->recomputed, field, &number);
        for (size_t i = field_width(facts, field); i-- > 0;) {
            if (isfinite(recomputed[i]) && !isfinite(pair->stored[field][i])) {
                return refuse(context, pair, field_name(facts, field), "is not a finite number");
            }
        }
    }
    return ADABCO_OK;
}

/* The noise and the comparators' losses do not depend on the plays, unless the loss reacts. */
static AdabcoStatus check_differences(AdabcoContext *context, const ExperimentFacts *facts,
                                      const RowPair *pair, double tolerance) {
    const Row *row = pair->recomputed;
    const double noise = *pair->stored[FIELD_FEEDBACK] - *pair->stored[FIELD_LOSS];
    if (fabs(noise - (row->feedback - row->loss)) > tolerance * pair->loss_scale) {
        return refuse(context, pair, "feedback", "is not its loss plus its noise");
    }
    for (Field field = FIELD_REGRET; !facts->reactive && field <= FIELD_DYNAMIC_REGRET; field++) {
        double number = 0;
        const double best = row->cumulative_loss - *(const double *)row_entry(row, field, &number);
        if (field_width(facts, field) &&
            fabs(*pair->stored[FIELD_CUMULATIVE_LOSS] - *pair->stored[field] - best) >
                tolerance * pair->total_scale) {
            return refuse(context, pair, field_name(facts, field),
                          "does not agree with its cumulative_loss");
        }
    }
    return ADABCO_OK;
}

AdabcoStatus divergence_check_row(AdabcoContext *context, Experiment *experiment,
                                  const RowPair *pair, double tolerance) {
    const ExperimentFacts *facts = experiment_facts(experiment);
    ADABCO_TRY(check_finite(context, facts, pair));
    for (Field field = FIELD_X; field <= FIELD_Y; field++) {
        if (!(adabco_body_gauge(context, pair->stored[field]) <= 1 + fmax(tolerance, 1e-7))) {
            return refuse(context, pair, field_name(facts, field), "is outside the body");
        }
    }
    /* A row's loss is not that of its y if the round played two points, or if the loss has moved on
     * since. The recomputed row shows whether that is so. */
    const double allowed = tolerance * pair->loss_scale;
    double own = NAN, stored = NAN;
    if (!facts->reactive) {
        ADABCO_TRY(experiment_loss(experiment, pair->recomputed->y, &own));
        ADABCO_TRY(experiment_loss(experiment, pair->stored[FIELD_Y], &stored));
    }
    if (own == pair->recomputed->loss && fabs(stored - *pair->stored[FIELD_LOSS]) > allowed) {
        return refuse(context, pair, "loss", "is not the loss at its y");
    }
    return check_differences(context, facts, pair, tolerance);
}
