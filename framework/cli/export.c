#include "analysis/inputs.h"
#include "analysis/tidy.h"
#include "cli/selection.h"
#include "io/output.h"

enum { OPTION_TABLE = SELECTION_OPTIONS, OPTION_OUTPUT };

static const Option options[] = {
    RUN_OPTION,
    WHERE_OPTION,
    {"table", 0, "NAME", "rounds (the default), runs, points or spectrum"},
    {"output", 'o', "FILE", "write here instead of to standard output"},
    {0}};

static AdabcoStatus write_table(Invocation *invocation, const Study *study) {
    AdabcoContext *context = &invocation->context;
    const char *path = invocation_option(invocation, OPTION_OUTPUT);
    size_t table = TIDY_ROUNDS;
    ADABCO_TRY(invocation_choice(invocation, options, OPTION_TABLE, tidy_table_names, &table));
    if (!path) {
        return tidy_write(context, study, (TidyTable)table, stdout);
    }
    Output output;
    ADABCO_TRY(study_check_output(context, study, path));
    ADABCO_TRY(output_open(context, path, &output));
    return output_close(context, &output,
                        tidy_write(context, study, (TidyTable)table, output.stream));
}

static AdabcoStatus export(Invocation *invocation) {
    Study study;
    AdabcoStatus status = invocation_study(invocation, false, &study);
    if (status == ADABCO_OK) {
        status = write_table(invocation, &study);
    }
    study_close(&study);
    return status;
}

const Command export_command = {.name = "export",
                                .operands = "OUT.h5 [--table NAME] [-o TABLE.csv]",
                                .summary = "write an archive as tidy CSV",
                                .options = options,
                                .run = export};
