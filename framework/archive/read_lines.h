/* The archive's attribute `read`: one line for each distinct thing that was read from a file. */
#ifndef ARCHIVE_READ_LINES_H
#define ARCHIVE_READ_LINES_H

#include <adabco/context.h>

/* Appends those of `more` that `*lines` lacks. Both hold lines that newlines separate, or are NULL.
 * The result is in the context's memory. */
AdabcoStatus read_lines_join(AdabcoContext *context, const char **lines, const char *more);

#endif
