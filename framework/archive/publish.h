/* Gives a complete partial file its archive's name. An archive that it replaces can be kept beside
 * it, as OUT.h5.replaced, until the new job has succeeded. The caller holds the lock. */
#ifndef ARCHIVE_PUBLISH_H
#define ARCHIVE_PUBLISH_H

#include <adabco/context.h>

/* The number, from 1, under which the file at `path` can be kept; 0 if there is no file. */
uint64_t backup_choose(AdabcoContext *context, const char *path);

/* The path of the backup with that number, if it exists; else NULL. */
const char *backup_find(AdabcoContext *context, const char *path, uint64_t backup);

/* Gives the backup its name again, and the archive that had it the name `*failed`. */
AdabcoStatus backup_restore(AdabcoContext *context, const char *path, const char *backup,
                            const char **failed);

/* `status` is that of writing the partial file, which is removed unless all went well. A kill
 * leaves either the old archive or the new one. With `backup` 0 the old one is not kept. */
AdabcoStatus publish(AdabcoContext *context, const char *path, uint64_t backup,
                     AdabcoStatus status);

#endif
