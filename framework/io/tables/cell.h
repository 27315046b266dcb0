/* What the text of one cell means. */
#ifndef IO_TABLES_CELL_H
#define IO_TABLES_CELL_H

#include "io/tables/readers.h"

/* A finite number whose decimal mark is '.' or ','. The other mark, a space or an apostrophe may
 * group its thousands. */
bool cell_number(Span text, char mark, double *number);
bool cell_is_number(const char *text); /* under either mark */

/* A blank is empty, or a word such as NA. Other marks stand for a missing number, but could be
 * labels. */
bool cell_is_blank(const char *text);
bool cell_is_missing(const char *text);

/* Reads a date or a time of day in one of the formats, as a number that increases with it. */
enum { DATE_FORMATS = 21, TIME_OF_DAY = 14 };
bool cell_date(const char *text, size_t format, double *order);
bool cell_is_date(const char *text);

/* Whether it matches a shell pattern such as "@(date?(s)|time)", in either case. */
bool cell_is(const char *text, const char *pattern);

Span span_of(const char *text);

#endif
