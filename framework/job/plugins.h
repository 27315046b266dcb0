/* Finds and loads the plugins of a job and of ADABCO_PLUGIN_PATH. */
#ifndef JOB_PLUGINS_H
#define JOB_PLUGINS_H

#include "job/registry.h"
#include "job/value.h"

enum { JOB_MOST_PLUGINS = 64 };

typedef struct {
    Registry *registry;
    bool current; /* all that the job names are loaded */
    size_t count;
    char *paths[JOB_MOST_PLUGINS];
    void *handles[JOB_MOST_PLUGINS];
    uint64_t hashes[JOB_MOST_PLUGINS];
} Plugins;

/* `names` is a list. Does nothing while the plugins are current. */
AdabcoStatus plugins_load(AdabcoContext *context, Plugins *plugins, const Value *names);

/* Modules of the calling program, which come from no file. */
AdabcoStatus plugins_add(AdabcoContext *context, Plugins *plugins, const AdabcoPlugin *modules);

void plugins_unload(Plugins *plugins);

#endif
