/* The modules that a job can name: those built in, and those of its plugins. */
#ifndef JOB_REGISTRY_H
#define JOB_REGISTRY_H

#include "core/parameter.h"

#include <adabco/plugin.h>

typedef enum { KIND_DOMAIN, KIND_BARRIER, KIND_LOSS, KIND_ALGORITHM, KIND_COUNT } ModuleKind;

/* "domain", "barrier", "loss" and "algorithm": the sections of a job. */
extern const char *const module_kind_names[KIND_COUNT];

typedef struct Registry Registry;

/* Each list ends with NULL, and is defined beside its modules. */
extern const AdabcoBarrier *const builtin_barriers[];
extern const AdabcoLoss *const builtin_losses[];
extern const AdabcoAlgorithm *const builtin_algorithms[];

/* The built-in modules. NULL without memory. */
Registry *registry_create(void);
void registry_destroy(Registry *registry);

/* Checks a plugin's version, names and operations, and adds its modules. */
AdabcoStatus registry_add(AdabcoContext *context, Registry *registry, const AdabcoPlugin *plugin,
                          const char *origin);

/* The modules of a kind in order, then NULL. Every descriptor starts with its AdabcoModule. */
const AdabcoModule *registry_module(const Registry *registry, ModuleKind kind, size_t index);

/* The plugin that a module came from, or NULL for one that is built in. */
const char *registry_origin(const Registry *registry, const AdabcoModule *module);

/* Such as "box, simplex", in the context's memory. */
const char *shape_names(AdabcoContext *context, unsigned shapes);

/* Those shapes, or the domain, that a barrier serves. */
const char *barrier_body_names(AdabcoContext *context, const AdabcoBarrier *barrier);

/* The barrier of this name that is written for the body's own domain, or NULL. */
const AdabcoBarrier *registry_domain_barrier(const Registry *registry, const char *name,
                                             const AdabcoBody *body);

/* An unknown name is an error that suggests the nearest. */
AdabcoStatus registry_find(AdabcoContext *context, const Registry *registry, ModuleKind kind,
                           const char *name, const AdabcoModule **module);
AdabcoStatus registry_find_barrier(AdabcoContext *context, const Registry *registry,
                                   const char *name, const AdabcoBody *body,
                                   const AdabcoBarrier **barrier);

#endif
