#include "analysis/tables/tidy.h"

#include "analysis/results.h"
#include "analysis/tables/cells.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

const char *const tidy_table_names[TIDY_COUNT + 1] = {"rounds", "runs", "points", "spectrum",
                                                      "solutions"};

typedef struct {
    const Study *study;
    TidyTable table;
    FILE *stream;
    Entries columns; /* of the table `rounds` */
    bool with_archive, with_seed;
    const char *run_cells; /* those that begin each line of the current run */
} Export;

static AdabcoStatus choose_columns(AdabcoContext *context, Export *export) {
    const Study *study = export->study;
    for (Field field = 0; field < FIELD_DECLARED; field++) {
        if (field_formats[field].axis == AXIS_NONE) {
            ADABCO_TRY(entries_add(context, &export->columns, field_formats[field].name));
        }
    }
    export->with_archive = study->archive_count > 1 && !entries_find(&study->keys, "archive");
    export->with_seed = study->archive_count > 1 && !entries_find(&study->keys, "seed");
    return entries_add_all(context, &export->columns, &study->declared);
}

static void write_header(const Export *export) {
    static const char *const own_columns[TIDY_COUNT] = {[TIDY_ROUNDS] = "",
                                                        [TIDY_RUNS] = ",last_round",
                                                        [TIDY_POINTS] = ",round,coordinate,x,y",
                                                        [TIDY_SPECTRUM] = ",round,mode,eigenvalue",
                                                        [TIDY_SOLUTIONS] =
                                                            ",coordinate,mean_iterate,comparator"};
    const Study *study = export->study;
    fprintf(export->stream, "run,configuration,replicate,status%s%s",
            export->with_archive ? ",archive" : "", export->with_seed ? ",seed" : "");
    for (size_t i = 0; i < study->keys.count; i++) {
        csv_text(study->keys.items[i].name, export->stream);
    }
    fputs(own_columns[export->table], export->stream);
    for (size_t i = 0; export->table == TIDY_ROUNDS && i < export->columns.count; i++) {
        fprintf(export->stream, ",%s", export->columns.items[i].name);
    }
    for (size_t result = 0; export->table == TIDY_RUNS && result < result_count(study); result++) {
        fprintf(export->stream, ",%s", result_name(study, result));
    }
    fputs(export->table == TIDY_RUNS ? ",message\n" : "\n", export->stream);
}

static AdabcoStatus write_rounds(AdabcoContext *context, const Export *export, const Run *run) {
    const size_t count = export->columns.count;
    double **columns = adabco_allocate(context, count, sizeof *columns);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; i < count; i++) {
        const Field field = run_field(run, export->columns.items[i].name);
        if (run_has(run, field)) {
            ADABCO_TRY(run_column(context, run, field, &columns[i]));
        }
    }
    for (uint64_t row = 0; row < run->stored.rows; row++) {
        fputs(export->run_cells, export->stream);
        for (size_t i = 0; i < count; i++) {
            csv_number(columns[i] ? columns[i][row] : NAN, export->stream);
        }
        fputc('\n', export->stream);
    }
    return ADABCO_OK;
}

static AdabcoStatus write_results(AdabcoContext *context, const Export *export, const Run *run) {
    double round = 0, *results = adabco_doubles(context, result_count(export->study));
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(run_last_round(context, run, &round));
    ADABCO_TRY(run_results(context, export->study, run, results));
    fputs(export->run_cells, export->stream);
    csv_number(round, export->stream);
    for (size_t result = 0; result < result_count(export->study); result++) {
        csv_number(results[result], export->stream);
    }
    csv_text(run->stored.message, export->stream);
    fputc('\n', export->stream);
    return ADABCO_OK;
}

/* A line for each entry and index, with a cell for each of `count` fields of that width. */
static AdabcoStatus write_vectors(AdabcoContext *context, const Export *export, const Run *run,
                                  size_t width, size_t count, const Field *fields) {
    const bool by_round = fields[0] < COLUMN_COUNT;
    double *rounds = NULL, *values = adabco_doubles(context, count * width);
    ADABCO_TRY(run_column(context, run, FIELD_ROUND, &rounds));
    for (uint64_t row = 0; width && row < (by_round ? run->stored.rows : 1); row++) {
        for (size_t k = 0; k < count; k++) {
            if (run_has(run, fields[k])) {
                ADABCO_TRY(run_entry(context, run, fields[k], row, &values[k * width]));
            }
        }
        for (size_t i = 0; i < width; i++) {
            fputs(export->run_cells, export->stream);
            if (by_round) {
                fprintf(export->stream, ",%.0f", rounds[row]);
            }
            fprintf(export->stream, ",%zu", i);
            for (size_t k = 0; k < count; k++) {
                csv_number(run_has(run, fields[k]) ? values[k * width + i] : NAN, export->stream);
            }
            fputc('\n', export->stream);
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus write_lines(AdabcoContext *context, const Export *export, const Run *run) {
    const ExperimentFacts *facts = &run->stored.shape.facts;
    switch (export->table) {
    case TIDY_RUNS:
        return write_results(context, export, run);
    case TIDY_POINTS:
        return write_vectors(context, export, run, facts->dim, 2,
                             (const Field[]){FIELD_X, FIELD_Y});
    case TIDY_SPECTRUM:
        return write_vectors(context, export, run, field_width(facts, FIELD_SPECTRUM), 1,
                             (const Field[]){FIELD_SPECTRUM});
    case TIDY_SOLUTIONS:
        return write_vectors(context, export, run, facts->dim, 2,
                             (const Field[]){FIELD_MEAN_ITERATE, FIELD_COMPARATOR});
    default:
        return write_rounds(context, export, run);
    }
}

static AdabcoStatus write_run(AdabcoContext *context, Export *export,
                              const Configuration *configuration, const Run *run) {
    char *cells = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&cells, &size);
    if (!stream) {
        return adabco_fail(context, "out of memory");
    }
    fprintf(stream, "%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%s", run->stored.index,
            configuration->index, run->stored.shape.replicate,
            run_status_names[run->stored.status]);
    if (export->with_archive) {
        csv_text(run->path, stream);
    }
    if (export->with_seed) {
        fprintf(stream, ",%" PRIu64, run->seed);
    }
    const Entries *keys = &export->study->keys;
    for (size_t i = 0; i < keys->count; i++) {
        csv_text(configuration_value(configuration, keys->items[i].name), stream);
    }
    const bool written = fclose(stream) == 0;
    export->run_cells = cells;
    const AdabcoStatus status =
        written ? write_lines(context, export, run) : adabco_fail(context, "out of memory");
    free(cells);
    return status;
}

AdabcoStatus tidy_write(AdabcoContext *context, const Study *study, TidyTable table, FILE *stream) {
    Export export = {.study = study, .table = table, .stream = stream};
    ADABCO_TRY(choose_columns(context, &export));
    write_header(&export);
    for (size_t i = 0; i < study->count; i++) {
        const Configuration *configuration = &study->configurations[i];
        for (size_t j = 0; j < configuration->run_count && !ferror(stream); j++) {
            AdabcoContext scratch = context_scratch(context);
            ADABCO_TRY(context_finish(
                &scratch, context,
                write_run(&scratch, &export, configuration, &configuration->runs[j])));
        }
    }
    return ADABCO_OK;
}
