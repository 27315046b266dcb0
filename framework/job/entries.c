#include "job/entries.h"

#include "core/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t position(const Entries *entries, const char *name) {
    size_t i = 0;
    while (i < entries->count && strcmp(entries->items[i].name, name) != 0) {
        i++;
    }
    return i;
}

const char *entries_find(const Entries *entries, const char *name) {
    const size_t i = position(entries, name);
    return i < entries->count ? entries->items[i].value : NULL;
}

const char *entries_find_value(const Entries *entries, const char *value) {
    for (size_t i = 0; i < entries->count; i++) {
        if (strcmp(entries->items[i].value, value) == 0) {
            return entries->items[i].name;
        }
    }
    return NULL;
}

AdabcoStatus entries_put(AdabcoContext *context, Entries *entries, const char *name,
                         const char *value) {
    ADABCO_TRY(adabco_allocated(context));
    const size_t i = position(entries, name);
    if (i == entries->capacity) {
        entries->capacity = 2 * entries->capacity + 8;
        Entry *items = adabco_allocate(context, entries->capacity, sizeof *items);
        ADABCO_TRY(adabco_allocated(context));
        for (size_t j = 0; j < entries->count; j++) {
            items[j] = entries->items[j];
        }
        adabco_release(context, entries->items);
        entries->items = items;
    }
    entries->items[i] = (Entry){name, value};
    entries->count += i == entries->count;
    return ADABCO_OK;
}

/* A map within a value is a part of a domain, or holds words and their directory. */
static void write_value(const Value *value, FILE *stream) {
    const Value *words = value->type == VALUE_MAP ? value_item(value, "words") : NULL;
    value = words ? words : value;
    if (value_is_scalar(value)) {
        fputs(value->text, stream);
        return;
    }
    const bool map = value->type == VALUE_MAP;
    fputc(map ? '{' : '[', stream);
    for (size_t i = 0; i < value->count; i++) {
        fprintf(stream, map ? "%s%s: " : "%s%s", i ? ", " : "", map ? value->items[i].key : "");
        write_value(&value->items[i], stream);
    }
    fputc(map ? '}' : ']', stream);
}

AdabcoStatus entries_put_tree(AdabcoContext *context, Entries *entries, const char *name,
                              const Value *value) {
    if (value->type == VALUE_MAP && !strchr(name, '.')) {
        for (const Value *item = value->items; item < value->items + value->count; item++) {
            char *path = context_format(context, "%s.%s", name, item->key);
            ADABCO_TRY(adabco_allocated(context));
            ADABCO_TRY(entries_put_tree(context, entries, path, item));
            adabco_release(context, path);
        }
        return ADABCO_OK;
    }
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream) {
        return adabco_fail(context, "out of memory");
    }
    write_value(value, stream);
    fclose(stream);
    const char *both = context_format(context, "%s%c%s", name, '\0', text);
    free(text);
    return both ? entries_put(context, entries, both, both + strlen(name) + 1)
                : adabco_allocated(context);
}

AdabcoStatus stored_job_parse(AdabcoContext *context, const char *yaml, Value *root) {
    static const Source source = {.name = "a job in the archive", .directory = "/"};
    ADABCO_TRY(value_parse(context, yaml, strlen(yaml), &source, root));
    return root->type == VALUE_MAP ? ADABCO_OK
                                   : adabco_reject(context, "%s is damaged", source.name);
}

/* Puts the keys of the parts within a section or a part, such as domain.parts.0.dim. */
static AdabcoStatus put_parts(AdabcoContext *context, Entries *entries, const char *name,
                              const Value *map) {
    for (const Value *list = map->items; map->type == VALUE_MAP && list < map->items + map->count;
         list++) {
        for (size_t k = 0; list->type == VALUE_LIST && k < list->count; k++) {
            const Value *part = &list->items[k];
            if (part->type != VALUE_MAP) {
                continue;
            }
            const char *place = context_format(context, "%s.%s.%zu", name, list->key, k);
            if (!place) {
                return adabco_allocated(context);
            }
            for (const Value *item = part->items; item < part->items + part->count; item++) {
                const char *path = context_format(context, "%s.%s", place, item->key);
                if (!path) {
                    return adabco_allocated(context);
                }
                ADABCO_TRY(entries_put_tree(context, entries, path, item));
            }
            ADABCO_TRY(put_parts(context, entries, place, part));
        }
    }
    return ADABCO_OK;
}

AdabcoStatus entries_read(AdabcoContext *context, const char *yaml, Entries *entries) {
    AdabcoContext scratch = context_scratch(context);
    Value root;
    AdabcoStatus status =
        context_report(&scratch, stored_job_parse(&scratch, yaml, &root), &context->error);
    for (size_t i = 0; status == ADABCO_OK && i < root.count; i++) {
        if (strcmp(root.items[i].key, "sweep") != 0) {
            const Value *section = &root.items[i];
            status = put_parts(context, entries, section->key, section);
            status = status ? status : entries_put_tree(context, entries, section->key, section);
        }
    }
    context_close(&scratch);
    return status;
}

const char *entries_text(AdabcoContext *context, const Entry *items, size_t count) {
    const char *text = "";
    for (size_t i = 0; text && i < count; i++) {
        text = context_format(context, "%s%s%s=%.100s", text, i ? ", " : "", items[i].name,
                              items[i].value);
    }
    return text;
}

bool key_is_within(const char *name, const char *section) {
    const size_t length = strlen(section);
    return strncmp(name, section, length) == 0 && (!name[length] || name[length] == '.');
}

bool key_is_bookkeeping(const char *name) {
    static const char *const sections[] = {"replicate", "replicates", "ranks_per_run",    "threads",
                                           "record",    "plugins",    "skip_inapplicable"};
    for (size_t i = 0; i < sizeof sections / sizeof *sections; i++) {
        if (key_is_within(name, sections[i])) {
            return true;
        }
    }
    return false;
}

double text_number(const char *text) {
    double number = 0;
    return number_read(text, &number) ? number : NAN;
}

bool texts_agree(const char *first, const char *second) {
    if (strcmp(first, second) == 0) {
        return true;
    }
    /* Larger whole numbers, such as seeds, can differ and round to one double. */
    const double number = text_number(first);
    return fabs(number) < 0x1p53 && number == text_number(second);
}

bool values_agree(const Value *first, const Value *second) {
    if (value_is_scalar(first) && value_is_scalar(second)) {
        return texts_agree(first->text, second->text);
    }
    if (value_item(first, "words") && value_item(second, "words")) {
        return values_agree(value_item(first, "words"), value_item(second, "words"));
    }
    bool same = first->type == second->type && first->count == second->count;
    for (size_t i = 0; same && i < first->count; i++) {
        const Value *other =
            first->type == VALUE_MAP ? value_item(second, first->items[i].key) : &second->items[i];
        same = other && values_agree(&first->items[i], other);
    }
    return same;
}

static bool values_match(const char *stored, const char *current, double tolerance) {
    const double number = text_number(stored);
    return strcmp(stored, current) == 0 ||
           (tolerance > 0 && stored[0] == '[' && current[0] == '[') ||
           (number != floor(number) &&
            fabs(number - text_number(current)) <= tolerance * fabs(number));
}

const Entry *entries_difference(const Entries *stored, const Entries *current, double tolerance,
                                bool older) {
    for (const Entry *key = stored->items; key < stored->items + stored->count; key++) {
        const char *value = entries_find(current, key->name);
        if (!key_is_bookkeeping(key->name) &&
            (value ? !values_match(key->value, value, tolerance) : !older)) {
            return key;
        }
    }
    return NULL;
}
