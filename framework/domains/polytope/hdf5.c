/* Polytopes in HDF5 files: A x <= b, E x = e and lb <= x <= ub, each optional. */
#include "domains/polytope/hdf5.h"
#include "core/context.h"
#include "core/group.h"
#include "core/sizes.h"
#include "domains/polytope/hdf5_sparse.h"
#include "domains/polytope/limits.h"

#include <string.h>

enum { BLOCK_ENTRIES = 1 << 19, SPELLINGS = 3 };

/* Our names, then those of MATLAB's and SciPy's linprog. */
static const char *const PAIRS[2][SPELLINGS][2] = {
    {{"A", "b"}, {"Aineq", "bineq"}, {"A_ub", "b_ub"}},
    {{"E", "e"}, {"Aeq", "beq"}, {"A_eq", "b_eq"}}};
static const char *const LIMITS[2] = {"lb", "ub"};

typedef struct {
    AdabcoContext *context;
    const PolytopeFile *given;
    const char *path;
    InputFile *file;
    InputTable matrices[2], sides[2]; /* of the inequalities, then of the equalities */
    SparseMatrix sparse[2];           /* a matrix that is stored sparsely, read whole */
    InputTable limits[2];             /* the lower, then the upper */
    size_t dim, count;                /* `count` is of the matrices' rows */
    size_t *limited;                  /* for each further row, its entry among both limits */

    double *block;
    size_t block_capacity, block_first, block_rows;
    AdabcoStatus status; /* the first failure to read a row, with its message */
    AdabcoError error;
} Source;

static AdabcoStatus find_pair(Source *source, size_t part, const char *matrix_name,
                              const char *side_name) {
    InputTable *matrix = &source->matrices[part], *side = &source->sides[part];
    const bool is_sparse = hdf5_is_sparse(source->context, source->file, matrix_name);
    ADABCO_TRY(is_sparse ? ADABCO_OK
                         : input_find(source->context, source->file, matrix_name, matrix));
    ADABCO_TRY(input_find(source->context, source->file, side_name, side));
    if (is_sparse) {
        SparseMatrix *sparse = &source->sparse[part];
        ADABCO_TRY(hdf5_read_sparse(source->context, source->file, source->path, matrix_name,
                                    side->rows * side->columns, sparse));
        *matrix = (InputTable){
            .name = matrix_name, .axes = 2, .rows = sparse->height, .columns = sparse->width};
    }
    if (matrix->axes != 2 && matrix->rows > 0) {
        return adabco_reject(source->context, "%s: dataset '%s' must have two axes, not %d",
                             source->path, matrix_name, matrix->axes);
    }
    const size_t entries = side->rows * side->columns;
    if (entries != matrix->rows || (side->rows > 1 && side->columns > 1)) {
        return adabco_reject(
            source->context, "%s: '%s' has %zu rows, but '%s' has %zu by %zu entries%s",
            source->path, matrix_name, matrix->rows, side_name, side->rows, side->columns,
            entries == matrix->columns ? "; Julia and MATLAB's h5write store matrices transposed"
                                       : "");
    }
    source->count += matrix->rows;
    return ADABCO_OK;
}

static AdabcoStatus find_matrix(Source *source, size_t part) {
    const InputTable *matrix = &source->matrices[part];
    for (size_t k = 0; k < SPELLINGS && !matrix->name; k++) {
        const char *const *names = PAIRS[part][k];
        if (input_has(source->file, names[0]) || input_has(source->file, names[1])) {
            ADABCO_TRY(find_pair(source, part, names[0], names[1]));
        }
    }
    if (matrix->rows > 0 && source->dim > 0 && matrix->columns != source->dim) {
        return adabco_reject(source->context, "%s: '%s' has %zu columns, but '%s' has %zu",
                             source->path, source->matrices[0].name, source->dim, matrix->name,
                             matrix->columns);
    }
    source->dim = matrix->rows > 0 ? matrix->columns : source->dim;
    return ADABCO_OK;
}

