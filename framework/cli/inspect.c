#include "cli/inspect.h"
#include "analysis/summary.h"
#include "archive/read_lines.h"
#include "cli/selection.h"

enum { OPTION_JSON = SELECTION_OPTIONS };

static const Option options[] = {
    RUN_OPTION, WHERE_OPTION, {"json", 0, NULL, "print JSON instead of a table"}, {0}};

static AdabcoStatus print_study(AdabcoContext *context, const Study *study, bool as_json) {
    Summary *summaries = NULL;
    ADABCO_TRY(study_summarize(context, study, &summaries));
    return (as_json ? summary_write_json : summary_write_table)(context, study, summaries, stdout);
}

AdabcoStatus print_summary(AdabcoContext *context, const char *path) {
    AdabcoContext scratch = context_scratch(context);
    const Selection selection = {.paths = {.count = 1, .words = &path}};
    Study study;
    AdabcoStatus status = study_open(&scratch, &selection, &study);
    if (status == ADABCO_OK) {
        status = print_study(&scratch, &study, false);
    }
    study_close(&study);
    return context_finish(&scratch, context, status);
}

static AdabcoStatus print_what_was_read(AdabcoContext *context, const Study *study) {
    const char *lines = NULL;
    for (size_t i = 0; i < study->archive_count; i++) {
        ADABCO_TRY(read_lines_join(context, &lines, archive_header(study->archives[i])->read));
    }
    if (lines) {
        printf("\nRead from files:\n%s\n", lines);
    }
    return ADABCO_OK;
}

static AdabcoStatus inspect(Invocation *invocation) {
    Study study;
    AdabcoStatus status = invocation_study(invocation, false, &study);
    if (status == ADABCO_OK) {
        status = print_study(&invocation->context, &study,
                             invocation_option(invocation, OPTION_JSON) != NULL);
    }
    if (status == ADABCO_OK && !invocation_option(invocation, OPTION_JSON)) {
        status = print_what_was_read(&invocation->context, &study);
    }
    study_close(&study);
    return status;
}

const Command inspect_command = {.name = "inspect",
                                 .operands = "OUT.h5 [--json]",
                                 .summary = "summarise an archive, a row for each configuration",
                                 .options = options,
                                 .run = inspect};
