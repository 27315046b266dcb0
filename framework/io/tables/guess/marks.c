/* The delimiter and the decimal mark. */
#include "io/tables/sheet.h"

#include <string.h>

/* The delimiter is judged from the end of the file, away from any title. */
enum { JUDGED_BYTES = 1 << 20 };

static const char DELIMITERS[] = "\t;,|";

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

char find_delimiter(Span text) {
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

/* A decimal comma in a comma-separated file is quoted, so any file may have either mark. The first
 * cell that is a number under one mark only settles it. */
AdabcoStatus sheet_find_mark(const Sheet *sheet, char *mark) {
    const AdabcoDataSource *source = sheet->source;
    *mark = source->decimal == ADABCO_DECIMAL_COMMA ? ',' : '.';
    const char *doubtful = NULL;
    size_t line = 0;
    for (size_t i = 0; source->decimal == ADABCO_DECIMAL_AUTO && i < sheet->count; i++) {
        for (size_t j = 0; j < sheet->rows[i].count; j++) {
            const char *cell = sheet->rows[i].cells[j];
            const Role role = sheet->columns.roles[j];
            if ((role != ROLE_VALUE && role != ROLE_LABEL) || !strpbrk(cell, ".,")) {
                continue;
            }
            double number = 0;
            const bool by_point = cell_number(number_text(source, cell), '.', &number);
            if (by_point != cell_number(number_text(source, cell), ',', &number)) {
                *mark = by_point ? '.' : ',';
                return ADABCO_OK;
            }
            /* 1,234 is a decimal where semicolons separate, and 1.234 is one elsewhere. */
            if (by_point && !doubtful && strchr(cell, sheet->delimiter == ';' ? '.' : ',')) {
                doubtful = cell;
                line = sheet->rows[i].line;
            }
        }
        *mark = sheet->delimiter == ';' ? ',' : '.';
    }
    return doubtful ? adabco_reject(sheet->context,
                                    "%s, line %zu: '%s' could have a decimal mark or a thousands "
                                    "separator; set loss.decimal to point or comma",
                                    source->file, line, doubtful)
                    : ADABCO_OK;
}
