/* For LD_PRELOAD: file systems and control groups that this machine does not have.
 *
 * MOCK_FILES=nfs   has no locks. A write that is not synchronous sends whole pages, from a copy of
 *                  the file that was cached at the first write.
 * MOCK_FILES=smb   refuses writes through a descriptor that holds a flock.
 * MOCK_FILES=eio   fails every write of an archive's rows, and enospc likewise.
 * MOCK_ROOT=DIR    holds the files proc/self/cgroup and sys/fs/cgroup/.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))

enum { PAGE = 4096, LARGEST_FILE = 1 << 22 };

static int locked = -1;

static bool mocking(const char *kind) {
    const char *wanted = getenv("MOCK_FILES");
    return wanted && strcmp(wanted, kind) == 0;
}

static bool is_archive(int descriptor) {
    char link[32], path[PATH_MAX];
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    const ssize_t length = readlink(link, path, sizeof path);
    return length > 3 && memcmp(path + length - 3, ".h5", 3) == 0;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int flock(int descriptor, int operation) {
    if (mocking("nfs")) {
        errno = ENOLCK;
        return -1;
    }
    locked = operation & LOCK_UN ? -1 : descriptor;
    return REAL(flock)(descriptor, operation);
}

static ssize_t write_pages(int descriptor, const void *bytes, size_t size, size_t offset) {
    static char cache[LARGEST_FILE];
    static ssize_t cached;
    cached = cached ? cached : pread(descriptor, cache, sizeof cache, 0);
    const size_t first = offset / PAGE * PAGE, end = (offset + size + PAGE - 1) / PAGE * PAGE;
    if (end > (size_t)cached) {
        return REAL(pwrite)(descriptor, bytes, size, (off_t)offset);
    }
    memcpy(cache + offset, bytes, size);
    return REAL(pwrite)(descriptor, cache + first, end - first, (off_t)first) < 0 ? -1
                                                                                  : (ssize_t)size;
}

ssize_t pwrite(int descriptor, const void *bytes, size_t size, off_t offset) {
    if (!is_archive(descriptor)) {
        return REAL(pwrite)(descriptor, bytes, size, offset);
    }
    if (mocking("nfs") && !(fcntl(descriptor, F_GETFL) & O_DSYNC)) {
        return write_pages(descriptor, bytes, size, (size_t)offset);
    }
    errno = mocking("eio")                           ? EIO
            : mocking("enospc")                      ? ENOSPC
            : mocking("smb") && descriptor == locked ? EACCES
                                                     : 0;
    return errno ? -1 : REAL(pwrite)(descriptor, bytes, size, offset);
}

FILE *fopen(const char *path, const char *mode) {
    char moved[PATH_MAX];
    const char *root = getenv("MOCK_ROOT");
    if (root &&
        (strcmp(path, "/proc/self/cgroup") == 0 || strstr(path, "/sys/fs/cgroup") == path)) {
        snprintf(moved, sizeof moved, "%s%s", root, path);
        path = moved;
    }
    return REAL(fopen)(path, mode);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
