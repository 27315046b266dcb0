#include "job/registry.h"

#include "core/context.h"
#include "core/nearest.h"
#include "domains/domain.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MODULES = 256, ALL_SHAPES = 2 * ADABCO_POLYTOPE - 1 };

const char *const module_kind_names[KIND_COUNT] = {"domain", "barrier", "loss", "algorithm"};

struct Registry {
    size_t counts[KIND_COUNT];
    const AdabcoModule *modules[KIND_COUNT][MOST_MODULES];
    const char *origins[KIND_COUNT][MOST_MODULES];
};

static void append(Registry *registry, ModuleKind kind, const AdabcoModule *module,
                   const char *origin) {
    registry->modules[kind][registry->counts[kind]] = module;
    registry->origins[kind][registry->counts[kind]++] = origin;
}

/* Entry `index` of a plugin's list for a kind. */
static const AdabcoModule *offered(const AdabcoPlugin *plugin, ModuleKind kind, size_t index) {
    switch (kind) {
    case KIND_BARRIER:
        return plugin->barriers ? (const AdabcoModule *)plugin->barriers[index] : NULL;
    case KIND_LOSS:
        return plugin->losses ? (const AdabcoModule *)plugin->losses[index] : NULL;
    default:
        return plugin->algorithms ? (const AdabcoModule *)plugin->algorithms[index] : NULL;
    }
}

Registry *registry_create(void) {
    Registry *registry = calloc(1, sizeof *registry);
    if (!registry) {
        return NULL;
    }
    for (size_t i = 0; builtin_domains[i]; i++) {
        append(registry, KIND_DOMAIN, &builtin_domains[i]->module, NULL);
    }
    const AdabcoPlugin builtin = {ADABCO_PLUGIN_VERSION, builtin_barriers, builtin_losses,
                                  builtin_algorithms};
    for (ModuleKind kind = KIND_BARRIER; kind < KIND_COUNT; kind++) {
        for (size_t i = 0; offered(&builtin, kind, i); i++) {
            append(registry, kind, offered(&builtin, kind, i), NULL);
        }
    }
    return registry;
}

void registry_destroy(Registry *registry) {
    free(registry);
}

static const char *missing_from_barrier(const AdabcoBarrier *barrier) {
    return !barrier->create                        ? "create"
           : !barrier->load && !barrier->conjugate ? "load"
           : !barrier->value                       ? "value"
           : !barrier->gradient                    ? "gradient"
           : !barrier->hessian                     ? "hessian"
           : !(barrier->shapes & ALL_SHAPES)       ? "shapes"
                                                   : NULL;
}

static const char *missing_member(ModuleKind kind, const AdabcoModule *module) {
    if (kind == KIND_BARRIER) {
        return missing_from_barrier((const AdabcoBarrier *)module);
    }
    if (kind == KIND_LOSS) {
        const AdabcoLoss *loss = (const AdabcoLoss *)module;
        return !loss->create ? "create" : !loss->value ? "value" : NULL;
    }
    const AdabcoAlgorithm *algorithm = (const AdabcoAlgorithm *)module;
    return !algorithm->create ? "create"
           : !algorithm->ask  ? "ask"
           : !algorithm->tell ? "tell"
                              : NULL;
}

static const char *parameter_fault(const AdabcoModule *module, const AdabcoParameter *parameter) {
    if (parameter->type > ADABCO_TABLE) {
        return "has an unknown type";
    }
    if (parameter->offset + parameter_size(parameter) > module->state_size) {
        return "lies outside `state_size`";
    }
    if (parameter->type == ADABCO_CHOICE && !parameter->choices) {
        return "has no `choices`";
    }
    if (strcmp(parameter->name, "kind") == 0 ||
        parameter_named(module->parameters, parameter->name) != parameter) {
        return "has a name that is taken";
    }
    return NULL;
}

static unsigned shapes_of(ModuleKind kind, const AdabcoModule *module) {
    return kind == KIND_BARRIER ? ((const AdabcoBarrier *)module)->shapes : ALL_SHAPES;
}

static AdabcoStatus check_module(AdabcoContext *context, const Registry *registry, ModuleKind kind,
                                 const AdabcoModule *module) {
    const char *noun = module_kind_names[kind];
    if (!module->name || !module->name[0]) {
        return adabco_reject(context, "a %s has no name", noun);
    }
    if (missing_member(kind, module)) {
        return adabco_reject(context, "the %s '%s' lacks the required `%s`", noun, module->name,
                             missing_member(kind, module));
    }
    for (const AdabcoParameter *key = module->parameters; key && key->name; key++) {
        if (parameter_fault(module, key)) {
            return adabco_reject(context, "parameter '%s' of the %s '%s' %s", key->name, noun,
                                 module->name, parameter_fault(module, key));
        }
    }
    for (size_t i = 0; i < registry->counts[kind]; i++) {
        const AdabcoModule *other = registry->modules[kind][i];
        const char *origin = registry->origins[kind][i];
        if (strcmp(other->name, module->name) == 0 &&
            (shapes_of(kind, other) & shapes_of(kind, module))) {
            return adabco_reject(context, "duplicate name: the %s '%s' is already %s%s", noun,
                                 module->name, origin ? "defined by " : "built in",
                                 origin ? origin : "");
        }
    }
    if (registry->counts[kind] == MOST_MODULES) {
        return adabco_reject(context, "the limit is %d modules of a kind", MOST_MODULES);
    }
    return ADABCO_OK;
}

