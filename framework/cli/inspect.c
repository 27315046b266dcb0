#include "cli/inspect.h"

#include "analysis/tables/table.h"
#include "analysis/text.h"
#include "archive/read_lines.h"
#include "cli/selection.h"
#include "core/number.h"

#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    OPTION_FORMAT = SELECTION_OPTIONS,
    OPTION_JSON,
    OPTION_OUTPUT,
    OPTION_AGAINST,
    OPTION_EXPONENT,
    OPTION_COLUMNS,
    OPTION_TIMING,
    OPTION_LABEL
};

static const Option options[] = {
    STUDY_OPTIONS,
    {"format", 0, "NAME", "text (the default), csv, latex or json"},
    {"json", 0, NULL, "the same as --format json"},
    {"output", 'o', "FILE",
     "write here instead of to standard output; .csv, .tex and .json set the format"},
    {"against", 0, "ALGORITHM...", "paired differences from this algorithm, or from KEY=VALUE"},
    {"exponent", 0, "KEY", "fit the regret's exponent in this swept number; the default is rounds"},
    {"columns", 0, "NAME,...", "only these results, in this order"},
    {"timing", 0, NULL, "add the seconds of each phase"},
    LABEL_OPTION,
    {0}};

typedef struct {
    Report report;
    TableOptions options;
} Request;

static size_t terminal_width(void) {
    struct winsize window;
    const char *text = getenv("COLUMNS");
    uint64_t columns = 0;
    if (text && number_read_count(text, &columns)) {
        return columns;
    }
    return ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : 120;
}

/* A tuning grid has too many rows to read, so only the notes, which name any failures, are shown.
 */
static AdabcoStatus write_summary(AdabcoContext *context, const Report *report) {
    enum { MOST_ROWS = 200 };
    if (report->study->count <= MOST_ROWS) {
        return table_write(context, report, &(TableOptions){.width = terminal_width()}, stdout);
    }
    printf(
        "The archive has %zu configurations. `adabco inspect` lists them, and with --best KEY,...\n"
        "keeps the best setting of those keys.\n",
        report->study->count);
    for (size_t i = 0; i < report->notes.count; i++) {
        const char *note = single_line(context, report->notes.items[i].name);
        ADABCO_TRY(adabco_allocated(context));
        puts(note);
    }
    return ADABCO_OK;
}

AdabcoStatus print_summary(AdabcoContext *context, const char *path) {
    AdabcoContext scratch = context_scratch(context);
    const Selection selection = {.paths = {.count = 1, .words = &path}};
    Study study;
    Report report;
    AdabcoStatus status = study_open(&scratch, &selection, &study);
    if (status == ADABCO_OK) {
        status = study_report(&scratch, &study, &(ReportOptions){0}, &report);
    }
    if (status == ADABCO_OK) {
        status = write_summary(&scratch, &report);
    }
    study_close(&study);
    return context_finish(&scratch, context, status);
}

/* `run` has said these things as it started. */
static AdabcoStatus write_origins(AdabcoContext *context, const Study *study, FILE *stream) {
    const char *read = NULL, *skipped = NULL;
    for (size_t i = 0; i < study->archive_count; i++) {
        ADABCO_TRY(read_lines_join(context, &read, archive_header(study->archives[i])->read));
        ADABCO_TRY(read_lines_join(context, &skipped, archive_header(study->archives[i])->skipped));
    }
    if (read) {
        fprintf(stream, "\nRead from files:\n%s\n", read);
    }
    if (skipped) {
        fprintf(stream, "\nSkipped, since they do not apply:\n%s\n", skipped);
    }
    return ADABCO_OK;
}

static AdabcoStatus write_table(AdabcoContext *context, const void *table, FILE *stream) {
    const Request *request = table;
    ADABCO_TRY(table_write(context, &request->report, &request->options, stream));
    return request->options.format == TABLE_TEXT
               ? write_origins(context, request->report.study, stream)
               : ADABCO_OK;
}

static AdabcoStatus choose_format(Invocation *invocation, TableFormat *format) {
    static const char *const endings[TABLE_FORMAT_COUNT] = {".txt", ".csv", ".tex", ".json"};
    const char *path = invocation_option(invocation, OPTION_OUTPUT),
               *ending = path ? strrchr(path, '.') : NULL;
    const bool json = invocation_option(invocation, OPTION_JSON);
    size_t choice = json ? TABLE_JSON : TABLE_TEXT;
    for (size_t i = 0; !json && ending && i < TABLE_FORMAT_COUNT; i++) {
        choice = strcasecmp(ending, endings[i]) == 0 ? i : choice;
    }
    ADABCO_TRY(invocation_choice(invocation, options, OPTION_FORMAT, table_format_names, &choice));
    *format = (TableFormat)choice;
    return json && choice != TABLE_JSON
               ? adabco_reject(&invocation->context, "--json and --format ask for two formats")
               : ADABCO_OK;
}

static AdabcoStatus inspect_study(Invocation *invocation, const Study *study) {
    AdabcoContext *context = &invocation->context;
    const ReportOptions comparisons = {invocation_option(invocation, OPTION_EXPONENT),
                                       invocation->options[OPTION_AGAINST]};
    Request request = {.options = {.columns = invocation->options[OPTION_COLUMNS],
                                   .timing = invocation_option(invocation, OPTION_TIMING),
                                   .width = terminal_width()}};
    ADABCO_TRY(choose_format(invocation, &request.options.format));
    ADABCO_TRY(study_report(context, study, &comparisons, &request.report));
    ADABCO_TRY(write_output(context, study, invocation_option(invocation, OPTION_OUTPUT),
                            write_table, &request));
    if (request.options.format == TABLE_CSV || request.options.format == TABLE_LATEX) {
        print_notes(&request.report.notes);
    }
    return ADABCO_OK;
}

static AdabcoStatus inspect(Invocation *invocation) {
    return invocation_with_study(invocation, &invocation->options[OPTION_LABEL], inspect_study);
}

const Command inspect_command = {.name = "inspect",
                                 .operands = "OUT.h5 ... [--format NAME]",
                                 .summary =
                                     "summarise one or more archives, a row for each configuration",
                                 .options = options,
                                 .run = inspect};
