#include "run/comparator_step.h"

#include <adabco/body.h>
#include <adabco/kernel.h>
#include <string.h>

enum {
    SMALL_DIM = 100, /* up to here a dense factor is cheap, and more accurate with low-rank terms */
    DENSE_LIMIT = 1500,     /* the largest dimension in which a loss alone forces a dense factor */
    MOST_ITERATIONS = 200,  /* for one step */
    ITERATION_BUDGET = 3000 /* for the whole search */
};

static FactorRequest request_for(const AdabcoBody *body, const AdabcoMatrix *terms, size_t count) {
    return (FactorRequest){.dim = body->dim, .hull = body->hull, .terms = terms, .count = count};
}

static FactorKind kind_for(const AdabcoBody *body, const AdabcoMatrix *terms, size_t count) {
    const FactorRequest request = request_for(body, terms, count);
    return factor_choose(&request);
}

static AdabcoStatus factor_terms(AdabcoContext *context, StepSolver *solver,
                                 const AdabcoMatrix *terms, size_t count, Factor **factor) {
    const AdabcoBody *body = context->body;
    FactorRequest request = request_for(body, terms, count);
    for (size_t k = 0; k < count; k++) {
        if (terms[k].rank > 0 && (body->dim <= SMALL_DIM || body->dim <= terms[k].rank)) {
            request.count = 0; /* any matrix */
        }
    }
    Factor **kept = factor_would_be_dense(&request) ? &solver->dense : &solver->structured;
    if (!*kept) {
        ADABCO_TRY(factor_create(context, &request, kept));
        (*kept)->best_effort = true;
    }
    *factor = *kept;
    return (*factor)->operations->compute(context, *factor, terms, count);
}

/* solver->product = (the sum of the terms) x, within the hull. */
static AdabcoStatus multiply(AdabcoContext *context, StepSolver *solver, const AdabcoMatrix *terms,
                             const double *x) {
    const size_t dim = context->body->dim;
    ADABCO_TRY(adabco_matrix_apply(context, &terms[TERM_BARRIER], dim, x, solver->product));
    ADABCO_TRY(adabco_matrix_apply(context, &terms[TERM_LOSS], dim, x, solver->part));
    adabco_add_scaled(dim, solver->product, 1, solver->part, solver->product);
    hull_flatten_gradient(context->body->hull, dim, solver->product);
    return ADABCO_OK;
}

static AdabcoStatus conjugate_gradients(AdabcoContext *context, StepSolver *solver,
                                        const AdabcoMatrix *terms, Factor *preconditioner,
                                        const double *gradient, double *step) {
    const size_t dim = context->body->dim;
    double *residual = solver->residual;
    double *search = solver->search;
    memset(step, 0, dim * sizeof *step);
    memset(search, 0, dim * sizeof *search);
    adabco_scale(dim, -1, gradient, residual);
    double first = 0;
    double previous = 1;
    for (int i = 0; i < MOST_ITERATIONS; i++, solver->iterations++) {
        preconditioner->operations->solve(context, preconditioner, residual,
                                          solver->preconditioned);
        const double size = adabco_dot(dim, residual, solver->preconditioned);
        first = i == 0 ? size : first;
        if (!(size > 1e-3 * first)) {
            break;
        }
        adabco_add_scaled(dim, solver->preconditioned, size / previous, search, search);
        ADABCO_TRY(multiply(context, solver, terms, search));
        const double curvature = adabco_dot(dim, search, solver->product);
        if (!(curvature > 0)) {
            break;
        }
        adabco_add_scaled(dim, step, size / curvature, search, step);
        adabco_add_scaled(dim, residual, -size / curvature, solver->product, residual);
        previous = size;
    }
    return ADABCO_OK;
}

static AdabcoStatus allocate_vectors(AdabcoContext *context, StepSolver *solver) {
    double **vectors[] = {&solver->residual, &solver->preconditioned, &solver->search,
                          &solver->product, &solver->part};
    for (size_t k = 0; k < sizeof vectors / sizeof *vectors; k++) {
        *vectors[k] = *vectors[k] ? *vectors[k] : adabco_doubles(context, context->body->dim);
    }
    return adabco_allocated(context);
}

/* A structured preconditioner: the loss's Hessian gives way to its diagonal, or else to its
 * curvature along the gradient. */
static AdabcoStatus factor_without_loss(AdabcoContext *context, StepSolver *solver,
                                        const AdabcoMatrix *terms, const double *gradient,
                                        Factor **factor) {
    const size_t dim = context->body->dim;
    ADABCO_TRY(adabco_matrix_apply(context, &terms[TERM_LOSS], dim, gradient, solver->part));
    const double curvature = adabco_dot(dim, gradient, solver->part);
    AdabcoMatrix parts[] = {
        terms[TERM_BARRIER],
        {.scale = 1, .identity = fmax(curvature / adabco_dot(dim, gradient, gradient), 0)}};
    /* On a ball the system is the identity plus low rank, which a diagonal would spoil. */
    if (solver->diagonal && (terms[TERM_BARRIER].diagonal || terms[TERM_BARRIER].rows)) {
        parts[1] = (AdabcoMatrix){.scale = 1, .diagonal = solver->diagonal};
    }
    return factor_terms(context, solver, parts, 2, factor);
}

AdabcoStatus comparator_step(AdabcoContext *context, StepSolver *solver,
                             const AdabcoMatrix terms[TERM_COUNT], const double *gradient,
                             double *step) {
    const size_t dim = context->body->dim;
    const bool too_large =
        dim > DENSE_LIMIT && kind_for(context->body, terms, TERM_COUNT) !=
                                 kind_for(context->body, &terms[TERM_BARRIER], 1);
    Factor *factor = NULL;
    if (!too_large) {
        ADABCO_TRY(factor_terms(context, solver, terms, TERM_COUNT, &factor));
        adabco_scale(dim, -1, gradient, step);
        factor->operations->solve(context, factor, step, step);
        return ADABCO_OK;
    }
    if (solver->iterations > ITERATION_BUDGET) {
        return adabco_fail(context, "the comparator's search has used up its iterations");
    }
    ADABCO_TRY(allocate_vectors(context, solver));
    ADABCO_TRY(factor_without_loss(context, solver, terms, gradient, &factor));
    return conjugate_gradients(context, solver, terms, factor, gradient, step);
}
