/* The summary table for a terminal. Columns that do not fit go on in a further block. */
#include "analysis/text.h"
#include "analysis/labels.h"
#include "analysis/tables/writers.h"

#include <math.h>
#include <string.h>

enum { GAP = 2, HEADING_LINES = 2 };

typedef struct {
    const char *above, *heading;
    const char **cells;
    bool left;
    bool attached; /* to the column before it, in one block */
    size_t width;
} TextColumn;

typedef struct {
    AdabcoContext *context;
    const Report *report;
    TextColumn *columns;
    size_t count, keys; /* the keys' columns come first, and start every block */
} TextTable;

/* A plain number has four significant digits, or all of a whole part that is not huge. */
static const char *number_text(AdabcoContext *context, Notation notation, double number) {
    const double size = fabs(number);
    switch (notation) {
    case NOTATION_EXPONENT:
        return context_format(context, "%.3f", number);
    case NOTATION_PERCENT:
        return context_format(context, "%.1f%%", 100 * number);
    case NOTATION_SECONDS:
        return context_format(context, size < 10 ? "%.3f" : "%.1f", number);
    default:
        return context_format(context, size >= 999.95 && size < 1e9 ? "%.0f" : "%#.4g", number);
    }
}

static AdabcoStatus add_column(TextTable *table, TextColumn column) {
    ADABCO_TRY(adabco_allocated(table->context));
    const size_t above = text_width(column.above), heading = text_width(column.heading);
    column.width = above > heading ? above : heading;
    for (size_t row = 0; row < table->report->study->count; row++) {
        if (!column.cells[row] || !column.cells[row][0]) {
            column.cells[row] = "-";
        }
        const size_t width = text_width(column.cells[row]);
        column.width = width > column.width ? width : column.width;
    }
    table->columns[table->count++] = column;
    return ADABCO_OK;
}

static AdabcoStatus add_keys(TextTable *table) {
    AdabcoContext *context = table->context;
    const Study *study = table->report->study;
    for (size_t i = 0; i < study->keys.count; i++) {
        const char *key = study->keys.items[i].name;
        TextColumn column = {
            .above = "", .heading = single_line(context, study_word(study, key)), .left = true};
        ADABCO_TRY(key_cells(context, study, key, &column.cells));
        for (size_t row = 0; row < study->count; row++) {
            if (entries_find(&study->configurations[row].edges, key)) {
                column.cells[row] = context_format(context, "%s (edge)", column.cells[row]);
            }
        }
        ADABCO_TRY(add_column(table, column));
    }
    table->keys = table->count;
    const char **cells = adabco_allocate(context, study->count, sizeof *cells);
    if (!cells) {
        return ADABCO_BAD_INPUT;
    }
    for (size_t row = 0; row < study->count; row++) {
        cells[row] = runs_cell(context, &table->report->summaries[row]);
    }
    return add_column(table, (TextColumn){.above = "", .heading = "runs", .cells = cells});
}

static AdabcoStatus add_result(TextTable *table, const Column *column) {
    AdabcoContext *context = table->context;
    const size_t rows = table->report->study->count;
    const char **means = adabco_allocate(context, rows, sizeof *means);
    const char **intervals = adabco_allocate(context, rows, sizeof *intervals);
    ADABCO_TRY(adabco_allocated(context));
    bool any_interval = false;
    for (size_t row = 0; row < rows; row++) {
        const Estimate *cell = &column->cells[row];
        means[row] = isnan(cell->mean) ? NULL : number_text(context, column->notation, cell->mean);
        if (column->interval && !isnan(cell->low)) {
            const char *low = number_text(context, column->notation, cell->low);
            const char *high = number_text(context, column->notation, cell->high);
            ADABCO_TRY(adabco_allocated(context));
            intervals[row] = context_format(context, "[%s, %s]", low, high);
            any_interval = true;
        }
    }
    ADABCO_TRY(add_column(
        table, (TextColumn){.above = column->above, .heading = column->heading, .cells = means}));
    const TextColumn second = {
        .above = "", .heading = "95% interval", .cells = intervals, .attached = true};
    return any_interval ? add_column(table, second) : ADABCO_OK;
}

