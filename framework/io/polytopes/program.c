#include "io/polytopes/program.h"

#include <math.h>

/* Form k < row_count is a row of the program, and the later forms are its variables. */
typedef struct {
    size_t row_count;
    size_t *starts, *columns;
    double *values;

    size_t count;
    size_t *forms; /* of each constraint */
    double *signs, *bounds;
    bool *equal;
} Limits;

static size_t read_row(void *source, size_t row, size_t *columns, double *values) {
    const Limits *limits = source;
    const size_t form = limits->forms[row];
    if (form >= limits->row_count) {
        columns[0] = form - limits->row_count;
        values[0] = limits->signs[row];
        return 1;
    }
    const size_t start = limits->starts[form], count = limits->starts[form + 1] - start;
    for (size_t k = 0; k < count; k++) {
        columns[k] = limits->columns[start + k];
        values[k] = limits->signs[row] * limits->values[start + k];
    }
    return count;
}

/* A counting sort, after which starts[i + 1] has moved from the start of row i to its end. */
static void sort_by_row(const Program *program, Limits *limits) {
    for (size_t k = 0; k < program->entry_count; k++) {
        limits->starts[program->entries[k].row + 2]++;
    }
    for (size_t i = 2; i <= program->row_count; i++) {
        limits->starts[i] += limits->starts[i - 1];
    }
    for (size_t k = 0; k < program->entry_count; k++) {
        const ProgramEntry *entry = &program->entries[k];
        const size_t place = limits->starts[entry->row + 1]++;
        limits->columns[place] = entry->column;
        limits->values[place] = entry->value;
    }
}

static void add_limit(Limits *limits, size_t form, double sign, double limit, bool equal) {
    if (sign * limit < INFINITY) {
        const size_t k = limits->count++;
        limits->forms[k] = form;
        limits->signs[k] = sign;
        limits->bounds[k] = sign * limit;
        limits->equal[k] = equal;
    }
}

static void add_limits(Limits *limits, size_t form, double lower, double upper) {
    add_limit(limits, form, 1, upper, lower == upper);
    if (lower != upper) {
        add_limit(limits, form, -1, lower, false);
    }
}

static double or_zero(double value) {
    return isnan(value) ? 0 : value;
}

static void add_row(Limits *limits, size_t index, const ProgramRow *row) {
    const double side = or_zero(row->side), open = row->type == 'E' ? 0 : INFINITY;
    const double width = isnan(row->range) ? open : fabs(row->range);
    if (row->type == 'N' || !isfinite(side)) {
        return;
    }
    if (row->type == 'L' || (row->type == 'E' && row->range < 0)) {
        add_limits(limits, index, side - width, side);
    } else {
        add_limits(limits, index, side, side + width);
    }
}

static AdabcoStatus set_objective(AdabcoContext *context, const Program *program,
                                  Constraints *constraints) {
    const double sign = program->maximize ? -1 : 1;
    double *costs = adabco_doubles(context, program->column_count);
    ADABCO_TRY(adabco_allocated(context));
    for (size_t k = 0; k < program->entry_count; k++) {
        if (program->entries[k].row == program->objective) {
            costs[program->entries[k].column] = sign * program->entries[k].value;
        }
    }
    constraints->objective = costs;
    constraints->objective_offset = 0 - sign * or_zero(program->rows[program->objective].side);
    return ADABCO_OK;
}

AdabcoStatus program_constraints(AdabcoContext *context, const Program *program, const char *origin,
                                 Constraints *constraints) {
    const size_t most = 2 * (program->row_count + program->column_count);
    Limits *limits = adabco_allocate(context, 1, sizeof *limits);
    ADABCO_TRY(adabco_allocated(context));
    *limits = (Limits){.row_count = program->row_count,
                       .starts = adabco_allocate(context, program->row_count + 2, sizeof(size_t)),
                       .columns = adabco_allocate(context, program->entry_count, sizeof(size_t)),
                       .values = adabco_doubles(context, program->entry_count),
                       .forms = adabco_allocate(context, most, sizeof(size_t)),
                       .signs = adabco_doubles(context, most),
                       .bounds = adabco_doubles(context, most),
                       .equal = adabco_allocate(context, most, sizeof(bool))};
    ADABCO_TRY(adabco_allocated(context));
    sort_by_row(program, limits);
    for (size_t i = 0; i < program->row_count; i++) {
        add_row(limits, i, &program->rows[i]);
    }
    for (size_t j = 0; j < program->column_count; j++) {
        const ProgramColumn *column = &program->columns[j];
        add_limits(limits, program->row_count + j, or_zero(column->lower), column->upper);
    }
    *constraints = (Constraints){.origin = origin,
                                 .dim = program->column_count,
                                 .count = limits->count,
                                 .entries = 2 * (double)(program->entry_count + limits->count),
                                 .read_row = read_row,
                                 .source = limits,
                                 .bounds = limits->bounds,
                                 .equal = limits->equal};
    return program->objective == SIZE_MAX ? ADABCO_OK
                                          : set_objective(context, program, constraints);
}
