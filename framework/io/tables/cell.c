#include "io/tables/cell.h"

#include "core/number.h"

#include <fnmatch.h>
#include <string.h>
#include <time.h>

enum { LONGEST_NUMBER = 400, EXACT_DIGITS = 15 };

/* A quarter is read as a month, which orders it as well. */
static const char *const FORMATS[DATE_FORMATS] = {
    "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d/%m/%Y",  "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y",
    "%m-%d-%Y", "%d-%b-%Y", "%d %b %Y", "%b %d, %Y", "%b %d %Y", "%b-%Y",    "%Y-%m",
    "%H:%M",    "%b %Y",    "%Y Q%m",   "%Y-Q%m",    "Q%m %Y",   "%YM%m",    "%a, %b %d, %Y"};

Span span_of(const char *text) {
    return (Span){text, text + strlen(text)};
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* Most data is short decimals: one exact integer over an exact power of ten, correctly rounded. */
static bool short_decimal(Span text, char mark, double *number) {
    const char *at = text.start;
    const bool negative = at < text.end && *at == '-';
    at += negative;
    if (at == text.end || text.end - at > EXACT_DIGITS || (text.end - at == 1 && *at == mark)) {
        return false;
    }
    int64_t digits = 0;
    int64_t divisor = 0;
    for (; at < text.end; at++) {
        if (is_digit(*at)) {
            digits = 10 * digits + (*at - '0');
            divisor *= 10;
        } else if (*at == mark && divisor == 0) {
            divisor = 1;
        } else {
            return false;
        }
    }
    *number = (negative ? -(double)digits : (double)digits) / (double)(divisor ? divisor : 1);
    return true;
}

static size_t prefix(Span text, const char *word) {
    const size_t length = strlen(word);
    return (size_t)(text.end - text.start) >= length && memcmp(text.start, word, length) == 0
               ? length
               : 0;
}

/* The length of a separator at the front that three digits follow, and no more; else 0. */
static size_t group_separator(Span text, char mark) {
    const char *const separators[] = {
        mark == '.' ? "," : ".", " ", "'", "\u00A0", "\u202F", "\u2019"};
    size_t length = 0;
    for (size_t k = 0; length == 0 && k < sizeof separators / sizeof *separators; k++) {
        length = prefix(text, separators[k]);
    }
    const char *at = text.start + length;
    while (at < text.end && is_digit(*at)) {
        at++;
    }
    return at == text.start + length + 3 ? length : 0;
}

bool cell_number(Span text, char mark, double *number) {
    if (short_decimal(text, mark, number)) {
        return true;
    }
    if (text.end - text.start >= LONGEST_NUMBER) {
        return false;
    }
    char plain[LONGEST_NUMBER];
    size_t length = 0;
    const size_t minus = prefix(text, "-") + prefix(text, "\u2212");
    plain[length++] = minus ? '-' : '+';
    text.start += minus + prefix(text, "+");
    while (text.start < text.end && is_digit(*text.start)) {
        plain[length++] = *text.start++;
    }
    const bool grouped = length >= 2 && length <= 4 && plain[1] != '0';
    for (size_t skip = 0; grouped && (skip = group_separator(text, mark)) > 0; length += 3) {
        memcpy(plain + length, text.start + skip, 3);
        text.start += skip + 3;
    }
    for (; text.start < text.end && length + 1 < LONGEST_NUMBER; text.start++) {
        const char c = *text.start;
        if (c != mark && !is_digit(c) && !strchr("eE+-", c)) {
            return false;
        }
        plain[length++] = (char)(c == mark ? '.' : c);
    }
    plain[length] = '\0';
    return text.start == text.end && number_read(plain, number);
}

bool cell_is_number(const char *text) {
    double number = 0;
    return cell_number(span_of(text), '.', &number) || cell_number(span_of(text), ',', &number);
}

bool cell_is(const char *text, const char *pattern) {
    return strnlen(text, 100) < 100 && fnmatch(pattern, text, FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

bool cell_is_blank(const char *text) {
    return !*text || (strchr("nN?#<", *text) && cell_is(text, "@(na?(n)|?(#)n/a|null|[?]|<na>)"));
}

bool cell_is_missing(const char *text) {
    return cell_is_blank(text) || cell_is(text, "@(none|-|.|?(-)inf|#@(div/0|value|ref|num)!)");
}

bool cell_date(const char *text, size_t format, double *order) {
    struct tm date = {0};
    const char *rest = strptime(text, FORMATS[format], &date);
    if (rest && (*rest == 'T' || *rest == ' ')) {
        const char *time = rest + 1;
        rest = strptime(time, "%H:%M:%S", &date) || strptime(time, "%H:%M", &date) ? "" : NULL;
    }
    const int century = date.tm_year < -1831 ? 2000 : date.tm_year < -1800 ? 1900 : 0;
    const double day = ((date.tm_year + century) * 12 + date.tm_mon) * 32 + date.tm_mday;
    *order = day * 86400 + date.tm_hour * 3600 + date.tm_min * 60 + date.tm_sec;
    return rest && (*rest == '\0' || *rest == ':');
}

bool cell_is_date(const char *text) {
    double order = 0;
    for (size_t format = 0; format < DATE_FORMATS; format++) {
        if (cell_date(text, format, &order)) {
            return !cell_is_number(text);
        }
    }
    return false;
}
