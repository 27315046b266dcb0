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

/* A column of ROLE_TIME orders the rows, and one of ROLE_ASSET names each row's asset. */
typedef enum { ROLE_VALUE, ROLE_UNUSED, ROLE_TIME, ROLE_LABEL, ROLE_ASSET } Role;

typedef struct {
    size_t count;
    const char **names; /* NULL without a header */
    Role *roles;

    /* A cell's number, NaN if it is missing, or a fraction that is the same for equal words. */
    double (*cell)(const void *table, size_t row, size_t column);
    const void *table;
    size_t rows;
} Columns;

/* The first column with a role, or SIZE_MAX. */
size_t column_with(const Columns *columns, Role role);

/* Gives a role to the column that `loss.key` gives by name or by number. */
AdabcoStatus assign_column(AdabcoContext *context, const AdabcoDataSource *source, const char *key,
                           const char *word, Role role, Columns *columns);

AdabcoStatus ignore_columns(AdabcoContext *context, const AdabcoDataSource *source,
                            Columns *columns);

typedef struct {
    bool whole, large; /* whole numbers; some as large as volumes and most dates are */
    bool monotone;     /* strictly, and long enough for that to tell */
    bool counter;      /* monotone, and whole numbers or else years */
} Profile;

Profile profile_of(const Columns *columns, size_t column);

/* Refuses a column of values that could be something else, until `loss.ignore` says. */
AdabcoStatus check_values(AdabcoContext *context, const AdabcoDataSource *source,
                          const Columns *columns, bool named_prices);

/* Assigns the label where `loss.label` is absent. */
AdabcoStatus find_label(AdabcoContext *context, const AdabcoDataSource *source, Columns *columns);
#define LABEL_NAMES "@(label?(s)|target|y|class)"

/* Sizes `data` for `rows` dense rows of the columns of values, and names them. */
AdabcoStatus allocate_table(AdabcoContext *context, size_t rows, const Columns *columns,
                            AdabcoData *data);

/* What a reader knows beyond the numbers. Each may be NULL. */
typedef struct {
    const char **dates;     /* of each row */
    const char *label;      /* its column or dataset */
    const char *classes[2]; /* the words that became 0 and 1 */
    const char *price;      /* the name of the columns that were taken */
    const char *title;      /* of one table among several */
    const char *left_out;   /* columns */
} Reading;

/* Notes the label's column, and those that were left out. */
void name_columns(AdabcoContext *context, const Columns *columns, Reading *reading);

/* Its name, or else "column 3". */
const char *column_name(AdabcoContext *context, const Columns *columns, size_t column);

/* Treats each number that is not finite as missing, as the source asks, and writes data->summary.
 */
AdabcoStatus finish_table(AdabcoContext *context, const AdabcoDataSource *source,
                          const Reading *reading, AdabcoData *data);

/* "a, b, c" becomes "a, b, c, d" and later "a, b, c, d, ...". `list` may be NULL. */
const char *extend_list(AdabcoContext *context, const char *list, const char *name);

#endif
