/* A job's values go into the structures that parameter tables describe. */
#include "job/keys.h"

#include "core/context.h"
#include "core/nearest.h"
#include "core/number.h"
#include "job/parts.h"

#include <math.h>
#include <string.h>

typedef struct {
    AdabcoContext *context;
    const char *section;
    const AdabcoParameter *parameter;
    const AdabcoJob *job;
} Binding;

static const char *path_of(const Binding *binding) {
    return key_path(binding->context, binding->section, binding->parameter->name);
}

static AdabcoStatus reject_type(const Binding *binding, const Value *value, const char *wanted) {
    AdabcoContext *context = binding->context;
    if (!value_is_scalar(value)) {
        const bool list = value->type == VALUE_LIST;
        return value_reject(context, value, "%s must be %s, not a %s", path_of(binding), wanted,
                            list ? "list; lists to try go under `sweep`" : "mapping");
    }
    const char *advice = "";
    if (strstr(value->text, "\xe2\x88\x92") || strstr(value->text, "\xe2\x80\x93")) {
        advice = "; write the minus sign as -";
    } else if (strpbrk(value->text, ",. ") && strpbrk(value->text, "0123456789")) {
        advice = "; write numbers as 0.5 and 10000, and lists as [1, 2]";
    }
    return value_reject(context, value, "%s must be %s, not '%.80s'%s", path_of(binding), wanted,
                        value->text, advice);
}

static AdabcoStatus check_range(const Binding *binding, const Value *value, double number) {
    if (number_in_range(number, binding->parameter->range)) {
        return ADABCO_OK;
    }
    return value_reject(binding->context, value, "%s must be in %s, not %.80s", path_of(binding),
                        binding->parameter->range, value->text);
}

static AdabcoStatus bind_real(const Binding *binding, const Value *value, double *field) {
    return number_read(value->text, field) ? check_range(binding, value, *field)
                                           : reject_type(binding, value, "a finite number");
}

static AdabcoStatus bind_count(const Binding *binding, const Value *value, uint64_t *field) {
    if (number_read_count(value->text, field)) {
        return check_range(binding, value, (double)*field);
    }
    double number = 0;
    if (number_read(value->text, &number) && number == floor(number)) {
        ADABCO_TRY(check_range(binding, value, number));
    }
    return reject_type(binding, value, "a whole number, from 0 to 2^64 - 1");
}

static AdabcoStatus bind_flag(const Binding *binding, const Value *value, bool *field) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        if (strcasecmp(value->text, words[i]) == 0) {
            *field = i % 2;
            return ADABCO_OK;
        }
    }
    return reject_type(binding, value, "true or false");
}

static int choice_index(const AdabcoParameter *parameter, const char *word) {
    for (int i = 0; parameter->choices[i]; i++) {
        if (strcmp(parameter->choices[i], word) == 0) {
            return i;
        }
    }
    return -1;
}

static AdabcoStatus bind_choice(const Binding *binding, const Value *value, int *field) {
    *field = choice_index(binding->parameter, value->text);
    if (*field >= 0) {
        return ADABCO_OK;
    }
    if (!value_is_scalar(value)) {
        return reject_type(binding, value, "one word");
    }
    Nearest nearest = {.word = value->text};
    for (const char *const *choice = binding->parameter->choices; *choice; choice++) {
        nearest_offer(&nearest, *choice);
    }
    return value_reject(binding->context, value, "%s cannot be '%.80s'; %s", path_of(binding),
                        value->text, nearest_advice(&nearest));
}

static AdabcoStatus bind_text(const Binding *binding, const Value *value, bool path,
                              const char **field) {
    if (!value_is_scalar(value) || (path && !value->text[0])) {
        return reject_type(binding, value, path ? "the name of a file" : "text");
    }
    *field = path ? value_path(binding->context, value)
                  : context_format(binding->context, "%s", value->text);
    return adabco_allocated(binding->context);
}

/* The items of a list, or the one value that stands for a list. */
static const Value *items_of(const Value *value, size_t *count) {
    *count = value->type == VALUE_LIST ? value->count : 1;
    return value->type == VALUE_LIST ? value->items : value;
}

/* {words: [...], directory: ...} is how a stored job keeps the directory. */
static AdabcoStatus bind_words(const Binding *binding, const Value *value, AdabcoWords *field) {
    AdabcoContext *context = binding->context;
    const Value *directory = value_item(value, "directory");
    if (directory && value_item(value, "words") && value->count == 2) {
        ADABCO_TRY(bind_text(binding, directory, true, &field->directory));
        value = value_item(value, "words");
    } else {
        field->directory = context_format(context, "%s", value->source->directory);
    }
    const Value *items = items_of(value, &field->count);
    const char **words = adabco_allocate(context, field->count + 1, sizeof *words);
    ADABCO_TRY(adabco_allocated(context));
    field->words = words;
    for (size_t i = 0; i < field->count; i++) {
        ADABCO_TRY(bind_text(binding, &items[i], false, &words[i]));
    }
    return ADABCO_OK;
}

