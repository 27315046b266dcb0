#include "analysis/study.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

const char *configuration_value(const Configuration *configuration, const char *key) {
    const char *value = entries_find(&configuration->given, key);
    value = value ? value : entries_find(&configuration->resolved, key);
    return value ? value : "";
}

bool configuration_is_named_by(const Configuration *configuration, const char *key) {
    return entries_find(&configuration->given, key) ||
           (strstr(key, ".kind") && entries_find(&configuration->resolved, key));
}

AdabcoStatus configuration_visit(AdabcoContext *context, const Configuration *configuration,
                                 RunVisitor *visit, void *data) {
    for (uint64_t i = 0; i < configuration->runs; i++) {
        AdabcoContext scratch = context_scratch(context);
        ArchiveRun run;
        AdabcoStatus status =
            archive_run(&scratch, configuration->archive, configuration->first_run + i, &run);
        if (status == ADABCO_OK) {
            status = visit(&scratch, configuration, &run, data);
        }
        ADABCO_TRY(context_finish(&scratch, context, status));
    }
    return ADABCO_OK;
}

bool run_has(const ArchiveRun *run, Field field) {
    const ExperimentFacts *facts = &run->shape.facts;
    const bool is_bound = field == FIELD_BOUND || field == declared_field(facts, "printed_bound");
    return field_width(facts, field) && !(is_bound && (facts->approximate || facts->reactive));
}

AdabcoStatus run_number(AdabcoContext *context, Archive *archive, const ArchiveRun *run,
                        Field field, uint64_t row, double *number) {
    *number = NAN;
    return run_has(run, field) ? archive_read(context, archive, run, field, row, 1, number)
                               : ADABCO_OK;
}

AdabcoStatus run_column(AdabcoContext *context, Archive *archive, const ArchiveRun *run,
                        Field field, double **values) {
    *values = adabco_doubles(context, run->rows * field_width(&run->shape.facts, field));
    ADABCO_TRY(adabco_allocated(context));
    return run->rows ? archive_read(context, archive, run, field, 0, run->rows, *values)
                     : ADABCO_OK;
}

/* What the configurations of one archive are made from. */
typedef struct {
    Entries unswept;
    const Value *sweep;
} Recipe;

static AdabcoStatus read_resolved_keys(AdabcoContext *context, Configuration *configuration) {
    ArchiveRun run;
    ADABCO_TRY(archive_run(context, configuration->archive, configuration->first_run, &run));
    configuration->facts = run.shape.facts;
    return entries_read(context, run.job, &configuration->resolved);
}

/* The last swept key varies fastest. */
static AdabcoStatus read_swept_keys(AdabcoContext *context, const Recipe *recipe,
                                    const Configuration *configuration, Entries *swept) {
    const ArchiveHeader *header = archive_header(configuration->archive);
    uint64_t stride = header->runs / header->replicates;
    for (size_t i = 0; i < header->swept_keys.count; i++) {
        const char *name = header->swept_keys.words[i];
        const Value *list = recipe->sweep ? value_item(recipe->sweep, name) : NULL;
        if (!list || list->type != VALUE_LIST || !list->count || list->count > stride) {
            return adabco_reject(context, "%s is damaged: its job does not sweep %s as its runs do",
                                 configuration->path, name);
        }
        stride /= list->count;
        const Value *chosen = &list->items[configuration->index / stride % list->count];
        ADABCO_TRY(entries_put_tree(context, swept, name, chosen));
    }
    return ADABCO_OK;
}

/* Where kinds are swept, an unswept key is only for those kinds that have it. */
static AdabcoStatus add_unswept_keys(AdabcoContext *context, const Recipe *recipe,
                                     Configuration *configuration) {
    for (size_t i = 0; i < recipe->unswept.count; i++) {
        const Entry *entry = &recipe->unswept.items[i];
        if (!entries_find(&configuration->given, entry->name) &&
            entries_find(&configuration->resolved, entry->name)) {
            ADABCO_TRY(entries_put(context, &configuration->given, entry->name, entry->value));
        }
    }
    return ADABCO_OK;
}

static bool names_key(const char *condition, const char *key, size_t length) {
    return strncmp(condition, key, length) == 0 && condition[length] == '=';
}

static bool satisfies(const Configuration *configuration, const AdabcoWords *conditions) {
    for (size_t i = 0; i < conditions->count; i++) {
        char key[128];
        const int length = (int)strcspn(conditions->words[i], "=");
        snprintf(key, sizeof key, "%.*s", length, conditions->words[i]);
        const char *value = configuration_value(configuration, key);
        bool met = false;
        for (size_t j = 0; j < conditions->count; j++) {
            const char *other = conditions->words[j];
            met = met ||
                  (names_key(other, key, strlen(key)) && texts_agree(other + length + 1, value));
        }
        if (!met) {
            return false;
        }
    }
    return true;
}