AdabcoStatus registry_add(AdabcoContext *context, Registry *registry, const AdabcoPlugin *plugin,
                          const char *origin) {
    if (plugin->version != ADABCO_PLUGIN_VERSION) {
        return adabco_reject(context,
                             "plugin %s was built for version %d of the plugin interface, and this "
                             "is version %d; rebuild it",
                             origin, plugin->version, ADABCO_PLUGIN_VERSION);
    }
    size_t before[KIND_COUNT];
    memcpy(before, registry->counts, sizeof before);
    for (ModuleKind kind = KIND_BARRIER; kind < KIND_COUNT; kind++) {
        for (size_t i = 0; offered(plugin, kind, i); i++) {
            if (check_module(context, registry, kind, offered(plugin, kind, i)) != ADABCO_OK) {
                memcpy(registry->counts, before, sizeof before);
                return adabco_reject(context, "plugin %s: %s", origin, context->error.message);
            }
            append(registry, kind, offered(plugin, kind, i), origin);
        }
    }
    return ADABCO_OK;
}

const AdabcoModule *registry_module(const Registry *registry, ModuleKind kind, size_t index) {
    return index < registry->counts[kind] ? registry->modules[kind][index] : NULL;
}

const char *registry_origin(const Registry *registry, const AdabcoModule *module) {
    for (ModuleKind kind = 0; kind < KIND_COUNT; kind++) {
        for (size_t i = 0; i < registry->counts[kind]; i++) {
            if (registry->modules[kind][i] == module) {
                return registry->origins[kind][i];
            }
        }
    }
    return NULL;
}

const char *shape_names(AdabcoContext *context, unsigned shapes) {
    static const char *const names[] = {"box", "ball, ellipsoid", "simplex", "l1-ball", "polytope"};
    const char *text = "";
    for (unsigned i = 0; text && i < sizeof names / sizeof *names; i++) {
        if (shapes & (1U << i)) {
            text = context_format(context, "%s%s%s", text, text[0] ? ", " : "", names[i]);
        }
    }
    return text ? text : "";
}

static const AdabcoModule *lookup(const Registry *registry, ModuleKind kind, const char *name,
                                  unsigned shapes) {
    for (size_t i = 0; i < registry->counts[kind]; i++) {
        const AdabcoModule *module = registry->modules[kind][i];
        if (strcmp(module->name, name) == 0 && (shapes_of(kind, module) & shapes)) {
            return module;
        }
    }
    return NULL;
}

AdabcoStatus registry_find(AdabcoContext *context, const Registry *registry, ModuleKind kind,
                           const char *name, const AdabcoModule **module) {
    *module = lookup(registry, kind, name, ALL_SHAPES);
    if (*module) {
        return ADABCO_OK;
    }
    Nearest nearest = {.word = name};
    for (size_t i = 0; i < registry->counts[kind]; i++) {
        const AdabcoModule *known = registry->modules[kind][i];
        if (lookup(registry, kind, known->name, ALL_SHAPES) == known) {
            nearest_offer(&nearest, known->name);
        }
    }
    return adabco_reject(context, "%s.kind: there is no %s '%.80s'; %s", module_kind_names[kind],
                         module_kind_names[kind], name, nearest_advice(&nearest));
}

AdabcoStatus registry_find_barrier(AdabcoContext *context, const Registry *registry,
                                   const char *name, AdabcoShape shape,
                                   const AdabcoBarrier **barrier) {
    const AdabcoModule *module = lookup(registry, KIND_BARRIER, name, shape);
    if (!module && (shape == ADABCO_BOX || shape == ADABCO_SIMPLEX)) {
        module = lookup(registry, KIND_BARRIER, name, ADABCO_POLYTOPE);
    }
    *barrier = (const AdabcoBarrier *)module;
    if (module) {
        return ADABCO_OK;
    }
    ADABCO_TRY(registry_find(context, registry, KIND_BARRIER, name, &module));
    return adabco_reject(context, "barrier.kind: '%s' is not defined on this kind of domain (%s)",
                         name, shape_names(context, shape));
}
