#include "domains/polytope/presolve/presolve.h"

#include "core/context.h"
#include "domains/polytope/presolve/reduction.h"
#include "domains/polytope/presolve/sparse.h"

#include <string.h>

enum { MAX_DENSE_DIM = 100000 };

static AdabcoStatus check_size(AdabcoContext *context, const char *origin, size_t dim, size_t count,
                               size_t most_dim) {
    if (dim == 0) {
        return adabco_reject(context, "%s: the polytope has no variables", origin);
    }
    if (dim > most_dim || count > MAX_POLYTOPE_ROWS) {
        return adabco_reject(context,
                             "%s: the polytope has %zu variables and %zu constraints, and the "
                             "limits are %d and %d, or %d variables if its factor is sparse",
                             origin, dim, count, MAX_DENSE_DIM, MAX_POLYTOPE_ROWS,
                             MAX_POLYTOPE_DIM);
    }
    return ADABCO_OK;
}

AdabcoStatus polytope_check_size(AdabcoContext *context, const char *origin, size_t dim,
                                 size_t count) {
    return check_size(context, origin, dim, count, MAX_POLYTOPE_DIM);
}

AdabcoStatus polytope_size(AdabcoContext *context, const char *origin, size_t dim, size_t count,
                           double entries, AdabcoDomainSize *size) {
    *size = (AdabcoDomainSize){.dim = dim, .facets = count, .entries = entries, .dense = true};
    return check_size(context, origin, dim, count, MAX_DENSE_DIM);
}

AdabcoStatus polytope_measure(AdabcoContext *context, const Constraints *constraints,
                              AdabcoDomainSize *size) {
    const size_t dim = constraints->dim, count = constraints->count;
    ADABCO_TRY(polytope_check_size(context, constraints->origin, dim, count));
    SparseReading reading;
    AdabcoContext scratch = context_scratch(context);
    ADABCO_TRY(context_finish(&scratch, context, read_sparse(&scratch, constraints, &reading)));
    if (!reading.is_sparse) {
        return polytope_size(context, constraints->origin, dim, count, constraints->entries, size);
    }
    *size = (AdabcoDomainSize){
        .dim = dim,
        .facets = count,
        .entries = (double)(reading.form.equations.rows.entries + reading.form.count),
        .dense = true,
        .sparse = true,
        .factor_entries = reading.cost.entries,
        .factor_operations = reading.cost.operations};
    return ADABCO_OK;
}

static AdabcoStatus build(AdabcoContext *scratch, AdabcoContext *owner,
                          const Constraints *constraints, AdabcoBody *body) {
    SparseReading reading;
    ADABCO_TRY(read_sparse(scratch, constraints, &reading));
    if (reading.is_sparse) {
        return presolve_sparse(scratch, owner, constraints, &reading.form, body);
    }
    context_close(scratch);
    const AdabcoStatus status = presolve_dense(scratch, owner, constraints, body);
    if (status != ADABCO_BAD_INPUT) {
        return status;
    }
    ADABCO_TRY(reread_sparse(scratch, constraints, &reading));
    return reading.is_sparse ? presolve_sparse(scratch, owner, constraints, &reading.form, body)
                             : status;
}

AdabcoStatus presolve(AdabcoContext *context, const Constraints *constraints, AdabcoBody *body) {
    AdabcoContext scratch = context_scratch(context);
    ADABCO_TRY(context_finish(&scratch, context, build(&scratch, context, constraints, body)));
    if (constraints->objective) {
        double *objective = adabco_doubles(context, body->dim);
        ADABCO_TRY(adabco_allocated(context));
        body->objective = memcpy(objective, constraints->objective, body->dim * sizeof(double));
        body->objective_offset = constraints->objective_offset;
    }
    return ADABCO_OK;
}

AdabcoStatus presolve_described(AdabcoContext *context, Description *describe, void *state,
                                AdabcoBody *body) {
    Constraints constraints;
    AdabcoContext scratch = context_scratch(context);
    AdabcoStatus status =
        context_report(&scratch, describe(&scratch, state, &constraints), &context->error);
    status = status == ADABCO_OK ? presolve(context, &constraints, body) : status;
    context_close(&scratch);
    return status;
}

AdabcoStatus polytope_measure_described(AdabcoContext *context, Description *describe, void *state,
                                        AdabcoDomainSize *size) {
    Constraints constraints;
    AdabcoContext scratch = context_scratch(context);
    AdabcoStatus status = describe(&scratch, state, &constraints);
    status = status == ADABCO_OK ? polytope_measure(&scratch, &constraints, size) : status;
    return context_finish(&scratch, context, status);
}
