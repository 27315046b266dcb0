/* The configurations of one or more archives, and the keys that tell them apart. Opening a study
 * loads no plugin and runs no program. */
#ifndef ANALYSIS_STUDY_H
#define ANALYSIS_STUDY_H

#include "archive/reader.h"
#include "job/entries.h"

/* One point of a sweep, with its replicates. */
typedef struct {
    Archive *archive;
    const char *path;
    uint64_t index; /* within its archive */
    uint64_t first_run, runs;
    Entries given;    /* as the user wrote them */
    Entries resolved; /* with the first run's defaults */
    ExperimentFacts facts;
} Configuration;

typedef struct {
    AdabcoWords paths;
    AdabcoWords conditions; /* KEY=VALUE; several for one key are alternatives */
    bool one_run;
    uint64_t run;
} Selection;

/* Refuses a run that the archive does not have. */
AdabcoStatus selection_check(AdabcoContext *context, const Selection *selection, const char *path,
                             const ArchiveHeader *header);

typedef struct {
    Archive **archives;
    const char *const *paths;
    size_t archive_count;
    Configuration *configurations;
    size_t count;
    Entries swept;   /* names only; a swept section gives each of its keys */
    Entries varying; /* names only: keys that were given, and differ between the configurations */
} Study;

/* It lives in the context's memory, and is not empty. Close it whatever the outcome. */
AdabcoStatus study_open(AdabcoContext *context, const Selection *selection, Study *study);
void study_close(Study *study);

/* The value that was given, else the default, else "". */
const char *configuration_value(const Configuration *configuration, const char *key);

/* Whether the key's value belongs in the configuration's name. A default may follow from other
 * keys, so only given values do, and kinds, which follow from nothing. */
bool configuration_is_named_by(const Configuration *configuration, const char *key);

/* Visits a configuration's runs in order. The context's memory lasts for one visit. */
typedef AdabcoStatus RunVisitor(AdabcoContext *context, const Configuration *configuration,
                                const ArchiveRun *run, void *data);

AdabcoStatus configuration_visit(AdabcoContext *context, const Configuration *configuration,
                                 RunVisitor *visit, void *data);

/* Whether the run has the field. A `bound` that is no certificate counts as absent. */
bool run_has(const ArchiveRun *run, Field field);

/* One single-number entry of a field; NaN if the run lacks it. */
AdabcoStatus run_number(AdabcoContext *context, Archive *archive, const ArchiveRun *run,
                        Field field, uint64_t row, double *number);

/* All valid rows of a column, in the context's memory. */
AdabcoStatus run_column(AdabcoContext *context, Archive *archive, const ArchiveRun *run,
                        Field field, double **values);

#endif
