/* A job: its keys as the user wrote them, and their binding to parameter tables. */
#ifndef JOB_JOB_H
#define JOB_JOB_H

#include "job/entries.h"
#include "job/registry.h"

#include <adabco/adabco.h>

enum { JOB_MOST_RUNS = 100000 };

/* Like adabco_job_read, for YAML in memory. `origin` names it in messages. */
AdabcoStatus job_read_text(AdabcoContext *context, AdabcoJob *job, const char *text,
                           const char *origin);

/* What a command line says of a job. */
typedef struct {
    const char *file; /* may be NULL */
    AdabcoWords settings, plugins;
    const AdabcoPlugin *modules; /* may be NULL */
} JobEdit;

/* Reads the file, then each KEY=VALUE, then adds the plugins. */
AdabcoStatus job_edit(AdabcoContext *context, AdabcoJob *job, const JobEdit *edit);

/* As adabco_job_add_modules, and nothing for NULL. */
AdabcoStatus job_add_modules(AdabcoContext *context, AdabcoJob *job, const AdabcoPlugin *modules);

/* The path of the job's file, or NULL. */
const char *job_file(const AdabcoJob *job);

/* The whole job, sweep included, as YAML with absolute paths. job_read_text restores it. */
AdabcoStatus job_text(AdabcoContext *context, const AdabcoJob *job, const char **text);

/* The same for one section, such as "domain"; empty if the job lacks it. */
AdabcoStatus job_section_text(AdabcoContext *context, const AdabcoJob *job, const char *section,
                              const char **text);

/* The built-in modules and the job's plugins, which are loaded at the first call. */
AdabcoStatus job_registry(AdabcoContext *context, AdabcoJob *job, Registry **registry);

/* The one that the job's runs share. */
struct AdabcoDataCache *job_data_cache(const AdabcoJob *job);

/* Adds a plugin to those that the job names. */
AdabcoStatus job_add_plugin(AdabcoContext *context, AdabcoJob *job, const char *path);

/* Collective, after a step with the given status that read the job: loads the plugins, and fails on
 * all ranks unless all succeeded and hold the same job and the same plugin files. */
AdabcoStatus job_agree(AdabcoContext *context, AdabcoJob *job, AdabcoStatus status);

/* Whether destroying the job unloads a plugin. */
bool job_unloads_plugins(const AdabcoJob *job);

bool job_has_section(const AdabcoJob *job, const char *section);

/* Whether a key, such as "domain.dim", has a value other than `null` and `auto`. */
bool job_gives(const AdabcoJob *job, const char *path);

/* The value of `section.kind`, or `fallback` if it is not given. */
AdabcoStatus job_kind(AdabcoContext *context, const AdabcoJob *job, const char *section,
                      const char *fallback, const char **kind);

/* A section of the job and the structures that receive it: a module's, and the framework's keys
 * for all modules of its kind. */
typedef struct {
    const char *name; /* NULL for the top level */
    const char *kind; /* NULL for a section without one */
    struct {
        const AdabcoParameter *parameters; /* may be NULL */
        void *values;
    } tables[2];
} JobSection;

/* Fills the structures with the job's values or the defaults, in the context's memory. A key that
 * no table has is an error that suggests the nearest. */
AdabcoStatus job_bind(AdabcoContext *context, const AdabcoJob *job, const JobSection *section);

/* One run's job as YAML, from what the structures hold now, and the job's plugins. Absent values
 * are left out, as are vectors of over 1000 entries that the user did not give. */
AdabcoStatus job_resolved_text(AdabcoContext *context, const AdabcoJob *job,
                               const JobSection *sections, size_t count, const char **text);

/* The files that the bound sections name, and the job's plugins. */
AdabcoStatus job_input_files(AdabcoContext *context, const AdabcoJob *job,
                             const JobSection *sections, size_t count, AdabcoWords *paths);

/* The configurations are the points of the product of the sweep's lists. A kind that lacks a swept
 * key is taken once, with the first value of that key. */
typedef struct {
    uint64_t configurations, replicates;
    AdabcoWords keys;          /* the swept keys, slowest first */
    const uint64_t *positions; /* of each configuration in the product, rising; the job's memory */
    bool skips;                /* the job has skip_inapplicable */
} JobSweep;

AdabcoStatus job_sweep(AdabcoContext *context, AdabcoJob *job, JobSweep *sweep);

/* Gives the job just these configurations, one or more, until its keys are next set. */
AdabcoStatus job_keep(AdabcoContext *context, AdabcoJob *job, const uint64_t *positions,
                      uint64_t count);

/* After job_sweep: the configuration that runs a position, or their number if it is left out. */
uint64_t job_configuration_at(const AdabcoJob *job, uint64_t position);

/* After job_sweep: the values that the sweep chooses for a configuration. */
AdabcoStatus job_swept_values(AdabcoContext *context, const AdabcoJob *job, uint64_t configuration,
                              Entries *values);

/* After job_sweep: a configuration with a swept value that only refused ones have, or their number
 * if there is none. `reasons` has an entry for each: why it was refused, or NULL. */
AdabcoStatus job_find_unused(AdabcoContext *context, const AdabcoJob *job,
                             const char *const *reasons, uint64_t *configuration);

/* Run `index` as a job of its own, with `replicate` set and no sweep; the replicate varies fastest.
 * It shares the parent's plugins, so it must be destroyed first. */
AdabcoStatus job_select(AdabcoContext *context, AdabcoJob *job, uint64_t index, AdabcoJob **run);

#endif
