/* A tidy table has a row for each date and asset, in any order. */
#include "core/context.h"
#include "io/tables/sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *asset;
    double time;
    size_t row, column; /* in the sheet, and in the result */
} Entry;

static int by_asset(const void *a, const void *b) {
    return strcmp(((const Entry *)a)->asset, ((const Entry *)b)->asset);
}

static int by_time(const void *a, const void *b) {
    const Entry *first = a, *second = b;
    return first->time != second->time ? (first->time > second->time) - (first->time < second->time)
                                       : (first->row > second->row) - (first->row < second->row);
}

/* Sorts the entries by date, and counts the dates. */
static AdabcoStatus sort_entries(const Sheet *sheet, Entry *entries, size_t *dates) {
    qsort(entries, sheet->count, sizeof *entries, by_time);
    const double *rival = sheet->other_times;
    *dates = 1;
    for (size_t k = 1; k < sheet->count; k++) {
        *dates += entries[k].time > entries[k - 1].time;
        if (rival && rival[entries[k].row] < rival[entries[k - 1].row]) {
            return adabco_reject(sheet->context,
                                 "%s, line %zu: either the day or the month could come first; "
                                 "write dates as 2024-01-31",
                                 sheet->source->file, sheet->rows[entries[k].row].line);
        }
    }
    return ADABCO_OK;
}

/* The assets come in alphabetical order, so that the order of the rows changes nothing. */
static AdabcoStatus list_assets(const Sheet *sheet, AdabcoContext *context, Entry *entries,
                                AdabcoData *wide) {
    const size_t column = column_with(&sheet->columns, ROLE_ASSET);
    for (size_t i = 0; i < sheet->count; i++) {
        entries[i] = (Entry){cell_at(&sheet->rows[i], column), sheet->times[i], i, 0};
        if (!*entries[i].asset) {
            return adabco_reject(context, "%s, line %zu names no asset", wide->file,
                                 sheet->rows[i].line);
        }
    }
    qsort(entries, sheet->count, sizeof *entries, by_asset);
    for (size_t k = 0; k < sheet->count; k++) {
        if (k == 0 || by_asset(&entries[k - 1], &entries[k]) != 0) {
            wide->names[wide->columns++] = context_format(context, "%s", entries[k].asset);
        }
        entries[k].column = wide->columns - 1;
    }
    return adabco_allocated(context);
}

AdabcoStatus sheet_pivot(Sheet *sheet, AdabcoContext *context, AdabcoData *data) {
    if (!sheet->times || data->columns != 1) {
        return adabco_reject(context, "%s has a column of assets, and so needs one of %s",
                             data->file,
                             sheet->times ? "prices; leave the others out with loss.ignore"
                                          : "dates such as 2024-01-31; give it in loss.date");
    }
    AdabcoData wide = {.file = data->file,
                       .tidy = true,
                       .closes = data->closes,
                       .names = adabco_allocate(context, sheet->count, sizeof(char *))};
    Entry *entries = adabco_allocate(context, sheet->count, sizeof *entries);
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(list_assets(sheet, context, entries, &wide));
    ADABCO_TRY(
        context_report(sheet->context, sort_entries(sheet, entries, &wide.rows), &context->error));
    ADABCO_TRY(
        adabco_expect_memory(context, 8 * (double)wide.rows * (double)wide.columns, data->file));
    wide.values = adabco_doubles(context, wide.rows * wide.columns);
    wide.lines = adabco_allocate(context, wide.rows, sizeof *wide.lines);
    size_t *latest = adabco_allocate(context, wide.columns, sizeof *latest); /* a row, plus 1 */
    const char **dates = adabco_allocate(context, wide.rows, sizeof *dates);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t k = 0; k < wide.rows * wide.columns; k++) {
        wide.values[k] = NAN;
    }
    for (size_t k = 0, row = 0; k < sheet->count; k++) {
        const Entry *entry = &entries[k];
        row += k > 0 && entry->time > entry[-1].time;
        wide.lines[row] = data->lines[entry->row];
        dates[row] = cell_at(&sheet->rows[entry->row], column_with(&sheet->columns, ROLE_TIME));
        if (latest[entry->column] == row + 1) {
            return adabco_reject(context, "%s, line %zu: %.60s has a second row for %.60s",
                                 data->file, wide.lines[row], entry->asset, dates[row]);
        }
        latest[entry->column] = row + 1;
        wide.values[row * wide.columns + entry->column] = data->values[entry->row];
    }
    adabco_release(context, entries);
    adabco_release(context, data->values);
    sheet->reading.dates = dates;
    *data = wide;
    return ADABCO_OK;
}
