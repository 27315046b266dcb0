/* Which runs of several archives are replicates of one configuration, and may be taken together. */
#ifndef ARCHIVE_POOL_H
#define ARCHIVE_POOL_H

#include "archive/configuration.h"

/* Gives each configuration the number of its pool, counting from 0 in order of appearance. Two are
 * pooled if they come from different archives and their keys agree, but for those that count, place
 * or record runs. A default agrees with the same value written out, and a file with a copy of it.
 * Configurations of one archive must be adjacent.
 *
 * Refuses a pool whose members follow different rules, read different inputs, or hold the same
 * replicate. */
AdabcoStatus pool_configurations(AdabcoContext *context, const ArchiveConfiguration *configurations,
                                 size_t count, size_t *pools, size_t *pool_count);

/* Refuses configurations of different archives, pooled or not, in which one module or the framework
 * has two revisions. */
AdabcoStatus pool_check_modules(AdabcoContext *context, const ArchiveConfiguration *configurations,
                                size_t count);

/* The refusals alone, for two configurations whose keys agree. */
AdabcoStatus pool_check(AdabcoContext *context, const ArchiveConfiguration *first,
                        const ArchiveConfiguration *second);

#endif
