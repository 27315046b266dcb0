/* A sweep is the product of its lists, and each run of it is a job of its own. */
#include "job/crossing.h"

#include "core/context.h"
#include "job/settings.h"

#include <inttypes.h>
#include <string.h>

static AdabcoStatus too_many(AdabcoContext *context, double runs) {
    return adabco_reject(context, "sweep and replicates make %.15g runs, and the limit is %d", runs,
                         JOB_MOST_RUNS);
}

static AdabcoStatus list_positions(AdabcoContext *context, AdabcoJob *job, uint64_t replicates) {
    const double product = sweep_product(job);
    if (product > JOB_MOST_POSITIONS) {
        return too_many(context, product * (double)replicates);
    }
    uint64_t *positions = adabco_allocate(&job->memory, (size_t)product, sizeof *positions);
    ADABCO_TRY(context_report(&job->memory, adabco_allocated(&job->memory), &context->error));
    job->positions = positions;
    for (uint64_t position = 0; position < (uint64_t)product; position++) {
        if (crossing_first(job, position) == position) {
            positions[job->configurations++] = position;
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus count_runs(AdabcoContext *context, AdabcoJob *job, Settings *settings) {
    JobSection sections[SETTINGS_SECTIONS];
    settings_sections(settings, sections);
    ADABCO_TRY(job_bind(context, job, &sections[0]));
    ADABCO_TRY(job_load_plugins(context, job));
    if (!job->optional_marked) {
        crossing_mark(job);
        job->optional_marked = true;
    }
    if (job->configurations == 0) {
        ADABCO_TRY(list_positions(context, job, settings->replicates));
    }
    const double runs = (double)job->configurations * (double)settings->replicates;
    return runs > JOB_MOST_RUNS ? too_many(context, runs) : ADABCO_OK;
}

AdabcoStatus job_sweep(AdabcoContext *context, AdabcoJob *job, JobSweep *sweep) {
    Settings settings = {0};
    ADABCO_TRY(count_runs(context, job, &settings));
    const char **keys = adabco_allocate(context, job->swept.count, sizeof *keys);
    for (size_t i = 0; keys && i < job->swept.count; i++) {
        keys[i] = key_path(context, job->swept.keys[i].section, job->swept.keys[i].name);
    }
    *sweep = (JobSweep){.configurations = job->configurations,
                        .replicates = settings.replicates,
                        .keys = {.count = job->swept.count, .words = keys},
                        .positions = job->positions,
                        .skips = settings.skip_inapplicable};
    return adabco_allocated(context);
}

AdabcoStatus job_keep(AdabcoContext *context, AdabcoJob *job, const uint64_t *positions,
                      uint64_t count) {
    const double product = sweep_product(job);
    if (product > JOB_MOST_POSITIONS || (double)positions[count - 1] >= product) {
        return adabco_reject(context, "the archive is damaged: its job does not match its runs");
    }
    uint64_t *copy = adabco_allocate(&job->memory, count, sizeof *copy);
    ADABCO_TRY(context_report(&job->memory, adabco_allocated(&job->memory), &context->error));
    job->positions = memcpy(copy, positions, count * sizeof *copy);
    job->configurations = count;
    return ADABCO_OK;
}

uint64_t job_configuration_at(const AdabcoJob *job, uint64_t position) {
    position = crossing_first(job, position);
    uint64_t low = 0, high = job->configurations;
    while (low < high) {
        const uint64_t middle = (low + high) / 2;
        if (job->positions[middle] < position) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < job->configurations && job->positions[low] == position ? low : job->configurations;
}

/* What became of the configurations that have one value of a list. */
typedef struct {
    uint64_t first, refused;
    bool used, reasons_differ;
} Usage;

static void count_usage(const AdabcoJob *job, const Key *axis, const char *const *reasons,
                        Usage *usages) {
    for (uint64_t i = 0; i < job->configurations; i++) {
        Usage *usage = &usages[sweep_choice(job, job->positions[i], axis)];
        if (crossing_is_idle(job, job->positions[i], axis)) {
            continue;
        }
        usage->used |= !reasons[i];
        if (reasons[i]) {
            usage->first = usage->refused++ ? usage->first : i;
            usage->reasons_differ |= strcmp(reasons[i], reasons[usage->first]) != 0;
        }
    }
}

/* One mistake can leave other values unused too. It is the one that always gives the same reason.
 */
AdabcoStatus job_find_unused(AdabcoContext *context, const AdabcoJob *job,
                             const char *const *reasons, uint64_t *configuration) {
    *configuration = job->swept.count == 0 && reasons[0] ? 0 : job->configurations;
    uint64_t best = 0;
    for (const Key *axis = job->swept.keys; axis < job->swept.keys + job->swept.count; axis++) {
        Usage *usages = adabco_allocate(context, axis->value.count, sizeof *usages);
        ADABCO_TRY(adabco_allocated(context));
        count_usage(job, axis, reasons, usages);
        for (const Usage *usage = usages; usage < usages + axis->value.count; usage++) {
            const uint64_t evidence = usage->used ? 0 : usage->reasons_differ ? 1 : usage->refused;
            if (evidence > best) {
                best = evidence;
                *configuration = usage->first;
            }
        }
    }
    return ADABCO_OK;
}

AdabcoStatus job_swept_values(AdabcoContext *context, const AdabcoJob *job, uint64_t configuration,
                              Entries *values) {
    const uint64_t position = job->positions[configuration];
    for (const Key *axis = job->swept.keys; axis < job->swept.keys + job->swept.count; axis++) {
        const char *path = key_path(context, axis->section, axis->name);
        ADABCO_TRY(adabco_allocated(context));
        if (!crossing_is_idle(job, position, axis)) {
            ADABCO_TRY(entries_put_tree(context, values, path,
                                        &axis->value.items[sweep_choice(job, position, axis)]));
        }
    }
    return ADABCO_OK;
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
                                         uint64_t position, AdabcoJob *run) {
    for (size_t i = job->swept.count; i-- > 0;) {
        const Key *axis = &job->swept.keys[i];
        const Value *chosen = &axis->value.items[sweep_choice(job, position, axis)];
        if (axis->name[0] && !crossing_is_idle(job, position, axis)) {
            ADABCO_TRY(choose(context, run, axis->section, axis->name, chosen));
        }
        for (size_t j = 0; !axis->name[0] && j < chosen->count; j++) {
            ADABCO_TRY(
                choose(context, run, axis->section, chosen->items[j].key, &chosen->items[j]));
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus fill_run(AdabcoContext *context, AdabcoJob *job, uint64_t index,
                             AdabcoJob *run) {
    Settings settings = {0};
    ADABCO_TRY(count_runs(context, job, &settings));
    if (index / settings.replicates >= job->configurations) {
        return adabco_reject(context, "the job has no run %" PRIu64, index);
    }
    run->plugins = job->plugins;
    run->data_cache = job->data_cache;
    run->plugin_names = job->plugin_names;
    run->given.count = job->given.count;
    memcpy(run->given.keys, job->given.keys, job->given.count * sizeof(Key));
    ADABCO_TRY(
        choose_configuration(context, job, job->positions[index / settings.replicates], run));
    ADABCO_TRY(job_put_count(context, run, "replicates", 1));
    return job_put_count(context, run, "replicate",
                         settings.replicate + index % settings.replicates);
}

AdabcoStatus job_select(AdabcoContext *context, AdabcoJob *job, uint64_t index, AdabcoJob **run) {
    *run = NULL;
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
