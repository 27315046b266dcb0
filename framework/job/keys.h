/* The inside of a job: a flat list of keys, and the lists that it sweeps. */
#ifndef JOB_KEYS_H
#define JOB_KEYS_H

#include "io/tables/cache.h"
#include "job/job.h"
#include "job/plugins.h"

enum { JOB_MOST_KEYS = 256 };

typedef struct {
    const char *section; /* "" at the top level */
    const char *name;    /* "" for a sweep over whole sections */
    Value value;
    bool swept;    /* a sweep chose this value */
    bool optional; /* meant for other kinds of a sweep, so a module without it ignores it */
} Key;

typedef struct {
    size_t count;
    Key keys[JOB_MOST_KEYS];
} KeyList;

struct AdabcoJob {
    AdabcoContext memory;
    KeyList given, swept; /* the value of a swept key is its list */
    Value plugin_names;   /* a list */
    Plugins *plugins;     /* `own_plugins`, or those of the job that this run was selected from */
    Plugins own_plugins;
    DataCache *data_cache; /* likewise */
    DataCache own_data_cache;
    int level;        /* of a part's job, the lists of parts that it is within */
    const char *file; /* that it was last read from, or NULL */
    bool verbatim;    /* its values come from stored jobs, so writing it needs no module */
    bool optional_marked;
    const uint64_t *positions; /* as in JobSweep */
    uint64_t configurations;   /* 0 until the positions are listed */
};

/* The names of the sections, those of the module kinds first; then NULL. */
extern const char *const job_sections[];

/* A job without keys, in the context's memory, that shares the loaded plugins of `job`. */
AdabcoStatus job_blank(AdabcoContext *context, const AdabcoJob *job, AdabcoJob **blank);

/* KIND_COUNT unless the section is a module's. */
ModuleKind section_kind(const char *section);

/* NULL for a key that is absent or `null`. */
const Value *job_value(const AdabcoJob *job, const char *section, const char *name);

Key *keys_find(const KeyList *list, const char *section, const char *name);
AdabcoStatus keys_put(AdabcoContext *context, KeyList *list, Key key);

/* Sets a key of the top level. */
AdabcoStatus job_put_count(AdabcoContext *context, AdabcoJob *job, const char *name,
                           uint64_t count);

AdabcoStatus job_bind_words(AdabcoContext *context, const char *section, const char *name,
                            const Value *value, AdabcoWords *words);

/* Such as "domain.dim". NULL without memory. */
const char *key_path(AdabcoContext *context, const char *section, const char *name);

/* job_registry for a job that is otherwise left alone. */
AdabcoStatus job_load_plugins(AdabcoContext *context, const AdabcoJob *job);

#endif
