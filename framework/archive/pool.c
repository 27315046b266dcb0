#include "archive/pool.h"

#include "archive/inputs.h"
#include "core/number.h"

#include <inttypes.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static AdabcoStatus inputs_used(AdabcoContext *context, const ArchiveConfiguration *configuration,
                                Entries *used) {
    Entries all = {0};
    ADABCO_TRY(inputs_read(context, archive_header(configuration->archive)->inputs, &all));
    return inputs_of_run(context, &all, configuration->job, used);
}

/* One may have more, such as a plugin that was loaded for another configuration's sake. */
static AdabcoStatus check_inputs(AdabcoContext *context, const ArchiveConfiguration *first,
                                 const ArchiveConfiguration *second) {
    Entries ours = {0}, theirs = {0};
    ADABCO_TRY(inputs_used(context, first, &ours));
    ADABCO_TRY(inputs_used(context, second, &theirs));
    const char *missing = inputs_missing(&ours, &theirs);
    return missing && inputs_missing(&theirs, &ours)
               ? adabco_reject(context, "their inputs differ: %s has other contents", missing)
               : ADABCO_OK;
}

static AdabcoStatus check_pair(AdabcoContext *context, const ArchiveConfiguration *first,
                               const ArchiveConfiguration *second) {
    ADABCO_TRY(revisions_check(context, &first->shape.revisions, &second->shape.revisions));
    ADABCO_TRY(check_inputs(context, first, second));
    const uint64_t ours = first->shape.replicate, theirs = second->shape.replicate;
    if (ours < theirs + archive_header(second->archive)->replicates &&
        theirs < ours + archive_header(first->archive)->replicates) {
        return adabco_reject(context,
                             "replicate %" PRIu64 " is in both, and the same run would count twice",
                             ours > theirs ? ours : theirs);
    }
    return ADABCO_OK;
}

AdabcoStatus pool_check(AdabcoContext *context, const ArchiveConfiguration *first,
                        const ArchiveConfiguration *second) {
    AdabcoContext scratch = context_scratch(context);
    if (context_finish(&scratch, context, check_pair(&scratch, first, second)) == ADABCO_OK) {
        return ADABCO_OK;
    }
    const char *keys = entries_text(context, first->given.items, first->swept);
    ADABCO_TRY(adabco_allocated(context));
    return adabco_reject(context, "cannot pool the runs of %s and %s%s%s: %s",
                         archive_path(first->archive), archive_path(second->archive),
                         keys[0] ? " with " : "", keys, context->error.message);
}

/* `kinds` are those of the rule's section that have been met, with the first configuration of each.
 */
static AdabcoStatus check_rule(AdabcoContext *context, const char *rule,
                               const ArchiveConfiguration *configurations, size_t count) {
    const char *key = context_format(context, "%s.kind", rule);
    const ArchiveConfiguration **firsts =
        adabco_allocate(context, count, sizeof(ArchiveConfiguration *));
    Entries kinds = {0};
    ADABCO_TRY(adabco_allocated(context));
    for (const ArchiveConfiguration *next = configurations; next < configurations + count; next++) {
        const char *kind = strcmp(rule, "framework") == 0 ? "" : entries_find(&next->resolved, key);
        if (!kind) {
            continue;
        }
        size_t k = 0;
        while (k < kinds.count && strcmp(kinds.items[k].name, kind) != 0) {
            k++;
        }
        firsts[k] = firsts[k] ? firsts[k] : next;
        ADABCO_TRY(entries_put(context, &kinds, kind, ""));
        if (firsts[k]->archive != next->archive && revision_of(&firsts[k]->shape.revisions, rule) !=
                                                       revision_of(&next->shape.revisions, rule)) {
            return adabco_reject(context,
                                 "cannot pool the runs of %s and %s: the rule has changed: the "
                                 "%s%s%s has two revisions",
                                 archive_path(firsts[k]->archive), archive_path(next->archive),
                                 rule, kind[0] ? " " : "", kind);
        }
    }
    return ADABCO_OK;
}

AdabcoStatus pool_check_modules(AdabcoContext *context, const ArchiveConfiguration *configurations,
                                size_t count) {
    /* Not the barrier, whose one name stands for another module on each kind of body. */
    static const char *const rules[] = {"domain", "loss", "algorithm", "framework"};
    for (size_t i = 0; i < sizeof rules / sizeof *rules; i++) {
        ADABCO_TRY(check_rule(context, rules[i], configurations, count));
    }
    return ADABCO_OK;
}

/* JSON objects serve as hash tables, for sweeps of many configurations. */
typedef struct {
    AdabcoContext *context;
    json_t *written; /* for each key, the values that any job gives it */
    json_t *paths;   /* for each hash, the first input that has it */
    json_t *pools;   /* for each set of keys, its pools: more than one if an archive repeats it */
    const Archive *archive;
    Entries inputs; /* of that archive */
} Pooling;

static json_t *member(json_t *table, const char *name, json_t *(*create)(void)) {
    if (!json_object_get(table, name)) {
        json_object_set_new_nocheck(table, name, create());
    }
    return json_object_get(table, name);
}

