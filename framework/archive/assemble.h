/* Creates an archive, some of whose runs may be carried over from other archives. */
#ifndef ARCHIVE_ASSEMBLE_H
#define ARCHIVE_ASSEMBLE_H

#include "archive/annotations.h"

/* Each array has an entry for every run. The caller gives the job and the shape of each new run,
 * and gets the rest. */
typedef struct {
    ArchiveHeader header;     /* `created` is filled in */
    const RunOrigin *origins; /* NULL if all are new */
    const char **jobs;
    RunPlace *places;
    RunStatus *statuses;
    uint64_t end; /* the size of the file without checkpoints */
} Assembly;

/* A carried run keeps its rows, its status and its checkpoint. Replaces `path` in one step, or
 * leaves it alone and fails. `backup` is as for `publish`. The caller holds the lock. */
AdabcoStatus assemble(AdabcoContext *context, const char *path, uint64_t backup,
                      Assembly *assembly);

#endif
