#include "io/file.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_UNPACKED = 1000000000, BLOCK_BYTES = 1 << 16 };

static AdabcoStatus reject_damaged(AdabcoContext *context, const char *path,
                                   struct archive *archive) {
    const char *cause = archive_error_string(archive);
    return adabco_reject(context, "cannot read %s: %s", path, cause ? cause : "it is damaged");
}

/* `size` is that of the file as it is stored. */
static AdabcoStatus read_entry(AdabcoContext *context, const char *path, struct archive *archive,
                               size_t size, char **text, size_t *length) {
    const size_t most = size > MOST_UNPACKED ? size : MOST_UNPACKED;
    for (size_t room = size + 1;; room = 4 * room > most ? most + 1 : 4 * room) {
        /* A reader needs about twice the text's size beside it. */
        ADABCO_TRY(adabco_expect_memory(context, 3 * (double)(size + *length), path));
        char *larger = adabco_allocate(context, room + 1, 1);
        ADABCO_TRY(adabco_allocated(context));
        memcpy(larger, *text, *length);
        adabco_release(context, *text);
        *text = larger;
        la_ssize_t count = 1;
        while (*length < room && count > 0) {
            const size_t wanted = room - *length < BLOCK_BYTES ? room - *length : BLOCK_BYTES;
            count = archive_read_data(archive, *text + *length, wanted);
            if (count < 0) {
                return reject_damaged(context, path, archive);
            }
            if (memchr(*text + *length, '\0', (size_t)count)) {
                return adabco_reject(context, "%s %s", path,
                                     strncmp(*text, "MATLAB 5", 8) == 0
                                         ? "is an older MAT-file; save it with -v7.3"
                                         : "is not UTF-8 text; save it as that");
            }
            *length += (size_t)count;
        }
        if (count == 0) {
            return ADABCO_OK;
        }
        if (*length > most) {
            return adabco_reject(context, "%s unpacks to over the limit of 1 GB; unpack it first",
                                 path);
        }
    }
}

static AdabcoStatus unpack(AdabcoContext *context, const char *path, struct archive *archive,
                           size_t size, char **text, size_t *length) {
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_format_zip(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    struct archive_entry *entry = NULL;
    if (archive_read_open_filename(archive, path, BLOCK_BYTES) != ARCHIVE_OK) {
        return reject_damaged(context, path, archive);
    }
    for (size_t files = 0;;) {
        const int found = archive_read_next_header(archive, &entry);
        if (found == ARCHIVE_EOF) {
            return ADABCO_OK;
        }
        if (found < ARCHIVE_WARN) {
            return reject_damaged(context, path, archive);
        }
        if (archive_entry_filetype(entry) == AE_IFDIR) {
            continue;
        }
        if (files++ > 0) {
            return adabco_reject(context,
                                 "%s holds several files; unpack the one to read or, if it is a "
                                 "spreadsheet, save it as CSV",
                                 path);
        }
        ADABCO_TRY(read_entry(context, path, archive, size, text, length));
    }
}

AdabcoStatus file_load_text(AdabcoContext *context, const char *key, const char *path, char **text,
                            size_t *length) {
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return adabco_reject(context, "%s: cannot read %s: %s", key, path, strerror(errno));
    }
    if (!S_ISREG(facts.st_mode)) {
        return adabco_reject(context, "%s: %s is not a regular file", key, path);
    }
    *text = adabco_allocate(context, 1, 1);
    *length = 0;
    ADABCO_TRY(adabco_allocated(context));
    struct archive *archive = archive_read_new();
    const AdabcoStatus status =
        archive ? unpack(context, path, archive, (size_t)facts.st_size, text, length)
                : adabco_fail(context, "out of memory");
    archive_read_free(archive);
    return status;
}

const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

AdabcoStatus file_read(AdabcoContext *context, const char *complaint, const char *path, size_t most,
                       char **text, size_t *length) {
    *text = adabco_allocate(context, most + 1, 1);
    ADABCO_TRY(adabco_allocated(context));
    FILE *file = fopen(path, "rbe");
    *length = file ? fread(*text, 1, most, file) : 0;
    const AdabcoStatus status =
        !file || ferror(file)
            ? adabco_reject(context, "%s %s: %s", complaint, path, strerror(errno))
            : ADABCO_OK;
    if (file) {
        fclose(file);
    }
    return status;
}

size_t byte_order_mark(const char *text, size_t length) {
    return length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}
