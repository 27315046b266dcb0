#include "job/union.h"

#include "job/crossing.h"
#include "job/settings.h"

#include <string.h>

/* How one part's positions give items of one of the union's lists. */
typedef struct {
    uint64_t stride, count; /* the part chooses its item position / stride % count */
    size_t *items;          /* for each of its items, the union's */
} Choice;

typedef struct UnionAxis {
    size_t count;
    Choice *choices; /* of each part */
} UnionAxis;

typedef struct {
    AdabcoContext *context;
    const JobPart *parts;
    size_t count;
    AdabcoJob **jobs, **runs; /* of each part */
    AdabcoJob *whole;
} Joining;

static const Source made = {.name = "the joined job", .directory = "/"};
static const Value absent = {.source = &made, .text = "null"};

static bool is_one_of(const Key *key, const char *first, const char *second) {
    return !key->section[0] && (strcmp(key->name, first) == 0 || strcmp(key->name, second) == 0);
}

static const Value *given(const AdabcoJob *job, const Key *key) {
    const Value *value = job_value(job, key->section, key->name);
    return value && !value_is_word(value, "auto") ? value : NULL;
}

static bool is_written(const Joining *joining, const Key *key, const Value *value) {
    bool found = false;
    for (size_t part = 0; !found && part < joining->count; part++) {
        const Value *own = given(joining->jobs[part], key);
        const Key *axis = keys_find(&joining->jobs[part]->swept, key->section, key->name);
        found = own && values_agree(own, value);
        for (size_t i = 0; !found && axis && i < axis->value.count; i++) {
            found = values_agree(&axis->value.items[i], value);
        }
    }
    return found;
}

/* Whether it sweeps whole sections that name their kinds. */
static bool sweeps_kinds(const AdabcoJob *job, const char *section) {
    const Key *axis = keys_find(&job->swept, section, "");
    bool found = false;
    for (size_t i = 0; !found && axis && i < axis->value.count; i++) {
        found = value_item(&axis->value.items[i], "kind") != NULL;
    }
    return found;
}

/* Another part's list of kinds then joins those sections. */
static bool sections_name_kinds(const Joining *joining, const char *section) {
    bool found = false;
    for (size_t part = 0; !found && part < joining->count; part++) {
        found = sweeps_kinds(joining->jobs[part], section);
    }
    return found;
}

/* The value of a key that a part does not sweep. A default may follow from other keys, so it is
 * written out only if all runs share it, and it is a kind or another part writes it. */
static const Value *unswept_value(const Joining *joining, size_t part, const Key *key) {
    const Value *value = given(joining->jobs[part], key);
    const char *path = key_path(joining->context, key->section, key->name);
    const Value *fallback = path && !entries_find(&joining->parts[part].varying, path)
                                ? given(joining->runs[part], key)
                                : NULL;
    if (!value && fallback &&
        (strcmp(key->name, "kind") == 0 ? !sweeps_kinds(joining->jobs[part], key->section)
                                        : is_written(joining, key, fallback))) {
        value = fallback;
    }
    return value ? value : &absent;
}

static AdabcoStatus adopt_axes(Joining *joining, const AdabcoJob *job) {
    for (const Key *axis = job->swept.keys; axis < job->swept.keys + job->swept.count; axis++) {
        const bool joins =
            strcmp(axis->name, "kind") == 0 && sections_name_kinds(joining, axis->section);
        ADABCO_TRY(keys_put(
            joining->context, &joining->whole->swept,
            (Key){.section = axis->section, .name = joins ? "" : axis->name, .value = absent}));
    }
    return ADABCO_OK;
}

