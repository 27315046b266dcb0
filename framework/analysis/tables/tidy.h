/* A study as tidy CSV: a header, then one observation a line. What is absent is an empty cell. */
#ifndef ANALYSIS_TABLES_TIDY_H
#define ANALYSIS_TABLES_TIDY_H

#include "analysis/study.h"

#include <stdio.h>

typedef enum {
    TIDY_ROUNDS,
    TIDY_RUNS,
    TIDY_POINTS,
    TIDY_SPECTRUM,
    TIDY_SOLUTIONS,
    TIDY_COUNT
} TidyTable;

/* Ends with NULL. */
extern const char *const tidy_table_names[TIDY_COUNT + 1];

AdabcoStatus tidy_write(AdabcoContext *context, const Study *study, TidyTable table, FILE *stream);

#endif
