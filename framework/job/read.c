/* Files and overrides set the keys of a job. */
#include "job/keys.h"

#include "core/context.h"
#include "core/nearest.h"
#include "io/file.h"
#include "job/grid.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void remove_key(KeyList *list, Key *key) {
    memmove(key, key + 1, (size_t)(&list->keys[--list->count] - key) * sizeof *key);
}

static void remove_section(KeyList *list, const char *section) {
    for (size_t i = list->count; i-- > 0;) {
        if (strcmp(list->keys[i].section, section) == 0) {
            remove_key(list, &list->keys[i]);
        }
    }
}

static bool is_nothing(const Value *value) {
    return value_is_null(value) || value_is_word(value, "");
}

/* Splits a dotted path. The name is "" for a whole section. */
static AdabcoStatus split_path(AdabcoContext *context, const char *path, Key *key) {
    const size_t length = strcspn(path, ".");
    const char *head = context_format(context, "%.*s", (int)length, path);
    ADABCO_TRY(adabco_allocated(context));
    Nearest nearest = {.word = head};
    for (const char *const *section = job_sections; *section; section++) {
        if (strcmp(head, *section) == 0) {
            key->section = *section;
            key->name = path + length + (path[length] == '.' && path[length + 1]);
            return ADABCO_OK;
        }
        nearest_offer(&nearest, *section);
    }
    if (path[length] || length == 0 || key->value.type == VALUE_MAP) {
        nearest_offer(&nearest, "sweep");
        return value_reject(context, &key->value, "unknown key '%.80s': no section is '%.80s'; %s",
                            path, head, nearest_advice(&nearest));
    }
    key->section = "";
    key->name = path;
    return ADABCO_OK;
}

static AdabcoStatus put_once(AdabcoJob *job, KeyList *list, Key key) {
    AdabcoContext *context = &job->memory;
    const Key *old = keys_find(list, key.section, key.name);
    if (old && old->value.source == key.value.source) {
        return value_reject(context, &key.value, "duplicate key '%.80s', first given on line %u",
                            key_path(context, key.section, key.name), old->value.line);
    }
    return keys_put(context, list, key);
}

/* Takes a key out of each section of a list, and says whether the list is still worth sweeping. */
static AdabcoStatus withdraw(AdabcoContext *context, Value *list, const char *name, bool *varies) {
    Value *sections = adabco_allocate(context, list->count, sizeof *sections);
    *varies = false;
    for (size_t i = 0; i < list->count; i++) {
        const Value *old = &list->items[i];
        Value *items = adabco_allocate(context, old->count, sizeof *items);
        ADABCO_TRY(adabco_allocated(context));
        sections[i] = *old;
        sections[i].items = items;
        sections[i].count = 0;
        for (size_t j = 0; j < old->count; j++) {
            if (strcmp(old->items[j].key, name) != 0) {
                items[sections[i].count++] = old->items[j];
            }
        }
        *varies |= sections[i].count > 0;
    }
    list->items = sections;
    return ADABCO_OK;
}

/* A later setting beats an earlier sweep of the same key. */
static AdabcoStatus end_sweeps_of(AdabcoJob *job, const Key *key) {
    Key *axis = keys_find(&job->swept, key->section, key->name);
    if (axis && axis->value.source != key->value.source) {
        remove_key(&job->swept, axis);
    }
    axis = keys_find(&job->swept, key->section, "");
    if (axis && axis->value.source != key->value.source) {
        bool varies = false;
        if (strcmp(key->name, "kind") != 0) {
            ADABCO_TRY(withdraw(&job->memory, &axis->value, key->name, &varies));
        } else {
            varies = !value_item(&axis->value.items[0], "kind");
        }
        if (!varies) {
            remove_key(&job->swept, axis);
        }
    }
    return ADABCO_OK;
}

/* A module's section may be just its kind, as in `barrier: entropic`. */
static AdabcoStatus section_as_map(AdabcoContext *context, const char *section, Value *value) {
    if (value->type == VALUE_MAP || is_nothing(value)) {
        value->type = VALUE_MAP;
        return ADABCO_OK;
    }
    if (value->type == VALUE_LIST || section_kind(section) == KIND_COUNT) {
        return value_reject(context, value, "%s must be a mapping, such as {key: value}%s", section,
                            value->type == VALUE_LIST ? "; lists to try go under `sweep`" : "");
    }
    Value *kind = adabco_allocate(context, 1, sizeof *kind);
    ADABCO_TRY(adabco_allocated(context));
    *kind = *value;
    kind->key = "kind";
    value->type = VALUE_MAP;
    value->count = 1;
    value->items = kind;
    return ADABCO_OK;
}

static AdabcoStatus sections_as_maps(AdabcoContext *context, Key *axis) {
    Value *sections = adabco_allocate(context, axis->value.count, sizeof *sections);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < axis->value.count; i++) {
        sections[i] = axis->value.items[i];
        ADABCO_TRY(section_as_map(context, axis->section, &sections[i]));
    }
    axis->value.items = sections;
    return grid_expand(context, axis->section, &axis->value);
}

