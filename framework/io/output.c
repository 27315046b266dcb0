#include "io/output.h"

#include "core/context.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool same_inode(const struct stat *first, const struct stat *second) {
    return first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}

bool same_file(const char *first, const char *second) {
    struct stat one, other;
    return stat(first, &one) == 0 && stat(second, &other) == 0 && same_inode(&one, &other);
}

AdabcoStatus output_check(AdabcoContext *context, const char *path, const AdabcoWords *inputs) {
    for (size_t i = 0; i < inputs->count; i++) {
        if (same_file(path, inputs->words[i])) {
            return adabco_reject(context, "%s is the input %s, and is not overwritten", path,
                                 inputs->words[i]);
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus refuse(AdabcoContext *context, const char *path) {
    return adabco_reject(context, "cannot write %s: %s", path, strerror(errno));
}

/* /dev/stdout may lead to a regular file, which belongs to the shell that opened it. */
static bool is_stream(const struct stat *file) {
    struct stat standard;
    return !S_ISREG(file->st_mode) ||
           (fstat(STDOUT_FILENO, &standard) == 0 && same_inode(file, &standard));
}

/* Unlike mkstemp, this gives a new file the permissions of the user's umask. */
static AdabcoStatus open_temporary(AdabcoContext *context, Output *output) {
    const char *slash = strrchr(output->target, '/');
    const int directory = slash ? (int)(slash + 1 - output->target) : 0;
    for (unsigned attempt = 0; !output->stream; attempt++) {
        output->temporary = context_format(context, "%.*s.adabco-%ld-%u.partial", directory,
                                           output->target, (long)getpid(), attempt);
        ADABCO_TRY(adabco_allocated(context));
        output->stream = fopen(output->temporary, "wbxe");
        if (!output->stream && errno != EEXIST) {
            return refuse(context, output->path);
        }
    }
    return ADABCO_OK;
}

AdabcoStatus output_open(AdabcoContext *context, const char *path, Output *output) {
    *output = (Output){.path = path, .target = path};
    struct stat old;
    if (stat(path, &old) != 0) {
        return open_temporary(context, output);
    }
    if (is_stream(&old)) {
        output->stream = fopen(path, "abe");
        return output->stream ? ADABCO_OK : refuse(context, path);
    }
    char *target = access(path, W_OK) == 0 ? realpath(path, NULL) : NULL;
    if (!target) {
        return refuse(context, path);
    }
    output->target = context_format(context, "%s", target);
    free(target);
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(open_temporary(context, output));
    (void)fchmod(fileno(output->stream), old.st_mode & ACCESSPERMS); /* not every disk has modes */
    return ADABCO_OK;
}

AdabcoStatus output_close(AdabcoContext *context, Output *output, AdabcoStatus status) {
    bool whole = fflush(output->stream) == 0 && !ferror(output->stream) &&
                 (!output->temporary || status != ADABCO_OK || fsync(fileno(output->stream)) == 0);
    whole = fclose(output->stream) == 0 && whole;
    output->stream = NULL;
    if (whole && status == ADABCO_OK && output->temporary) {
        whole = rename(output->temporary, output->target) == 0;
    }
    if (!whole && status == ADABCO_OK) {
        status = adabco_fail(context, "cannot write %s: %s", output->path, strerror(errno));
    }
    if (status != ADABCO_OK && output->temporary) {
        unlink(output->temporary);
    }
    return status;
}
