/* A summary table in each format. Each is defined in the file of the format's name. */
#ifndef ANALYSIS_TABLES_WRITERS_H
#define ANALYSIS_TABLES_WRITERS_H

#include "analysis/tables/columns.h"

#include <stdio.h>

AdabcoStatus write_text_table(AdabcoContext *context, const Table *table, size_t width,
                              FILE *stream);
AdabcoStatus write_csv_table(AdabcoContext *context, const Table *table, FILE *stream);
AdabcoStatus write_latex_table(AdabcoContext *context, const Table *table, FILE *stream);
AdabcoStatus write_json_table(AdabcoContext *context, const Table *table, FILE *stream);

#endif