/* A key that the parts share stays as it is. Any other gets a list, or goes into swept sections. */
static AdabcoStatus adopt_key(Joining *joining, const Key *key, bool may_sweep) {
    AdabcoContext *context = joining->context;
    AdabcoJob *whole = joining->whole;
    if (is_one_of(key, "ranks_per_run", "skip_inapplicable") ||
        is_one_of(key, "replicate", "replicates") ||
        (!key->section[0] && strcmp(key->name, "threads") == 0)) {
        return keys_find(&whole->swept, "", key->name) ? ADABCO_OK
                                                       : keys_put(context, &whole->given, *key);
    }
    if (keys_find(&whole->given, key->section, key->name) ||
        keys_find(&whole->swept, key->section, key->name)) {
        return ADABCO_OK;
    }
    const Value *first = unswept_value(joining, 0, key);
    bool shared = true;
    for (size_t part = 1; shared && part < joining->count; part++) {
        shared = values_agree(first, unswept_value(joining, part, key));
    }
    if (shared) {
        return keys_put(context, &whole->given,
                        (Key){.section = key->section, .name = key->name, .value = *first});
    }
    if (keys_find(&whole->swept, key->section, "")) {
        return ADABCO_OK;
    }
    if (!may_sweep) {
        const char *path = key_path(context, key->section, key->name);
        return adabco_reject(context,
                             "%.80s would change the runs that the archive has; to keep them and "
                             "add others, write 'sweep.%.80s=[VALUE]'",
                             path, path);
    }
    return keys_put(context, &whole->swept,
                    (Key){.section = key->section, .name = key->name, .value = absent});
}

/* A swept section as it must be written once the part's own keys are no longer outside it. */
static AdabcoStatus complete_section(const Joining *joining, size_t part, const char *section,
                                     Value *map) {
    const KeyList *own = &joining->jobs[part]->given;
    Value *items = adabco_allocate(joining->context, map->count + own->count, sizeof *items);
    ADABCO_TRY(adabco_allocated(joining->context));
    for (size_t i = 0; i < map->count; i++) {
        items[i] = map->items[i];
    }
    map->items = items;
    for (const Key *key = own->keys; key < own->keys + own->count; key++) {
        if (strcmp(key->section, section) == 0 && !value_item(map, key->name) &&
            given(joining->jobs[part], key) &&
            !keys_find(&joining->whole->given, section, key->name) &&
            !keys_find(&joining->whole->swept, section, key->name)) {
            items[map->count] = key->value;
            items[map->count++].key = key->name;
        }
    }
    return ADABCO_OK;
}

/* A part's values for one of the union's lists. */
static AdabcoStatus own_list(const Joining *joining, size_t part, const Key *axis, Value *list,
                             Choice *choice) {
    const AdabcoJob *job = joining->jobs[part];
    const Key kind = {.section = axis->section, .name = "kind"};
    const Key *own = keys_find(&job->swept, axis->section, axis->name);
    const bool of_kinds = !axis->name[0] && !own && sections_name_kinds(joining, axis->section);
    own = of_kinds ? keys_find(&job->swept, axis->section, "kind") : own;
    *choice =
        (Choice){.stride = own ? sweep_stride(job, own) : 1, .count = own ? own->value.count : 1};
    Value *items = adabco_allocate(joining->context, 2 * choice->count, sizeof *items),
          *kinds = items + choice->count;
    ADABCO_TRY(adabco_allocated(joining->context));
    *list = (Value){.type = VALUE_LIST, .count = choice->count, .items = items};
    for (size_t i = 0; i < list->count; i++) {
        items[i] =
            own ? own->value.items[i] : *unswept_value(joining, part, of_kinds ? &kind : axis);
        if (!axis->name[0] && (of_kinds || !own)) {
            kinds[i] = items[i];
            kinds[i].key = "kind";
            items[i] = (Value){.type = VALUE_MAP,
                               .source = &made,
                               .text = "",
                               .count = !value_is_null(&kinds[i]),
                               .items = &kinds[i]};
        }
        if (!axis->name[0]) {
            ADABCO_TRY(complete_section(joining, part, axis->section, &items[i]));
        }
    }
    return ADABCO_OK;
}

