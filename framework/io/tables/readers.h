/* One reader a format. Text has no NUL and no byte-order mark, and need not be terminated. */
#ifndef IO_TABLES_READERS_H
#define IO_TABLES_READERS_H

#include <adabco/data.h>

typedef struct {
    const char *start, *end;
} Span;

/* Takes the next line, without its LF, CRLF or CR, off the front of `rest`. False at the end. */
bool take_line(Span *rest, Span *line);

/* An upper bound on the number of lines. */
size_t most_lines(Span text);

bool looks_like_libsvm(Span text);

AdabcoStatus read_csv(AdabcoContext *context, const AdabcoDataSource *source, Span text,
                      AdabcoData *data);
AdabcoStatus read_libsvm(AdabcoContext *context, const AdabcoDataSource *source, Span text,
                         AdabcoData *data);
AdabcoStatus read_hdf5(AdabcoContext *context, const AdabcoDataSource *source, AdabcoData *data);

/* The column that `loss.key` gives by name or by number. `names` may be NULL. */
AdabcoStatus find_column(AdabcoContext *context, const AdabcoDataSource *source, const char *key,
                         const char *word, const char *const *names, size_t count, size_t *column);

/* Sets `ignored` for the columns of `loss.ignore`. */
AdabcoStatus mark_ignored(AdabcoContext *context, const AdabcoDataSource *source,
                          const char *const *names, size_t count, bool *ignored);

/* Sizes `data` for `rows` dense rows of the columns that are neither ignored nor `label`. */
AdabcoStatus allocate_table(AdabcoContext *context, size_t rows, size_t count, const bool *ignored,
                            size_t label, AdabcoData *data);

#endif
