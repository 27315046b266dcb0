/* What each column of a sheet is for, but for the choice among prices. */
#include "io/tables/sheet.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define DATE_NAMES "@(date?(s|time)|timestamp)"
#define INDEX_NAMES "@(|unnamed: +([0-9]))"

/* These could be a feature or a ticker too. */
#define PERIOD_NAMES "@(time|day|week|month|quarter|year|period|unix*|epoch|yyyy*|*[ _.]date)"

typedef enum { CELLS_BLANK, CELLS_WORDS, CELLS_DIGITS } Contents;

static Contents contents_of(const Sheet *sheet, size_t column) {
    Contents most = CELLS_BLANK;
    for (size_t i = 0; i < sheet->count && most != CELLS_DIGITS; i++) {
        const char *cell = cell_at(&sheet->rows[i], column);
        most = cell_is_missing(cell)         ? most
               : strpbrk(cell, "0123456789") ? CELLS_DIGITS
                                             : CELLS_WORDS;
    }
    return most;
}

/* Dates, indices and columns with nothing in them. Words cannot be prices; beside labels they could
 * be categories, so there they are refused later. */
static void find_indices(Sheet *sheet) {
    const AdabcoDataSource *source = sheet->source;
    Columns *columns = &sheet->columns;
    size_t index = SIZE_MAX;
    for (size_t j = 0, blanks = 0; j < columns->count; j++) {
        const char *name = columns->names ? columns->names[j] : NULL;
        const bool unnamed =
            !name || cell_is(name, j == 0 && sheet->upper.count ? "@(|ticker|price)" : INDEX_NAMES);
        const Profile is = profile_of(columns, j);
        const Contents contents = contents_of(sheet, j);
        const bool blank = contents == CELLS_BLANK, words = contents == CELLS_WORDS;
        const bool dates =
            cell_is_date(cell_at(sheet->rows, j)) || (name && cell_is(name, DATE_NAMES)) ||
            (j == 0 && cell_is(cell_at(&sheet->upper, 0), DATE_NAMES)) ||
            (name && source->prices && (is.whole || is.monotone) && cell_is(name, PERIOD_NAMES));
        const bool indices = name && unnamed && (j == blanks || strlen(name) > 0) && !blank;
        const bool ignored = columns->roles[j] == ROLE_UNUSED;
        if (dates || indices || (blank && unnamed) || (words && name && !source->labelled)) {
            columns->roles[j] = dates && !source->date ? ROLE_TIME : ROLE_UNUSED;
        }
        const bool orders = indices ? !words : ignored && (is.counter || (j == 0 && is.large));
        index = orders && index == SIZE_MAX ? j : index;
        blanks += blank && unnamed && j == blanks;
    }
    if (index != SIZE_MAX && !source->date && column_with(columns, ROLE_TIME) == SIZE_MAX) {
        columns->roles[index] = ROLE_TIME;
    }
}

/* Numbers stand for themselves, and a word for its hash. */
static double cell_key(const void *table, size_t row, size_t column) {
    const char *cell = cell_at(&((const Sheet *)table)->rows[row], column);
    double key = 0;
    if (cell_number(span_of(cell), '.', &key) || cell_number(span_of(cell), ',', &key)) {
        return key;
    }
    uint32_t hash = 0;
    for (const char *at = cell; *at; at++) {
        hash = hash * 31 + (uint32_t)tolower((unsigned char)*at);
    }
    return cell_is_blank(cell) ? NAN : hash + 0.1;
}

AdabcoStatus sheet_find_columns(Sheet *sheet) {
    AdabcoContext *context = sheet->context;
    const AdabcoDataSource *source = sheet->source;
    Columns *columns = &sheet->columns;
    const char **names = adabco_allocate(context, sheet->width, sizeof *names);
    *columns = (Columns){sheet->width,
                         sheet->header.count ? names : NULL,
                         adabco_allocate(context, sheet->width, sizeof(Role)),
                         cell_key,
                         sheet,
                         sheet->count};
    ADABCO_TRY(adabco_allocated(context));
    for (size_t j = 0; j < sheet->width; j++) {
        names[j] = cell_at(&sheet->header, j - sheet->indexed);
        names[j] += j == 0 ? strspn(names[j], "# ") : 0;
    }
    ADABCO_TRY(ignore_columns(context, source, columns));
    find_indices(sheet);
    if (source->date && strcmp(source->date, "none") != 0) {
        ADABCO_TRY(assign_column(context, source, "date", source->date, ROLE_TIME, columns));
    }
    if (!source->labelled) {
        return ADABCO_OK;
    }
    return source->label
               ? assign_column(context, source, "label", source->label, ROLE_LABEL, columns)
               : find_label(context, source, columns);
}
