/* A stored run, and its numbers by name. */
#ifndef ANALYSIS_RUNS_H
#define ANALYSIS_RUNS_H

#include "archive/reader.h"

typedef struct {
    Archive *archive;
    const char *path; /* of the archive */
    ArchiveRun stored;
    uint64_t seed;
    size_t draw; /* the place of its seed and replicate among those of the study */
} Run;

/* The run's column of one number a row with this name, else FIELD_COUNT, which no run has. */
Field run_field(const Run *run, const char *name);

/* Whether the run has the field. A bound that is no certificate counts as absent. */
bool run_has(const Run *run, Field field);

/* A single-number field, or a column's last valid row. NaN if the run lacks it or has no row. */
AdabcoStatus run_last(AdabcoContext *context, const Run *run, Field field, double *number);

/* The round of the last valid row, or 0. */
AdabcoStatus run_last_round(AdabcoContext *context, const Run *run, double *round);

/* One entry of a field that the run has. */
AdabcoStatus run_entry(AdabcoContext *context, const Run *run, Field field, uint64_t row,
                       double *values);

/* All valid rows of a column that the run has, in the context's memory. */
AdabcoStatus run_column(AdabcoContext *context, const Run *run, Field field, double **values);

#endif
