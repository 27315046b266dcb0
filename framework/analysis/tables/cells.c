#include "analysis/tables/cells.h"

#include "job/entries.h"

#include <math.h>
#include <string.h>

void csv_text(const char *text, FILE *stream) {
    fputc(',', stream);
    if (!*text || !isnan(text_number(text))) {
        fputs(text, stream);
        return;
    }
    fputs(strchr("=+-@\t\r", *text) ? "\"'" : "\"", stream);
    for (; *text; text++) {
        if (*text == '"') {
            fputc('"', stream);
        }
        fputc(*text, stream);
    }
    fputc('"', stream);
}

void csv_number(double number, FILE *stream) {
    fputc(',', stream);
    if (!isnan(number)) {
        fprintf(stream, "%.17g", number);
    }
}
