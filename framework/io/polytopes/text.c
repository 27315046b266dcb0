#include "io/polytopes/text.h"

#include "core/number.h"
#include "io/file.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_FILE = 1000000000, LONGEST_NUMBER = 400 };

static const char BLANKS[] = " \t\f\v", SEPARATORS[] = " \t\f\v\r\n";

AdabcoStatus text_load(AdabcoContext *context, const char *path, char **contents) {
    struct stat facts;
    if (stat(path, &facts) == 0 && facts.st_size > LARGEST_FILE) {
        return adabco_reject(context, "domain.file: %s is over the limit of 1 GB", path);
    }
    size_t length = 0;
    return file_load_text(context, "domain.file", path, contents, &length);
}

Text text_start(AdabcoContext *context, const char *path, char *contents) {
    const size_t mark = byte_order_mark(contents, strlen(contents));
    return (Text){.context = context, .path = path, .rest = contents + mark};
}

bool text_next_line(Text *text) {
    while (*text->rest) {
        text->line = text->rest;
        text->number++;
        char *end = text->line + strcspn(text->line, "\r\n");
        text->rest = end + (end[0] != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        if (text->line[strspn(text->line, BLANKS)]) {
            return true;
        }
    }
    return false;
}

char *text_next_word(Text *text) {
    char *word = text->line + strspn(text->line, BLANKS), *end = word + strcspn(word, BLANKS);
    text->line = end + (*end != '\0');
    *end = '\0';
    return *word ? word : NULL;
}

static size_t count_words(const char *at) {
    size_t count = 0;
    for (at += strspn(at, SEPARATORS); *at; at += strspn(at, SEPARATORS)) {
        at += strcspn(at, SEPARATORS);
        count++;
    }
    return count;
}

size_t text_count_words(const Text *text) {
    return count_words(text->rest) + (text->line ? count_words(text->line) : 0);
}

static bool read_decimal(const char *start, size_t length, double *number) {
    char copy[LONGEST_NUMBER];
    if (length >= sizeof copy) {
        return false;
    }
    memcpy(copy, start, length);
    copy[length] = '\0';
    char *exponent = strpbrk(copy, "dD");
    if (exponent) {
        *exponent = 'e';
    }
    return number_read(copy, number);
}

AdabcoStatus text_real(const Text *text, const char *word, double *number) {
    const size_t length = strcspn(word, "/");
    const char *below = word + length + 1;
    double denominator = 1;
    if (read_decimal(word, length, number) &&
        (!word[length] || read_decimal(below, strlen(below), &denominator)) &&
        isfinite(*number /= denominator)) {
        return ADABCO_OK;
    }
    return text_reject(text, "'%.60s' is not a finite number%s", word,
                       strpbrk(word, ",;") ? "; use decimal points, and spaces between numbers"
                                           : "");
}

void text_blame(const Text *text, const char *format, ...) {
    char place[ADABCO_MESSAGE_SIZE];
    const int used = snprintf(place, sizeof place, "%.600s, line %zu: ", text->path,
                              text->number ? text->number : 1);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place + used, sizeof place - (size_t)used, format, arguments);
    va_end(arguments);
    adabco_set_message(text->context, "%s", place);
}
