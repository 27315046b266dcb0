/* What the text of one cell means. */
#ifndef IO_TABLES_CELL_H
#define IO_TABLES_CELL_H

#include "io/tables/readers.h"

#include <time.h>

/* A finite number whose decimal mark is '.' or ','. The other mark, a space or an apostrophe may
 * group its thousands. */
bool cell_number(Span text, char mark, double *number);

/* Whether the text is a number under either mark. */
bool cell_is_number(const char *text);

/* Whether it is empty, or a word such as NA or #DIV/0! that stands in for a number. */
bool cell_is_missing(const char *text);

enum { DATE_FORMATS = 17 };

/* Whether it starts with a date, or a time of day, in one of the formats. */
bool cell_is_date(const char *text);

/* Reads it in one format, as a number that increases with the date. */
bool cell_date(const char *text, size_t format, double *order);

Span span_of(const char *text);

#endif