AdabcoStatus job_bind_words(AdabcoContext *context, const char *section, const char *name,
                            const Value *value, AdabcoWords *words) {
    return bind_words(&(Binding){.context = context,
                                 .section = section,
                                 .parameter = &(AdabcoParameter){.name = name}},
                      value, words);
}

static AdabcoStatus bind_vector(const Binding *binding, const Value *value, AdabcoVector *field) {
    const Value *items = items_of(value, &field->count);
    if (field->count == 0) {
        return value_reject(binding->context, value, "%s is an empty list", path_of(binding));
    }
    double *numbers = adabco_doubles(binding->context, field->count);
    ADABCO_TRY(adabco_allocated(binding->context));
    field->values = numbers;
    for (size_t i = 0; i < field->count; i++) {
        ADABCO_TRY(bind_real(binding, &items[i], &numbers[i]));
    }
    return ADABCO_OK;
}

static AdabcoStatus bind_table(const Binding *binding, const Value *value, AdabcoTable *field) {
    AdabcoContext *context = binding->context;
    size_t rows = 0;
    const Value *row = items_of(value, &rows);
    const size_t columns = rows ? row[0].count : 0;
    for (size_t i = 0; i < rows; i++) {
        if (value->type != VALUE_LIST || row[i].type != VALUE_LIST || columns == 0) {
            return value_reject(context, &row[i],
                                "%s must be a list of rows, such as [[1, 0], [0, 1]]",
                                path_of(binding));
        }
        if (row[i].count != columns) {
            return value_reject(context, &row[i], "%s: row %zu has %zu numbers and row 1 has %zu",
                                path_of(binding), i + 1, row[i].count, columns);
        }
    }
    double *numbers = adabco_doubles(context, rows * columns);
    ADABCO_TRY(adabco_allocated(context));
    *field = (AdabcoTable){rows, columns, numbers};
    for (size_t i = 0; i < rows * columns; i++) {
        ADABCO_TRY(bind_real(binding, &row[i / columns].items[i % columns], &numbers[i]));
    }
    return ADABCO_OK;
}

static AdabcoStatus bind_value(const Binding *binding, const Value *value, void *field) {
    if (value_is_word(value, "")) {
        return value_reject(binding->context, value, "%s has no value", path_of(binding));
    }
    switch (binding->parameter->type) {
    case ADABCO_REAL:
        return bind_real(binding, value, field);
    case ADABCO_COUNT:
        return bind_count(binding, value, field);
    case ADABCO_FLAG:
        return bind_flag(binding, value, field);
    case ADABCO_CHOICE:
        return bind_choice(binding, value, field);
    case ADABCO_TEXT:
    case ADABCO_PATH:
        return bind_text(binding, value, binding->parameter->type == ADABCO_PATH, field);
    case ADABCO_WORDS:
        return bind_words(binding, value, field);
    case ADABCO_VECTOR:
        return bind_vector(binding, value, field);
    case ADABCO_DOMAINS:
        return parts_bind(binding->context, binding->job, binding->section,
                          binding->parameter->name, field);
    default:
        return bind_table(binding, value, field);
    }
}

static void bind_absent(const AdabcoParameter *parameter, void *field) {
    memset(field, 0, parameter_size(parameter));
    if (parameter->type == ADABCO_REAL) {
        *(double *)field = NAN;
    } else if (parameter->type == ADABCO_CHOICE) {
        *(int *)field = choice_index(parameter, "auto");
    }
}

static AdabcoStatus bind_parameter(const Binding *binding, const Value *given, void *field) {
    const AdabcoParameter *parameter = binding->parameter;
    const bool derived = parameter_is_derived(parameter);
    const bool automatic = given && derived && value_is_word(given, "auto");
    if (given && !automatic) {
        return bind_value(binding, given, field);
    }
    if (derived) {
        bind_absent(parameter, field);
        return ADABCO_OK;
    }
    static const Source table = {.name = "the module's parameter table", .directory = "."};
    Value fallback = {.source = &table, .text = parameter->fallback};
    if (strchr("[{\"'", fallback.text[0])) {
        ADABCO_TRY(
            value_parse(binding->context, fallback.text, strlen(fallback.text), &table, &fallback));
    }
    return bind_value(binding, &fallback, field);
}

/* The first other kind of the section that has this key, or NULL. */
static const char *kind_with_key(const AdabcoJob *job, const JobSection *section, const Key *key) {
    const ModuleKind kind = section_kind(section->name);
    const AdabcoModule *module = NULL;
    for (size_t i = 0; (module = registry_module(job->plugins->registry, kind, i)); i++) {
        if (strcmp(module->name, section->kind) != 0 &&
            parameter_named(module->parameters, key->name)) {
            return module->name;
        }
    }
    return NULL;
}

