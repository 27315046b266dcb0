#include "io/tables/sheet.h"

#include <string.h>

static const char NO_BREAK[] = "\u00A0";

static const char *trim(char *start, char *end) {
    while ((end > start && (unsigned char)end[-1] <= ' ') ||
           (end - start >= 2 && !memcmp(end - 2, NO_BREAK, 2))) {
        end -= end[-1] == NO_BREAK[1] ? 2 : 1;
    }
    *end = '\0';
    while (*start == ' ' || (start[0] == NO_BREAK[0] && start[1] == NO_BREAK[1])) {
        start += *start == ' ' ? 1 : 2;
    }
    return start;
}

/* A quote is special only at the start of a cell. Runs of spaces make one delimiter. */
AdabcoStatus sheet_split(Sheet *sheet, Span text) {
    const char delimiter = sheet->delimiter = find_delimiter(text);
    const char second = (char)(delimiter == ' ' ? '\t' : delimiter);
    const size_t lines = most_lines(text);
    size_t cells = lines, width = 0, line = 1;
    for (const char *at = text.start; at < text.end; at++) {
        cells += *at == delimiter || *at == second;
    }
    /* One more, so that the row below the last is an empty one. */
    sheet->rows = adabco_allocate(sheet->context, lines + 1, sizeof(SheetRow));
    SheetRow row = {adabco_allocate(sheet->context, cells, sizeof(char *)), 0, 1};
    char *start = adabco_allocate(sheet->context, (size_t)(text.end - text.start) + 1, 1);
    ADABCO_TRY(adabco_allocated(sheet->context));
    char *next = start;
    bool quoted = false;
    for (const char *at = text.start; at <= text.end; at++) {
        const char c = (char)(at < text.end ? *at : '\n');
        const bool ends = c == '\n' || (c == '\r' && (at + 1 == text.end || at[1] != '\n'));
        line += ends;
        if (c == '"' && quoted && at + 1 < text.end && at[1] == '"') {
            *next++ = *at++;
        } else if (c == '"' && (quoted || next == start)) {
            quoted = !quoted;
        } else if (quoted || !(ends || c == delimiter || c == second)) {
            *next = c;
            next += next > start || (c != ' ' && c != '\t');
        } else {
            row.cells[width] = trim(start, next);
            row.count = *row.cells[width] ? width + 1 : row.count;
            width = delimiter == ' ' ? row.count : width + 1;
            start = ++next;
        }
        if (ends && !quoted) {
            sheet->rows[sheet->count] = row;
            sheet->count += row.count > 0;
            row = (SheetRow){row.cells + row.count, width = 0, line};
        }
    }
    return quoted ? adabco_reject(sheet->context, "%s, line %zu: a quote is never closed",
                                  sheet->source->file, row.line)
                  : ADABCO_OK;
}
