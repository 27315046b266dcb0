#include "domains/polytope/hdf5_sparse.h"

#include "core/context.h"
#include "io/polytopes/constraints.h"

#include <math.h>

typedef struct {
    const char *name;
    size_t count;
    double *values;
} Array;

typedef struct {
    AdabcoContext *context;
    InputFile *file;
    const char *path, *name;
    size_t shape[2];
    Array data;
    Array indices[2]; /* each entry's row and column */
} Group;

static bool has(AdabcoContext *context, const InputFile *file, const char *group,
                const char *member) {
    const char *name = context_format(context, "%s/%s", group, member);
    return name && input_has(file, name);
}

bool hdf5_is_sparse(AdabcoContext *context, const InputFile *file, const char *name) {
    return has(context, file, name, "data") || has(context, file, name, "jc");
}

static AdabcoStatus read_array(const Group *group, const char *member, Array *array) {
    AdabcoContext *context = group->context;
    InputTable table;
    array->name = context_format(context, "%s/%s", group->name, member);
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(input_find(context, group->file, array->name, &table));
    array->count = table.rows * table.columns;
    ADABCO_TRY(adabco_expect_memory(context, 8 * (double)array->count, array->name));
    array->values = adabco_doubles(context, array->count);
    ADABCO_TRY(adabco_allocated(context));
    return input_read(context, group->file, &table, 0, table.rows, array->values);
}

static AdabcoStatus check_whole(const Group *group, const Array *array, size_t end) {
    for (size_t k = 0; k < array->count; k++) {
        const double value = array->values[k];
        if (value < 0 || value >= (double)end || value != floor(value)) {
            return adabco_reject(group->context,
                                 "%s: entry %zu of '%s' is %.17g, and must be a whole number from "
                                 "0 to %.0f",
                                 group->path, k + 1, array->name, value, (double)end - 1);
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus read_shape(Group *group) {
    Array shape;
    ADABCO_TRY(read_array(group, "shape", &shape));
    if (shape.count != 2) {
        return adabco_reject(group->context, "%s: '%s' must hold the numbers of rows and columns",
                             group->path, shape.name);
    }
    ADABCO_TRY(check_whole(group, &shape, MAX_POLYTOPE_ROWS + 1));
    group->shape[0] = (size_t)shape.values[0];
    group->shape[1] = (size_t)shape.values[1];
    return ADABCO_OK;
}

/* Turns the starts of the rows or columns into an index for each entry. */
static AdabcoStatus expand_starts(Group *group, const Array *starts, size_t axis) {
    const size_t count = group->data.count, lines = group->shape[axis];
    double *indices = adabco_doubles(group->context, count);
    ADABCO_TRY(adabco_allocated(group->context));
    ADABCO_TRY(check_whole(group, starts, count + 1));
    bool valid = starts->count == lines + 1 && starts->values[0] == 0 &&
                 starts->values[lines] == (double)count;
    for (size_t line = 0; valid && line < lines; line++) {
        valid = starts->values[line] <= starts->values[line + 1];
        for (size_t k = (size_t)starts->values[line]; k < (size_t)starts->values[line + 1]; k++) {
            indices[k] = (double)line;
        }
    }
    group->indices[axis] = (Array){starts->name, count, indices};
    return valid ? ADABCO_OK
                 : adabco_reject(group->context,
                                 "%s: '%s' must have %zu entries that rise from 0 to %zu",
                                 group->path, starts->name, lines + 1, count);
}

static AdabcoStatus read_indices(Group *group) {
    Array starts;
    if (has(group->context, group->file, group->name, "jc")) {
        ADABCO_TRY(read_array(group, "jc", &starts));
        group->shape[1] = starts.count - (starts.count > 0);
        ADABCO_TRY(read_array(group, "ir", &group->indices[0]));
        return expand_starts(group, &starts, 1);
    }
    ADABCO_TRY(read_shape(group));
    if (!has(group->context, group->file, group->name, "indptr")) {
        ADABCO_TRY(read_array(group, "row", &group->indices[0]));
        return read_array(group, "col", &group->indices[1]);
    }
    if (group->shape[0] == group->shape[1]) {
        return adabco_reject(group->context,
                             "%s: '%s' is square, so 'indptr' may be of its rows or of its "
                             "columns; save 'row' and 'col' instead of 'indptr' and 'indices'",
                             group->path, group->name);
    }
    ADABCO_TRY(read_array(group, "indptr", &starts));
    const size_t axis = starts.count == group->shape[1] + 1;
    ADABCO_TRY(read_array(group, "indices", &group->indices[1 - axis]));
    return expand_starts(group, &starts, axis);
}

/* Transposing a matrix that has a row for each entry sorts the entries by their columns. */
static AdabcoStatus sort_entries(const Group *group, SparseMatrix *sorted) {
    AdabcoContext *context = group->context;
    SparseMatrix entries = {.width = group->shape[1]}, by_column,
                 columns = {.width = group->shape[0]};
    for (size_t k = 0; k < group->data.count; k++) {
        sparse_add_entry(context, &entries, (size_t)group->indices[1].values[k], 0);
        sparse_end_row(context, &entries);
    }
    ADABCO_TRY(sparse_transpose(context, &entries, &by_column));
    for (size_t j = 0; j < by_column.height; j++) {
        for (size_t p = by_column.starts[j]; p < by_column.starts[j + 1]; p++) {
            const size_t k = by_column.columns[p];
            sparse_add_entry(context, &columns, (size_t)group->indices[0].values[k],
                             group->data.values[k]);
        }
        sparse_end_row(context, &columns);
    }
    return sparse_transpose(context, &columns, sorted);
}

static AdabcoStatus read_group(AdabcoContext *owner, Group *group, SparseMatrix *matrix) {
    ADABCO_TRY(read_array(group, "data", &group->data));
    ADABCO_TRY(read_indices(group));
    for (size_t axis = 0; axis < 2; axis++) {
        const Array *indices = &group->indices[axis];
        if (indices->count != group->data.count) {
            return adabco_reject(group->context, "%s: '%s' has %zu entries, but '%s' has %zu",
                                 group->path, indices->name, indices->count, group->data.name,
                                 group->data.count);
        }
        ADABCO_TRY(check_whole(group, indices, group->shape[axis]));
    }
    SparseMatrix sorted;
    ADABCO_TRY(sort_entries(group, &sorted));
    *matrix = (SparseMatrix){.width = sorted.width};
    for (size_t i = 0; i < sorted.height; i++) {
        double sum = 0;
        for (size_t k = sorted.starts[i]; k < sorted.starts[i + 1]; k++) {
            sum += sorted.values[k];
            const bool last =
                k + 1 == sorted.starts[i + 1] || sorted.columns[k + 1] != sorted.columns[k];
            if (last && sum != 0) {
                sparse_add_entry(owner, matrix, sorted.columns[k], sum);
                sum = 0;
            }
        }
        sparse_end_row(owner, matrix);
    }
    return ADABCO_OK;
}

AdabcoStatus hdf5_read_sparse(AdabcoContext *context, InputFile *file, const char *path,
                              const char *name, size_t height, SparseMatrix *matrix) {
    AdabcoContext scratch = context_scratch(context);
    Group group = {
        .context = &scratch, .file = file, .path = path, .name = name, .shape = {height}};
    ADABCO_TRY(context_finish(&scratch, context, read_group(context, &group, matrix)));
    return adabco_allocated(context);
}
