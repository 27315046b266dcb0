#include "analysis/selection/source.h"

#include <stdlib.h>

static AdabcoStatus add_configurations(AdabcoContext *context, size_t source, Study *study) {
    const uint64_t count = archive_configuration_count(study->archives[source]);
    ArchiveConfiguration *all = adabco_allocate(context, count, sizeof *all);
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(archive_configurations(context, study->archives[source], all));
    for (ArchiveConfiguration *stored = all; stored < all + count; stored++) {
        study->configurations[study->count++] =
            (Configuration){.index = stored->index, .source = source, .stored = stored};
        ADABCO_TRY(entries_put(context, &stored->resolved, "n",
                               context_format(context, "%zu", stored->shape.facts.intrinsic_dim)));
    }
    return ADABCO_OK;
}

AdabcoStatus source_open(AdabcoContext *context, const AdabcoWords *paths, Study *study) {
    study->paths = paths->words;
    study->archives = adabco_allocate(context, paths->count, sizeof(Archive *));
    ADABCO_TRY(adabco_allocated(context));
    size_t configurations = 0;
    for (size_t i = 0; i < paths->count; i++) {
        study->archive_count++;
        ADABCO_TRY(archive_open(context, paths->words[i], &study->archives[i]));
        configurations += archive_configuration_count(study->archives[i]);
    }
    study->configurations = adabco_allocate(context, configurations, sizeof(Configuration));
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < paths->count; i++) {
        ADABCO_TRY(add_configurations(context, i, study));
    }
    return ADABCO_OK;
}

AdabcoStatus source_add_run(AdabcoContext *context, const Study *study, uint64_t index,
                            Configuration *configuration) {
    Archive *archive = study->archives[configuration->source];
    if (!configuration->runs) {
        configuration->runs =
            adabco_allocate(context, archive_header(archive)->replicates, sizeof(Run));
        ADABCO_TRY(adabco_allocated(context));
    }
    Run *run = &configuration->runs[configuration->run_count++];
    const char *seed = entries_find(&configuration->stored->resolved, "seed");
    *run = (Run){.archive = archive,
                 .path = study->paths[configuration->source],
                 .seed = seed ? strtoull(seed, NULL, 10) : 0};
    return archive_run(context, archive, index, &run->stored);
}
