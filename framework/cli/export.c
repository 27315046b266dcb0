#include "analysis/tables/tidy.h"
#include "cli/selection.h"

enum { OPTION_TABLE = SELECTION_OPTIONS, OPTION_OUTPUT };

static const Option options[] = {
    STUDY_OPTIONS,
    {"table", 0, "NAME", "rounds (the default), runs, points, spectrum or solutions"},
    {"output", 'o', "FILE", "write here instead of to standard output"},
    {0}};

typedef struct {
    const Study *study;
    size_t table;
} Request;

static AdabcoStatus write_table(AdabcoContext *context, const void *table, FILE *stream) {
    const Request *request = table;
    return tidy_write(context, request->study, (TidyTable)request->table, stream);
}

static AdabcoStatus export_study(Invocation *invocation, const Study *study) {
    Request request = {study, TIDY_ROUNDS};
    ADABCO_TRY(
        invocation_choice(invocation, options, OPTION_TABLE, tidy_table_names, &request.table));
    ADABCO_TRY(write_output(&invocation->context, study,
                            invocation_option(invocation, OPTION_OUTPUT), write_table, &request));
    print_notes(&study->notes);
    return ADABCO_OK;
}

static AdabcoStatus export(Invocation *invocation) {
    return invocation_with_study(invocation, NULL, export_study);
}

const Command export_command = {.name = "export",
                                .operands = "OUT.h5 ... [--table NAME] [-o TABLE.csv]",
                                .summary = "write one or more archives as tidy CSV",
                                .options = options,
                                .run = export};
