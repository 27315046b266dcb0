/* Delimited text as rows of cells, and the steps that find what its rows and columns are for. None
 * chooses between two readings: it refuses, and names the key that settles the doubt. */
#ifndef IO_TABLES_SHEET_H
#define IO_TABLES_SHEET_H

#include "io/tables/cell.h"

typedef struct {
    const char **cells; /* trimmed */
    size_t count, line; /* the count goes up to the last cell that is not empty */
} SheetRow;

typedef struct {
    AdabcoContext *context;
    const AdabcoDataSource *source;
    char delimiter;
    SheetRow *rows; /* none is blank */
    size_t count, width;
    SheetRow header, upper; /* with no cells if absent; `upper` is the row above the header */
    bool indexed;           /* the header has no cell for the first column */
    Columns columns;
    double *times, *other_times; /* increase with the date; the second by a rival format, or NULL */
    Reading reading;
} Sheet;

static inline const char *cell_at(const SheetRow *row, size_t column) {
    return column < row->count ? row->cells[column] : "";
}

/* A price may have a dollar sign, and a percentage its own. */
static inline Span number_text(const AdabcoDataSource *source, const char *cell) {
    Span text = span_of(cell + (source->prices && *cell == '$'));
    text.end -= source->percent && text.end > text.start && text.end[-1] == '%';
    return text;
}

/* A tab, semicolon, comma or bar, or else a space. */
char find_delimiter(Span text);

/* In this order. The second leaves only the rows of data. */
AdabcoStatus sheet_split(Sheet *sheet, Span text);
AdabcoStatus sheet_find_rows(Sheet *sheet);
AdabcoStatus sheet_find_columns(Sheet *sheet);
AdabcoStatus sheet_find_times(Sheet *sheet, AdabcoData *data);
AdabcoStatus sheet_find_prices(Sheet *sheet, bool repeated_dates);
AdabcoStatus sheet_find_mark(const Sheet *sheet, char *mark);

/* Turns a tidy table's one column into a column for each asset and a row for each date. */
AdabcoStatus sheet_pivot(Sheet *sheet, AdabcoContext *context, AdabcoData *data);

#endif
