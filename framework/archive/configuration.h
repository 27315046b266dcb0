/* The configurations of an archive, by their keys. Reading them loads and runs nothing. */
#ifndef ARCHIVE_CONFIGURATION_H
#define ARCHIVE_CONFIGURATION_H

#include "archive/reader.h"
#include "job/union.h"

typedef struct {
    Archive *archive;
    uint64_t index; /* its runs start at index * replicates */
    Entries given;  /* as the user wrote them */
    size_t swept;   /* so many of those, the first, were chosen by the sweep */

    /* Of its first run. */
    const char *job;
    Entries resolved;
    RunShape shape;
} ArchiveConfiguration;

uint64_t archive_configuration_count(const Archive *archive);

/* Fills in that many, in the context's memory. */
AdabcoStatus archive_configurations(AdabcoContext *context, Archive *archive,
                                    ArchiveConfiguration *configurations);

/* The job of an archive, given all its configurations, as a part of a larger one. */
AdabcoStatus archive_job_part(AdabcoContext *context, const ArchiveConfiguration *configurations,
                              JobPart *part);

#endif
