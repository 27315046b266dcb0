/* Keeps a second job from writing an archive. One lock is on a file beside it, which claims its
 * name, and one on the archive, which claims it under any name. Neither keeps readers out, and
 * both go with the last process that holds them. */
#ifndef ARCHIVE_LOCK_H
#define ARCHIVE_LOCK_H

#include <adabco/context.h>
#include <limits.h>

#define LOCK_SUFFIX ".lock"
#define PARTIAL_SUFFIX ".partial"

/* Plain bytes, which the owner sends to the job's other ranks. */
typedef struct {
    char archive[PATH_MAX]; /* absolute, with links resolved */
    uint64_t token;         /* tells this job's lock file from any other */
} LockName;

typedef struct {
    LockName name;
    int descriptor; /* negative unless held */
    bool owned;
    int archive_descriptor; /* while owned; negative if there was no archive yet */
} ArchiveLock;

/* The archive need not exist. Also removes a partial one that a kill left. */
AdabcoStatus lock_acquire(AdabcoContext *context, const char *path, ArchiveLock *lock);

/* For another rank, given lock->name. Fails if it does not see the owner's file. */
AdabcoStatus lock_join(AdabcoContext *context, ArchiveLock *lock);

/* Opens the archive of a lock that is held, so that several ranks can write their own bytes of it.
 * The caller closes a descriptor that is not negative, even after a failure. */
AdabcoStatus lock_open_archive(AdabcoContext *context, const char *path, int *descriptor);

void lock_release(ArchiveLock *lock);

#endif
