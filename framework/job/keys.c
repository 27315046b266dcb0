#include "job/keys.h"

#include "core/context.h"

#include <adabco/campaign.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const job_sections[] = {"domain",   "barrier", "loss", "algorithm",
                                    "geometry", "record",  NULL};

AdabcoJob *adabco_job_create(void) {
    AdabcoJob *job = calloc(1, sizeof *job);
    if (job) {
        job->memory = context_open(NULL);
        job->plugins = &job->own_plugins;
        job->own_data_cache.memory = context_open(NULL);
        job->data_cache = &job->own_data_cache;
    }
    return job;
}

void adabco_job_destroy(AdabcoJob *job) {
    if (job) {
        plugins_unload(&job->own_plugins);
        context_close(&job->own_data_cache.memory);
        context_close(&job->memory);
        free(job);
    }
}

AdabcoStatus job_blank(AdabcoContext *context, const AdabcoJob *job, AdabcoJob **blank) {
    if (!job) {
        return adabco_fail(context, "a body or a barrier can be made only while a run is set up");
    }
    ADABCO_TRY(job_load_plugins(context, job));
    *blank = adabco_allocate(context, 1, sizeof **blank);
    ADABCO_TRY(adabco_allocated(context));
    (*blank)->plugins = job->plugins;
    return ADABCO_OK;
}

AdabcoStatus job_add_modules(AdabcoContext *context, AdabcoJob *job, const AdabcoPlugin *modules) {
    return modules ? plugins_add(context, job->plugins, modules) : ADABCO_OK;
}

AdabcoStatus adabco_job_add_modules(AdabcoJob *job, const AdabcoPlugin *modules,
                                    AdabcoError *error) {
    return context_report(&job->memory, job_add_modules(&job->memory, job, modules), error);
}

bool job_unloads_plugins(const AdabcoJob *job) {
    return job->own_plugins.count > 0;
}

ModuleKind section_kind(const char *section) {
    ModuleKind kind = 0;
    while (kind < KIND_COUNT && strcmp(module_kind_names[kind], section) != 0) {
        kind++;
    }
    return kind;
}

Key *keys_find(const KeyList *list, const char *section, const char *name) {
    for (size_t i = 0; i < list->count; i++) {
        const Key *key = &list->keys[i];
        if (strcmp(key->name, name) == 0 && strcmp(key->section, section) == 0) {
            return (Key *)key;
        }
    }
    return NULL;
}

AdabcoStatus keys_put(AdabcoContext *context, KeyList *list, Key key) {
    Key *place = keys_find(list, key.section, key.name);
    if (!place && list->count == JOB_MOST_KEYS) {
        return value_reject(context, &key.value, "the limit is %d keys in a job", JOB_MOST_KEYS);
    }
    *(place ? place : &list->keys[list->count++]) = key;
    return ADABCO_OK;
}

const Value *job_value(const AdabcoJob *job, const char *section, const char *name) {
    const Key *key = keys_find(&job->given, section, name);
    return key && !value_is_null(&key->value) ? &key->value : NULL;
}

bool job_has_section(const AdabcoJob *job, const char *section) {
    for (size_t i = 0; i < job->given.count; i++) {
        if (strcmp(job->given.keys[i].section, section) == 0) {
            return true;
        }
    }
    return false;
}

bool job_gives(const AdabcoJob *job, const char *path) {
    const char *dot = strchr(path, '.');
    char section[32];
    snprintf(section, sizeof section, "%.*s", dot ? (int)(dot - path) : 0, path);
    const Value *value = job_value(job, section, dot ? dot + 1 : path);
    return value && !value_is_word(value, "auto");
}

const char *key_path(AdabcoContext *context, const char *section, const char *name) {
    return context_format(context, "%s%s%s", section, section[0] && name[0] ? "." : "", name);
}

AdabcoStatus job_load_plugins(AdabcoContext *context, const AdabcoJob *job) {
    return plugins_load(context, job->plugins, &job->plugin_names);
}

AdabcoStatus job_registry(AdabcoContext *context, AdabcoJob *job, Registry **registry) {
    ADABCO_TRY(job_load_plugins(context, job));
    *registry = job->plugins->registry;
    return ADABCO_OK;
}

AdabcoStatus job_put_count(AdabcoContext *context, AdabcoJob *job, const char *name,
                           uint64_t count) {
    static const Source source = {.name = "replicates", .directory = "/"};
    const Value value = {.source = &source,
                         .text = context_format(&job->memory, "%" PRIu64, count)};
    ADABCO_TRY(context_report(&job->memory, adabco_allocated(&job->memory), &context->error));
    return keys_put(context, &job->given, (Key){.section = "", .name = name, .value = value});
}

struct AdabcoDataCache *job_data_cache(const AdabcoJob *job) {
    return job->data_cache;
}

const char *job_file(const AdabcoJob *job) {
    return job->file;
}
