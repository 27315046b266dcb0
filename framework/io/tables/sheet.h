/* Delimited text as rows of cells. */
#ifndef IO_TABLES_SHEET_H
#define IO_TABLES_SHEET_H

#include "io/tables/readers.h"

typedef struct {
    const char *cells; /* one after another, each trimmed and ending with NUL */
    size_t count;      /* up to the last cell that is not empty */
    size_t line;
} SheetRow;

typedef struct {
    char delimiter;
    size_t count;
    SheetRow *rows; /* none is blank */
} Sheet;

/* Finds the delimiter: a tab, semicolon, comma, bar, or else spaces. */
AdabcoStatus sheet_split(AdabcoContext *context, const char *file, Span text, Sheet *sheet);

/* Lists a row's first `width` cells, with "" for those that it lacks. */
void sheet_cells(const SheetRow *row, size_t width, const char **cells);

#endif
