/* Fills in the runs of an archive, one at a time, with plain writes at known places. Any number of
 * writers may work on different runs. Nothing is counted until it is on the disk. */
#ifndef ARCHIVE_WRITER_H
#define ARCHIVE_WRITER_H

#include "archive/place.h"

enum { WRITER_BUFFER_BYTES = 1 << 20, WRITER_ENDINGS = 1024 };

/* A run that has ended, and waits for the next commit. */
typedef struct {
    const RunPlace *place;
    uint64_t rows;
    RunStatus status;
} Ending;

typedef struct {
    const char *path;
    int descriptor;
    bool out_of_space; /* was the cause of the latest failed write */

    const RunPlace *place; /* of the current run, or NULL */
    uint64_t rows;         /* appended so far */
    uint64_t counted;      /* as the file has it */
    uint64_t checkpoints;  /* saved so far */

    /* The latest rows, column by column, with room for `batch` in each. */
    char *buffer;
    size_t batch, buffered;

    Ending *endings;
    size_t ending_count;
} Writer;

/* A writer with a negative descriptor may be closed too. */
AdabcoStatus writer_open(AdabcoContext *context, const char *path, Writer *writer);
void writer_close(Writer *writer);

/* Makes a run the current one, at its first row. */
AdabcoStatus writer_begin(AdabcoContext *context, Writer *writer, const RunPlace *place);

/* Uncounts and blanks the rows from the current one on, if they may come out otherwise this time.
 */
AdabcoStatus writer_forget(AdabcoContext *context, Writer *writer);

AdabcoStatus writer_append(AdabcoContext *context, Writer *writer, const Row *row);

/* One of the current run's fields that is not a column, as field_bytes bytes. */
AdabcoStatus writer_set(AdabcoContext *context, Writer *writer, Field field, const void *value);
AdabcoStatus writer_field(AdabcoContext *context, const Writer *writer, Field field, void *value);

/* Leaves the current run. Its rows and status count from the next commit, which short runs share.
 */
AdabcoStatus writer_end(AdabcoContext *context, Writer *writer, RunStatus status);

/* Puts all rows on the disk, and then counts them. */
AdabcoStatus writer_commit(AdabcoContext *context, Writer *writer);

/* Cuts off the checkpoints, once no run needs them. */
AdabcoStatus writer_trim(AdabcoContext *context, Writer *writer, uint64_t end);

AdabcoStatus writer_put(AdabcoContext *context, Writer *writer, uint64_t offset, const void *bytes,
                        size_t size);
bool writer_get(const Writer *writer, uint64_t offset, void *bytes, size_t size);
AdabcoStatus writer_synchronise(AdabcoContext *context, Writer *writer);

#endif
