#include "analysis/tables/table.h"

#include "analysis/tables/writers.h"

const char *const table_format_names[TABLE_FORMAT_COUNT + 1] = {"text", "csv", "latex", "json"};

static AdabcoStatus write_format(AdabcoContext *context, const Report *report,
                                 const TableOptions *options, FILE *stream) {
    static const Audience audiences[TABLE_FORMAT_COUNT] = {FOR_TERMINAL, FOR_PROGRAM, FOR_PAPER,
                                                           FOR_PROGRAM};
    const bool is_json = options->format == TABLE_JSON;
    Entries names = {0};
    Table table;
    if (!is_json) {
        ADABCO_TRY(entries_add_lists(context, &names, &options->columns));
    }
    ADABCO_TRY(columns_choose(context, report, audiences[options->format], &names,
                              options->timing || is_json, &table));
    switch (options->format) {
    case TABLE_CSV:
        return write_csv_table(context, &table, stream);
    case TABLE_LATEX:
        return write_latex_table(context, &table, stream);
    case TABLE_JSON:
        return write_json_table(context, &table, stream);
    default:
        return write_text_table(context, &table, options->width, stream);
    }
}

AdabcoStatus table_write(AdabcoContext *context, const Report *report, const TableOptions *options,
                         FILE *stream) {
    AdabcoContext scratch = context_scratch(context);
    return context_finish(&scratch, context, write_format(&scratch, report, options, stream));
}
