/* YAML as a tree whose nodes know where they were written. A tree never changes once it is read, so
 * nodes may be shared. */
#ifndef JOB_VALUE_H
#define JOB_VALUE_H

#include <adabco/context.h>

enum {
    YAML_MOST_BYTES = 64 << 20,
    YAML_MOST_VALUES = 4000000, /* with every alias expanded */
    YAML_MOST_DEPTH = 16,
    YAML_MOST_KEYS = 1000 /* of one mapping; also the most anchors */
};

typedef struct {
    const char *name;      /* of a file, or the text of an override */
    const char *directory; /* absolute; relative paths start here */
    bool has_lines;
} Source;

typedef enum { VALUE_PLAIN, VALUE_QUOTED, VALUE_LIST, VALUE_MAP } ValueType;

typedef struct Value {
    ValueType type;
    uint32_t line;
    const Source *source;
    const char *key;  /* of an item of a map */
    const char *text; /* "" for a list or a map */
    size_t count;
    const struct Value *items;
} Value;

/* The tree is in the context's memory. An empty document is an empty plain value. */
AdabcoStatus value_parse(AdabcoContext *context, const char *text, size_t length,
                         const Source *source, Value *root);

bool value_is_scalar(const Value *value);
bool value_is_word(const Value *value, const char *plain_word);
bool value_is_null(const Value *value); /* `null` or `~` */

/* The item of a map with that key, or NULL. */
const Value *value_item(const Value *map, const char *key);

/* A path that starts from an absolute directory, unless it is absolute. NULL without memory. */
const char *path_from(AdabcoContext *context, const char *directory, const char *path);

/* A scalar's text as an absolute path. NULL without memory. */
const char *value_path(AdabcoContext *context, const Value *value);

/* Puts the value's file and line, or its override, before the context's message. */
void value_locate_message(AdabcoContext *context, const Value *value);

#define value_reject(context, value, ...)                                                          \
    (adabco_set_message(context, __VA_ARGS__), value_locate_message(context, value),               \
     (AdabcoStatus)ADABCO_BAD_INPUT)

#endif