static AdabcoStatus reject_unknown(AdabcoContext *context, const AdabcoJob *job,
                                   const JobSection *section, const Key *key) {
    Nearest nearest = {.word = key->name};
    if (section->kind) {
        nearest_offer(&nearest, "kind");
    }
    for (size_t i = 0; i < 2; i++) {
        for (const AdabcoParameter *known = section->tables[i].parameters; known && known->name;
             known++) {
            nearest_offer(&nearest, known->name);
        }
    }
    if (!section->name) {
        for (const char *const *name = job_sections; *name; name++) {
            nearest_offer(&nearest, *name);
        }
        nearest_offer(&nearest, "plugins");
        nearest_offer(&nearest, "sweep");
    }
    const char *path = key_path(context, key->section, key->name);
    if (!section->kind) {
        return value_reject(context, &key->value, "unknown key '%.80s'; %s", path,
                            nearest_advice(&nearest));
    }
    const char *other = key->swept ? NULL : kind_with_key(job, section, key);
    if (other) {
        return value_reject(
            context, &key->value,
            "unknown key '%.80s' for the %s '%s'; other kinds have it, such as %s.kind=%s", path,
            section->name, section->kind, section->name, other);
    }
    return value_reject(context, &key->value, "unknown key '%.80s' for the %s '%s'; %s", path,
                        section->name, section->kind, nearest_advice(&nearest));
}

static bool section_has(const JobSection *section, const char *name) {
    return (section->kind && strcmp(name, "kind") == 0) ||
           parameter_named(section->tables[0].parameters, name) ||
           parameter_named(section->tables[1].parameters, name) ||
           parts_have_key(section->tables[0].parameters, name);
}

AdabcoStatus job_bind(AdabcoContext *context, const AdabcoJob *job, const JobSection *section) {
    const char *name = section->name ? section->name : "";
    for (size_t i = 0; i < job->given.count; i++) {
        const Key *key = &job->given.keys[i];
        /* `null` takes back a module's key, perhaps one that another kind needed. */
        const bool excused = key->optional || (section->kind && value_is_null(&key->value));
        if (strcmp(key->section, name) == 0 && !excused && !section_has(section, key->name)) {
            return reject_unknown(context, job, section, key);
        }
    }
    for (size_t i = 0; i < 2; i++) {
        for (const AdabcoParameter *parameter = section->tables[i].parameters;
             parameter && parameter->name; parameter++) {
            if (i > 0 && parameter_named(section->tables[0].parameters, parameter->name)) {
                return adabco_reject(context,
                                     "the %s '%s' must rename its parameter '%s': every %s has "
                                     "that key already, and adabco applies it",
                                     name, section->kind, parameter->name, name);
            }
            const Binding binding = {context, name, parameter, job};
            ADABCO_TRY(bind_parameter(&binding, job_value(job, name, parameter->name),
                                      (char *)section->tables[i].values + parameter->offset));
        }
    }
    return ADABCO_OK;
}

AdabcoStatus job_kind(AdabcoContext *context, const AdabcoJob *job, const char *section,
                      const char *fallback, const char **kind) {
    static const AdabcoParameter parameter = {.name = "kind", .type = ADABCO_TEXT};
    const Value *value = job_value(job, section, "kind");
    *kind = fallback;
    if (!value) {
        return ADABCO_OK;
    }
    ADABCO_TRY(bind_value(&(Binding){context, section, &parameter, job}, value, (void *)kind));
    ADABCO_TRY(job_load_plugins(context, job));
    const AdabcoModule *module = NULL;
    if (section_kind(section) != KIND_COUNT &&
        registry_find(context, job->plugins->registry, section_kind(section), *kind, &module) !=
            ADABCO_OK) {
        value_locate_message(context, value);
        return ADABCO_BAD_INPUT;
    }
    return ADABCO_OK;
}

/* Counts the files that a table names, those of its parts too, and lists them unless `files` is
 * NULL. */
static void list_files(const AdabcoParameter *parameter, const char *values, const char **files,
                       size_t *count) {
    for (; parameter && parameter->name; parameter++) {
        const char *const *path = (const void *)(values + parameter->offset);
        const AdabcoDomains *parts = (const void *)(values + parameter->offset);
        if (parameter->type == ADABCO_PATH && *path) {
            if (files) {
                files[*count] = *path;
            }
            ++*count;
        }
        for (size_t k = 0; parameter->type == ADABCO_DOMAINS && k < parts->count; k++) {
            list_files(parts->items[k]->type->module.parameters, parts->items[k]->state, files,
                       count);
        }
    }
}

static size_t list_section_files(const JobSection *sections, size_t count, const char **files) {
    size_t listed = 0;
    for (size_t i = 0; i < 2 * count; i++) {
        list_files(sections[i / 2].tables[i % 2].parameters, sections[i / 2].tables[i % 2].values,
                   files, &listed);
    }
    return listed;
}

AdabcoStatus job_input_files(AdabcoContext *context, const AdabcoJob *job,
                             const JobSection *sections, size_t count, AdabcoWords *paths) {
    ADABCO_TRY(job_load_plugins(context, job));
    const char **files = adabco_allocate(
        context, list_section_files(sections, count, NULL) + JOB_MOST_PLUGINS, sizeof *files);
    ADABCO_TRY(adabco_allocated(context));
    *paths = (AdabcoWords){list_section_files(sections, count, files), files, "/"};
    for (size_t i = 0; i < job->plugins->count; i++) {
        files[paths->count++] = context_format(context, "%s", job->plugins->paths[i]);
    }
    return adabco_allocated(context);
}
