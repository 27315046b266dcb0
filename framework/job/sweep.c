/* A sweep is the product of its lists, and each run of it is a job of its own. */
#include "job/keys.h"

#include "core/context.h"
#include "job/settings.h"

#include <inttypes.h>
#include <string.h>

static AdabcoStatus count_runs(AdabcoContext *context, const AdabcoJob *job, Settings *settings,
                               uint64_t *configurations) {
    JobSection sections[SETTINGS_SECTIONS];
    settings_sections(settings, sections);
    ADABCO_TRY(job_bind(context, job, &sections[0]));
    double product = 1;
    for (size_t i = 0; i < job->swept.count; i++) {
        product *= (double)job->swept.keys[i].value.count;
    }
    if (product * (double)settings->replicates > JOB_MOST_RUNS) {
        return adabco_reject(context, "sweep and replicates make %.15g runs, and the limit is %d",
                             product * (double)settings->replicates, JOB_MOST_RUNS);
    }
    *configurations = (uint64_t)product;
    return ADABCO_OK;
}

AdabcoStatus job_sweep(AdabcoContext *context, const AdabcoJob *job, JobSweep *sweep) {
    Settings settings = {0};
    ADABCO_TRY(count_runs(context, job, &settings, &sweep->configurations));
    sweep->replicates = settings.replicates;
    const char **keys = adabco_allocate(context, job->swept.count, sizeof *keys);
    for (size_t i = 0; keys && i < job->swept.count; i++) {
        keys[i] = key_path(context, job->swept.keys[i].section, job->swept.keys[i].name);
    }
    sweep->keys = (AdabcoWords){.count = job->swept.count, .words = keys};
    return adabco_allocated(context);
}

static bool kind_is_swept(const AdabcoJob *job, const char *section) {
    return keys_find(&job->swept, section, "kind") || keys_find(&job->swept, section, "");
}

static bool names_kind(const Value *value, const char *kind) {
    return value && strcmp(value->text, kind) == 0;
}

static bool job_mentions(const AdabcoJob *job, const char *section, const char *kind) {
    const Key *kinds = keys_find(&job->swept, section, "kind");
    const Key *sections = keys_find(&job->swept, section, "");
    bool found = names_kind(job_value(job, section, "kind"), kind);
    for (size_t i = 0; !found && kinds && i < kinds->value.count; i++) {
        found = names_kind(&kinds->value.items[i], kind);
    }
    for (size_t i = 0; !found && sections && i < sections->value.count; i++) {
        found = names_kind(value_item(&sections->value.items[i], "kind"), kind);
    }
    return found;
}

/* Where kinds are swept, a key given outside the sweep is for those kinds that have it. A barrier's
 * keys also depend on the domain. */
static bool is_for_some_kinds(const AdabcoJob *job, const Key *key) {
    const ModuleKind kind = section_kind(key->section);
    if (kind == KIND_COUNT || !(kind_is_swept(job, key->section) ||
                                (kind == KIND_BARRIER && kind_is_swept(job, "domain")))) {
        return false;
    }
    const AdabcoModule *module = NULL;
    for (size_t i = 0; (module = registry_module(job->plugins->registry, kind, i)); i++) {
        if (parameter_named(module->parameters, key->name) &&
            job_mentions(job, key->section, module->name)) {
            return true;
        }
    }
    return false;
}

static AdabcoStatus choose(AdabcoContext *context, AdabcoJob *run, const char *section,
                           const char *name, const Value *value) {
    const Key *old = keys_find(&run->given, section, name);
    if (old && old->swept) {
        return value_reject(context, value, "%.80s is set by two lists of the sweep",
                            key_path(context, section, name));
    }
    return keys_put(context, &run->given, (Key){section, name, *value, .swept = true});
}

static AdabcoStatus choose_configuration(AdabcoContext *context, const AdabcoJob *job,
                                         uint64_t configuration, AdabcoJob *run) {
    for (size_t i = job->swept.count; i-- > 0;) {
        const Key *axis = &job->swept.keys[i];
        const Value *chosen = &axis->value.items[configuration % axis->value.count];
        configuration /= axis->value.count;
        if (axis->name[0]) {
            ADABCO_TRY(choose(context, run, axis->section, axis->name, chosen));
        }
        for (size_t j = 0; !axis->name[0] && j < chosen->count; j++) {
            ADABCO_TRY(
                choose(context, run, axis->section, chosen->items[j].key, &chosen->items[j]));
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus set_count(AdabcoContext *context, AdabcoJob *run, const char *name,
                              uint64_t count) {
    static const Source source = {.name = "replicates", .directory = "/"};
    const Value value = {.source = &source,
                         .text = context_format(&run->memory, "%" PRIu64, count)};
    ADABCO_TRY(context_report(&run->memory, adabco_allocated(&run->memory), &context->error));
    return keys_put(context, &run->given, (Key){.section = "", .name = name, .value = value});
}

static AdabcoStatus fill_run(AdabcoContext *context, const AdabcoJob *job, uint64_t index,
                             AdabcoJob *run) {
    Settings settings = {0};
    uint64_t configurations = 0;
    ADABCO_TRY(count_runs(context, job, &settings, &configurations));
    if (index / settings.replicates >= configurations) {
        return adabco_reject(context, "the job has no run %" PRIu64, index);
    }
    run->plugins = job->plugins;
    run->plugin_names = job->plugin_names;
    run->given.count = job->given.count;
    memcpy(run->given.keys, job->given.keys, job->given.count * sizeof(Key));
    ADABCO_TRY(choose_configuration(context, job, index / settings.replicates, run));
    ADABCO_TRY(set_count(context, run, "replicates", 1));
    return set_count(context, run, "replicate", settings.replicate + index % settings.replicates);
}

AdabcoStatus job_select(AdabcoContext *context, AdabcoJob *job, uint64_t index, AdabcoJob **run) {
    *run = NULL;
    ADABCO_TRY(job_load_plugins(context, job));
    for (size_t i = 0; !job->optional_marked && i < job->given.count; i++) {
        job->given.keys[i].optional = is_for_some_kinds(job, &job->given.keys[i]);
    }
    job->optional_marked = true;
    AdabcoJob *selected = adabco_job_create();
    const AdabcoStatus status =
        selected ? fill_run(context, job, index, selected) : adabco_fail(context, "out of memory");
    if (status == ADABCO_OK) {
        *run = selected;
    } else {
        adabco_job_destroy(selected);
    }
    return status;
}