static AdabcoStatus set_axis(AdabcoJob *job, const char *path, Key axis) {
    AdabcoContext *context = &job->memory;
    if (strcmp(path, "plugins") == 0 || strcmp(path, "replicates") == 0 ||
        strcmp(path, "replicate") == 0 || strcmp(path, "skip_inapplicable") == 0) {
        return value_reject(context, &axis.value, "%s cannot be swept", path);
    }
    if (value_is_null(&axis.value)) {
        Key *old = keys_find(&job->swept, axis.section, axis.name);
        if (old) {
            remove_key(&job->swept, old);
        }
        return ADABCO_OK;
    }
    ADABCO_TRY(grid_check_list(context, path, &axis.value));
    if (!axis.name[0]) {
        ADABCO_TRY(sections_as_maps(context, &axis));
    } else if (!keys_find(&job->swept, axis.section, axis.name)) {
        ADABCO_TRY(end_sweeps_of(job, &axis));
    }
    return put_once(job, &job->swept, axis);
}

static AdabcoStatus set_sweep(AdabcoJob *job, const char *path, const Value *value) {
    AdabcoContext *context = &job->memory;
    Key axis = {.value = *value};
    ADABCO_TRY(split_path(context, path, &axis));
    if (axis.name[0] || value->type != VALUE_MAP) {
        return set_axis(job, path, axis);
    }
    for (size_t i = 0; i < value->count; i++) {
        const char *inner = context_format(context, "%s.%s", axis.section, value->items[i].key);
        ADABCO_TRY(adabco_allocated(context));
        ADABCO_TRY(set_sweep(job, inner, &value->items[i]));
    }
    return ADABCO_OK;
}

static AdabcoStatus set_all_sweeps(AdabcoJob *job, const Value *value) {
    if (value->type != VALUE_MAP && !is_nothing(value)) {
        return value_reject(&job->memory, value,
                            "sweep must map keys to lists, such as {domain.dim: [10, 100]}");
    }
    if (!value->source->has_lines) {
        job->swept.count = 0;
    }
    for (size_t i = 0; i < value->count; i++) {
        ADABCO_TRY(set_sweep(job, value->items[i].key, &value->items[i]));
    }
    return ADABCO_OK;
}

static AdabcoStatus add_plugins(AdabcoJob *job, const Value *names, size_t count) {
    Value *list = &job->plugin_names;
    Value *all = adabco_allocate(&job->memory, list->count + count, sizeof *all);
    ADABCO_TRY(adabco_allocated(&job->memory));
    for (size_t i = 0; i < list->count + count; i++) {
        all[i] = i < list->count ? list->items[i] : names[i - list->count];
        if (!all[i].text[0]) {
            return value_reject(&job->memory, &all[i], "plugins must be a list of files");
        }
    }
    list->items = all;
    list->count += count;
    job->plugins->current = false;
    return ADABCO_OK;
}

static AdabcoStatus set_key(AdabcoJob *job, Key key) {
    ADABCO_TRY(end_sweeps_of(job, &key));
    return put_once(job, &job->given, key);
}

static AdabcoStatus set_path(AdabcoJob *job, const char *path, const Value *value) {
    if (strcmp(path, "sweep") == 0) {
        return set_all_sweeps(job, value);
    }
    if (strncmp(path, "sweep.", strlen("sweep.")) == 0) {
        return set_sweep(job, path + strlen("sweep."), value);
    }
    if (strcmp(path, "plugins") == 0) {
        job->plugin_names.count = 0;
        return value->type == VALUE_LIST ? add_plugins(job, value->items, value->count)
                                         : add_plugins(job, value, !is_nothing(value));
    }
    Key key = {.value = *value};
    ADABCO_TRY(split_path(&job->memory, path, &key));
    if (key.name[0]) {
        return set_key(job, key);
    }
    if (!value->source->has_lines && (value->type == VALUE_MAP || value_is_null(value))) {
        remove_section(&job->given, key.section);
        remove_section(&job->swept, key.section);
    }
    ADABCO_TRY(section_as_map(&job->memory, key.section, &key.value));
    for (size_t i = 0; i < key.value.count; i++) {
        const Value *item = &key.value.items[i];
        ADABCO_TRY(set_key(job, (Key){.section = key.section, .name = item->key, .value = *item}));
    }
    return ADABCO_OK;
}

static AdabcoStatus new_source(AdabcoJob *job, const char *name, const char *directory,
                               bool has_lines, const Source **made) {
    AdabcoContext *context = &job->memory;
    char *absolute = realpath(directory, NULL);
    if (!absolute) {
        return adabco_reject(context, "cannot find the directory %s: %s", directory,
                             strerror(errno));
    }
    const Source source = {context_format(context, "%s", name),
                           context_format(context, "%s", absolute), has_lines};
    free(absolute);
    Source *kept = adabco_allocate(context, 1, sizeof *kept);
    ADABCO_TRY(adabco_allocated(context));
    *kept = source;
    *made = kept;
    job->optional_marked = false;
    job->configurations = 0;
    return ADABCO_OK;
}