/* Finds each item of a part's list among `items`, or appends it. A value that the list repeats is
 * repeated. */
static AdabcoStatus add_list(AdabcoContext *context, const Value *list, Value *items, size_t *count,
                             Choice *choice) {
    const size_t known = *count;
    bool *taken = adabco_allocate(context, known, sizeof *taken);
    choice->items = adabco_allocate(context, list->count, sizeof *choice->items);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < list->count; i++) {
        size_t k = 0;
        while (k < known && (taken[k] || !values_agree(&items[k], &list->items[i]))) {
            k++;
        }
        if (k < known) {
            taken[k] = true;
        } else {
            items[k = (*count)++] = list->items[i];
        }
        choice->items[i] = k;
    }
    return ADABCO_OK;
}

/* The values come in order of appearance, or in the last part's order if it has them all. */
static AdabcoStatus join_lists(const Joining *joining, Key *axis, UnionAxis *joined) {
    AdabcoContext *context = joining->context;
    const size_t parts = joining->count;
    Value *lists = adabco_allocate(context, parts, sizeof *lists);
    joined->choices = adabco_allocate(context, parts, sizeof *joined->choices);
    ADABCO_TRY(adabco_allocated(context));
    size_t most = 0;
    for (size_t part = 0; part < parts; part++) {
        ADABCO_TRY(own_list(joining, part, axis, &lists[part], &joined->choices[part]));
        most += lists[part].count;
    }
    Value *items = adabco_allocate(context, most, sizeof *items);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t start = parts - 1;; start = 0) {
        joined->count = 0;
        for (size_t i = 0; i < parts; i++) {
            const size_t part = (start + i) % parts;
            ADABCO_TRY(
                add_list(context, &lists[part], items, &joined->count, &joined->choices[part]));
        }
        if (start == 0 || joined->count == lists[start].count) {
            break;
        }
    }
    axis->value = (Value){
        .type = VALUE_LIST, .source = &made, .text = "", .count = joined->count, .items = items};
    return ADABCO_OK;
}

