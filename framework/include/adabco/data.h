/* Tables of numbers from a user's CSV, LIBSVM or HDF5 file, for losses that take a row a round. */
#ifndef ADABCO_DATA_H
#define ADABCO_DATA_H

#include <adabco/matrix.h>
#include <adabco/module.h>

ADABCO_BEGIN_C

enum { ADABCO_FORMAT_AUTO, ADABCO_FORMAT_CSV, ADABCO_FORMAT_LIBSVM, ADABCO_FORMAT_HDF5 };
enum { ADABCO_HEADER_AUTO, ADABCO_HEADER_PRESENT, ADABCO_HEADER_ABSENT };
enum { ADABCO_DECIMAL_AUTO, ADABCO_DECIMAL_POINT, ADABCO_DECIMAL_COMMA };
enum { ADABCO_MISSING_REFUSE, ADABCO_MISSING_SKIP_ROWS, ADABCO_MISSING_DROP_ASSETS };

/* How to read a file; zero is the default of every field. Where a file is ambiguous, the message
 * asks for the key of `loss` that has the field's name. A column is given by its name, or by its
 * number from 1. */
typedef struct {
    const char *file;
    int format, header, decimal;
    bool labelled;
    const char *label;   /* a column or HDF5 dataset; by default the only one that it could be */
    AdabcoWords ignore;  /* columns to leave out, beside dates and row numbers */
    const char *dataset; /* of an HDF5 file */
    uint64_t table;      /* from 1, in a file that has several */
    int missing;
    bool two_classes; /* so that labels may be words, and a column of two values may be the label */

    /* A table of prices has a column for each asset, whatever else the file holds. */
    bool prices;
    bool ratios, percent; /* the job says that it holds ratios or returns; a number may end in % */
    const char *date, *asset, *price; /* columns; `date` and `price` may be "none" */
} AdabcoDataSource;

/* At least one row and one column of finite numbers, whole on every rank. */
typedef struct {
    const char *file;
    const char *dataset; /* of an HDF5 file, else NULL */
    size_t rows, columns;
    double *values; /* row by row */
    double *labels; /* one a row, where they were asked for */
    bool backwards; /* the rows have dates, and the newest comes first */
    bool unordered; /* their dates both rise and fall, repeat, or cannot be read */
    bool tidy;      /* the file has a row for each date and asset, and these are sorted by date */
    bool closes;    /* the file calls its numbers prices */
    const char *summary; /* one line on what was read, for AdabcoLossHints.read */

    /* Sparse data lists the entries of row i from starts[i] on, with their columns in `indices`. */
    size_t *starts; /* NULL for dense data */
    uint32_t *indices;

    /* For messages: where the rows and columns stand in the file. Each may be NULL. */
    size_t *lines, *places;
    const char **names;
} AdabcoData;

typedef struct {
    size_t count;
    const double *values;
    const uint32_t *indices; /* increasing; NULL when the row is dense */
} AdabcoDataRow;

AdabcoStatus adabco_data_read(AdabcoContext *context, const AdabcoDataSource *source,
                              AdabcoData *data);

/* The same for CSV or LIBSVM text in memory; source->file names it in messages. */
AdabcoStatus adabco_data_parse(AdabcoContext *context, const AdabcoDataSource *source,
                               const char *text, size_t length, AdabcoData *data);

static inline AdabcoDataRow adabco_data_row(const AdabcoData *data, size_t row) {
    const size_t start = data->starts ? data->starts[row] : row * data->columns;
    const AdabcoDataRow entries = {data->starts ? data->starts[row + 1] - start : data->columns,
                                   data->values + start,
                                   data->starts ? data->indices + start : NULL};
    return entries;
}

/* Bad input, with the file, row and column before the cause. SIZE_MAX leaves the column out. */
AdabcoStatus adabco_data_reject(AdabcoContext *context, const AdabcoData *data, size_t row,
                                size_t column, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

/* The first `count` rows as a matrix spread over the ranks. */
AdabcoStatus adabco_data_matrix(AdabcoContext *context, const AdabcoData *data, size_t count,
                                AdabcoRows **matrix);

ADABCO_END_C

#endif
