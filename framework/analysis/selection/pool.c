#include "analysis/selection/pool.h"

#include "archive/inputs.h"
#include "archive/pool.h"

#include <stdlib.h>
#include <string.h>

static bool sweeps_seed(const Study *study) {
    for (size_t i = 0; i < study->count; i++) {
        const ArchiveConfiguration *stored = study->configurations[i].stored;
        if (entries_find(&(Entries){.items = stored->given.items, .count = stored->swept},
                         "seed")) {
            return true;
        }
    }
    return false;
}

/* Another seed gives further replicates, so each archive's are moved to numbers of their own. */
static AdabcoStatus ignore_seed(AdabcoContext *context, size_t source, ArchiveConfiguration *copy) {
    const Entries given = copy->given;
    copy->given = (Entries){0};
    copy->shape.replicate += (uint64_t)source << 32U;
    for (const Entry *key = given.items; key < given.items + given.count; key++) {
        if (strcmp(key->name, "seed") != 0) {
            ADABCO_TRY(entries_put(context, &copy->given, key->name, key->value));
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus find_pools(AdabcoContext *context, const Study *study, size_t *pools) {
    ArchiveConfiguration *copies = adabco_allocate(context, study->count, sizeof *copies);
    ADABCO_TRY(adabco_allocated(context));
    size_t count = 0;
    for (size_t i = 0; i < study->count; i++) {
        copies[i] = *study->configurations[i].stored;
    }
    ADABCO_TRY(pool_configurations(context, copies, study->count, pools, &count));
    if (!study_varies(study, "seed") || sweeps_seed(study)) {
        return ADABCO_OK;
    }
    for (size_t i = 0; i < study->count; i++) {
        ADABCO_TRY(ignore_seed(context, study->configurations[i].source, &copies[i]));
    }
    return pool_configurations(context, copies, study->count, pools, &count);
}

static AdabcoStatus join(AdabcoContext *context, Configuration *target, Configuration *source) {
    Run *runs = adabco_allocate(context, target->run_count + source->run_count, sizeof *runs);
    ADABCO_TRY(adabco_allocated(context));
    memcpy(runs, target->runs, target->run_count * sizeof *runs);
    memcpy(runs + target->run_count, source->runs, source->run_count * sizeof *runs);
    adabco_release(context, target->runs);
    adabco_release(context, source->runs);
    target->runs = runs;
    target->run_count += source->run_count;
    return ADABCO_OK;
}

/* A file that several archives know under several paths goes by the first. */
static AdabcoStatus rename_inputs(AdabcoContext *context, Study *study) {
    Entries *inputs = adabco_allocate(context, study->archive_count, sizeof *inputs);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t k = 0; k < study->archive_count; k++) {
        ADABCO_TRY(inputs_read(context, archive_header(study->archives[k])->inputs, &inputs[k]));
    }
    for (size_t i = 0; i < study->count; i++) {
        const size_t source = study->configurations[i].source;
        const Entries *given = &study->configurations[i].stored->given;
        for (Entry *key = given->items; key < given->items + given->count; key++) {
            const char *hash = entries_find(&inputs[source], key->value);
            for (size_t k = source; hash && k-- > 0;) {
                const char *path = entries_find_value(&inputs[k], hash);
                key->value = path ? path : key->value;
            }
        }
    }
    return ADABCO_OK;
}

AdabcoStatus study_pool(AdabcoContext *context, Study *study) {
    size_t *pools = adabco_allocate(context, study->count, sizeof *pools), kept = 0;
    ADABCO_TRY(adabco_allocated(context));
    if (find_pools(context, study, pools) != ADABCO_OK) {
        return adabco_reject(context, "%s; --separate shows the archives side by side",
                             context->error.message);
    }
    for (size_t i = 0; i < study->count; i++) {
        if (pools[i] < kept) {
            ADABCO_TRY(join(context, &study->configurations[pools[i]], &study->configurations[i]));
        } else {
            study->configurations[kept] = study->configurations[i];
            study->configurations[kept].index = kept;
            kept++;
        }
    }
    study->count = kept;
    return rename_inputs(context, study);
}

AdabcoStatus study_separate(AdabcoContext *context, Study *study) {
    for (size_t i = 0; i < study->count; i++) {
        Configuration *configuration = &study->configurations[i];
        configuration->index = i;
        ADABCO_TRY(entries_put(context, &configuration->stored->given, "archive",
                               study->paths[configuration->source]));
    }
    return ADABCO_OK;
}

static int by_draw(const void *first, const void *second) {
    const Run *a = first, *b = second;
    const uint64_t one = a->stored.shape.replicate, other = b->stored.shape.replicate;
    return a->seed != b->seed ? (a->seed > b->seed) - (a->seed < b->seed)
                              : (one > other) - (one < other);
}

static int by_draw_of_pointer(const void *first, const void *second) {
    return by_draw(*(const Run *const *)first, *(const Run *const *)second);
}

AdabcoStatus study_number_draws(AdabcoContext *context, Study *study) {
    size_t count = 0;
    for (size_t i = 0; i < study->count; i++) {
        qsort(study->configurations[i].runs, study->configurations[i].run_count, sizeof(Run),
              by_draw);
        count += study->configurations[i].run_count;
    }
    Run **all = adabco_allocate(context, count, sizeof(Run *));
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0, filled = 0; i < study->count; i++) {
        for (size_t j = 0; j < study->configurations[i].run_count; j++) {
            all[filled++] = &study->configurations[i].runs[j];
        }
    }
    qsort(all, count, sizeof(Run *), by_draw_of_pointer);
    for (size_t i = 0; i < count; i++) {
        all[i]->draw = i ? all[i - 1]->draw + (by_draw(all[i - 1], all[i]) != 0) : 0;
    }
    adabco_release(context, all);
    return ADABCO_OK;
}
