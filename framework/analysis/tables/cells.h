/* Cells of CSV. Each starts with its comma. */
#ifndef ANALYSIS_TABLES_CELLS_H
#define ANALYSIS_TABLES_CELLS_H

#include <stdio.h>

/* A number stays one. Any other text is quoted, and no spreadsheet takes it for a formula. */
void csv_text(const char *text, FILE *stream);

/* With all its digits; empty for NaN. */
void csv_number(double number, FILE *stream);

#endif
