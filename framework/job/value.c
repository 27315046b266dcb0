#include "job/value.h"

#include "core/context.h"

#include <stdlib.h>
#include <string.h>

bool value_is_scalar(const Value *value) {
    return value->type == VALUE_PLAIN || value->type == VALUE_QUOTED;
}

bool value_is_word(const Value *value, const char *plain_word) {
    return value->type == VALUE_PLAIN && strcasecmp(value->text, plain_word) == 0;
}

bool value_is_null(const Value *value) {
    return value_is_word(value, "null") || value_is_word(value, "~");
}

const Value *value_item(const Value *map, const char *key) {
    for (size_t i = 0; map->type == VALUE_MAP && i < map->count; i++) {
        if (strcmp(map->items[i].key, key) == 0) {
            return &map->items[i];
        }
    }
    return NULL;
}

const char *path_from(AdabcoContext *context, const char *directory, const char *path) {
    if (path[0] == '/') {
        return context_format(context, "%s", path);
    }
    return context_format(context, "%s/%s", strcmp(directory, "/") == 0 ? "" : directory,
                          strncmp(path, "./", 2) == 0 ? path + 2 : path);
}

const char *value_path(AdabcoContext *context, const Value *value) {
    const char *path = value->text, *home = getenv("HOME");
    return home && strncmp(path, "~/", 2) == 0 ? context_format(context, "%s%s", home, path + 1)
                                               : path_from(context, value->source->directory, path);
}

void value_locate_message(AdabcoContext *context, const Value *value) {
    const Source *source = value->source;
    if (source->has_lines) {
        adabco_set_message(context, "%s:%u: %s", source->name, value->line, context->error.message);
    } else {
        adabco_set_message(context, "in '%.80s%s': %s", source->name,
                           strlen(source->name) > 80 ? "..." : "", context->error.message);
    }
}
