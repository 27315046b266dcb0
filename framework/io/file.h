/* Users' files, read whole. */
#ifndef IO_FILE_H
#define IO_FILE_H

#include <adabco/context.h>

/* The text of the regular file that the job's `key` names, and then a NUL, in the context's memory.
 * A gzip, bzip2, xz or zip file is unpacked, up to 1 GB. */
AdabcoStatus file_load_text(AdabcoContext *context, const char *key, const char *path, char **text,
                            size_t *length);

/* The last part of a path. */
const char *file_name(const char *path);

/* Up to `most` bytes of a file or a pipe, and then a NUL, in the context's memory. A message starts
 * with `complaint`, such as "cannot read the job". */
AdabcoStatus file_read(AdabcoContext *context, const char *complaint, const char *path, size_t most,
                       char **text, size_t *length);

/* The bytes of the UTF-8 byte-order mark that the text starts with, else 0. */
size_t byte_order_mark(const char *text, size_t length);

#endif
