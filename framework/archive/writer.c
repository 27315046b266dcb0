#include "archive/writer.h"

#include "archive/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

static AdabcoStatus cannot_write(AdabcoContext *context, Writer *writer) {
    writer->out_of_space = errno == ENOSPC || errno == EDQUOT || errno == EFBIG;
    return adabco_fail(context, "cannot write to %s: %s", writer->path, strerror(errno));
}

AdabcoStatus writer_open(AdabcoContext *context, const char *path, Writer *writer) {
    *writer = (Writer){.path = path,
                       .descriptor = -1,
                       .buffer = adabco_allocate(context, WRITER_BUFFER_BYTES, 1),
                       .endings = adabco_allocate(context, WRITER_ENDINGS, sizeof(Ending))};
    ADABCO_TRY(adabco_allocated(context));
    return lock_open_archive(context, path, &writer->descriptor);
}

void writer_close(Writer *writer) {
    if (writer->descriptor >= 0) {
        close(writer->descriptor);
    }
    writer->descriptor = -1;
}

AdabcoStatus writer_put(AdabcoContext *context, Writer *writer, uint64_t offset, const void *bytes,
                        size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t written = pwrite(writer->descriptor, (const char *)bytes + done, size - done,
                                       (off_t)(offset + done));
        if (written < 0) {
            return cannot_write(context, writer);
        }
        done += (size_t)written;
    }
    return ADABCO_OK;
}

bool writer_get(const Writer *writer, uint64_t offset, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t got =
            pread(writer->descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (got <= 0) {
            return false;
        }
        done += (size_t)got;
    }
    return true;
}

AdabcoStatus writer_synchronise(AdabcoContext *context, Writer *writer) {
    return fdatasync(writer->descriptor) == 0 ? ADABCO_OK : cannot_write(context, writer);
}

AdabcoStatus writer_set(AdabcoContext *context, Writer *writer, Field field, const void *value) {
    const RunPlace *place = writer->place;
    return writer_put(context, writer, place->offsets[field], value,
                      field_bytes(&place->shape.facts, field));
}

AdabcoStatus writer_field(AdabcoContext *context, const Writer *writer, Field field, void *value) {
    const RunPlace *place = writer->place;
    return writer_get(writer, place->offsets[field], value, field_bytes(&place->shape.facts, field))
               ? ADABCO_OK
               : adabco_fail(context, "cannot read %s", writer->path);
}

static AdabcoStatus put_status(AdabcoContext *context, Writer *writer, const RunPlace *place,
                               RunStatus status) {
    char text[16] = {0};
    memcpy(text, run_status_names[status], strlen(run_status_names[status]) + 1);
    return writer_put(context, writer, place->offsets[FIELD_STATUS], text,
                      field_formats[FIELD_STATUS].text_size);
}

AdabcoStatus writer_begin(AdabcoContext *context, Writer *writer, const RunPlace *place) {
    writer->place = place;
    writer->rows = writer->checkpoints = writer->buffered = 0;
    writer->batch = WRITER_BUFFER_BYTES / row_bytes(&place->shape.facts);
    ADABCO_TRY(writer_field(context, writer, FIELD_ROWS, &writer->counted));
    return put_status(context, writer, place, RUN_STARTED);
}

static AdabcoStatus blank_column(AdabcoContext *context, Writer *writer, Field column) {
    const RunPlace *place = writer->place;
    double *blanks = (double *)writer->buffer;
    for (size_t i = 0; i < WRITER_BUFFER_BYTES / sizeof *blanks; i++) {
        blanks[i] = field_formats[column].integer ? 0 : NAN;
    }
    const size_t entry = field_bytes(&place->shape.facts, column);
    const uint64_t end = place->shape.planned_rows * entry;
    for (uint64_t at = writer->rows * entry; at < end; at += WRITER_BUFFER_BYTES) {
        ADABCO_TRY(writer_put(context, writer, place->offsets[column] + at, blanks,
                              end - at < WRITER_BUFFER_BYTES ? end - at : WRITER_BUFFER_BYTES));
    }
    return ADABCO_OK;
}

AdabcoStatus writer_forget(AdabcoContext *context, Writer *writer) {
    writer->counted = writer->rows;
    ADABCO_TRY(writer_set(context, writer, FIELD_ROWS, &writer->counted));
    ADABCO_TRY(writer_synchronise(context, writer));
    for (Field column = 0; column < COLUMN_COUNT; column++) {
        ADABCO_TRY(blank_column(context, writer, column));
    }
    return ADABCO_OK;
}

