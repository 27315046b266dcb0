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
    case KIND_DOMAIN:
        return plugin->domains ? (const AdabcoModule *)plugin->domains[index] : NULL;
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
    const AdabcoPlugin builtin = {ADABCO_PLUGIN_VERSION, builtin_barriers, builtin_losses,
                                  builtin_algorithms, builtin_domains};
    for (ModuleKind kind = KIND_DOMAIN; kind < KIND_COUNT; kind++) {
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
    return !barrier->create                                             ? "create"
           : !barrier->load && (!barrier->conjugate || barrier->domain) ? "load"
           : !barrier->value                                            ? "value"
           : !barrier->gradient                                         ? "gradient"
           : !barrier->hessian                                          ? "hessian"
           : !(barrier->shapes & ALL_SHAPES) && !barrier->domain        ? "shapes"
                                                                        : NULL;
}

static const char *missing_member(ModuleKind kind, const AdabcoModule *module) {
    if (kind == KIND_BARRIER) {
        return missing_from_barrier((const AdabcoBarrier *)module);
    }
    if (kind == KIND_DOMAIN) {
        const AdabcoDomain *domain = (const AdabcoDomain *)module;
        return !domain->measure ? "measure" : !domain->create ? "create" : NULL;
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
    if (parameter->type > ADABCO_DOMAINS) {
        return "has an unknown type";
    }
    if (parameter->offset + parameter_size(parameter) > module->state_size) {
        return "lies outside `state_size`";
    }
    if (parameter->type == ADABCO_DOMAINS && !parameter_is_derived(parameter)) {
        return "is a list of domains, which cannot have a default";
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

static bool serves_domain(const AdabcoBarrier *barrier, const char *domain) {
    return barrier->domain && domain && strcmp(barrier->domain, domain) == 0;
}

/* Whether a job could not tell two modules apart. */
static bool clash(ModuleKind kind, const AdabcoModule *first, const AdabcoModule *second) {
    const AdabcoBarrier *a = (const AdabcoBarrier *)first, *b = (const AdabcoBarrier *)second;
    return strcmp(first->name, second->name) == 0 &&
           (kind != KIND_BARRIER || a->shapes & b->shapes || serves_domain(a, b->domain));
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
        if (clash(kind, other, module)) {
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
    for (ModuleKind kind = KIND_DOMAIN; kind < KIND_COUNT; kind++) {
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

const char *barrier_body_names(AdabcoContext *context, const AdabcoBarrier *barrier) {
    return barrier->domain ? barrier->domain : shape_names(context, barrier->shapes);
}

static const AdabcoModule *lookup(const Registry *registry, ModuleKind kind, const char *name) {
    for (size_t i = 0; i < registry->counts[kind]; i++) {
        if (strcmp(registry->modules[kind][i]->name, name) == 0) {
            return registry->modules[kind][i];
        }
    }
    return NULL;
}

AdabcoStatus registry_find(AdabcoContext *context, const Registry *registry, ModuleKind kind,
                           const char *name, const AdabcoModule **module) {
    *module = lookup(registry, kind, name);
    if (*module) {
        return ADABCO_OK;
    }
    Nearest nearest = {.word = name};
    for (size_t i = 0; i < registry->counts[kind]; i++) {
        const AdabcoModule *known = registry->modules[kind][i];
        if (lookup(registry, kind, known->name) == known) {
            nearest_offer(&nearest, known->name);
        }
    }
    return adabco_reject(context, "%s.kind: there is no %s '%.80s'; %s", module_kind_names[kind],
                         module_kind_names[kind], name, nearest_advice(&nearest));
}

/* The first barrier that serves this domain or one of these shapes, and has the name unless that is
 * NULL. */
static const AdabcoBarrier *barrier_for(const Registry *registry, const char *name,
                                        const char *domain, unsigned shapes) {
    for (size_t i = 0; i < registry->counts[KIND_BARRIER]; i++) {
        const AdabcoBarrier *barrier = (const AdabcoBarrier *)registry->modules[KIND_BARRIER][i];
        if ((!name || strcmp(barrier->module.name, name) == 0) &&
            (barrier->shapes & shapes || serves_domain(barrier, domain))) {
            return barrier;
        }
    }
    return NULL;
}

const AdabcoBarrier *registry_domain_barrier(const Registry *registry, const char *name,
                                             const AdabcoBody *body) {
    const AdabcoBarrier *barrier = barrier_for(registry, name, body->kind, 0);
    return barrier || body->shape || strcmp(name, "log") != 0
               ? barrier
               : barrier_for(registry, NULL, body->kind, 0);
}

AdabcoStatus registry_find_barrier(AdabcoContext *context, const Registry *registry,
                                   const char *name, const AdabcoBody *body,
                                   const AdabcoBarrier **barrier) {
    *barrier = registry_domain_barrier(registry, name, body);
    *barrier = *barrier ? *barrier : barrier_for(registry, name, NULL, body->shape);
    if (!*barrier && adabco_body_has_facets(body) && body->shape) {
        *barrier = barrier_for(registry, name, NULL, ADABCO_POLYTOPE);
    }
    if (*barrier) {
        return ADABCO_OK;
    }
    const AdabcoModule *module = NULL;
    ADABCO_TRY(registry_find(context, registry, KIND_BARRIER, name, &module));
    if (strcmp(name, "log") == 0) {
        return adabco_reject(context,
                             "domain.kind: the %s has no barrier; its plugin must export one whose "
                             "`domain` is \"%s\"",
                             body->kind, body->kind);
    }
    return adabco_reject(
        context,
        "barrier.kind: '%s' is not defined on this kind of domain (%s); 'log' is defined on all",
        name, body->kind);
}
