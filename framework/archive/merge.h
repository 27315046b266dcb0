/* One archive from the shards of a job. It loads no plugin, runs no program and reads no input. */
#ifndef ARCHIVE_MERGE_H
#define ARCHIVE_MERGE_H

#include <adabco/module.h>

typedef struct {
    uint64_t runs, first_replicate, replicates;
} MergedRuns;

/* The shards may differ in their replicates and in the values of any keys, but every configuration
 * must end up with the same replicates, each once. The shards are left as they are, and a kill
 * leaves at `path` the whole result or what was there before. */
AdabcoStatus archive_merge(AdabcoContext *context, const AdabcoWords *shards, const char *path,
                           bool force, const char *command_line, MergedRuns *merged);

#endif