/* Writes the latest `count` rows. `round` goes last: where it is set, the row is whole. */
static AdabcoStatus put_rows(AdabcoContext *context, Writer *writer,
                             const void *const columns[COLUMN_COUNT], size_t count) {
    const RunPlace *place = writer->place;
    for (Field column = COLUMN_COUNT; column-- > 0;) {
        const size_t entry = field_bytes(&place->shape.facts, column);
        ADABCO_TRY(writer_put(context, writer,
                              place->offsets[column] + (writer->rows - count) * entry,
                              columns[column], count * entry));
    }
    return ADABCO_OK;
}

static AdabcoStatus flush(AdabcoContext *context, Writer *writer) {
    if (writer->buffered == 0) {
        return ADABCO_OK;
    }
    const void *columns[COLUMN_COUNT];
    const char *start = writer->buffer;
    for (Field column = 0; column < COLUMN_COUNT; column++) {
        columns[column] = start;
        start += writer->batch * field_bytes(&writer->place->shape.facts, column);
    }
    ADABCO_TRY(put_rows(context, writer, columns, writer->buffered));
    writer->buffered = 0;
    return ADABCO_OK;
}

AdabcoStatus writer_append(AdabcoContext *context, Writer *writer, const Row *row) {
    const RunShape *shape = &writer->place->shape;
    if (writer->rows >= shape->planned_rows) {
        return adabco_fail(context, "%s has no room for another row", writer->path);
    }
    double numbers[COLUMN_COUNT];
    const void *entries[COLUMN_COUNT] = {[FIELD_ROUND] = &row->round};
    for (Field column = FIELD_ROUND + 1; column < COLUMN_COUNT; column++) {
        entries[column] = row_entry(row, column, &numbers[column]);
    }
    writer->rows++;
    if (writer->batch == 0) {
        return put_rows(context, writer, entries, 1);
    }
    char *start = writer->buffer;
    for (Field column = 0; column < COLUMN_COUNT; column++) {
        const size_t entry = field_bytes(&shape->facts, column);
        if (entry > 0) {
            memcpy(start + writer->buffered * entry, entries[column], entry);
        }
        start += writer->batch * entry;
    }
    return ++writer->buffered == writer->batch ? flush(context, writer) : ADABCO_OK;
}

AdabcoStatus writer_end(AdabcoContext *context, Writer *writer, RunStatus status) {
    ADABCO_TRY(flush(context, writer));
    writer->endings[writer->ending_count++] = (Ending){writer->place, writer->rows, status};
    writer->place = NULL;
    return writer->ending_count == WRITER_ENDINGS ? writer_commit(context, writer) : ADABCO_OK;
}

static AdabcoStatus put_ending(AdabcoContext *context, Writer *writer, const Ending *ending) {
    const RunPlace *place = ending->place;
    ADABCO_TRY(writer_put(context, writer, place->offsets[FIELD_ROWS], &ending->rows,
                          sizeof ending->rows));
    ADABCO_TRY(put_status(context, writer, place, ending->status));
    /* Where the file system cannot do this, the space comes back when the job ends. */
    (void)!fallocate(writer->descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                     (off_t)place->checkpoint_offset, (off_t)checkpoint_extent(&place->shape));
    return ADABCO_OK;
}

AdabcoStatus writer_commit(AdabcoContext *context, Writer *writer) {
    /* Rows that a resumed run writes again stay counted, as they do not change. */
    const bool grown = writer->place && writer->rows > writer->counted;
    if (!grown && writer->ending_count == 0) {
        return ADABCO_OK;
    }
    ADABCO_TRY(flush(context, writer));
    ADABCO_TRY(writer_synchronise(context, writer));
    for (size_t i = 0; i < writer->ending_count; i++) {
        ADABCO_TRY(put_ending(context, writer, &writer->endings[i]));
    }
    writer->ending_count = 0;
    if (!grown) {
        return ADABCO_OK;
    }
    writer->counted = writer->rows;
    return writer_set(context, writer, FIELD_ROWS, &writer->counted);
}

AdabcoStatus writer_trim(AdabcoContext *context, Writer *writer, uint64_t end) {
    return ftruncate(writer->descriptor, (off_t)end) == 0 ? ADABCO_OK
                                                          : cannot_write(context, writer);
}
