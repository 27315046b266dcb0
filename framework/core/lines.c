#include "core/lines.h"

#include "core/context.h"

#include <string.h>

const char *lines_join(AdabcoContext *context, const AdabcoWords *lines) {
    size_t size = 1;
    for (size_t i = 0; i < lines->count; i++) {
        size += strlen(lines->words[i]) + 1;
    }
    char *text = adabco_allocate(context, size, 1), *end = text;
    for (size_t i = 0; text && i < lines->count; i++) {
        end = stpcpy(stpcpy(end, i ? "\n" : ""), lines->words[i]);
    }
    return text;
}

AdabcoStatus lines_split(AdabcoContext *context, const char *text, AdabcoWords *lines) {
    char *copy = context_format(context, "%s", text ? text : ""), *rest = NULL;
    const char **words = adabco_allocate(context, copy ? strlen(copy) / 2 + 1 : 0, sizeof *words);
    ADABCO_TRY(adabco_allocated(context));
    *lines = (AdabcoWords){.words = words};
    for (char *line = strtok_r(copy, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        words[lines->count++] = line;
    }
    return ADABCO_OK;
}
