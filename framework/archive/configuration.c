#include "archive/configuration.h"

#include <string.h>

uint64_t archive_configuration_count(const Archive *archive) {
    return archive_header(archive)->runs / archive_header(archive)->replicates;
}

/* Whether a swept key belongs to other kinds of its section. */
static bool is_idle(const ArchiveConfiguration *configuration, const char *name, const Value *value,
                    bool whole) {
    const char *dot = strchr(name, '.');
    if (!dot || entries_find(&configuration->resolved, name) ||
        (whole && (value_is_null(value) || value_is_word(value, "auto")))) {
        return false;
    }
    const Entries *resolved = &configuration->resolved;
    for (const Entry *key = resolved->items; key < resolved->items + resolved->count; key++) {
        if (strncmp(key->name, name, (size_t)(dot - name)) == 0 &&
            strcmp(key->name + (dot - name), ".kind") == 0) {
            return true;
        }
    }
    return false;
}

/* The last swept key varies fastest. */
static AdabcoStatus read_swept(AdabcoContext *context, const Value *sweep,
                               ArchiveConfiguration *configuration) {
    const ArchiveHeader *header = archive_header(configuration->archive);
    const size_t axes = sweep && sweep->type == VALUE_MAP ? sweep->count : 0;
    double product = 1;
    for (size_t i = 0; i < axes; i++) {
        product *= sweep->items[i].type == VALUE_LIST ? (double)sweep->items[i].count : 0;
    }
    const uint64_t position = header->positions[configuration->index];
    if (axes != header->swept_keys.count || (double)position >= product || product > 0x1p53) {
        return adabco_reject(context, "%s is damaged: its job does not sweep as its runs do",
                             archive_path(configuration->archive));
    }
    uint64_t stride = (uint64_t)product;
    const bool whole = stride == archive_configuration_count(configuration->archive);
    for (size_t i = 0; i < axes; i++) {
        const Value *list = &sweep->items[i];
        stride /= list->count;
        const Value *chosen = &list->items[position / stride % list->count];
        if (!is_idle(configuration, list->key, chosen, whole)) {
            ADABCO_TRY(entries_put_tree(context, &configuration->given, list->key, chosen));
        }
    }
    configuration->swept = configuration->given.count;
    return ADABCO_OK;
}

/* Where kinds are swept, an unswept key is only for those kinds that have it. */
static AdabcoStatus add_unswept(AdabcoContext *context, const Entries *unswept,
                                ArchiveConfiguration *configuration) {
    for (const Entry *key = unswept->items; key < unswept->items + unswept->count; key++) {
        if (!entries_find(&configuration->given, key->name) &&
            entries_find(&configuration->resolved, key->name)) {
            ADABCO_TRY(entries_put(context, &configuration->given, key->name, key->value));
        }
    }
    return ADABCO_OK;
}

AdabcoStatus archive_configurations(AdabcoContext *context, Archive *archive,
                                    ArchiveConfiguration *configurations) {
    const ArchiveHeader *header = archive_header(archive);
    Value job;
    Entries unswept = {0};
    ADABCO_TRY(stored_job_parse(context, header->job, &job));
    ADABCO_TRY(entries_read(context, header->job, &unswept));
    for (uint64_t i = 0; i < archive_configuration_count(archive); i++) {
        ArchiveRun run;
        ADABCO_TRY(archive_run(context, archive, i * header->replicates, &run));
        ArchiveConfiguration *configuration = &configurations[i];
        *configuration = (ArchiveConfiguration){
            .archive = archive, .index = i, .job = run.job, .shape = run.shape};
        ADABCO_TRY(entries_read(context, run.job, &configuration->resolved));
        ADABCO_TRY(read_swept(context, value_item(&job, "sweep"), configuration));
        ADABCO_TRY(add_unswept(context, &unswept, configuration));
    }
    return ADABCO_OK;
}

AdabcoStatus archive_job_part(AdabcoContext *context, const ArchiveConfiguration *configurations,
                              JobPart *part) {
    const Archive *archive = configurations->archive;
    const Entries *first = &configurations->resolved;
    *part = (JobPart){.job = archive_header(archive)->job, .first_run = configurations->job};
    for (uint64_t i = 1; i < archive_configuration_count(archive); i++) {
        for (const Entry *key = first->items; key < first->items + first->count; key++) {
            const char *value = entries_find(&configurations[i].resolved, key->name);
            if (value && strcmp(value, key->value) != 0) {
                ADABCO_TRY(entries_put(context, &part->varying, key->name, ""));
            }
        }
    }
    return ADABCO_OK;
}
