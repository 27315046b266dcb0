#include "analysis/selection/selection.h"

#include "analysis/labels.h"
#include "analysis/selection/best.h"
#include "analysis/selection/conditions.h"
#include "analysis/selection/pool.h"
#include "analysis/selection/source.h"

#include <inttypes.h>
#include <string.h>

AdabcoStatus selection_check(AdabcoContext *context, const Selection *selection, const char *path,
                             const ArchiveHeader *header) {
    for (size_t i = 0; i < selection->run_count; i++) {
        if (selection->runs[i] >= header->runs) {
            return adabco_reject(context, "--run: %s has runs 0 to %" PRIu64, path,
                                 header->runs - 1);
        }
    }
    return ADABCO_OK;
}

bool selection_has_run(const Selection *selection, uint64_t index) {
    bool found = !selection->run_count;
    for (size_t i = 0; !found && i < selection->run_count; i++) {
        found = selection->runs[i] == index;
    }
    return found;
}

static AdabcoStatus read_statuses(AdabcoContext *context, Conditions *conditions,
                                  bool wanted[RUN_STATUS_COUNT], bool *given) {
    Conditions statuses;
    ADABCO_TRY(conditions_take(context, conditions, "status", &statuses));
    *given = statuses.count > 0;
    for (RunStatus status = 0; status < RUN_STATUS_COUNT; status++) {
        wanted[status] = !*given;
    }
    for (size_t i = 0; i < statuses.count; i++) {
        RunStatus status = 0;
        while (status < RUN_STATUS_COUNT &&
               strcmp(run_status_names[status], statuses.items[i].value) != 0) {
            status++;
        }
        if (status == RUN_STATUS_COUNT) {
            return adabco_reject(
                context, "--where: a status is pending, started, finished or failed, not '%.80s'",
                statuses.items[i].value);
        }
        wanted[status] = true;
    }
    return ADABCO_OK;
}

static AdabcoStatus add_runs(AdabcoContext *context, const Selection *selection,
                             const bool wanted[RUN_STATUS_COUNT], const Study *study,
                             Configuration *configuration) {
    const uint64_t replicates = archive_header(study->archives[configuration->source])->replicates;
    const uint64_t first = configuration->index * replicates;
    for (uint64_t index = first; index < first + replicates; index++) {
        if (selection_has_run(selection, index)) {
            ADABCO_TRY(source_add_run(context, study, index, configuration));
            configuration->run_count -=
                !wanted[configuration->runs[configuration->run_count - 1].stored.status];
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus choose_runs(AdabcoContext *context, const Selection *selection, Study *study) {
    Conditions conditions;
    bool wanted[RUN_STATUS_COUNT], *met = NULL;
    ADABCO_TRY(conditions_read(context, "--where", &selection->conditions, NULL, &conditions));
    ADABCO_TRY(read_statuses(context, &conditions, wanted, &study->any_status));
    ADABCO_TRY(conditions_test(context, &conditions, study, &met));
    study->any_status |= selection->run_count > 0;
    size_t kept = 0;
    for (size_t i = 0; i < study->count; i++) {
        Configuration *configuration = &study->configurations[i];
        if (met[i]) {
            ADABCO_TRY(add_runs(context, selection, wanted, study, configuration));
        }
        if (configuration->run_count) {
            study->configurations[kept++] = *configuration;
        }
    }
    study->count = kept;
    return kept ? ADABCO_OK
                : adabco_reject(context, "--where: no run meets every condition; `adabco inspect` "
                                         "lists the configurations");
}

AdabcoStatus study_open(AdabcoContext *context, const Selection *selection, Study *study) {
    *study = (Study){0};
    ADABCO_TRY(study_read_labels(context, &selection->labels, study));
    ADABCO_TRY(source_open(context, &selection->paths, study));
    for (size_t i = 0; i < study->archive_count; i++) {
        ADABCO_TRY(selection_check(context, selection, study->paths[i],
                                   archive_header(study->archives[i])));
    }
    ADABCO_TRY(choose_runs(context, selection, study));
    if (study->archive_count > 1) {
        ADABCO_TRY((selection->separate ? study_separate : study_pool)(context, study));
    }
    ADABCO_TRY(study_number_draws(context, study));
    ADABCO_TRY(study_find_keys(context, study));
    Entries tuned = {0};
    ADABCO_TRY(entries_add_lists(context, &tuned, &selection->best));
    return tuned.count ? study_keep_best(context, &tuned, !selection->no_holdout, study)
                       : ADABCO_OK;
}

void study_close(Study *study) {
    for (size_t i = 0; i < study->archive_count; i++) {
        archive_close(study->archives[i]);
    }
}