static AdabcoStatus check_overlap(const Joining *joining, const Key *axis) {
    const Key *sections = keys_find(&joining->whole->swept, axis->section, "");
    for (size_t i = 0; sections && i < sections->value.count; i++) {
        if (value_item(&sections->value.items[i], axis->name)) {
            return adabco_reject(joining->context,
                                 "%s.%.80s would be swept both by a list of its own and within "
                                 "whole sections; sweep it in one of these ways only",
                                 axis->section, axis->name);
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus join_replicates(const Joining *joining, JobUnion *joined) {
    uint64_t first = UINT64_MAX, end = 0;
    for (size_t part = 0; part < joining->count; part++) {
        Settings settings = {0};
        JobSection sections[SETTINGS_SECTIONS];
        settings_sections(&settings, sections);
        ADABCO_TRY(job_bind(joining->context, joining->jobs[part], &sections[0]));
        joined->last_replicates = settings.replicates;
        first = settings.replicate < first ? settings.replicate : first;
        end = settings.replicate + settings.replicates > end
                  ? settings.replicate + settings.replicates
                  : end;
    }
    joined->first_replicate = first;
    joined->replicates = end - first;
    if (keys_find(&joining->whole->given, "", "replicate")) {
        ADABCO_TRY(job_put_count(joining->context, joining->whole, "replicate", first));
    }
    return job_put_count(joining->context, joining->whole, "replicates", end - first);
}

static AdabcoStatus join_plugins(const Joining *joining) {
    Value *all = &joining->whole->plugin_names;
    size_t most = 0;
    for (size_t part = 0; part < joining->count; part++) {
        most += joining->jobs[part]->plugin_names.count;
    }
    Value *items = adabco_allocate(joining->context, most, sizeof *items);
    all->items = items;
    for (size_t part = 0; items && part < joining->count; part++) {
        ADABCO_TRY(add_list(joining->context, &joining->jobs[part]->plugin_names, items,
                            &all->count, &(Choice){0}));
    }
    return adabco_allocated(joining->context);
}

static AdabcoStatus join(Joining *joining, bool may_sweep, JobUnion *joined) {
    AdabcoContext *context = joining->context;
    const AdabcoJob *widest = joining->jobs[0];
    for (size_t part = 1; part < joining->count; part++) {
        widest =
            joining->jobs[part]->swept.count > widest->swept.count ? joining->jobs[part] : widest;
    }
    ADABCO_TRY(adopt_axes(joining, widest));
    for (size_t part = 0; part < joining->count; part++) {
        ADABCO_TRY(adopt_axes(joining, joining->jobs[part]));
    }
    for (size_t part = 0; part < joining->count; part++) {
        const KeyList *own = &joining->jobs[part]->given;
        for (size_t i = 0; i < own->count; i++) {
            ADABCO_TRY(adopt_key(joining, &own->keys[i], may_sweep));
        }
    }
    KeyList *swept = &joining->whole->swept;
    const char **keys = adabco_allocate(context, swept->count, sizeof *keys);
    *joined = (JobUnion){.keys = {.count = swept->count, .words = keys},
                         .axes = adabco_allocate(context, swept->count, sizeof(UnionAxis))};
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < swept->count; i++) {
        keys[i] = key_path(context, swept->keys[i].section, swept->keys[i].name);
        ADABCO_TRY(join_lists(joining, &swept->keys[i], &joined->axes[i]));
    }
    for (size_t i = 0; i < swept->count; i++) {
        ADABCO_TRY(check_overlap(joining, &swept->keys[i]));
    }
    if (sweep_product(joining->whole) > JOB_MOST_POSITIONS) {
        return adabco_reject(context,
                             "together these jobs sweep %.15g combinations, and the limit is %d",
                             sweep_product(joining->whole), JOB_MOST_POSITIONS);
    }
    ADABCO_TRY(join_replicates(joining, joined));
    ADABCO_TRY(join_plugins(joining));
    joining->whole->verbatim = true;
    return job_text(context, joining->whole, &joined->job);
}

static AdabcoStatus read_part(AdabcoContext *context, const char *text, AdabcoJob **job) {
    *job = adabco_job_create();
    if (!*job) {
        return adabco_fail(context, "out of memory");
    }
    return text ? job_read_text(context, *job, text, "the archive's job") : ADABCO_OK;
}

AdabcoStatus job_union(AdabcoContext *context, const JobPart *parts, size_t count, bool may_sweep,
                       JobUnion *joined) {
    AdabcoJob **jobs = adabco_allocate(context, 2 * count, sizeof(AdabcoJob *));
    ADABCO_TRY(adabco_allocated(context));
    Joining joining = {
        .context = context, .parts = parts, .count = count, .jobs = jobs, .runs = jobs + count};
    AdabcoStatus status = read_part(context, NULL, &joining.whole);
    for (size_t i = 0; status == ADABCO_OK && i < 2 * count; i++) {
        status =
            read_part(context, i < count ? parts[i].job : parts[i - count].first_run, &jobs[i]);
    }
    if (status == ADABCO_OK) {
        status = join(&joining, may_sweep, joined);
    }
    for (size_t i = 0; i < 2 * count; i++) {
        adabco_job_destroy(jobs[i]);
    }
    adabco_job_destroy(joining.whole);
    return status;
}

uint64_t job_union_position(const JobUnion *joined, size_t part, uint64_t position) {
    uint64_t place = 0;
    for (const UnionAxis *axis = joined->axes; axis < joined->axes + joined->keys.count; axis++) {
        const Choice *choice = &axis->choices[part];
        place = place * axis->count + choice->items[position / choice->stride % choice->count];
    }
    return place;
}
