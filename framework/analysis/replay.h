/* Plays a stored run again, and compares it with the archive. */
#ifndef ANALYSIS_REPLAY_H
#define ANALYSIS_REPLAY_H

#include "archive/reader.h"
#include "run/experiment.h"

/* Start it zeroed from the cache on, and clear the cache when done. */
typedef struct {
    Archive *archive;
    AdabcoJob *job;         /* the archive's whole job */
    AdabcoGroup *group;     /* the ranks that replay together, or NULL */
    bool other_version;     /* of adabco wrote the archive */
    bool allows_divergence; /* of a run that amplifies rounding; see divergence.h */
    BodyCache cache;
    uint64_t diverged; /* the round in which the latest run did so, or 0 */
    double largest;    /* the greatest relative difference so far */
    bool rule_changed; /* the latest run could not be reproduced for that reason */
} Replayer;

/* Fails at the first number that is further than `tolerance` from the stored one, relative to the
 * largest of its kind so far. The group's ranks all call it, and agree. */
AdabcoStatus replay_run(AdabcoContext *context, Replayer *replayer, const ArchiveRun *run,
                        double tolerance);

#endif
