/* A report as a table with a row for each configuration. */
#ifndef ANALYSIS_TABLES_TABLE_H
#define ANALYSIS_TABLES_TABLE_H

#include "analysis/report.h"

#include <stdio.h>

typedef enum { TABLE_TEXT, TABLE_CSV, TABLE_LATEX, TABLE_JSON, TABLE_FORMAT_COUNT } TableFormat;

/* Ends with NULL. */
extern const char *const table_format_names[TABLE_FORMAT_COUNT + 1];

/* Start it zeroed. JSON has every result, whatever is asked for. */
typedef struct {
    TableFormat format;
    AdabcoWords columns; /* lists of results' names; without any, the format's usual ones */
    bool timing;         /* adds the seconds of each phase */
    size_t width;        /* at which text goes on in a further block; 0 for no limit */
} TableOptions;

/* Every format but CSV includes the report's notes. */
AdabcoStatus table_write(AdabcoContext *context, const Report *report, const TableOptions *options,
                         FILE *stream);

#endif
