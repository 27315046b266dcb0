#include "analysis/tidy.h"

#include "analysis/summary.h"

#include <csv.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const tidy_table_names[TIDY_COUNT + 1] = {"rounds", "runs", "points", "spectrum"};

typedef struct {
    const Study *study;
    TidyTable table;
    FILE *stream;
    const char *run_cells; /* those that begin each line of the current run */
    const char **declared; /* the names of the columns that any run's modules declare */
    size_t declared_count;
} Export;

/* A spreadsheet would take some texts for formulas, even in quotes, but not after an apostrophe. */
static AdabcoStatus write_text(AdabcoContext *context, const char *text, FILE *stream) {
    fputc(',', stream);
    if (!*text || !isnan(text_number(text))) {
        fputs(text, stream);
        return ADABCO_OK;
    }
    const char *cell = context_format(context, "%s%s", strchr("=+-@\t\r", *text) ? "'" : "", text);
    ADABCO_TRY(adabco_allocated(context));
    csv_fwrite(stream, cell, strlen(cell));
    return ADABCO_OK;
}

static void write_number(double number, FILE *stream) {
    fputc(',', stream);
    if (!isnan(number)) {
        fprintf(stream, "%.17g", number);
    }
}

static bool is_scalar_column(Field field) {
    return field_formats[field].axis == AXIS_NONE && !field_is_declared(field);
}

static bool is_listed(const Export *export, const char *name) {
    bool listed = false;
    for (size_t k = 0; k < export->declared_count; k++) {
        listed = listed || strcmp(export->declared[k], name) == 0;
    }
    for (Result result = 0; export->table == TIDY_RUNS && result < RESULT_COUNT; result++) {
        listed = listed || strcmp(result_formats[result].name, name) == 0;
    }
    return listed;
}

