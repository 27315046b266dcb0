#include "core/context.h"
#include "io/tables/cell.h"
#include "io/tables/layout.h"

#include <string.h>

/* A decimal comma in a comma-separated file is quoted, so any file may have either mark. The first
 * cell that is a number under one mark only settles it. */
static AdabcoStatus find_mark(AdabcoContext *context, const AdabcoDataSource *source,
                              const SheetLayout *layout, char delimiter, char *mark) {
    *mark = source->decimal == ADABCO_DECIMAL_COMMA ? ',' : '.';
    const char *doubtful = NULL;
    size_t line = 0;
    for (size_t i = 0; source->decimal == ADABCO_DECIMAL_AUTO && i < layout->count; i++) {
        sheet_cells(&layout->rows[i], layout->width, layout->cells);
        for (size_t j = 0; j < layout->width; j++) {
            const char *cell = layout->cells[j];
            if (layout->ignored[j] || !strpbrk(cell, ".,")) {
                continue;
            }
            double number = 0;
            const bool by_point = cell_number(span_of(cell), '.', &number);
            const bool by_comma = cell_number(span_of(cell), ',', &number);
            if (by_point != by_comma) {
                *mark = by_point ? '.' : ',';
                return ADABCO_OK;
            }
            /* 1,234 is a decimal where semicolons separate, and 1.234 is one elsewhere. */
            if (by_point && !doubtful && strchr(cell, delimiter == ';' ? '.' : ',')) {
                doubtful = cell;
                line = layout->rows[i].line;
            }
        }
        *mark = delimiter == ';' ? ',' : '.';
    }
    if (doubtful) {
        return adabco_reject(context,
                             "%s, line %zu: '%s' could have a decimal mark or a thousands "
                             "separator; set loss.decimal to point or comma",
                             source->file, line, doubtful);
    }
    return ADABCO_OK;
}

static AdabcoStatus reject_cell(AdabcoContext *context, const SheetLayout *layout,
                                const AdabcoData *data, size_t row, size_t column, char mark) {
    const AdabcoData whole = {.file = data->file, .lines = data->lines, .names = layout->names};
    const char *cell = layout->cells[column];
    if (column == layout->dates) {
        return adabco_data_reject(context, &whole, row, column, "'%.40s' is not a date", cell);
    }
    if (cell_is_missing(cell)) {
        return adabco_data_reject(context, &whole, row, column, "the value is missing%s%s%s",
                                  *cell ? " ('" : "", cell, *cell ? "')" : "");
    }
    if (cell_is_number(cell)) {
        return adabco_data_reject(context, &whole, row, column,
                                  "'%.40s' does not have this file's decimal mark, '%c'", cell,
                                  mark);
    }
    const char *advice = layout->names ? "; loss.ignore leaves a column out"
                                       : "; loss.ignore leaves a column out, and loss.header: "
                                         "present makes this row the header";
    return adabco_data_reject(context, &whole, row, column, "'%.40s' is not a number%s", cell,
                              row == 0 ? advice : "");
}

static AdabcoStatus convert_rows(AdabcoContext *context, const SheetLayout *layout, char mark,
                                 AdabcoData *data) {
    const char **cells = layout->cells;
    bool dated = false;
    for (size_t i = 0; i < layout->count; i++) {
        data->lines[i] = layout->rows[i].line;
        sheet_cells(&layout->rows[i], layout->width, cells);
        /* A closing row of totals has a word for its date. */
        const char *date = layout->dates == SIZE_MAX ? "" : cells[layout->dates];
        dated = i == 0 ? strpbrk(date, "0123456789") != NULL : dated;
        if (dated && !strpbrk(date, "0123456789")) {
            return reject_cell(context, layout, data, i, layout->dates, mark);
        }
        if (data->labels && !cell_number(span_of(cells[layout->label]), mark, &data->labels[i])) {
            return reject_cell(context, layout, data, i, layout->label, mark);
        }
        double *values = data->values + i * data->columns;
        for (size_t k = 0; k < data->columns; k++) {
            if (!cell_number(span_of(cells[data->places[k]]), mark, &values[k])) {
                return reject_cell(context, layout, data, i, data->places[k], mark);
            }
        }
    }
    return ADABCO_OK;
}

/* Where several formats fit the dates, the latest of these that any of them shows is believed. */
typedef enum { DATES_UNREAD, DATES_MIXED, DATES_FALL, DATES_RISE } DateOrder;

static DateOrder date_order(const SheetLayout *layout, size_t format) {
    bool rises = false;
    bool falls = false;
    double previous = 0;
    for (size_t i = 0; i < layout->count && !(rises && falls); i++) {
        sheet_cells(&layout->rows[i], layout->dates + 1, layout->cells);
        double order = 0;
        if (!cell_date(layout->cells[layout->dates], format, &order)) {
            return DATES_UNREAD;
        }
        rises |= i > 0 && order > previous;
        falls |= i > 0 && order < previous;
        previous = order;
    }
    return !falls ? DATES_RISE : rises ? DATES_MIXED : DATES_FALL;
}

static void judge_dates(const SheetLayout *layout, AdabcoData *data) {
    DateOrder best = DATES_UNREAD;
    for (size_t k = 0; layout->dates != SIZE_MAX && k < DATE_FORMATS && best != DATES_RISE; k++) {
        const DateOrder order = date_order(layout, k);
        best = order > best ? order : best;
    }
    data->backwards = best == DATES_FALL;
    data->unordered = best == DATES_MIXED;
}

static AdabcoStatus allocate_data(AdabcoContext *context, const SheetLayout *layout,
                                  AdabcoData *data) {
    ADABCO_TRY(allocate_table(context, layout->count, layout->width, layout->ignored, layout->label,
                              data));
    data->lines = adabco_allocate(context, data->rows, sizeof *data->lines);
    data->names =
        layout->names ? adabco_allocate(context, data->columns, sizeof *data->names) : NULL;
    for (size_t k = 0; data->names && k < data->columns; k++) {
        data->names[k] = context_format(context, "%s", layout->names[data->places[k]]);
    }
    return adabco_allocated(context);
}

static AdabcoStatus read_sheet(AdabcoContext *context, AdabcoContext *scratch,
                               const AdabcoDataSource *source, Span text, AdabcoData *data) {
    Sheet sheet;
    SheetLayout layout;
    char mark = '.';
    ADABCO_TRY(sheet_split(scratch, source->file, text, &sheet));
    ADABCO_TRY(sheet_layout(scratch, source, &sheet, &layout));
    ADABCO_TRY(find_mark(scratch, source, &layout, sheet.delimiter, &mark));
    ADABCO_TRY(context_report(context, allocate_data(context, &layout, data), &scratch->error));
    judge_dates(&layout, data);
    return convert_rows(scratch, &layout, mark, data);
}

AdabcoStatus read_csv(AdabcoContext *context, const AdabcoDataSource *source, Span text,
                      AdabcoData *data) {
    AdabcoContext scratch = context_scratch(context);
    return context_finish(&scratch, context, read_sheet(context, &scratch, source, text, data));
}
