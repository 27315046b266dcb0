/* What users, or later versions, have added to an archive must outlast its being written anew. */
#ifndef ARCHIVE_ANNOTATIONS_H
#define ARCHIVE_ANNOTATIONS_H

#include "archive/reader.h"

typedef struct {
    Archive *archive; /* NULL for a new run */
    uint64_t index;
} RunOrigin;

/* Copies to the file at `path` every attribute, dataset and group that it lacks: those of each
 * run's origin, and those of the origins' roots. `*end` becomes the file's size. */
AdabcoStatus annotations_copy(AdabcoContext *context, const char *path, const RunOrigin *origins,
                              uint64_t runs, uint64_t *end);

#endif
