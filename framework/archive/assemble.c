#include "archive/assemble.h"

#include "archive/checkpoint.h"
#include "archive/layout.h"
#include "archive/lock.h"
#include "archive/publish.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { BLOCK_NUMBERS = 1 << 19 };

static AdabcoStatus carry_numbers(AdabcoContext *context, Archive *archive, const ArchiveRun *run,
                                  Field field, Writer *writer) {
    const size_t width = field_width(&run->shape.facts, field);
    const uint64_t entries = field < COLUMN_COUNT ? run->rows : 1,
                   fitting = BLOCK_NUMBERS / width + 1;
    double *block = adabco_doubles(context, (entries < fitting ? entries : fitting) * width);
    ADABCO_TRY(adabco_allocated(context));
    for (uint64_t first = 0; first < entries; first += fitting) {
        const uint64_t count = entries - first < fitting ? entries - first : fitting;
        ADABCO_TRY(archive_read(context, archive, run, field, first, count, block));
        for (size_t i = 0; field_formats[field].integer && i < count; i++) {
            memcpy(&block[i], &(int64_t){(int64_t)block[i]}, sizeof *block);
        }
        ADABCO_TRY(writer_put(context, writer,
                              writer->place->offsets[field] + first * width * sizeof *block, block,
                              count * width * sizeof *block));
    }
    adabco_release(context, block);
    return ADABCO_OK;
}

/* The root describes one build and machine, so a run from another says how its own differed. */
static AdabcoStatus carry_texts(AdabcoContext *context, const Provenance *made,
                                const Provenance *root, const ArchiveRun *run, Writer *writer) {
    char message[ADABCO_MESSAGE_SIZE] = {0}, changes[ARCHIVE_CHANGES_SIZE] = {0};
    snprintf(message, sizeof message, "%s", run->message);
    snprintf(changes, sizeof changes, "%s", run->changes);
    for (size_t i = 0; i < PROVENANCE_COUNT; i++) {
        const size_t length = strlen(changes);
        if (strcmp(made->items[i], root->items[i]) != 0) {
            snprintf(changes + length, sizeof changes - length, "%s%s was %s", length ? "; " : "",
                     provenance_names[i], made->items[i]);
        }
    }
    ADABCO_TRY(writer_set(context, writer, FIELD_MESSAGE, message));
    return writer_set(context, writer, FIELD_CHANGES, changes);
}

/* The places of the runs of the latest archive that had a started one. */
typedef struct {
    AdabcoContext context;
    Archive *archive;
    RunPlace *places;
} OldPlaces;

/* One that another program has rewritten has no checkpoints, and then none is found. */
static AdabcoStatus locate(OldPlaces *source, Archive *archive) {
    if (source->archive == archive) {
        return ADABCO_OK;
    }
    context_close(&source->context);
    *source = (OldPlaces){.context = context_open(NULL), .archive = archive};
    const uint64_t runs = archive_header(archive)->runs;
    source->places = adabco_allocate(&source->context, runs, sizeof *source->places);
    RunStatus *statuses = adabco_allocate(&source->context, runs, sizeof *statuses);
    ADABCO_TRY(adabco_allocated(&source->context));
    archive_places(&source->context, archive, source->places, statuses, &(uint64_t){0});
    return ADABCO_OK;
}

/* A run without a whole checkpoint will start again, as it would have where it was. */
static AdabcoStatus carry_checkpoint(AdabcoContext *context, Archive *archive,
                                     const ArchiveRun *run, OldPlaces *source, Writer *writer) {
    ADABCO_TRY(writer_commit(context, writer));
    ADABCO_TRY(context_report(&source->context, locate(source, archive), &context->error));
    const RunPlace *place = &source->places[run->index];
    void *state = adabco_allocate(context, place->shape.checkpoint_bytes, 1);
    ADABCO_TRY(adabco_allocated(context));
    Writer old = {.descriptor = open(archive_path(archive), O_RDONLY | O_CLOEXEC),
                  .place = place,
                  .counted = run->rows};
    const bool found = place->shape.checkpoint_bytes > 0 && checkpoint_load(&old, state);
    writer_close(&old);
    writer->rows = old.rows;
    return found ? checkpoint_save(context, writer, state) : ADABCO_OK;
}

static AdabcoStatus carry_run(AdabcoContext *context, const Assembly *assembly, uint64_t index,
                              OldPlaces *source, Writer *writer) {
    Archive *archive = assembly->origins[index].archive;
    ArchiveRun run;
    ADABCO_TRY(archive_run(context, archive, assembly->origins[index].index, &run));
    assembly->statuses[index] = run.status;
    if (run.status == RUN_PENDING) {
        return ADABCO_OK;
    }
    ADABCO_TRY(writer_begin(context, writer, &assembly->places[index]));
    for (Field field = 0; field < FIELD_ROWS; field++) {
        if (field_width(&run.shape.facts, field) > 0) {
            ADABCO_TRY(carry_numbers(context, archive, &run, field, writer));
        }
    }
    ADABCO_TRY(carry_texts(context, &archive_header(archive)->provenance,
                           &assembly->header.provenance, &run, writer));
    writer->rows = run.rows;
    return run.status == RUN_STARTED ? carry_checkpoint(context, archive, &run, source, writer)
                                     : writer_end(context, writer, run.status);
}

static AdabcoStatus carry_runs(AdabcoContext *context, const Assembly *assembly,
                               const char *partial, OldPlaces *source, Writer *writer) {
    ADABCO_TRY(writer_open(context, partial, writer));
    for (uint64_t i = 0; i < assembly->header.runs; i++) {
        const RunOrigin *origin = &assembly->origins[i];
        if (origin->archive) {
            AdabcoContext scratch = context_scratch(context);
            ADABCO_TRY(context_finish(&scratch, context,
                                      carry_run(&scratch, assembly, i, source, writer)));
        }
    }
    return writer_commit(context, writer);
}

static AdabcoStatus write_partial(AdabcoContext *context, const char *path, Assembly *assembly) {
    char created[32];
    struct tm utc;
    strftime(created, sizeof created, "%FT%TZ", gmtime_r(&(time_t){time(NULL)}, &utc));
    assembly->header.created = context_format(context, "%s", created);
    const char *partial = context_format(context, "%s" PARTIAL_SUFFIX, path);
    ADABCO_TRY(adabco_allocated(context));
    for (uint64_t i = 0; assembly->origins && i < assembly->header.runs; i++) {
        const RunOrigin *origin = &assembly->origins[i];
        if (origin->archive) {
            ArchiveRun run;
            ADABCO_TRY(archive_run(context, origin->archive, origin->index, &run));
            archive_describe_columns(context, origin->archive, &run);
            assembly->jobs[i] = run.job;
            assembly->places[i].shape = run.shape;
        }
    }
    ADABCO_TRY(layout_create(context, path, &assembly->header, assembly->jobs, assembly->places,
                             &assembly->end));
    if (!assembly->origins) {
        return ADABCO_OK;
    }
    ADABCO_TRY(annotations_copy(context, partial, assembly->origins, assembly->header.runs,
                                &assembly->end));
    checkpoints_place(assembly->places, assembly->header.runs, assembly->end);
    Writer writer = {.descriptor = -1};
    OldPlaces source = {.context = context_open(NULL)};
    const AdabcoStatus status = carry_runs(context, assembly, partial, &source, &writer);
    context_close(&source.context);
    writer_close(&writer);
    return status;
}

AdabcoStatus assemble(AdabcoContext *context, const char *path, uint64_t backup,
                      Assembly *assembly) {
    return publish(context, path, backup, write_partial(context, path, assembly));
}