static AdabcoStatus find_limit(Source *source, size_t side) {
    InputTable *limit = &source->limits[side];
    if (!input_has(source->file, LIMITS[side])) {
        return ADABCO_OK;
    }
    ADABCO_TRY(input_find(source->context, source->file, LIMITS[side], limit));
    limit->unchecked = true;
    const size_t entries = limit->rows * limit->columns;
    source->dim = source->dim ? source->dim : entries;
    if (entries > 0 && entries != source->dim) {
        return adabco_reject(source->context, "%s: '%s' has %zu entries for %zu variables",
                             source->path, limit->name, entries, source->dim);
    }
    return ADABCO_OK;
}

static AdabcoStatus open_source(Source *source) {
    ADABCO_TRY(input_open(source->context, source->path, &source->file));
    ADABCO_TRY(find_matrix(source, 0));
    ADABCO_TRY(find_matrix(source, 1));
    ADABCO_TRY(find_limit(source, 0));
    ADABCO_TRY(find_limit(source, 1));
    if (!source->matrices[0].name && !source->matrices[1].name && source->dim == 0) {
        return adabco_reject(source->context, "%s has no dataset 'A'", source->path);
    }
    return polytope_check_size(source->context, source->path, source->dim, source->count);
}

/* A dataset that is not read may hold constraints, so the job must say that it does not. */
static AdabcoStatus list_datasets(Source *source, AdabcoWords ignore, const char **list) {
    const InputTable *tables[] = {source->matrices,  source->sides,  source->matrices + 1,
                                  source->sides + 1, source->limits, source->limits + 1};
    const char *name = NULL;
    *list = NULL;
    for (size_t index = 0; (name = input_member(source->context, source->file, index)); index++) {
        bool read = false, ignored = input_is_internal(name);
        for (size_t k = 0; k < sizeof tables / sizeof(const InputTable *); k++) {
            read |= tables[k]->name && strcmp(tables[k]->name, name) == 0;
        }
        for (size_t k = 0; k < ignore.count; k++) {
            ignored |= strcmp(ignore.words[k], name) == 0;
        }
        if (read && ignored) {
            return adabco_reject(source->context, "domain.ignore: '%s' is part of the polytope",
                                 name);
        }
        if (!read && !ignored) {
            return adabco_reject(source->context,
                                 "%s has a dataset '%s' beside A, b, E, e (or Aeq, beq), lb and "
                                 "ub; if it holds no constraint, list it in domain.ignore",
                                 source->path, name);
        }
        if (read) {
            *list = context_format(source->context, "%s %s", *list ? *list : "datasets", name);
        }
    }
    return adabco_allocated(source->context);
}

/* After a failure every row is empty, and the caller reports the failure instead. */
static size_t read_row(void *opaque, size_t row, size_t *columns, double *values) {
    Source *source = opaque;
    if (row >= source->count) {
        const size_t entry = source->limited[row - source->count];
        columns[0] = entry % source->dim;
        values[0] = entry < source->dim ? -1 : 1;
        return 1;
    }
    const bool second = row >= source->matrices[0].rows;
    const size_t first = second ? row - source->matrices[0].rows : row;
    if (source->sparse[second].height > 0) {
        return sparse_read_row(&source->sparse[second], first, columns, values);
    }
    if (source->status == ADABCO_OK && row - source->block_first >= source->block_rows) {
        const InputTable *table = &source->matrices[second];
        source->block_first = row;
        source->block_rows = smaller(source->block_capacity, table->rows - first);
        source->status = input_read(source->context, source->file, table, first, source->block_rows,
                                    source->block);
        context_report(source->context, source->status, &source->error);
    }
    if (source->status != ADABCO_OK) {
        return 0;
    }
    return compress_row(source->dim, source->block + (row - source->block_first) * source->dim, 1,
                        columns, values);
}

