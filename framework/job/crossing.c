#include "job/crossing.h"

#include <string.h>

double sweep_product(const AdabcoJob *job) {
    double product = 1;
    for (size_t i = 0; i < job->swept.count; i++) {
        product *= (double)job->swept.keys[i].value.count;
    }
    return product;
}

uint64_t sweep_stride(const AdabcoJob *job, const Key *axis) {
    uint64_t stride = 1;
    while (++axis < job->swept.keys + job->swept.count) {
        stride *= axis->value.count;
    }
    return stride;
}

size_t sweep_choice(const AdabcoJob *job, uint64_t position, const Key *axis) {
    return position / sweep_stride(job, axis) % axis->value.count;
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

/* A barrier's keys also depend on the domain. */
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

void crossing_mark(AdabcoJob *job) {
    for (size_t i = 0; i < job->given.count; i++) {
        job->given.keys[i].optional = is_for_some_kinds(job, &job->given.keys[i]);
    }
    for (size_t i = 0; i < job->swept.count; i++) {
        job->swept.keys[i].optional = is_for_some_kinds(job, &job->swept.keys[i]);
    }
}

/* NULL if the job leaves it to the default. */
static const Value *chosen_kind(const AdabcoJob *job, uint64_t position, const char *section) {
    const Key *kinds = keys_find(&job->swept, section, "kind");
    const Key *axis = kinds ? kinds : keys_find(&job->swept, section, "");
    const Value *kind = axis ? &axis->value.items[sweep_choice(job, position, axis)] : NULL;
    kind = kind && !kinds ? value_item(kind, "kind") : kind;
    return kind ? kind : job_value(job, section, "kind");
}

bool crossing_is_idle(const AdabcoJob *job, uint64_t position, const Key *axis) {
    const Value *kind = axis->optional ? chosen_kind(job, position, axis->section) : NULL;
    const AdabcoModule *module = NULL;
    bool known = false;
    for (size_t i = 0;
         kind && (module = registry_module(job->plugins->registry, section_kind(axis->section), i));
         i++) {
        if (names_kind(kind, module->name) && parameter_named(module->parameters, axis->name)) {
            return false;
        }
        known |= names_kind(kind, module->name);
    }
    return known;
}

uint64_t crossing_first(const AdabcoJob *job, uint64_t position) {
    for (const Key *axis = job->swept.keys; axis < job->swept.keys + job->swept.count; axis++) {
        if (crossing_is_idle(job, position, axis)) {
            position -= sweep_choice(job, position, axis) * sweep_stride(job, axis);
        }
    }
    return position;
}
