#include "domains/polytope/presolve/sparse.h"

#include "domains/polytope/presolve/refusals.h"

/* Smaller polytopes are dense, unless that fails. */
enum { LEAST_DIM = 200 };

/* About how much more an entry costs in a sparse matrix than in a dense one, in a solve and in a
 * factorisation. */
static const double SOLVE_PENALTY = 8, FACTOR_PENALTY = 8;

/* Rows are dense if, but for this many, they have more than this share of nonzero entries. */
static const double DENSE_ROWS = 100, DENSITY = 0.1;

static const double MOST_REREAD_ENTRIES = 1e5, REREAD_DENSITY = 0.2;

static AdabcoStatus add_row(AdabcoContext *context, const Constraints *constraints, size_t row,
                            size_t *columns, double *values, StandardForm *form) {
    Equations *equations = &form->equations;
    double bound = 0;
    const size_t length = constraints_read(constraints, row, columns, values, &bound);
    if (length > 0 && fabs(bound) > FARTHEST_FACET * adabco_norm(length, values)) {
        return refuse_far_constraint(context, constraints);
    }
    const bool equal = constraints->equal && constraints->equal[row];
    if (!equal && length == 1) {
        form->bounds[form->count++] =
            (Bound){columns[0], copysign(1, values[0]), bound / fabs(values[0]), row};
        return ADABCO_OK;
    }
    for (size_t k = 0; k < length; k++) {
        sparse_add_entry(context, &equations->rows, columns[k], values[k]);
    }
    if (equal) {
        equations->sides[equations->rows.height] = bound;
        equations->sizes[equations->rows.height] = fabs(bound);
    } else {
        form->bounds[form->count++] = (Bound){form->width, 1, bound, row};
        sparse_add_entry(context, &equations->rows, form->width++, -1);
    }
    sparse_end_row(context, &equations->rows);
    return adabco_allocated(context);
}

/* Sets `is_sparse` if it could read all the rows. */
static AdabcoStatus read_form(AdabcoContext *context, const Constraints *constraints,
                              double most_entries, SparseReading *reading) {
    const size_t count = constraints->count;
    StandardForm *form = &reading->form;
    *form = (StandardForm){.dim = constraints->dim,
                           .width = constraints->dim,
                           .equations = {.sides = adabco_doubles(context, count),
                                         .sizes = adabco_doubles(context, count)},
                           .bounds = adabco_allocate(context, count, sizeof(Bound))};
    size_t *columns = adabco_allocate(context, form->dim, sizeof *columns);
    double *values = adabco_doubles(context, form->dim);
    ADABCO_TRY(adabco_allocated(context));
    SparseMatrix *rows = &form->equations.rows;
    for (size_t i = 0; i < count; i++) {
        ADABCO_TRY(add_row(context, constraints, i, columns, values, form));
        const double allowed = (double)form->dim * (DENSE_ROWS + DENSITY * (double)rows->height);
        if ((double)rows->entries > fmin(allowed, most_entries)) {
            return ADABCO_OK;
        }
    }
    rows->width = form->width;
    reading->is_sparse = true;
    return ADABCO_OK;
}

AdabcoStatus read_sparse(AdabcoContext *context, const Constraints *constraints,
                         SparseReading *reading) {
    const double dim = (double)constraints->dim, most_entries = dim * dim / SOLVE_PENALTY;
    *reading = (SparseReading){0};
    if (constraints->dim >= LEAST_DIM && (double)constraints->count <= most_entries) {
        ADABCO_TRY(read_form(context, constraints, most_entries, reading));
    }
    if (!reading->is_sparse) {
        return ADABCO_OK;
    }
    const SparseMatrix *rows = &reading->form.equations.rows;
    const double most_operations = dim * dim * dim / FACTOR_PENALTY;
    ADABCO_TRY(normal_predict(context, rows, most_operations, &reading->cost));
    reading->is_sparse = reading->cost.entries + (double)rows->entries <= most_entries &&
                         reading->cost.operations <= most_operations;
    return ADABCO_OK;
}

AdabcoStatus reread_sparse(AdabcoContext *context, const Constraints *constraints,
                           SparseReading *reading) {
    const double dim = (double)constraints->dim;
    *reading = (SparseReading){0};
    if ((double)constraints->count <= MOST_REREAD_ENTRIES) {
        ADABCO_TRY(read_form(context, constraints, MOST_REREAD_ENTRIES, reading));
    }
    const SparseMatrix *rows = &reading->form.equations.rows;
    reading->is_sparse &=
        rows->height > 0 && (double)rows->entries <= REREAD_DENSITY * dim * (double)rows->height;
    return ADABCO_OK;
}
