/* Users' files, read whole. */
#ifndef IO_FILE_H
#define IO_FILE_H

#include <adabco/context.h>

/* The size of the regular file that the job's `key` names. Any other kind of file is refused. */
AdabcoStatus file_size(AdabcoContext *context, const char *key, const char *path, size_t *size);

/* Up to `most` bytes of a file or a pipe, and then a NUL, in the context's memory. A message starts
 * with `complaint`, such as "cannot read the job". */
AdabcoStatus file_read(AdabcoContext *context, const char *complaint, const char *path, size_t most,
                       char **text, size_t *length);

/* The bytes of the UTF-8 byte-order mark that the text starts with, else 0. */
size_t byte_order_mark(const char *text, size_t length);

#endif