static AdabcoStatus enter_archive(Pooling *pooling, const Archive *archive) {
    if (pooling->archive == archive) {
        return ADABCO_OK;
    }
    pooling->archive = archive;
    Entries *inputs = &pooling->inputs;
    ADABCO_TRY(inputs_read(pooling->context, archive_header(archive)->inputs, inputs));
    for (const Entry *input = inputs->items; input < inputs->items + inputs->count; input++) {
        if (!json_object_get(pooling->paths, input->value)) {
            json_object_set_new_nocheck(pooling->paths, input->value, json_string(input->name));
        }
    }
    return ADABCO_OK;
}

/* One spelling for each value. */
static const char *spelling(const Pooling *pooling, const char *value, char text[NUMBER_SIZE]) {
    const char *hash = value[0] == '/' ? entries_find(&pooling->inputs, value) : NULL;
    const char *path = hash ? json_string_value(json_object_get(pooling->paths, hash)) : NULL;
    const double number = text_number(value);
    if (fabs(number) < 0x1p53) {
        number_write(number, text);
        return text;
    }
    return path ? path : value;
}

/* The run's own job spells a given value as it spells a default. NULL for `auto` and `null`. */
static const char *given_value(const ArchiveConfiguration *configuration, const Entry *key) {
    if (strcasecmp(key->value, "auto") == 0 || strcasecmp(key->value, "null") == 0 ||
        strcmp(key->value, "~") == 0) {
        return NULL;
    }
    const char *resolved = entries_find(&configuration->resolved, key->name);
    return resolved && resolved[0] != '[' ? resolved : key->value;
}

static void note_written(Pooling *pooling, const ArchiveConfiguration *configuration) {
    const Entries *given = &configuration->given;
    for (const Entry *key = given->items; key < given->items + given->count; key++) {
        char text[NUMBER_SIZE];
        const char *value = given_value(configuration, key);
        if (value && !key_is_bookkeeping(key->name)) {
            member(member(pooling->written, key->name, json_object), spelling(pooling, value, text),
                   json_null);
        }
    }
}

/* A default may be drawn from the replicate, so it counts only if some job writes it out. The
 * caller frees the text. */
static char *identity(const Pooling *pooling, const ArchiveConfiguration *configuration) {
    json_t *keys = json_object();
    const Entries *resolved = &configuration->resolved, *given = &configuration->given;
    for (size_t i = 0; i < resolved->count + given->count; i++) {
        char text[NUMBER_SIZE];
        const Entry *key =
            i < resolved->count ? &resolved->items[i] : &given->items[i - resolved->count];
        const char *value = i < resolved->count ? key->value : given_value(configuration, key);
        value = value ? spelling(pooling, value, text) : NULL;
        if (value && (strstr(key->name, ".kind") ||
                      json_object_get(json_object_get(pooling->written, key->name), value))) {
            json_object_set_new(keys, key->name, json_string(value));
        }
    }
    char *text = json_dumps(keys, JSON_SORT_KEYS);
    json_decref(keys);
    return text;
}

static AdabcoStatus assign_pools(Pooling *pooling, const ArchiveConfiguration *configurations,
                                 size_t count, size_t *pools, size_t *pool_count) {
    AdabcoContext *context = pooling->context;
    /* Each pool is a chain, from its latest member back to its first, which points to itself. */
    size_t *latest = adabco_allocate(context, count, sizeof *latest);
    size_t *earlier = adabco_allocate(context, count, sizeof *earlier);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < count; i++) {
        ADABCO_TRY(enter_archive(pooling, configurations[i].archive));
        char *keys = identity(pooling, &configurations[i]);
        json_t *candidates = keys ? member(pooling->pools, keys, json_array) : NULL;
        free(keys);
        pools[i] = *pool_count;
        for (size_t k = json_array_size(candidates); k-- > 0;) {
            const size_t pool = (size_t)json_integer_value(json_array_get(candidates, k));
            pools[i] = configurations[latest[pool]].archive == pooling->archive ? pools[i] : pool;
        }
        if (pools[i] == *pool_count) {
            latest[(*pool_count)++] = i;
            if (json_array_append_new(candidates, json_integer((json_int_t)pools[i])) != 0) {
                return adabco_fail(context, "out of memory");
            }
        }
        earlier[i] = latest[pools[i]];
        latest[pools[i]] = i;
        for (size_t k = i; earlier[k] != k; k = earlier[k]) {
            ADABCO_TRY(pool_check(context, &configurations[earlier[k]], &configurations[i]));
        }
    }
    return ADABCO_OK;
}

AdabcoStatus pool_configurations(AdabcoContext *context, const ArchiveConfiguration *configurations,
                                 size_t count, size_t *pools, size_t *pool_count) {
    AdabcoContext scratch = context_scratch(context);
    Pooling pooling = {.context = &scratch,
                       .written = json_object(),
                       .paths = json_object(),
                       .pools = json_object()};
    AdabcoStatus status = ADABCO_OK;
    for (size_t i = 0; status == ADABCO_OK && i < count; i++) {
        status = enter_archive(&pooling, configurations[i].archive);
        note_written(&pooling, &configurations[i]);
    }
    *pool_count = 0;
    if (status == ADABCO_OK) {
        status = assign_pools(&pooling, configurations, count, pools, pool_count);
    }
    json_decref(pooling.written);
    json_decref(pooling.paths);
    json_decref(pooling.pools);
    return context_finish(&scratch, context, status);
}
