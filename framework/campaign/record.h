/* A team leader's account of its runs in the archive. After a failure to write, it keeps the
 * message and writes no more rows, so that the team can come to a stop in step. */
#ifndef CAMPAIGN_RECORD_H
#define CAMPAIGN_RECORD_H

#include "archive/writer.h"
#include "run/experiment.h"

enum { TIMED_PHASES = FIELD_SECONDS_ARCHIVE - FIELD_SECONDS_SETUP + 1 };

typedef struct {
    AdabcoContext context; /* holds the writer's memory and the message */
    Writer writer;
    bool leading;  /* else every call does nothing */
    bool troubled; /* a write has failed */
    double next_commit;

    double earlier_seconds[TIMED_PHASES]; /* of the current run, before this call */
    double seconds;                       /* spent here on it since */
} Recorder;

/* Makes a run the current one. Returns whether `state`, which may be NULL, got its checkpoint. */
bool record_begin(Recorder *recorder, const RunPlace *place, void *state);

/* Notes how this process differs from the one that created the archive, if `changes` is not empty,
 * and drops earlier rows that this one may not repeat. */
void record_changes(Recorder *recorder, uint64_t round, const char *changes, bool started);

void record_row(Recorder *recorder, const Row *row);
void record_comparator(Recorder *recorder, const Experiment *experiment);
void record_checkpoint(Recorder *recorder, const Experiment *experiment, const void *state);

/* `message` is NULL unless the run failed. */
void record_end(Recorder *recorder, const Experiment *experiment, RunStatus status,
                const char *message);

/* Counts the rows and runs so far. `experiment` is NULL between runs. */
void record_commit(Recorder *recorder, const Experiment *experiment);

#endif
