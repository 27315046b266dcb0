/* The columns of results in a summary table, and which of them each audience gets. */
#ifndef ANALYSIS_TABLES_COLUMNS_H
#define ANALYSIS_TABLES_COLUMNS_H

#include "analysis/report.h"

/* Each gets all that those before it do. A program also gets the columns that are empty. */
typedef enum { FOR_PAPER, FOR_TERMINAL, FOR_PROGRAM } Audience;

typedef enum { NOTATION_NUMBER, NOTATION_EXPONENT, NOTATION_PERCENT, NOTATION_SECONDS } Notation;

typedef struct {
    const char *name;            /* for programs */
    const char *above, *heading; /* for people, in two lines */
    Notation notation;
    bool interval; /* people are shown it too */
    Audience audience;
    Estimate *cells;
} Column;

typedef struct {
    const Report *report;
    Column *columns;
    size_t count;
} Table;

/* The named columns in that order or, if there are no names, the audience's. */
AdabcoStatus columns_choose(AdabcoContext *context, const Report *report, Audience audience,
                            const Entries *names, bool timing, Table *table);

/* A key's value in each row, as people read it, in the context's memory. */
AdabcoStatus key_cells(AdabcoContext *context, const Study *study, const char *key,
                       const char ***cells);

/* As in "5" or "3 of 5". NULL without memory. */
const char *runs_cell(AdabcoContext *context, const Summary *summary);

#endif
