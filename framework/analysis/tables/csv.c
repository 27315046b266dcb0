/* The summary table for a script: each result with the ends of its interval. */
#include "analysis/tables/cells.h"
#include "analysis/tables/writers.h"
#include "analysis/text.h"

#include <inttypes.h>

static AdabcoStatus write_row(AdabcoContext *context, const Table *table, size_t row,
                              FILE *stream) {
    const Study *study = table->report->study;
    const Configuration *configuration = &study->configurations[row];
    fprintf(stream, "%" PRIu64, configuration->index);
    for (size_t k = 0; k < study->keys.count; k++) {
        csv_text(configuration_value(configuration, study->keys.items[k].name), stream);
    }
    fprintf(stream, ",%zu,%" PRIu64, configuration->run_count,
            table->report->summaries[row].runs[RUN_FINISHED]);
    for (const Column *column = table->columns; column < table->columns + table->count; column++) {
        csv_number(column->cells[row].mean, stream);
        csv_number(column->cells[row].low, stream);
        csv_number(column->cells[row].high, stream);
    }
    if (study->tuned.count) {
        const char *edges = "";
        for (size_t k = 0; k < configuration->edges.count; k++) {
            ADABCO_TRY(text_append(context, &edges, configuration->edges.items[k].name));
        }
        fputs(study->held_out ? ",true" : ",false", stream);
        csv_text(edges, stream);
    }
    fputc('\n', stream);
    return ADABCO_OK;
}

AdabcoStatus write_csv_table(AdabcoContext *context, const Table *table, FILE *stream) {
    const Study *study = table->report->study;
    fputs("configuration", stream);
    for (size_t k = 0; k < study->keys.count; k++) {
        csv_text(study->keys.items[k].name, stream);
    }
    fputs(",runs,finished", stream);
    for (const Column *column = table->columns; column < table->columns + table->count; column++) {
        fprintf(stream, ",%s,%s_low,%s_high", column->name, column->name, column->name);
    }
    fputs(study->tuned.count ? ",held_out,on_edge\n" : "\n", stream);
    for (size_t row = 0; row < study->count; row++) {
        ADABCO_TRY(write_row(context, table, row, stream));
    }
    return ADABCO_OK;
}
