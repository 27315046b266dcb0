#include "io/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

AdabcoStatus file_size(AdabcoContext *context, const char *key, const char *path, size_t *size) {
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return adabco_reject(context, "%s: cannot read %s: %s", key, path, strerror(errno));
    }
    if (!S_ISREG(facts.st_mode)) {
        return adabco_reject(context, "%s: %s is not a regular file", key, path);
    }
    *size = (size_t)facts.st_size;
    return ADABCO_OK;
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
