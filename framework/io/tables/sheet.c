#include "io/tables/sheet.h"

#include <csv.h>
#include <string.h>

/* The delimiter is judged from the end of the file, away from any title. */
enum { JUDGED_BYTES = 1 << 20 };

static const char DELIMITERS[] = "\t;,|";

typedef struct {
    Sheet *sheet;
    char *next; /* where the next cell goes */
    SheetRow row;
    size_t cells, line;
} Splitter;

/* Adds 1 for each delimiter that stands between two cells of the line, if the line has a digit. */
static size_t vote(Span line, size_t *votes) {
    bool quoted = false;
    bool digit = false;
    bool started = false;
    bool pending[sizeof DELIMITERS] = {false};
    bool between[sizeof DELIMITERS] = {false};
    for (const char *at = line.start; at < line.end && !(*at == '#' && !started); at++) {
        quoted ^= *at == '"';
        digit |= *at >= '0' && *at <= '9';
        const char *delimiter = quoted || *at > '|' ? NULL : strchr(DELIMITERS, *at);
        if (delimiter) {
            pending[delimiter - DELIMITERS] = started;
            between[delimiter - DELIMITERS] |= *at != '\t';
        } else if (*at != ' ') {
            started = true;
            between[0] |= pending[0];
        }
    }
    for (size_t k = 0; k < sizeof DELIMITERS; k++) {
        votes[k] += digit && between[k];
    }
    return digit;
}

static char find_delimiter(Span text) {
    if (text.end - text.start > JUDGED_BYTES) {
        text.start = text.end - JUDGED_BYTES;
        const char *line_end = memchr(text.start, '\n', JUDGED_BYTES / 2);
        text.start = line_end ? line_end : text.start;
    }
    size_t votes[sizeof DELIMITERS] = {0};
    size_t lines = 0;
    for (Span line; take_line(&text, &line);) {
        lines += vote(line, votes);
    }
    for (size_t k = 0; DELIMITERS[k]; k++) {
        if (votes[k] > 0 && 2 * votes[k] >= lines) {
            return DELIMITERS[k];
        }
    }
    return ' ';
}

static Span trim(Span cell) {
    for (size_t before = 0; before != (size_t)(cell.end - cell.start);) {
        before = (size_t)(cell.end - cell.start);
        if (*cell.start == ' ' || *cell.start == '\t') {
            cell.start++;
        } else if (cell.end[-1] == ' ' || cell.end[-1] == '\t') {
            cell.end--;
        } else if (before >= 2 && memcmp(cell.start, "\u00A0", 2) == 0) {
            cell.start += 2;
        } else if (before >= 2 && memcmp(cell.end - 2, "\u00A0", 2) == 0) {
            cell.end -= 2;
        }
        if (cell.start == cell.end) {
            break;
        }
    }
    return cell;
}

static void end_cell(void *bytes, size_t length, void *user) {
    Splitter *splitter = user;
    const char *text = length ? bytes : "";
    const Span cell = trim((Span){text, text + length});
    length = (size_t)(cell.end - cell.start);
    if (length == 0 && splitter->sheet->delimiter == ' ') {
        return;
    }
    if (splitter->cells++ == 0) {
        splitter->row = (SheetRow){splitter->next, 0, splitter->line};
    }
    memcpy(splitter->next, cell.start, length);
    splitter->next += length + 1;
    splitter->row.count = length ? splitter->cells : splitter->row.count;
}

static void end_row(int terminator, void *user) {
    (void)terminator;
    Splitter *splitter = user;
    if (splitter->cells > 0 && splitter->row.count > 0) {
        splitter->sheet->rows[splitter->sheet->count++] = splitter->row;
    }
    splitter->cells = 0;
}

AdabcoStatus sheet_split(AdabcoContext *context, const char *file, Span text, Sheet *sheet) {
    *sheet = (Sheet){find_delimiter(text), 0,
                     adabco_allocate(context, most_lines(text), sizeof(SheetRow))};
    Splitter splitter = {.sheet = sheet,
                         .next = adabco_allocate(context, (size_t)(text.end - text.start) + 1, 1)};
    ADABCO_TRY(adabco_allocated(context));
    struct csv_parser parser;
    csv_init(&parser, 0);
    csv_set_delim(&parser, (unsigned char)sheet->delimiter);
    bool parsed = true;
    size_t row_start = 1;
    for (Span line; parsed && take_line(&text, &line);) {
        const size_t length = (size_t)(text.start - line.start);
        const size_t rows = sheet->count;
        splitter.line++;
        parsed = csv_parse(&parser, line.start, length, end_cell, end_row, &splitter) == length;
        row_start = sheet->count > rows ? splitter.line + 1 : row_start;
    }
    /* A stray quote within a cell is harmless, but an open one would swallow the last rows. */
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    const bool closed = parsed && csv_fini(&parser, end_cell, end_row, &splitter) == 0;
    csv_free(&parser);
    if (!closed) {
        return adabco_reject(context, "%s, line %zu: %s", file, row_start,
                             parsed ? "a quote is never closed" : "a cell is too large for memory");
    }
    return ADABCO_OK;
}

void sheet_cells(const SheetRow *row, size_t width, const char **cells) {
    const char *cell = row->cells;
    for (size_t j = 0; j < width; j++) {
        cells[j] = j < row->count ? cell : "";
        cell += j < row->count ? strlen(cell) + 1 : 0;
    }
}
