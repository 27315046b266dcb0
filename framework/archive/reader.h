/* Reads an archive, which may be unfinished or still being written. */
#ifndef ARCHIVE_READER_H
#define ARCHIVE_READER_H

#include "archive/place.h"
#include "job/entries.h"

typedef struct Archive Archive;

typedef struct {
    uint64_t index;
    const char *job; /* with every default resolved */
    RunShape shape;

    RunStatus status;
    uint64_t rows;       /* the valid ones */
    const char *message; /* why it failed, else empty */
    const char *changes; /* how a resume differed from the header's provenance, else empty */
    ExperimentSeconds seconds;
    double archive_seconds; /* spent writing rows and checkpoints */
} ArchiveRun;

/* A file that is foreign, truncated or of a newer format is bad input. The archive and its header
 * live in the context's memory. `*archive` may be closed whatever the outcome. */
AdabcoStatus archive_open(AdabcoContext *context, const char *path, Archive **archive);
void archive_close(Archive *archive);

int64_t archive_file(const Archive *archive); /* its HDF5 identifier */
const char *archive_path(const Archive *archive);
const ArchiveHeader *archive_header(const Archive *archive);

/* From here on, its jobs and inputs are read with each path that `moves` names replaced by that
 * entry's value. The context must last as long as the archive. */
AdabcoStatus archive_move(AdabcoContext *context, Archive *archive, const Entries *moves);

/* The run's texts are put in this context's memory, so use a scratch one in a loop over runs. */
AdabcoStatus archive_run(AdabcoContext *context, Archive *archive, uint64_t index, ArchiveRun *run);

/* Adds the descriptions of its declared columns, which archive_run leaves empty. */
void archive_describe_columns(AdabcoContext *context, const Archive *archive, ArchiveRun *run);

/* Reads `count` entries of a numeric field from entry `first` on, each of field_width numbers. A
 * column has run->rows entries, and any other field one. The comparator is NaN until it is found.
 */
AdabcoStatus archive_read(AdabcoContext *context, Archive *archive, const ArchiveRun *run,
                          Field field, uint64_t first, uint64_t count, double *values);

/* Where each run lies and its status, for a writer. `*end` is the size of the file without
 * checkpoints. */
AdabcoStatus archive_places(AdabcoContext *context, Archive *archive, RunPlace *places,
                            RunStatus *statuses, uint64_t *end);

#endif
