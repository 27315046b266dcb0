/* Opens a study: the runs that a user has chosen from some archives. */
#ifndef ANALYSIS_SELECTION_H
#define ANALYSIS_SELECTION_H

#include "analysis/study.h"

/* Only `paths` is required. */
typedef struct {
    AdabcoWords paths;
    size_t run_count; /* 0 for every run */
    const uint64_t *runs;
    AdabcoWords conditions; /* KEY=VALUE, where the key may also be `status` */
    bool separate;          /* archives are not pooled */
    AdabcoWords best;       /* each a list of keys to tune, with commas */
    bool no_holdout;
    AdabcoWords labels; /* NAME=TEXT */
} Selection;

/* Refuses a run that the archive does not have. */
AdabcoStatus selection_check(AdabcoContext *context, const Selection *selection, const char *path,
                             const ArchiveHeader *header);
bool selection_has_run(const Selection *selection, uint64_t index);

/* It lives in the context's memory, and is not empty. Close it whatever the outcome. */
AdabcoStatus study_open(AdabcoContext *context, const Selection *selection, Study *study);
void study_close(Study *study);

#endif