static AdabcoStatus read_document(AdabcoJob *job, const char *text, size_t length,
                                  const char *origin, const char *directory) {
    const Source *source = NULL;
    Value root;
    ADABCO_TRY(new_source(job, origin, directory, true, &source));
    ADABCO_TRY(value_parse(&job->memory, text, length, source, &root));
    if (value_is_word(&root, "")) {
        return adabco_reject(&job->memory, "the job %s is empty", origin);
    }
    if (root.type != VALUE_MAP) {
        return value_reject(&job->memory, &root,
                            "a job is made of lines such as `rounds: 1000`, with a space after "
                            "the colon");
    }
    for (size_t i = 0; i < root.count; i++) {
        ADABCO_TRY(set_path(job, root.items[i].key, &root.items[i]));
    }
    return ADABCO_OK;
}

/* Paths in a job that comes through a pipe start at the working directory. */
static AdabcoStatus read_file(AdabcoJob *job, const char *path) {
    AdabcoContext *context = &job->memory;
    struct stat facts;
    const bool regular = stat(path, &facts) == 0 && S_ISREG(facts.st_mode);
    const size_t room =
        regular && facts.st_size < YAML_MOST_BYTES ? (size_t)facts.st_size : YAML_MOST_BYTES + 1;
    char *beside = context_format(context, "%s", regular ? path : "."), *text = NULL;
    size_t length = 0;
    AdabcoStatus status = file_read(context, "cannot read the job", path, room, &text, &length);
    if (status == ADABCO_OK) {
        job->file = context_format(context, "%s", path);
        status = read_document(job, text, length, path, dirname(beside));
    }
    adabco_release(context, text);
    return status;
}

AdabcoStatus adabco_job_read(AdabcoJob *job, const char *path, AdabcoError *error) {
    return context_report(&job->memory, read_file(job, path), error);
}

AdabcoStatus job_read_text(AdabcoContext *context, AdabcoJob *job, const char *text,
                           const char *origin) {
    return context_report(&job->memory, read_document(job, text, strlen(text), origin, "."),
                          &context->error);
}

static char *trimmed(AdabcoContext *context, const char *start, const char *end) {
    start += strspn(start, " \t");
    while (end > start && strchr(" \t\r\n", end[-1])) {
        end--;
    }
    return context_format(context, "%.*s", (int)(end - start), start);
}

static AdabcoStatus set_override(AdabcoJob *job, const char *setting) {
    AdabcoContext *context = &job->memory;
    const char *equals = strchr(setting, '=');
    if (!equals || equals == setting) {
        return adabco_reject(context, "'%.200s' is not of the form KEY=VALUE", setting);
    }
    const char *path = trimmed(context, setting, equals);
    Value value = {.line = 1, .text = trimmed(context, equals + 1, strchr(equals, '\0'))};
    ADABCO_TRY(new_source(job, setting, ".", false, &value.source));
    /* Other text is taken as it stands, so that a # or a colon in a path means nothing. */
    if (value.text[0] && strchr("[{\"'", value.text[0])) {
        ADABCO_TRY(value_parse(context, value.text, strlen(value.text), value.source, &value));
    }
    if (value_is_word(&value, "")) {
        return value_reject(context, &value, "%.80s has no value", path);
    }
    return set_path(job, path, &value);
}

AdabcoStatus adabco_job_set(AdabcoJob *job, const char *key_equals_value, AdabcoError *error) {
    return context_report(&job->memory, set_override(job, key_equals_value), error);
}

AdabcoStatus job_add_plugin(AdabcoContext *context, AdabcoJob *job, const char *path) {
    Value name = {.type = VALUE_QUOTED, .text = context_format(&job->memory, "%s", path)};
    AdabcoStatus status = new_source(job, "--plugin", ".", false, &name.source);
    if (status == ADABCO_OK) {
        status = add_plugins(job, &name, 1);
    }
    return context_report(&job->memory, status, &context->error);
}

AdabcoStatus job_edit(AdabcoContext *context, AdabcoJob *job, const JobEdit *edit) {
    ADABCO_TRY(job_add_modules(context, job, edit->modules));
    if (edit->file) {
        ADABCO_TRY(adabco_job_read(job, edit->file, &context->error));
    }
    for (size_t i = 0; i < edit->settings.count; i++) {
        ADABCO_TRY(adabco_job_set(job, edit->settings.words[i], &context->error));
    }
    for (size_t i = 0; i < edit->plugins.count; i++) {
        ADABCO_TRY(job_add_plugin(context, job, edit->plugins.words[i]));
    }
    return ADABCO_OK;
}
