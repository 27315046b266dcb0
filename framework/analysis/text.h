/* Lines of UTF-8 text for tables and figures. */
#ifndef ANALYSIS_TEXT_H
#define ANALYSIS_TEXT_H

#include "core/context.h"

bool starts_character(char byte);

/* In characters. */
size_t text_width(const char *text);

/* The bytes of text's first line, if it is broken at a comma or a space to at most `width`
 * characters. */
size_t text_break(const char *text, size_t width);

/* A copy with spaces for control characters, so that it stays on one line. NULL without memory. */
char *single_line(AdabcoContext *context, const char *text);

/* Adds to a list with commas, which starts as "". `words` may be a failed allocation. */
AdabcoStatus text_append(AdabcoContext *context, const char **list, const char *words);

/* Numbers the different texts from 0, in the order in which they first appear. */
AdabcoStatus number_texts(AdabcoContext *context, size_t count, const char *const *texts,
                          size_t **numbers, size_t *different);

#endif
