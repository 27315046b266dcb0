#include "analysis/study.h"

#include "archive/configuration.h"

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
                                      size_t swept, Study *study) {
    Configuration *configuration = &study->configurations[study->count];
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
    ArchiveConfiguration *all =
        adabco_allocate(context, header->runs / header->replicates, sizeof *all);
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(archive_configurations(context, study->archives[file], all));
    const uint64_t end = selection->one_run ? selection->run + 1 : header->runs;
    for (uint64_t run = selection->run; run < end; run += header->replicates) {
        const ArchiveConfiguration *stored = &all[run / header->replicates];
        study->configurations[study->count] =
            (Configuration){.archive = study->archives[file],
                            .path = path,
                            .index = run / header->replicates,
                            .first_run = run,
                            .given = stored->given,
                            .resolved = stored->resolved,
                            .facts = stored->shape.facts,
                            .runs = selection->one_run ? 1 : header->replicates};
        ADABCO_TRY(add_configuration(context, selection, stored->swept, study));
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
