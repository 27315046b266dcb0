#include "job/plugins.h"

#include "core/context.h"
#include "core/hash.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A plugin calls this library, which a host such as Python may have loaded privately. */
static void expose_library(void) {
    Dl_info self;
    void *handle = dladdr((void *)expose_library, &self)
                       ? dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL)
                       : NULL;
    if (handle) {
        dlclose(handle);
    }
}

static AdabcoStatus open_plugin(AdabcoContext *context, Registry *registry, const char *path,
                                void **handle) {
    expose_library();
    *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!*handle) {
        return adabco_reject(context, "cannot load the plugin %s", dlerror());
    }
    const AdabcoPlugin *plugin = dlsym(*handle, "adabco_plugin");
    const AdabcoStatus status =
        plugin ? registry_add(context, registry, plugin, path)
               : adabco_reject(context, "%s is not a plugin: it has no ADABCO_PLUGIN(...)", path);
    if (status != ADABCO_OK) {
        dlclose(*handle);
    }
    return status;
}

/* A file that is reached in two ways is loaded once. */
static AdabcoStatus load_file(AdabcoContext *context, Plugins *plugins, const char *path) {
    uint64_t hash = 0;
    ADABCO_TRY(hash_file(context, path, &hash));
    for (size_t i = 0; i < plugins->count; i++) {
        if (plugins->hashes[i] == hash) {
            return ADABCO_OK;
        }
    }
    if (plugins->count == JOB_MOST_PLUGINS) {
        return adabco_reject(context, "the limit is %d plugins", JOB_MOST_PLUGINS);
    }
    char *absolute = realpath(path, NULL);
    const AdabcoStatus status =
        absolute
            ? open_plugin(context, plugins->registry, absolute, &plugins->handles[plugins->count])
            : adabco_reject(context, "cannot load the plugin %s: %s", path, strerror(errno));
    if (status != ADABCO_OK) {
        free(absolute);
        return status;
    }
    plugins->paths[plugins->count] = absolute;
    plugins->hashes[plugins->count++] = hash;
    return ADABCO_OK;
}

static int is_library(const struct dirent *entry) {
    const char *extension = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && extension && strcmp(extension, ".so") == 0;
}

static AdabcoStatus load_directory(AdabcoContext *context, Plugins *plugins, const char *path) {
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, is_library, versionsort);
    AdabcoStatus status = ADABCO_OK;
    for (int i = 0; i < count; i++) {
        const char *file = context_format(context, "%s/%s", path, entries[i]->d_name);
        if (status == ADABCO_OK) {
            status = file ? load_file(context, plugins, file) : adabco_allocated(context);
        }
        free(entries[i]);
    }
    free((void *)entries);
    return status;
}

/* Empty entries are skipped: they would load whatever lies in the working directory. */
static AdabcoStatus search_path(AdabcoContext *context, AdabcoWords *directories) {
    const char *setting = getenv("ADABCO_PLUGIN_PATH");
    char *text = context_format(context, "%s", setting ? setting : ""), *rest = NULL;
    const char **words = adabco_allocate(context, setting ? strlen(setting) : 0, sizeof *words);
    ADABCO_TRY(adabco_allocated(context));
    *directories = (AdabcoWords){.words = words};
    for (char *word = strtok_r(text, ":", &rest); word; word = strtok_r(NULL, ":", &rest)) {
        words[directories->count++] = word;
    }
    return ADABCO_OK;
}

static AdabcoStatus load_named(AdabcoContext *context, Plugins *plugins, const Value *name,
                               const AdabcoWords *directories) {
    const char *beside = value_path(context, name), *path = beside;
    const size_t places = strchr(name->text, '/') ? 0 : directories->count;
    for (size_t i = 0; path && access(path, F_OK) != 0 && i < places; i++) {
        path = context_format(context, "%s/%s", directories->words[i], name->text);
    }
    if (!path) {
        return adabco_allocated(context);
    }
    if (access(path, F_OK) != 0) {
        return value_reject(context, name, "cannot find the plugin %s%s", beside,
                            places ? ", nor is it on ADABCO_PLUGIN_PATH" : "");
    }
    return load_file(context, plugins, path);
}

static AdabcoStatus start_registry(AdabcoContext *context, Plugins *plugins) {
    if (!plugins->registry) {
        plugins->registry = registry_create();
    }
    return plugins->registry ? ADABCO_OK : adabco_fail(context, "out of memory");
}

AdabcoStatus plugins_add(AdabcoContext *context, Plugins *plugins, const AdabcoPlugin *modules) {
    ADABCO_TRY(start_registry(context, plugins));
    return registry_add(context, plugins->registry, modules, "code of the caller");
}

static AdabcoStatus load_all(AdabcoContext *context, Plugins *plugins, const Value *names) {
    ADABCO_TRY(start_registry(context, plugins));
    AdabcoWords directories;
    ADABCO_TRY(search_path(context, &directories));
    for (size_t i = 0; i < names->count; i++) {
        ADABCO_TRY(load_named(context, plugins, &names->items[i], &directories));
    }
    for (size_t i = 0; i < directories.count; i++) {
        ADABCO_TRY(load_directory(context, plugins, directories.words[i]));
    }
    plugins->current = true;
    return ADABCO_OK;
}

AdabcoStatus plugins_load(AdabcoContext *context, Plugins *plugins, const Value *names) {
    if (plugins->current) {
        return ADABCO_OK;
    }
    AdabcoContext scratch = context_scratch(context);
    return context_finish(&scratch, context, load_all(&scratch, plugins, names));
}

void plugins_unload(Plugins *plugins) {
    registry_destroy(plugins->registry);
    for (size_t i = 0; i < plugins->count; i++) {
        dlclose(plugins->handles[i]);
        free(plugins->paths[i]);
    }
}