static AdabcoStatus list_declared(AdabcoContext *context, Export *export) {
    const Study *study = export->study;
    export->declared = adabco_allocate(context, study->count * ADABCO_MOST_COLUMNS, sizeof(char *));
    ADABCO_TRY(adabco_allocated(context));
    for (size_t i = 0; export->table <= TIDY_RUNS && i < study->count; i++) {
        const ExperimentFacts *facts = &study->configurations[i].facts;
        for (size_t k = 0; k < facts->declared_count; k++) {
            if (!is_listed(export, facts->declared[k].name)) {
                export->declared[export->declared_count++] = facts->declared[k].name;
            }
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus write_header(AdabcoContext *context, const Export *export) {
    static const char *const own_columns[TIDY_COUNT] = {[TIDY_ROUNDS] = "",
                                                        [TIDY_RUNS] = ",last_round",
                                                        [TIDY_POINTS] = ",round,coordinate,x,y",
                                                        [TIDY_SPECTRUM] = ",round,mode,eigenvalue"};
    fputs("run,configuration,replicate,status", export->stream);
    for (size_t i = 0; i < export->study->swept.count; i++) {
        ADABCO_TRY(write_text(context, export->study->swept.items[i].name, export->stream));
    }
    fputs(own_columns[export->table], export->stream);
    for (Field field = 0; export->table == TIDY_ROUNDS && field < COLUMN_COUNT; field++) {
        if (is_scalar_column(field)) {
            fprintf(export->stream, ",%s", field_formats[field].name);
        }
    }
    for (Result result = 0; export->table == TIDY_RUNS && result < RESULT_COUNT; result++) {
        fprintf(export->stream, ",%s", result_formats[result].name);
    }
    for (size_t k = 0; k < export->declared_count; k++) {
        fprintf(export->stream, ",%s", export->declared[k]);
    }
    fputs(export->table == TIDY_RUNS ? ",message\n" : "\n", export->stream);
    return ADABCO_OK;
}

static AdabcoStatus write_rounds(AdabcoContext *context, const Export *export, Archive *archive,
                                 const ArchiveRun *run) {
    double *columns[FIELD_COUNT + 1] = {NULL};
    for (Field field = 0; field < COLUMN_COUNT; field++) {
        if (field_formats[field].axis == AXIS_NONE && run_has(run, field)) {
            ADABCO_TRY(run_column(context, archive, run, field, &columns[field]));
        }
    }
    for (uint64_t row = 0; row < run->rows; row++) {
        fputs(export->run_cells, export->stream);
        for (Field field = 0; field < COLUMN_COUNT; field++) {
            if (is_scalar_column(field)) {
                write_number(columns[field] ? columns[field][row] : NAN, export->stream);
            }
        }
        for (size_t k = 0; k < export->declared_count; k++) {
            const double *column = columns[declared_field(&run->shape.facts, export->declared[k])];
            write_number(column ? column[row] : NAN, export->stream);
        }
        fputc('\n', export->stream);
    }
    return ADABCO_OK;
}

static AdabcoStatus write_results(AdabcoContext *context, const Export *export, Archive *archive,
                                  const ArchiveRun *run) {
    double results[RESULT_COUNT], round = 0;
    ADABCO_TRY(run_last_round(context, archive, run, &round));
    ADABCO_TRY(run_results(context, archive, run, results));
    fputs(export->run_cells, export->stream);
    write_number(round, export->stream);
    for (Result result = 0; result < RESULT_COUNT; result++) {
        write_number(results[result], export->stream);
    }
    for (size_t k = 0; k < export->declared_count; k++) {
        const Field field = declared_field(&run->shape.facts, export->declared[k]);
        double last = NAN;
        if (run->rows) {
            ADABCO_TRY(run_number(context, archive, run, field, run->rows - 1, &last));
        }
        write_number(last, export->stream);
    }
    ADABCO_TRY(write_text(context, run->message, export->stream));
    fputc('\n', export->stream);
    return ADABCO_OK;
}

/* A line for each row and index, with a cell for each of `count` consecutive fields. */
static AdabcoStatus write_vectors(AdabcoContext *context, const Export *export, Archive *archive,
                                  const ArchiveRun *run, Field first, size_t count) {
    const size_t width = field_width(&run->shape.facts, first);
    double *rounds = NULL, *values = adabco_doubles(context, count * width);
    ADABCO_TRY(run_column(context, archive, run, FIELD_ROUND, &rounds));
    for (uint64_t row = 0; width && row < run->rows; row++) {
        for (size_t k = 0; k < count; k++) {
            ADABCO_TRY(archive_read(context, archive, run, (Field)(first + k), row, 1,
                                    &values[k * width]));
        }
        for (size_t i = 0; i < width; i++) {
            fprintf(export->stream, "%s,%.0f,%zu", export->run_cells, rounds[row], i);
            for (size_t k = 0; k < count; k++) {
                write_number(values[k * width + i], export->stream);
            }
            fputc('\n', export->stream);
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus write_lines(AdabcoContext *context, const Export *export, Archive *archive,
                                const ArchiveRun *run) {
    switch (export->table) {
    case TIDY_RUNS:
        return write_results(context, export, archive, run);
    case TIDY_POINTS:
        return write_vectors(context, export, archive, run, FIELD_X, 2);
    case TIDY_SPECTRUM:
        return write_vectors(context, export, archive, run, FIELD_SPECTRUM, 1);
    default:
        return write_rounds(context, export, archive, run);
    }
}

static AdabcoStatus write_run(AdabcoContext *context, const Configuration *configuration,
                              const ArchiveRun *run, void *data) {
    Export *export = data;
    char *cells = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&cells, &size);
    if (!stream) {
        return adabco_fail(context, "out of memory");
    }
    fprintf(stream, "%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%s", run->index, configuration->index,
            run->shape.replicate, run_status_names[run->status]);
    AdabcoStatus status = ADABCO_OK;
    const Entries *swept = &export->study->swept;
    for (size_t i = 0; status == ADABCO_OK && i < swept->count; i++) {
        const char *value = configuration_value(configuration, swept->items[i].name);
        status = write_text(context, value, stream);
    }
    fclose(stream);
    export->run_cells = cells;
    if (status == ADABCO_OK) {
        status = write_lines(context, export, configuration->archive, run);
    }
    free(cells);
    return status;
}

AdabcoStatus tidy_write(AdabcoContext *context, const Study *study, TidyTable table, FILE *stream) {
    Export export = {.study = study, .table = table, .stream = stream};
    ADABCO_TRY(list_declared(context, &export));
    ADABCO_TRY(write_header(context, &export));
    for (size_t i = 0; i < study->count && !ferror(stream); i++) {
        ADABCO_TRY(configuration_visit(context, &study->configurations[i], write_run, &export));
    }
    return ADABCO_OK;
}
