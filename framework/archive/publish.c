#include "archive/publish.h"

#include "archive/lock.h"
#include "core/context.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *backup_path(AdabcoContext *context, const char *path, uint64_t backup) {
    return backup == 1 ? context_format(context, "%s.replaced", path)
                       : context_format(context, "%s.replaced-%" PRIu64, path, backup);
}

const char *backup_find(AdabcoContext *context, const char *path, uint64_t backup) {
    const char *name = backup ? backup_path(context, path, backup) : NULL;
    return name && access(name, F_OK) == 0 ? name : NULL;
}

uint64_t backup_choose(AdabcoContext *context, const char *path) {
    uint64_t backup = access(path, F_OK) == 0;
    while (backup_find(context, path, backup)) {
        backup++;
    }
    return backup;
}

static bool synchronise(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    const bool done = descriptor >= 0 && fsync(descriptor) == 0;
    return descriptor >= 0 && close(descriptor) == 0 && done;
}

/* Puts `fresh` in the place of `path`, whose file becomes `kept`. A hard link, where the file
 * system has them, leaves no moment without a file at `path`. */
static bool replace_and_keep(const char *fresh, const char *path, const char *kept) {
    const bool linked = link(path, kept) == 0;
    if (!linked && rename(path, kept) != 0) {
        return false;
    }
    if (rename(fresh, path) == 0) {
        return true;
    }
    const int cause = errno;
    (void)(linked ? unlink(kept) : rename(kept, path));
    errno = cause;
    return false;
}

AdabcoStatus backup_restore(AdabcoContext *context, const char *path, const char *backup,
                            const char **failed) {
    *failed = context_format(context, "%s.failed", path);
    ADABCO_TRY(adabco_allocated(context));
    return replace_and_keep(backup, path, *failed)
               ? ADABCO_OK
               : adabco_fail(context, "cannot rename %s to %s: %s", backup, path, strerror(errno));
}

AdabcoStatus publish(AdabcoContext *context, const char *path, uint64_t backup,
                     AdabcoStatus status) {
    const char *partial = context_format(context, "%s" PARTIAL_SUFFIX, path);
    const char *kept = backup_path(context, path, backup);
    char *directory = context_format(context, "%s", path);
    ADABCO_TRY(adabco_allocated(context));
    struct stat old;
    if (stat(path, &old) == 0) {
        chmod(partial, old.st_mode | S_IWUSR);
    }
    if (status == ADABCO_OK &&
        !(synchronise(partial) &&
          (backup ? replace_and_keep(partial, path, kept) : rename(partial, path) == 0))) {
        status = adabco_fail(context, "cannot create %s: %s", path, strerror(errno));
    }
    if (status != ADABCO_OK) {
        unlink(partial);
    }
    synchronise(dirname(directory)); /* not every file system can */
    return status;
}
