/* Creates an archive with every dataset at its final place, so that runs only fill in bytes. */
#ifndef ARCHIVE_LAYOUT_H
#define ARCHIVE_LAYOUT_H

#include "archive/place.h"

/* For a program that creates archives, before it starts MPI. HDF5 would otherwise close, at exit or
 * in MPI_Finalize, a file whose closing has already failed on a full disk, and crash. */
void archive_start_library(void);

/* About what a run takes in a finished archive, without its job's text. */
double layout_bytes(const RunShape *shape);

/* Creates the partial file of `path`, for `publish`. `places` hold the runs' shapes, and
 * receive the rest. `*end` is the size of the file without checkpoints. */
AdabcoStatus layout_create(AdabcoContext *context, const char *path, const ArchiveHeader *header,
                           const char *const *jobs, RunPlace *places, uint64_t *end);

#endif
