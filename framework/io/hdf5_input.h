/* Numeric datasets of a user's HDF5 file, read by ranges of rows. Nothing here communicates. */
#ifndef IO_HDF5_INPUT_H
#define IO_HDF5_INPUT_H

#include <adabco/context.h>

typedef struct InputFile InputFile;

/* A scalar has one row and one column, and a vector has one column. */
typedef struct {
    const char *name;
    int axes; /* 0, 1 or 2 */
    size_t rows, columns;
    bool transposed; /* stored column by column, as MATLAB does; it is read as its author saw it */
    bool unchecked;  /* set by a caller that checks for itself that entries are finite */
} InputTable;

/* Whether the path names a regular file in that format. */
bool input_is_hdf5(const char *path);

/* `path` must outlive the file. Close it whatever the outcome; NULL is allowed. */
AdabcoStatus input_open(AdabcoContext *context, const char *path, InputFile **file);
void input_close(InputFile *file);

bool input_has(const InputFile *file, const char *name);

/* Whether the root's member is MATLAB's own bookkeeping. */
static inline bool input_is_internal(const char *name) {
    return name[0] == '#';
}

/* The name of the root's member at an index, in the context's memory; NULL past the last. */
const char *input_member(AdabcoContext *context, const InputFile *file, size_t index);

/* Refuses a dataset that is missing, not numeric or has more than two axes. */
AdabcoStatus input_find(AdabcoContext *context, InputFile *file, const char *name,
                        InputTable *table);

/* `count` rows from `first` on, one after another. Refuses an entry that is not finite. */
AdabcoStatus input_read(AdabcoContext *context, InputFile *file, const InputTable *table,
                        size_t first, size_t count, double *out);

#endif
