#include "archive/lock.h"

#include "core/clock.h"
#include "core/context.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* Ranks outlive a killed launcher by about a second. */
static const double PATIENCE_SECONDS = 2;

typedef struct {
    char text[PATH_MAX + 16];
} Sibling;

static Sibling sibling(const ArchiveLock *lock, const char *suffix) {
    Sibling path;
    snprintf(path.text, sizeof path.text, "%s%s", lock->name.archive, suffix);
    return path;
}

static AdabcoStatus cannot_write(AdabcoContext *context, const char *path) {
    return adabco_reject(context, "cannot write %s: %s", path, strerror(errno));
}

static AdabcoStatus resolve(AdabcoContext *context, const char *path, char resolved[PATH_MAX]) {
    struct stat file;
    if (stat(path, &file) == 0) {
        if (!S_ISREG(file.st_mode)) {
            return adabco_reject(context, "cannot write %s: it is not a regular file", path);
        }
        return realpath(path, resolved) ? ADABCO_OK : cannot_write(context, path);
    }
    char *directory = context_format(context, "%s", path);
    ADABCO_TRY(adabco_allocated(context));
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    if (!*name || errno != ENOENT || !realpath(dirname(directory), resolved)) {
        return cannot_write(context, path);
    }
    const size_t length = strlen(resolved);
    if ((size_t)snprintf(resolved + length, PATH_MAX - length, "/%s", name) >= PATH_MAX - length) {
        errno = ENAMETOOLONG;
        return cannot_write(context, path);
    }
    return ADABCO_OK;
}

/* Every process of a job holds a shared lock on this byte. It lies beyond any data, because on SMB
 * a lock forbids writing to the bytes that it covers. */
static struct flock claimed_byte(short type) {
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = 1LL << 62, .l_len = 1};
}

/* A file system without locks must not stop all work, so a failure is ignored. */
static void claim(int descriptor) {
    struct flock byte = claimed_byte(F_RDLCK);
    fcntl(descriptor, F_OFD_SETLK, &byte);
}

/* Whether another job has claimed the file. On NFS the flock of an archive's reader shows as a lock
 * on all bytes, which `by_anyone` counts too. */
static bool is_claimed(int descriptor, bool by_anyone) {
    struct flock found = claimed_byte(F_WRLCK);
    return fcntl(descriptor, F_OFD_GETLK, &found) == 0 && found.l_type != F_UNLCK &&
           (by_anyone || found.l_start > 0);
}

/* The last owner may have removed the file since it was opened. */
static bool still_named(int descriptor, const char *path) {
    struct stat held, named;
    return fstat(descriptor, &held) == 0 && stat(path, &named) == 0 && held.st_ino == named.st_ino;
}

/* Claiming comes before looking, so of two jobs that start together at least one sees the other. */
static bool claim_both(ArchiveLock *lock, const char *lock_path) {
    claim(lock->descriptor);
    lock->owned = !is_claimed(lock->descriptor, true) && still_named(lock->descriptor, lock_path);
    lock->archive_descriptor = lock->owned ? open(lock->name.archive, O_RDONLY | O_CLOEXEC) : -1;
    if (lock->archive_descriptor < 0) {
        return lock->owned;
    }
    claim(lock->archive_descriptor);
    return !is_claimed(lock->archive_descriptor, false);
}

AdabcoStatus lock_acquire(AdabcoContext *context, const char *path, ArchiveLock *lock) {
    *lock = (ArchiveLock){.descriptor = -1};
    ADABCO_TRY(resolve(context, path, lock->name.archive));
    const Sibling file = sibling(lock, LOCK_SUFFIX);
    const double start = clock_seconds();
    for (;;) {
        lock->descriptor = open(file.text, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
        if (lock->descriptor < 0) {
            return cannot_write(context, path);
        }
        if (claim_both(lock, file.text)) {
            break;
        }
        lock_release(lock);
        if (clock_seconds() - start > PATIENCE_SECONDS) {
            return adabco_reject(context, "another job is writing %s", path);
        }
        usleep(40000 + (useconds_t)getpid() % 20 * 1000); /* so that two jobs fall out of step */
    }
    unlink(sibling(lock, PARTIAL_SUFFIX).text);
    lock->name.token = (uint64_t)(start * 1e9) ^ (uint64_t)getpid();
    if (write(lock->descriptor, &lock->name.token, sizeof lock->name.token) < 0) {
        return cannot_write(context, path);
    }
    fdatasync(lock->descriptor); /* sends the token to a file server */
    return ADABCO_OK;
}

AdabcoStatus lock_join(AdabcoContext *context, ArchiveLock *lock) {
    uint64_t token = 0;
    lock->descriptor = open(sibling(lock, LOCK_SUFFIX).text, O_RDONLY | O_CLOEXEC);
    if (lock->descriptor < 0 || read(lock->descriptor, &token, sizeof token) < 0 ||
        token != lock->name.token) {
        return adabco_reject(context, "%s must be on a file system that all ranks share",
                             lock->name.archive);
    }
    claim(lock->descriptor);
    return ADABCO_OK;
}

/* Writes the first byte back as it is. Under a shared flock, SMB refuses that. */
static bool can_write(int descriptor) {
    char byte = 0;
    return pread(descriptor, &byte, 1, 0) == 1 && pwrite(descriptor, &byte, 1, 0) == 1 &&
           fdatasync(descriptor) == 0;
}

/* An NFS client widens a write to its whole page, which may hold another rank's bytes, unless the
 * file is locked or its writes are synchronous. The lock is that of an HDF5 reader, so it also
 * keeps HDF5 writers out. Where it cannot be had, or forbids writing, writes are synchronous. */
AdabcoStatus lock_open_archive(AdabcoContext *context, const char *path, int *descriptor) {
    *descriptor = open(path, O_RDWR | O_CLOEXEC);
    if (*descriptor < 0) {
        return cannot_write(context, path);
    }
    const bool locked = flock(*descriptor, LOCK_SH | LOCK_NB) == 0;
    if (!locked && errno == EWOULDBLOCK) {
        return adabco_reject(context, "another program has %s open for writing", path);
    }
    if (!locked || !can_write(*descriptor)) {
        flock(*descriptor, LOCK_UN);
        close(*descriptor);
        *descriptor = open(path, O_RDWR | O_CLOEXEC | O_DSYNC);
        if (*descriptor < 0) {
            return cannot_write(context, path);
        }
    }
    claim(*descriptor);
    return ADABCO_OK;
}

void lock_release(ArchiveLock *lock) {
    if (lock->owned && lock->archive_descriptor >= 0) {
        close(lock->archive_descriptor);
    }
    if (lock->owned) {
        unlink(sibling(lock, LOCK_SUFFIX).text);
    }
    if (lock->descriptor >= 0) {
        close(lock->descriptor);
    }
    lock->descriptor = -1;
    lock->owned = false;
}
