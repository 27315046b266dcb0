/* A job as it was given, in YAML that means the same from any directory. */
#include "core/number.h"
#include "job/emitter.h"

#include <string.h>

static void write_given_scalar(Emitter *emitter, const Value *value, AdabcoParameterType type) {
    uint64_t count = 0;
    double number = 0;
    const bool textual = type == ADABCO_TEXT || type == ADABCO_PATH || type == ADABCO_WORDS;
    if (type == ADABCO_PATH && value->text[0]) {
        write_quoted(emitter, value_path(&emitter->scratch, value));
    } else if (textual || value->type == VALUE_QUOTED) {
        write_quoted(emitter, value->text);
    } else if (number_read_count(value->text, &count) && value->text[0] != '-') {
        write_count(emitter, count);
    } else if (number_read(value->text, &number)) {
        write_real(emitter, number);
    } else {
        write_plain(emitter, value->text);
    }
}

static void write_tree(Emitter *emitter, const Value *value, AdabcoParameterType type) {
    if (value_is_scalar(value)) {
        write_given_scalar(emitter, value, type);
        return;
    }
    /* Aliases can nest more deeply than the text did. */
    emitter->failed |= ++emitter->depth > YAML_MOST_DEPTH / 2;
    (value->type == VALUE_MAP ? emitter_open_map : emitter_open_list)(emitter);
    for (size_t i = 0; i < value->count && !emitter->failed; i++) {
        const char *key = value->type == VALUE_MAP ? value->items[i].key : NULL;
        if (key) {
            write_name(emitter, key);
        }
        write_tree(emitter, &value->items[i],
                   key && strcmp(key, "directory") == 0 ? ADABCO_PATH : type);
    }
    (value->type == VALUE_MAP ? emitter_close_map : emitter_close_list)(emitter);
    emitter->depth--;
}

/* The type that the job's kind gives a key or, since a sweep may vary the kind, that any does. */
static AdabcoParameterType type_of(const AdabcoJob *job, const char *section, const char *name) {
    if (job->verbatim) {
        return ADABCO_REAL;
    }
    const char *dot = strrchr(name, '.'); /* a part's key, such as parts.0.file */
    name = dot ? dot + 1 : name;
    const ModuleKind kind = dot ? KIND_DOMAIN : section_kind(section);
    const Value *named = job_value(job, section, "kind");
    const AdabcoParameter *found = NULL;
    const AdabcoModule *module = NULL;
    for (size_t i = 0;
         kind < KIND_COUNT && (module = registry_module(job->plugins->registry, kind, i)); i++) {
        const AdabcoParameter *parameter = parameter_named(module->parameters, name);
        if (parameter && (!found || (named && strcmp(named->text, module->name) == 0))) {
            found = parameter;
        }
    }
    return found ? found->type : ADABCO_REAL;
}

static void write_given(Emitter *emitter, const char *section, const char *name,
                        const Value *value);

static void write_section_value(Emitter *emitter, const char *section, const Value *map) {
    emitter_open_map(emitter);
    for (size_t j = 0; j < map->count; j++) {
        write_name(emitter, map->items[j].key);
        write_given(emitter, section, map->items[j].key, &map->items[j]);
    }
    emitter_close_map(emitter);
}

static void write_parts(Emitter *emitter, const Value *list) {
    emitter->failed |= ++emitter->depth > YAML_MOST_DEPTH / 2;
    emitter_open_list(emitter);
    for (const Value *part = list->items; part < list->items + list->count && !emitter->failed;
         part++) {
        if (part->type == VALUE_MAP) {
            write_section_value(emitter, "domain", part);
        } else {
            write_tree(emitter, part, ADABCO_REAL);
        }
    }
    emitter_close_list(emitter);
    emitter->depth--;
}

static void write_given(Emitter *emitter, const char *section, const char *name,
                        const Value *value) {
    const AdabcoParameterType type = type_of(emitter->job, section, name);
    if (value_is_null(value) || value_is_word(value, "auto") || value_is_word(value, "")) {
        write_plain(emitter, value->text);
    } else if (type == ADABCO_DOMAINS && value->type == VALUE_LIST) {
        write_parts(emitter, value);
    } else if (type == ADABCO_WORDS && value->type != VALUE_MAP) {
        emitter_open_words(emitter, value->source->directory);
        write_tree(emitter, value, type);
        emitter_close_map(emitter);
    } else {
        write_tree(emitter, value, type);
    }
}

static void write_given_section(Emitter *emitter, const char *section) {
    const KeyList *given = &emitter->job->given;
    bool nested = false;
    for (const Key *key = given->keys; key < given->keys + given->count; key++) {
        if (strcmp(key->section, section) != 0) {
            continue;
        }
        if (section[0] && !nested) {
            write_plain(emitter, section);
            emitter_open_map(emitter);
            nested = true;
        }
        write_name(emitter, key->name);
        write_given(emitter, section, key->name, &key->value);
    }
    if (nested) {
        emitter_close_map(emitter);
    }
}

static void write_axis(Emitter *emitter, const Key *axis) {
    write_plain(emitter, key_path(&emitter->scratch, axis->section, axis->name));
    emitter_open_list(emitter);
    for (size_t i = 0; i < axis->value.count; i++) {
        const Value *choice = &axis->value.items[i];
        if (axis->name[0]) {
            write_given(emitter, axis->section, axis->name, choice);
        } else {
            write_section_value(emitter, axis->section, choice);
        }
    }
    emitter_close_list(emitter);
}

AdabcoStatus job_text(AdabcoContext *context, const AdabcoJob *job, const char **text) {
    Emitter emitter;
    ADABCO_TRY(emitter_start(&emitter, context, job));
    write_given_section(&emitter, "");
    for (const char *const *section = job_sections; *section; section++) {
        write_given_section(&emitter, *section);
    }
    write_plugins(&emitter);
    if (job->swept.count) {
        write_plain(&emitter, "sweep");
        emitter_open_map(&emitter);
        for (size_t i = 0; i < job->swept.count; i++) {
            write_axis(&emitter, &job->swept.keys[i]);
        }
        emitter_close_map(&emitter);
    }
    return emitter_finish(&emitter, context, text);
}

AdabcoStatus job_section_text(AdabcoContext *context, const AdabcoJob *job, const char *section,
                              const char **text) {
    Emitter emitter;
    ADABCO_TRY(emitter_start(&emitter, context, job));
    write_given_section(&emitter, section);
    ADABCO_TRY(emitter_finish(&emitter, context, text));
    if (strcmp(*text, "{}\n") == 0) {
        *text = "";
    }
    return ADABCO_OK;
}
