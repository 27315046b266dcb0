#include "archive/read_lines.h"

#include "core/context.h"

#include <jansson.h>
#include <string.h>

static bool has_line(const char *lines, const char *line) {
    const size_t length = strlen(line);
    for (const char *at = lines; (at = strstr(at, line)); at++) {
        if ((at == lines || at[-1] == '\n') && (at[length] == '\n' || at[length] == '\0')) {
            return true;
        }
    }
    return false;
}

/* Names come from the user's file, which need not be in UTF-8 as the archive must be. */
static void make_printable(char *line) {
    json_t *valid = json_string(line);
    for (unsigned char *at = (unsigned char *)line; *at; at++) {
        *at = *at < ' ' || (*at > '~' && !valid) ? '?' : *at;
    }
    json_decref(valid);
}

AdabcoStatus read_lines_join(AdabcoContext *context, const char **lines, const char *more) {
    *lines = *lines && **lines ? *lines : NULL;
    char *copy = context_format(context, "%s", more ? more : ""), *rest = NULL;
    ADABCO_TRY(adabco_allocated(context));
    for (char *line = strtok_r(copy, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        make_printable(line);
        if (!*lines || !has_line(*lines, line)) {
            *lines =
                context_format(context, "%s%s%s", *lines ? *lines : "", *lines ? "\n" : "", line);
            ADABCO_TRY(adabco_allocated(context));
        }
    }
    adabco_release(context, copy);
    return ADABCO_OK;
}