static void write_line(const TextTable *table, size_t first, size_t end, size_t line,
                       FILE *stream) {
    int pending = 0; /* spaces are held back, so that no line ends in them */
    for (size_t i = 0; i < end; i++) {
        if (i >= table->keys && i < first) {
            continue;
        }
        const TextColumn *column = &table->columns[i];
        const char *headings[HEADING_LINES] = {column->above, column->heading};
        const char *text =
            line < HEADING_LINES ? headings[line] : column->cells[line - HEADING_LINES];
        const int padding = (int)(column->width - text_width(text));
        pending += column->left ? 0 : padding;
        if (*text) {
            fprintf(stream, "%*s%s", pending, "", text);
            pending = 0;
        }
        pending += GAP + (column->left ? padding : 0);
    }
    fputc('\n', stream);
}

/* A block has at least one result, however wide the keys are. */
static size_t block_end(const TextTable *table, size_t first, size_t limit) {
    size_t width = 0, end = 0;
    for (size_t i = 0; i < table->count; i++) {
        width += i < table->keys || i >= first ? table->columns[i].width + GAP : 0;
        if (i < first || (i + 1 < table->count && table->columns[i + 1].attached)) {
            continue;
        }
        if (limit && width > limit + GAP && end > table->keys + 1) {
            break;
        }
        end = i + 1;
    }
    return end;
}

/* The main keys that all configurations share. */
static AdabcoStatus write_caption(const TextTable *table, FILE *stream) {
    static const char *const keys[] = {"algorithm.kind", "barrier.kind", "domain.kind",
                                       "loss.kind",      "rounds",       "n"};
    AdabcoContext *context = table->context;
    const Study *study = table->report->study;
    const char *caption = "";
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        const char *key = keys[i], *value = configuration_value(study->configurations, key);
        if (*value && !entries_find(&study->keys, key) && !study_varies(study, key)) {
            ADABCO_TRY(text_append(context, &caption,
                                   context_format(context, "%.*s %s%s", (int)strcspn(key, "."), key,
                                                  key[1] ? "" : "= ",
                                                  study_value_word(study, key, value))));
        }
    }
    caption = single_line(context, caption);
    ADABCO_TRY(adabco_allocated(context));
    fprintf(stream, "%s%s", caption, *caption ? "\n\n" : "");
    return ADABCO_OK;
}

static AdabcoStatus write_notes(const TextTable *table, size_t width, FILE *stream) {
    const Entries *notes = &table->report->notes;
    for (size_t i = 0; i < notes->count; i++) {
        const char *note = single_line(table->context, notes->items[i].name);
        ADABCO_TRY(adabco_allocated(table->context));
        fputs(i ? "" : "\n", stream);
        const bool whole = !width || *note == ' '; /* a run's message stays on its line */
        for (size_t length = 0; *note; note += length) {
            length = whole ? strlen(note) : text_break(note, width);
            fprintf(stream, "%.*s\n", (int)length - (note[length - 1] == ' '), note);
        }
    }
    return ADABCO_OK;
}

AdabcoStatus write_text_table(AdabcoContext *context, const Table *table, size_t width,
                              FILE *stream) {
    const Study *study = table->report->study;
    TextTable text = {.context = context,
                      .report = table->report,
                      .columns = adabco_allocate(context, study->keys.count + 1 + 2 * table->count,
                                                 sizeof(TextColumn))};
    ADABCO_TRY(add_keys(&text));
    for (size_t i = 0; i < table->count; i++) {
        ADABCO_TRY(add_result(&text, &table->columns[i]));
    }
    ADABCO_TRY(write_caption(&text, stream));
    for (size_t first = text.keys, end = 0; first < text.count; first = end) {
        end = block_end(&text, first, width);
        fputs(first > text.keys ? "\n" : "", stream);
        for (size_t line = 0; line < HEADING_LINES + study->count; line++) {
            write_line(&text, first, end, line, stream);
        }
    }
    return write_notes(&text, width, stream);
}
