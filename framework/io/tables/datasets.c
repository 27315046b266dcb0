/* An HDF5 file with a matrix of one row a round, and labels in a dataset or one of its columns. */
#include "io/hdf5_input.h"
#include "io/tables/readers.h"

#include <string.h>

enum { MOST_MEMBERS = 100 };

static const char *const MATRIX_NAMES[] = {"data", "X",         "x",      "features",
                                           "A",    "relatives", "prices", NULL};
static const char *const LABEL_DATASETS[] = {"label", "labels", "y", "Y", "target", "class", NULL};

/* The one of the usual names that the file has, or NULL. */
static AdabcoStatus find_usual(AdabcoContext *context, const char *path, const InputFile *file,
                               const char *const *names, const char *key, const char **name) {
    for (*name = NULL; *names; names++) {
        if (!input_has(file, *names)) {
            continue;
        }
        if (*name) {
            return adabco_reject(context, "%s has the datasets %s and %s; name one in loss.%s",
                                 path, *name, *names, key);
        }
        *name = *names;
    }
    return ADABCO_OK;
}

/* How many of the root's datasets are matrices, or else hold one number for each of `rows` rows. */
static size_t count_members(AdabcoContext *context, InputFile *file, size_t rows,
                            const char **last) {
    size_t count = 0;
    const char *name = NULL;
    for (size_t index = 0; index < MOST_MEMBERS && (name = input_member(context, file, index));
         index++) {
        InputTable table;
        if (input_find(context, file, name, &table) == ADABCO_OK &&
            (rows ? table.rows * table.columns == rows : table.rows > 1 && table.columns > 1)) {
            *last = name;
            count++;
        }
    }
    return count;
}

static AdabcoStatus find_matrix(AdabcoContext *context, const AdabcoDataSource *source,
                                InputFile *file, InputTable *table) {
    const char *name = source->dataset;
    if (!name && count_members(context, file, 0, &name) != 1) {
        ADABCO_TRY(find_usual(context, source->file, file, MATRIX_NAMES, "dataset", &name));
    }
    if (!name) {
        return adabco_reject(context, "%s: name the dataset with one row a round in loss.dataset",
                             source->file);
    }
    ADABCO_TRY(input_find(context, file, name, table));
    table->unchecked = true;
    if (table->rows == 0 || table->columns == 0) {
        return adabco_reject(context, "%s: the dataset %s is empty", source->file, name);
    }
    return adabco_expect_memory(context, 16 * (double)table->rows * (double)table->columns,
                                source->file);
}

static AdabcoStatus read_labels(AdabcoContext *context, InputFile *file, const char *name,
                                AdabcoData *data) {
    InputTable table;
    ADABCO_TRY(input_find(context, file, name, &table));
    if (!(table.rows == data->rows && table.columns == 1) &&
        !(table.rows == 1 && table.columns == data->rows)) {
        return adabco_reject(context, "%s: the labels in %s are %zu x %zu, but there are %zu rows",
                             data->file, name, table.rows, table.columns, data->rows);
    }
    table.unchecked = true;
    data->labels = adabco_doubles(context, data->rows);
    ADABCO_TRY(adabco_allocated(context));
    return input_read(context, file, &table, 0, table.rows, data->labels);
}

typedef struct {
    double *values;
    size_t columns;
} Matrix;

static double entry_at(const void *table, size_t row, size_t column) {
    const Matrix *matrix = table;
    return matrix->values[row * matrix->columns + column];
}

/* Sets `dataset`, or else gives a column the role. */
static AdabcoStatus find_labels(AdabcoContext *context, const AdabcoDataSource *source,
                                InputFile *file, Columns *columns, const char **dataset) {
    const char *given = source->label;
    if (given && strspn(given, "0123456789") == strlen(given)) {
        return assign_column(context, source, "label", given, ROLE_LABEL, columns);
    }
    *dataset = given;
    ADABCO_TRY(given ? ADABCO_OK
                     : find_usual(context, source->file, file, LABEL_DATASETS, "label", dataset));
    if (!*dataset && count_members(context, file, columns->rows, dataset) > 0) {
        return adabco_reject(context,
                             "%s: the labels could be the dataset %s; give it, or a column's "
                             "number, in loss.label",
                             source->file, *dataset);
    }
    return *dataset ? ADABCO_OK : find_label(context, source, columns);
}

static AdabcoStatus read_datasets(AdabcoContext *context, const AdabcoDataSource *source,
                                  InputFile *file, AdabcoData *data) {
    InputTable table;
    ADABCO_TRY(find_matrix(context, source, file, &table));
    data->dataset = table.name;
    const Matrix matrix = {adabco_doubles(context, table.rows * table.columns), table.columns};
    Columns columns = {
        table.columns, NULL,    adabco_allocate(context, table.columns, sizeof(Role)),
        entry_at,      &matrix, table.rows};
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(input_read(context, file, &table, 0, table.rows, matrix.values));
    ADABCO_TRY(ignore_columns(context, source, &columns));
    Reading reading = {0};
    if (source->labelled) {
        ADABCO_TRY(find_labels(context, source, file, &columns, &reading.label));
    }
    ADABCO_TRY(source->prices ? check_values(context, source, &columns, false) : ADABCO_OK);
    for (size_t j = 0; j < columns.count; j++) { /* dates that are left out still tell the order */
        data->backwards |= columns.roles[j] == ROLE_UNUSED && profile_of(&columns, j).counter &&
                           entry_at(&matrix, 1, j) < entry_at(&matrix, 0, j);
    }
    ADABCO_TRY(allocate_table(context, table.rows, &columns, data));
    const size_t label = column_with(&columns, ROLE_LABEL);
    for (size_t i = 0; i < table.rows; i++) {
        for (size_t k = 0; k < data->columns; k++) {
            data->values[i * data->columns + k] = entry_at(&matrix, i, data->places[k]);
        }
        if (data->labels) {
            data->labels[i] = entry_at(&matrix, i, label);
        }
    }
    adabco_release(context, matrix.values);
    ADABCO_TRY(reading.label ? read_labels(context, file, reading.label, data) : ADABCO_OK);
    name_columns(context, &columns, &reading);
    return finish_table(context, source, &reading, data);
}

AdabcoStatus read_hdf5(AdabcoContext *context, const AdabcoDataSource *source, AdabcoData *data) {
    InputFile *file = NULL;
    AdabcoStatus status = input_open(context, source->file, &file);
    if (status == ADABCO_OK) {
        status = read_datasets(context, source, file, data);
    }
    input_close(file);
    return status;
}
