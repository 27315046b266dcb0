/* The configurations of one or more archives, and the keys that tell them apart. selection.h opens
 * a study, which loads no plugin and runs no program. */
#ifndef ANALYSIS_STUDY_H
#define ANALYSIS_STUDY_H

#include "analysis/names.h"
#include "analysis/runs.h"
#include "archive/configuration.h"

/* One point of a sweep, with its replicates. */
typedef struct {
    uint64_t index;               /* within its archive, if the study has only one */
    size_t source;                /* the first of the study's archives that has it */
    ArchiveConfiguration *stored; /* its keys there */
    Run *runs;                    /* in the order of their draws */
    size_t run_count;
    Entries edges; /* names only: tuned keys whose best value was the least or greatest tried */
} Configuration;

typedef struct {
    Archive **archives;
    const char *const *paths;
    size_t archive_count;
    Configuration *configurations;
    size_t count;

    /* Sets of names. */
    Entries keys;     /* that a table shows: those that are swept or differ */
    Entries varying;  /* those that were given and differ, but for the tuned ones */
    Entries tuned;    /* for which only the best setting is left */
    Entries declared; /* the columns that the runs' modules declared */
    Entries notes;    /* sentences on how the runs were chosen */

    Entries labels;  /* the user's words for keys and values */
    bool held_out;   /* the tuned keys were chosen on other runs than those that are left */
    bool any_status; /* the user chose runs by number or status, so they need not have finished */
} Study;

/* The value that was given, else the default, else "". The key `n` is the body's dimension. */
const char *configuration_value(const Configuration *configuration, const char *key);

/* Whether the key's value belongs in the configuration's name. A default may follow from other
 * keys, so only given values do, and kinds, which follow from nothing. */
bool configuration_is_named_by(const Configuration *configuration, const char *key);

/* Whether the key has more than one value. */
bool study_varies(const Study *study, const char *key);

/* Sets `keys`, `varying` and `declared`, whenever the configurations have changed. */
AdabcoStatus study_find_keys(AdabcoContext *context, Study *study);

/* Refuses a key that is not among `keys`, on behalf of an option such as "--x". */
AdabcoStatus study_expect_key(AdabcoContext *context, const Entries *keys, const char *option,
                              const char *key);

/* The configurations, in groups that differ only in the omitted keys. */
typedef struct {
    size_t count;
    size_t *of;           /* each configuration's group */
    size_t *first, *next; /* chain a group's configurations in order, and end with study->count */
} Groups;

AdabcoStatus study_groups(AdabcoContext *context, const Study *study, const Entries *omitted,
                          Groups *groups);

#endif
