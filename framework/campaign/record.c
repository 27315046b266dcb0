#include "campaign/record.h"

#include "archive/checkpoint.h"
#include "core/clock.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

/* Commits are this far apart, or further on a slow disk. */
static const double COMMIT_SECONDS = 1, COMMIT_SHARE = 0.01;

static bool writing(const Recorder *recorder) {
    return recorder->leading && !recorder->troubled;
}

static void check(Recorder *recorder, AdabcoStatus status) {
    recorder->troubled |= status != ADABCO_OK;
}

static void set(Recorder *recorder, Field field, const void *value) {
    if (writing(recorder)) {
        check(recorder, writer_set(&recorder->context, &recorder->writer, field, value));
    }
}

bool record_begin(Recorder *recorder, const RunPlace *place, void *state) {
    AdabcoContext *context = &recorder->context;
    if (!writing(recorder)) {
        return false;
    }
    recorder->seconds = 0;
    check(recorder, writer_begin(context, &recorder->writer, place));
    for (Field k = 0; k < (Field)TIMED_PHASES; k++) {
        double seconds = NAN;
        check(recorder,
              writer_field(context, &recorder->writer, FIELD_SECONDS_SETUP + k, &seconds));
        recorder->earlier_seconds[k] = isnan(seconds) ? 0 : seconds;
    }
    return state && checkpoint_load(&recorder->writer, state);
}

void record_changes(Recorder *recorder, uint64_t round, const char *changes, bool started) {
    Writer *writer = &recorder->writer;
    char text[ARCHIVE_CHANGES_SIZE + 1] = {0};
    if (!writing(recorder)) {
        return;
    }
    check(recorder, writer_field(&recorder->context, writer, FIELD_CHANGES, text));
    const size_t length = strlen(text);
    if (changes[0] && !strstr(text, changes)) {
        snprintf(text + length, sizeof text - length, "%sfrom round %" PRIu64 ": %s",
                 length ? "\n" : "", round + 1, changes);
        set(recorder, FIELD_CHANGES, text);
    }
    if (writing(recorder) && started && (text[0] || writer->place->shape.checkpoint_bytes == 0)) {
        check(recorder, checkpoint_rewind(&recorder->context, writer));
    }
}

void record_row(Recorder *recorder, const Row *row) {
    if (writing(recorder)) {
        const double start = clock_seconds();
        check(recorder, writer_append(&recorder->context, &recorder->writer, row));
        recorder->seconds += clock_seconds() - start;
    }
}

void record_comparator(Recorder *recorder, const Experiment *experiment) {
    if (experiment_facts(experiment)->has_regret) {
        double gap = NAN;
        set(recorder, FIELD_COMPARATOR, experiment_comparator(experiment, &gap));
        set(recorder, FIELD_COMPARATOR_GAP, &gap);
    }
}

static void record_seconds(Recorder *recorder, const Experiment *experiment) {
    const ExperimentSeconds spent = experiment_seconds(experiment);
    const double seconds[TIMED_PHASES] = {spent.setup, spent.comparator, spent.rounds, spent.factor,
                                          recorder->seconds};
    for (Field k = 0; k < (Field)TIMED_PHASES; k++) {
        const double total = recorder->earlier_seconds[k] + seconds[k];
        set(recorder, FIELD_SECONDS_SETUP + k, &total);
    }
}

void record_commit(Recorder *recorder, const Experiment *experiment) {
    const double start = clock_seconds();
    if (experiment) {
        record_seconds(recorder, experiment);
    }
    if (writing(recorder)) {
        check(recorder, writer_commit(&recorder->context, &recorder->writer));
    }
    const double spent = clock_seconds() - start;
    recorder->seconds += spent;
    recorder->next_commit = start + fmax(COMMIT_SECONDS, spent / COMMIT_SHARE);
}

void record_checkpoint(Recorder *recorder, const Experiment *experiment, const void *state) {
    record_commit(recorder, experiment);
    if (writing(recorder)) {
        const double start = clock_seconds();
        check(recorder, checkpoint_save(&recorder->context, &recorder->writer, state));
        recorder->seconds += clock_seconds() - start;
    }
}

void record_end(Recorder *recorder, const Experiment *experiment, RunStatus status,
                const char *message) {
    if (message) {
        char text[ADABCO_MESSAGE_SIZE] = {0};
        snprintf(text, sizeof text, "%s", message);
        set(recorder, FIELD_MESSAGE, text);
    }
    if (status == RUN_FINISHED && experiment_facts(experiment)->has_mean_iterate) {
        set(recorder, FIELD_MEAN_ITERATE, experiment_mean_iterate(experiment));
    }
    record_seconds(recorder, experiment);
    if (writing(recorder)) {
        check(recorder, writer_end(&recorder->context, &recorder->writer, status));
    }
}
