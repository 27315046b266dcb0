/* The smallest job that has all the runs of some stored jobs: its sweep has the values of all of
 * theirs, and it sweeps the keys in which they differ. Forming it loads no plugin. */
#ifndef JOB_UNION_H
#define JOB_UNION_H

#include "job/entries.h"

#include <adabco/module.h>

typedef struct {
    const char *job;       /* as job_text writes it */
    const char *first_run; /* that run's resolved job, which tells the defaults; may be NULL */
    Entries varying;       /* the keys whose values in that run are not those of all runs */
} JobPart;

typedef struct {
    const char *job;
    uint64_t first_replicate, replicates; /* from the parts' least to their greatest */
    uint64_t last_replicates;             /* of the last part */
    AdabcoWords keys;                     /* the swept ones */
    struct UnionAxis *axes;               /* one for each */
} JobUnion;

/* In the context's memory. Unless `may_sweep`, a key in which the parts differ must be one that a
 * part sweeps. Of keys that only place runs, the last part's value is taken. */
AdabcoStatus job_union(AdabcoContext *context, const JobPart *parts, size_t count, bool may_sweep,
                       JobUnion *joined);

/* Where a position in a part's sweep lies in the union's. */
uint64_t job_union_position(const JobUnion *joined, size_t part, uint64_t position);

#endif