static AdabcoStatus add_name(AdabcoContext *context, Entries *names, const char *name) {
    return entries_put(context, names, name, "");
}

static AdabcoStatus add_configuration(AdabcoContext *context, const Selection *selection,
                                      const Recipe *recipe, Study *study) {
    Configuration *configuration = &study->configurations[study->count];
    ADABCO_TRY(read_resolved_keys(context, configuration));
    ADABCO_TRY(read_swept_keys(context, recipe, configuration, &configuration->given));
    const size_t swept = configuration->given.count;
    ADABCO_TRY(add_unswept_keys(context, recipe, configuration));
    if (satisfies(configuration, &selection->conditions)) {
        for (size_t i = 0; i < swept; i++) {
            ADABCO_TRY(add_name(context, &study->swept, configuration->given.items[i].name));
        }
        study->count++;
    }
    return ADABCO_OK;
}

AdabcoStatus selection_check(AdabcoContext *context, const Selection *selection, const char *path,
                             const ArchiveHeader *header) {
    if (selection->one_run && selection->run >= header->runs) {
        return adabco_reject(context, "--run: %s has runs 0 to %" PRIu64, path, header->runs - 1);
    }
    return ADABCO_OK;
}

static AdabcoStatus add_configurations(AdabcoContext *context, const Selection *selection,
                                       size_t file, Study *study) {
    const char *path = selection->paths.words[file];
    const ArchiveHeader *header = archive_header(study->archives[file]);
    ADABCO_TRY(selection_check(context, selection, path, header));
    Value job;
    ADABCO_TRY(stored_job_parse(context, header->job, &job));
    Recipe recipe = {.sweep = value_item(&job, "sweep")};
    ADABCO_TRY(entries_read(context, header->job, &recipe.unswept));
    const uint64_t end = selection->one_run ? selection->run + 1 : header->runs;
    for (uint64_t run = selection->run; run < end; run += header->replicates) {
        study->configurations[study->count] =
            (Configuration){.archive = study->archives[file],
                            .path = path,
                            .index = run / header->replicates,
                            .first_run = run,
                            .runs = selection->one_run ? 1 : header->replicates};
        ADABCO_TRY(add_configuration(context, selection, &recipe, study));
    }
    return ADABCO_OK;
}

static bool varies(const Study *study, const char *key) {
    const char *first = configuration_value(study->configurations, key);
    for (size_t i = 1; i < study->count; i++) {
        if (!texts_agree(first, configuration_value(&study->configurations[i], key))) {
            return true;
        }
    }
    return false;
}

static AdabcoStatus find_varying_keys(AdabcoContext *context, Study *study) {
    Entries candidates = {0};
    for (size_t i = 0; i < study->swept.count; i++) {
        ADABCO_TRY(add_name(context, &candidates, study->swept.items[i].name));
    }
    for (size_t i = 0; i < study->count; i++) {
        const Entries *given = &study->configurations[i].given;
        for (size_t j = 0; j < given->count; j++) {
            if (!key_is_bookkeeping(given->items[j].name)) {
                ADABCO_TRY(add_name(context, &candidates, given->items[j].name));
            }
        }
    }
    for (size_t i = 0; i < candidates.count; i++) {
        if (varies(study, candidates.items[i].name)) {
            ADABCO_TRY(add_name(context, &study->varying, candidates.items[i].name));
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus open_archives(AdabcoContext *context, const AdabcoWords *paths, Study *study) {
    study->archives = adabco_allocate(context, paths->count, sizeof(Archive *));
    ADABCO_TRY(adabco_allocated(context));
    size_t configurations = 0;
    for (size_t i = 0; i < paths->count; i++) {
        study->archive_count++;
        ADABCO_TRY(archive_open(context, paths->words[i], &study->archives[i]));
        const ArchiveHeader *header = archive_header(study->archives[i]);
        configurations += header->runs / header->replicates + 1;
    }
    study->configurations = adabco_allocate(context, configurations, sizeof(Configuration));
    return adabco_allocated(context);
}

AdabcoStatus study_open(AdabcoContext *context, const Selection *selection, Study *study) {
    *study = (Study){.paths = selection->paths.words};
    ADABCO_TRY(open_archives(context, &selection->paths, study));
    for (size_t file = 0; file < study->archive_count; file++) {
        ADABCO_TRY(add_configurations(context, selection, file, study));
    }
    if (!study->count) {
        return adabco_reject(context, "--where: no configuration has each KEY=VALUE; "
                                      "`adabco inspect` lists the configurations");
    }
    return find_varying_keys(context, study);
}

void study_close(Study *study) {
    for (size_t i = 0; i < study->archive_count; i++) {
        archive_close(study->archives[i]);
    }
}
