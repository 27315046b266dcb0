/* The choice of a factor. */
#include "core/context.h"
#include "linalg/blocks/factor.h"
#include "linalg/kinds.h"
#include "linalg/kronecker/factor.h"
#include "linalg/sparse/hull.h"

/* Each equality adds a vector to a structured factor. */
enum { MOST_STRUCTURED_EQUALITIES = 16 };

/* Raise one, once a release, when that factor or its reuse would give the same job other numbers.
 */
enum { STRUCTURED_REVISION = 0, DENSE_REVISION = 0, SPARSE_REVISION = 0 };

const char *const factor_kind_names[] = {"auto", "structured", "eigen", "cholesky", "sparse", NULL};

/* Why the structured factor cannot serve, or NULL if it can. */
static const char *need_for_dense(const FactorRequest *request) {
    const AdabcoMatrix *first = request->terms;
    if (request->count == 0 || !adabco_matrix_is_structured(first) ||
        !(first->diagonal || first->identity > 0) ||
        hull_codimension(request->hull) > MOST_STRUCTURED_EQUALITIES) {
        return "the barrier's Hessian on this domain is dense";
    }
    bool structured = !request->traced || adabco_matrix_is_structured(request->traced);
    bool scalar = true;
    size_t rank = 0;
    for (const AdabcoMatrix *term = first; term < first + request->count; term++) {
        structured = structured && adabco_matrix_is_structured(term);
        scalar = scalar && !term->diagonal;
        rank += term->rank;
    }
    if (!structured) {
        return "the loss's matrices are dense";
    }
    if (request->spectrum && (request->hull || request->rank_may_grow || rank > (scalar ? 1 : 0) ||
                              rank > first->rank)) {
        return "the algorithm needs the metric's eigenvalues, which here take an eigen-solve";
    }
    return NULL;
}

/* Why the sparse factor cannot serve, or NULL if it can. */
static const char *objection_to_sparse(const FactorRequest *request) {
    if (request->count == 0 || !sparse_factor_takes(request->terms, request->terms->rows)) {
        return "the barrier's Hessian on this domain is dense";
    }
    for (size_t k = 1; k < request->count; k++) {
        if (!sparse_factor_takes(&request->terms[k], request->terms->rows)) {
            return "the loss's curvature is not diagonal";
        }
    }
    return request->spectrum ? "the algorithm needs the metric's eigenvalues" : NULL;
}

/* A hull is sparse just where its body's sparse factor was predicted to be the cheaper. */
FactorKind factor_choose(const FactorRequest *request) {
    if (request->kind != FACTOR_AUTO) {
        return request->kind;
    }
    if (block_factor_serves(request) || kronecker_factor_serves(request)) {
        return block_factor_serves(request) ? block_factor_kind(request) : FACTOR_STRUCTURED;
    }
    if (sparse_hull_of(request->hull) && !objection_to_sparse(request)) {
        return FACTOR_SPARSE;
    }
    if (!sparse_hull_of(request->hull) && !need_for_dense(request)) {
        return FACTOR_STRUCTURED;
    }
    return request->spectrum || request->symmetric ? FACTOR_EIGEN : FACTOR_CHOLESKY;
}

static bool is_dense(FactorKind kind) {
    return kind == FACTOR_EIGEN || kind == FACTOR_CHOLESKY;
}

bool factor_would_be_dense(const FactorRequest *request) {
    return is_dense(factor_choose(request));
}

bool factor_would_have_costly_block(const FactorRequest *request) {
    return factor_choose(request) == FACTOR_AUTO;
}

const char *factor_rules(FactorKind kind, unsigned *revision) {
    *revision = is_dense(kind)          ? DENSE_REVISION
                : kind == FACTOR_SPARSE ? SPARSE_REVISION
                                        : STRUCTURED_REVISION;
    return kind == FACTOR_AUTO     ? NULL
           : is_dense(kind)        ? "dense_factor"
           : kind == FACTOR_SPARSE ? "sparse_factor"
                                   : "structured_factor";
}

AdabcoStatus factor_create(AdabcoContext *context, const FactorRequest *request, Factor **factor) {
    const bool may_split = request->kind == FACTOR_AUTO || request->kind == FACTOR_STRUCTURED;
    if (may_split && block_factor_serves(request)) {
        return block_factor_create(context, request, factor);
    }
    if (may_split && kronecker_factor_serves(request)) {
        return kronecker_factor_create(context, request, factor);
    }
    const FactorKind kind = factor_choose(request);
    const char *objection = kind == FACTOR_STRUCTURED ? need_for_dense(request) : NULL;
    if (kind == FACTOR_CHOLESKY && request->spectrum) {
        objection = "the algorithm needs the metric's eigenvalues";
    }
    objection = kind == FACTOR_SPARSE ? objection_to_sparse(request) : objection;
    if (objection) {
        return adabco_reject(context, "geometry.factor: %s does not apply, because %s",
                             factor_kind_names[kind], objection);
    }
    if (kind == FACTOR_SPARSE) {
        return sparse_factor_create(context, request->dim, request->hull, request->terms->rows,
                                    factor);
    }
    if (request->kind == FACTOR_AUTO && sparse_hull_of(request->hull)) {
        const char *purpose =
            context_format(context, "the polytope is sparse, but %s, and a dense factor",
                           objection_to_sparse(request));
        ADABCO_TRY(adabco_allocated(context));
        ADABCO_TRY(adabco_expect_memory(
            context, dense_factor_bytes(kind, request->dim, context->ranks), purpose));
    }
    ADABCO_TRY(kind == FACTOR_STRUCTURED
                   ? structured_factor_create(context, request->dim, request->hull, factor)
                   : dense_factor_create(context, kind, request->dim, request->hull, factor));
    (*factor)->needs_spectrum = request->spectrum;
    return ADABCO_OK;
}

size_t factor_order(const Factor *factor) {
    return factor->dim - hull_codimension(factor->hull);
}

void factor_solve_block(const AdabcoContext *context, Factor *factor, size_t count,
                        double *vectors) {
    if (factor->operations->solve_block) {
        factor->operations->solve_block(context, factor, count, vectors);
        return;
    }
    for (double *vector = vectors; vector < vectors + count * factor->dim; vector += factor->dim) {
        factor->operations->solve(context, factor, vector, vector);
    }
}
