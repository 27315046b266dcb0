/* Delimited text as numbers. */
#include "core/context.h"
#include "io/tables/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static AdabcoStatus reject_cell(const Sheet *sheet, const AdabcoData *data, size_t row,
                                size_t column, const char *cause) {
    const AdabcoData whole = {
        .file = data->file, .lines = data->lines, .names = sheet->columns.names};
    return adabco_data_reject(sheet->context, &whole, row, column, "'%.40s' %s",
                              cell_at(&sheet->rows[row], column), cause);
}

/* A missing value becomes NaN. Kenneth French's library writes one as -99.99 or -999. */
static AdabcoStatus convert(const Sheet *sheet, const AdabcoData *data, char mark, size_t row,
                            size_t column, double *value) {
    const AdabcoDataSource *source = sheet->source;
    const char *cell = cell_at(&sheet->rows[row], column);
    if (cell_number(number_text(source, cell), mark, value)) {
        *value = source->prices && (*value == -99.99 || *value == -999) ? NAN : *value;
    } else if (source->labelled && (!strcasecmp(cell, "true") || !strcasecmp(cell, "false"))) {
        *value = strlen(cell) == 4;
    } else if (cell_is_missing(cell)) {
        *value = NAN;
    } else {
        return reject_cell(
            sheet, data, row, column,
            cell_is_number(cell)                  ? "does not have this file's decimal mark"
            : source->prices && strchr(cell, '%') ? "needs loss.values: percent"
            : row > 0                             ? "is not a number"
            : sheet->columns.names
                ? "is not a number; loss.ignore leaves a column out"
                : "is not a number; loss.ignore leaves a column out, and loss.header: "
                  "present makes this row the header");
    }
    return ADABCO_OK;
}

/* Of two words the later in the alphabet becomes 1, as yes does after no and true after false;
 * but + goes after -. */
static AdabcoStatus convert_labels(Sheet *sheet, char mark, size_t column, AdabcoData *data) {
    const char **classes = sheet->reading.classes;
    bool words = sheet->source->two_classes;
    for (size_t i = 0; words && i < sheet->count; i++) {
        words = !cell_is_number(cell_at(&sheet->rows[i], column));
    }
    for (size_t i = 0; i < sheet->count; i++) {
        const char *cell = cell_at(&sheet->rows[i], column);
        if (!words || cell_is_blank(cell)) {
            ADABCO_TRY(convert(sheet, data, mark, i, column, &data->labels[i]));
            continue;
        }
        const size_t k = classes[0] && strcasecmp(cell, classes[0]) != 0;
        if (classes[k] && strcasecmp(cell, classes[k]) != 0) {
            return reject_cell(sheet, data, i, column, "is a third class; this loss takes two");
        }
        classes[k] = cell;
        data->labels[i] = (double)k;
    }
    if (classes[0] && !classes[1]) {
        return reject_cell(sheet, data, 0, column, "is the only class; this loss takes two");
    }
    if (classes[0] && strcmp(classes[1], "+") != 0 &&
        (strcmp(classes[0], "+") == 0 || strcasecmp(classes[0], classes[1]) > 0)) {
        const char *later = classes[0];
        classes[0] = classes[1];
        classes[1] = later;
        for (size_t i = 0; i < sheet->count; i++) {
            data->labels[i] = 1 - data->labels[i];
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus convert_rows(Sheet *sheet, AdabcoData *data) {
    char mark = '.';
    ADABCO_TRY(sheet_find_mark(sheet, &mark));
    const size_t time = column_with(&sheet->columns, ROLE_TIME);
    const char **dates = adabco_allocate(sheet->context, sheet->count, sizeof *dates);
    ADABCO_TRY(adabco_allocated(sheet->context));
    const bool numbered = strpbrk(cell_at(sheet->rows, time), "0123456789");
    for (size_t i = 0; i < sheet->count; i++) {
        data->lines[i] = sheet->rows[i].line;
        dates[i] = cell_at(&sheet->rows[i], time);
        /* A closing row of totals has a word for its date. */
        if (numbered && !strpbrk(dates[i], "0123456789")) {
            return reject_cell(sheet, data, i, time, "is not a date");
        }
        for (size_t k = 0; k < data->columns; k++) {
            ADABCO_TRY(convert(sheet, data, mark, i, data->places[k],
                               &data->values[i * data->columns + k]));
        }
    }
    /* Row numbers order the rows, but are no dates. */
    sheet->reading.dates =
        numbered && strlen(dates[0]) > 3 && strlen(dates[sheet->count - 1]) > 3 ? dates : NULL;
    return data->labels
               ? convert_labels(sheet, mark, column_with(&sheet->columns, ROLE_LABEL), data)
               : ADABCO_OK;
}

static int by_size(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static AdabcoStatus find_repeats(const Sheet *sheet, bool *repeated) {
    double *sorted = adabco_doubles(sheet->context, sheet->count);
    ADABCO_TRY(adabco_allocated(sheet->context));
    qsort(memcpy(sorted, sheet->times, sheet->count * sizeof *sorted), sheet->count, sizeof *sorted,
          by_size);
    for (size_t i = 1; i < sheet->count; i++) {
        *repeated |= sorted[i] == sorted[i - 1];
    }
    return ADABCO_OK;
}

/* Memory for the result comes from `context`, and messages go to the sheet's. */
static AdabcoStatus read_sheet(Sheet *sheet, AdabcoContext *context, Span text, AdabcoData *data) {
    AdabcoError *error = &sheet->context->error;
    ADABCO_TRY(sheet_split(sheet, text));
    ADABCO_TRY(sheet_find_rows(sheet));
    ADABCO_TRY(sheet_find_columns(sheet));
    ADABCO_TRY(sheet_find_times(sheet, data));
    if (sheet->source->prices) {
        bool repeated = false;
        ADABCO_TRY(sheet->times ? find_repeats(sheet, &repeated) : ADABCO_OK);
        ADABCO_TRY(sheet_find_prices(sheet, repeated));
        data->unordered |= repeated;
        data->closes =
            sheet->reading.price && cell_is(sheet->reading.price, "*@(clos|adj|price|prc)*");
    }
    ADABCO_TRY(
        check_values(sheet->context, sheet->source, &sheet->columns, sheet->reading.price != NULL));
    data->lines = adabco_allocate(context, sheet->count, sizeof *data->lines);
    ADABCO_TRY(context_report(context, allocate_table(context, sheet->count, &sheet->columns, data),
                              error));
    ADABCO_TRY(convert_rows(sheet, data));
    if (column_with(&sheet->columns, ROLE_ASSET) != SIZE_MAX) {
        ADABCO_TRY(context_report(context, sheet_pivot(sheet, context, data), error));
    }
    name_columns(sheet->context, &sheet->columns, &sheet->reading);
    return context_report(context, finish_table(context, sheet->source, &sheet->reading, data),
                          error);
}

AdabcoStatus read_csv(AdabcoContext *context, const AdabcoDataSource *source, Span text,
                      AdabcoData *data) {
    AdabcoContext scratch = context_scratch(context);
    Sheet sheet = {.context = &scratch, .source = source};
    return context_finish(&scratch, context, read_sheet(&sheet, context, text, data));
}