/* Appends a row for each finite limit to the `count` that `bounds` has. */
static AdabcoStatus read_limits(Source *source, double *bounds, size_t *count) {
    double *values = adabco_doubles(source->context, source->dim);
    source->limited = adabco_allocate(source->context, 2 * source->dim, sizeof *source->limited);
    ADABCO_TRY(adabco_allocated(source->context));
    for (size_t side = 0; side < 2; side++) {
        const InputTable *limit = &source->limits[side];
        ADABCO_TRY(input_read(source->context, source->file, limit, 0, limit->rows, values));
        for (size_t j = 0; j < limit->rows * limit->columns; j++) {
            const double bound = side ? values[j] : -values[j];
            if (!(bound > -INFINITY)) {
                return adabco_reject(source->context, "%s: entry %zu of '%s' is %g", source->path,
                                     j + 1, limit->name, values[j]);
            }
            if (bound < INFINITY) {
                source->limited[*count - source->count] = side * source->dim + j;
                bounds[(*count)++] = bound;
            }
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus describe(Source *source, Constraints *constraints) {
    AdabcoContext *context = source->context;
    ADABCO_TRY(open_source(source));
    /* A block is never more than a small share of the matrix. */
    source->block_capacity = 1 + smaller(BLOCK_ENTRIES / source->dim, source->count / 8);
    source->block = adabco_doubles(context, source->block_capacity * source->dim);
    double *bounds = adabco_doubles(context, source->count + 2 * source->dim);
    bool *equal = adabco_allocate(context, source->count + 2 * source->dim, sizeof *equal);
    ADABCO_TRY(adabco_allocated(context));
    const size_t inequalities = source->matrices[0].rows;
    for (size_t part = 0; part < 2; part++) {
        const InputTable *side = &source->sides[part];
        ADABCO_TRY(
            input_read(context, source->file, side, 0, side->rows, bounds + part * inequalities));
    }
    for (size_t i = inequalities; i < source->count; i++) {
        equal[i] = true;
    }
    size_t count = source->count;
    ADABCO_TRY(read_limits(source, bounds, &count));
    double entries = 2 * (double)(count - source->count);
    for (size_t part = 0; part < 2; part++) {
        const SparseMatrix *sparse = &source->sparse[part];
        entries += sparse->height ? 2 * (double)sparse->entries
                                  : (double)source->matrices[part].rows * (double)source->dim;
    }
    *constraints = (Constraints){.origin = source->path,
                                 .entries = entries,
                                 .dim = source->dim,
                                 .count = count,
                                 .read_row = read_row,
                                 .source = source,
                                 .bounds = bounds,
                                 .equal = equal};
    return add_job_limits(context, source->given->lower, source->given->upper, constraints);
}

static AdabcoStatus measure(Source *source, AdabcoDomainSize *size, const char **datasets) {
    Constraints constraints;
    ADABCO_TRY(describe(source, &constraints));
    ADABCO_TRY(list_datasets(source, source->given->ignore, datasets));
    const AdabcoStatus status = polytope_measure(source->context, &constraints, size);
    if (source->status != ADABCO_OK) {
        source->context->error = source->error;
        return source->status;
    }
    return status;
}

AdabcoStatus measure_hdf5(AdabcoContext *context, const PolytopeFile *given, AdabcoDomainSize *size,
                          const char **datasets) {
    Source source = {.context = context, .given = given, .path = given->path};
    const AdabcoStatus status = measure(&source, size, datasets);
    input_close(source.file);
    return status;
}

static AdabcoStatus build(AdabcoContext *context, Source *source, AdabcoBody *body) {
    Constraints constraints;
    const AdabcoStatus described = describe(source, &constraints);
    ADABCO_TRY(group_agree(context, context_report(source->context, described, &context->error)));
    const AdabcoStatus status = presolve(context, &constraints, body);
    if (source->status != ADABCO_OK) {
        context->error = source->error;
    }
    ADABCO_TRY(group_agree(context, source->status));
    return status;
}

AdabcoStatus create_from_hdf5(AdabcoContext *context, const PolytopeFile *given, AdabcoBody *body) {
    AdabcoContext scratch = context_scratch(context);
    Source source = {.context = &scratch, .given = given, .path = given->path};
    const AdabcoStatus status = build(context, &source, body);
    input_close(source.file);
    context_close(&scratch);
    return status;
}
