/* Polytopes in HDF5 files: the datasets A and b, and optionally E and e. */
#include "domains/polytope/hdf5.h"
#include "core/context.h"
#include "core/group.h"
#include "core/sizes.h"
#include "io/hdf5_input.h"

enum { BLOCK_ENTRIES = 1 << 19 };

typedef struct {
    AdabcoContext *context;
    const char *path;
    InputFile *file;
    InputTable matrices[2], sides[2]; /* of the inequalities, then of the equalities */
    size_t dim, count;

    double *block;
    size_t block_capacity, block_first, block_rows;
    AdabcoStatus status; /* the first failure to read a row, with its message */
    AdabcoError error;
} Source;

static AdabcoStatus find_pair(Source *source, size_t part, const char *matrix_name,
                              const char *side_name) {
    InputTable *matrix = &source->matrices[part], *side = &source->sides[part];
    ADABCO_TRY(input_find(source->context, source->file, matrix_name, matrix));
    ADABCO_TRY(input_find(source->context, source->file, side_name, side));
    if (matrix->axes != 2 && matrix->rows > 0) {
        return adabco_reject(source->context, "%s: dataset '%s' must have two axes, not %d",
                             source->path, matrix_name, matrix->axes);
    }
    const size_t entries = side->rows * side->columns;
    if (entries != matrix->rows || (side->rows > 1 && side->columns > 1)) {
        return adabco_reject(
            source->context, "%s: '%s' has %zu rows, but '%s' has %zu by %zu entries%s",
            source->path, matrix_name, matrix->rows, side_name, side->rows, side->columns,
            entries == matrix->columns ? "; MATLAB and Julia store matrices transposed" : "");
    }
    source->count += matrix->rows;
    return ADABCO_OK;
}

static AdabcoStatus open_source(Source *source, DomainSize *size) {
    ADABCO_TRY(input_open(source->context, source->path, &source->file));
    ADABCO_TRY(find_pair(source, 0, "A", "b"));
    source->dim = source->matrices[0].columns;
    if (input_has(source->file, "E") || input_has(source->file, "e")) {
        ADABCO_TRY(find_pair(source, 1, "E", "e"));
    }
    if (source->matrices[1].rows > 0 && source->matrices[1].columns != source->dim) {
        return adabco_reject(source->context, "%s: 'A' has %zu columns, but 'E' has %zu",
                             source->path, source->dim, source->matrices[1].columns);
    }
    return polytope_size(source->context, source->path, source->dim, source->count,
                         (double)source->dim * (double)source->count, size);
}

/* After a failure every row is empty, and the caller reports the failure instead. */
static size_t read_row(void *opaque, size_t row, size_t *columns, double *values) {
    Source *source = opaque;
    if (source->status == ADABCO_OK && row - source->block_first >= source->block_rows) {
        const bool second = row >= source->matrices[0].rows;
        const InputTable *table = &source->matrices[second];
        const size_t first = second ? row - source->matrices[0].rows : row;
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

static AdabcoStatus describe(Source *source, Constraints *constraints) {
    AdabcoContext *context = source->context;
    DomainSize size;
    ADABCO_TRY(open_source(source, &size));
    /* A block is never more than a small share of the matrix. */
    source->block_capacity = 1 + smaller(BLOCK_ENTRIES / source->dim, source->count / 8);
    source->block = adabco_doubles(context, source->block_capacity * source->dim);
    double *bounds = adabco_doubles(context, source->count);
    bool *equal = adabco_allocate(context, source->count, sizeof *equal);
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
    *constraints = (Constraints){.origin = source->path,
                                 .dim = source->dim,
                                 .count = source->count,
                                 .read_row = read_row,
                                 .source = source,
                                 .bounds = bounds,
                                 .equal = equal};
    return ADABCO_OK;
}

AdabcoStatus measure_hdf5(AdabcoContext *context, const char *path, DomainSize *size) {
    Source source = {.context = context, .path = path};
    const AdabcoStatus status = open_source(&source, size);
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

AdabcoStatus create_from_hdf5(AdabcoContext *context, const char *path, AdabcoBody *body) {
    AdabcoContext scratch = context_scratch(context);
    Source source = {.context = &scratch, .path = path};
    const AdabcoStatus status = build(context, &source, body);
    input_close(source.file);
    context_close(&scratch);
    return status;
}
