#include "cli/command.h"

#include "check/local.h"
#include "cli/point.h"
#include "core/context.h"
#include "core/group.h"
#include "geometry/objective.h"
#include "run/problem.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

enum { OPTION_AT, OPTION_NO_HESSIAN, OPTION_PLUGIN };
enum { LARGEST_MATRIX = 10000, MOST_REFINEMENTS = 40 };

/* An inverse Hessian with a larger relative error is not printed. */
static const double MOST_ROUNDING_ERROR = 1e-4;

typedef struct {
    AdabcoContext *context;
    size_t dim;
    Local local;
    double height; /* R less its minimum */
    double *target, *column, *correction;
    int refinements;
    double rounding_error;
} Probe;

static void solve(Probe *probe, const double *target, double *solution) {
    Factor *factor = probe->local.factor;
    factor->operations->solve(probe->context, factor, target, solution);
}

/* One step of iterative refinement. Forming a Gram matrix squares the rounding error of its rows,
 * and a product with the rows themselves wins that back. */
static AdabcoStatus refine(Probe *probe) {
    ADABCO_TRY(adabco_matrix_apply(probe->context, &probe->local.hessian, probe->dim, probe->column,
                                   probe->correction));
    adabco_add_scaled(probe->dim, probe->target, -1, probe->correction, probe->correction);
    solve(probe, probe->correction, probe->correction);
    adabco_add_scaled(probe->dim, probe->column, 1, probe->correction, probe->column);
    return ADABCO_OK;
}

/* Finds, on a random vector, how many refinements help and what error they leave. */
static AdabcoStatus rehearse(Probe *probe) {
    AdabcoRandom random;
    adabco_random_start(&random, 0, 0, "probe");
    adabco_normals(&random, 0, probe->dim, probe->target);
    solve(probe, probe->target, probe->column);
    probe->rounding_error = INFINITY;
    for (; probe->refinements < MOST_REFINEMENTS; probe->refinements++) {
        ADABCO_TRY(refine(probe));
        const double before = probe->rounding_error;
        probe->rounding_error =
            adabco_norm(probe->dim, probe->correction) / adabco_norm(probe->dim, probe->column);
        if (probe->rounding_error < 1e-13 || !(probe->rounding_error < 0.7 * before)) {
            break;
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus prepare_inverse(Probe *probe) {
    AdabcoStatus status = local_factor(probe->context, &probe->local);
    if (status == ADABCO_OK && !probe->local.factor->cheap) {
        status = rehearse(probe);
    }
    if (status == ADABCO_FAILED ||
        (status == ADABCO_OK && !(probe->rounding_error <= MOST_ROUNDING_ERROR))) {
        return adabco_fail(probe->context,
                           "the Hessian at this point is not positive definite to working "
                           "precision; move away from the boundary, or use --no-hessian");
    }
    return status;
}

/* Very near the minimum a difference of values is mostly rounding, so the slope is integrated
 * instead, by Simpson's rule. It ends with the point loaded again. */
static AdabcoStatus integrate_height(Probe *probe, const double *center) {
    static const double weights[] = {1.0 / 6, 4.0 / 6, 1.0 / 6};
    Local *local = &probe->local;
    double *point = probe->target, *span = probe->column;
    memcpy(point, local->x, probe->dim * sizeof *point);
    adabco_add_scaled(probe->dim, point, -1, center, span);
    probe->height = 0;
    for (int node = 0; node < 3; node++) {
        adabco_add_scaled(probe->dim, point, 0.5 * node - 1, span, local->x);
        ADABCO_TRY(local_load(probe->context, local));
        probe->height += weights[node] * adabco_dot(probe->dim, local->gradient, span);
    }
    return ADABCO_OK;
}

static AdabcoStatus evaluate(Probe *probe, Barrier *barrier, const char *at) {
    AdabcoContext *context = probe->context;
    Local *local = &probe->local;
    ADABCO_TRY(local_create(context, barrier, local));
    const bool central = strcmp(at, "center") == 0 || strcmp(at, "centre") == 0;
    if (!central) {
        ADABCO_TRY(group_agree(context, point_read(context, at, local->x)));
    }
    double *center = central ? local->x : adabco_doubles(context, probe->dim);
    ADABCO_TRY(adabco_allocated(context));
    double minimum = 0;
    ADABCO_TRY(barrier_minimize(context, barrier, center, &minimum));
    const AdabcoStatus status = local_load(context, local);
    if (status == ADABCO_OUTSIDE) {
        return adabco_reject(context,
                             "--at: the point is outside the domain or on its boundary: it is "
                             "%.12g times as far from the centre as the boundary is",
                             adabco_body_gauge(context, local->x));
    }
    ADABCO_TRY(status);
    if (!isfinite(local->value + adabco_sum(probe->dim, local->gradient))) {
        return adabco_fail(context, "the barrier's value or gradient is not finite at this point");
    }
    probe->height = central ? 0 : local->value - minimum;
    const bool cancels = !central && !barrier->traits.approximate && probe->height < 1e-6;
    return cancels ? integrate_height(probe, center) : ADABCO_OK;
}

static json_t *json_vector(size_t count, const double *numbers) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(array, isfinite(numbers[i]) ? json_real(numbers[i]) : json_null());
    }
    return array;
}

/* The matrix may be too large to hold as a JSON tree, so the answer is printed in pieces. */
static AdabcoStatus print_piece(const Probe *probe, const char *before, json_t *piece,
                                size_t flags) {
    if (!piece) {
        return adabco_fail(probe->context, "out of memory");
    }
    if (probe->context->rank == 0) {
        fputs(before, stdout);
        json_dumpf(piece, stdout, flags);
    }
    json_decref(piece);
    return ADABCO_OK;
}

/* Where a packed lower triangle keeps the entry (i, j). */
static size_t packed(size_t i, size_t j) {
    return i < j ? j * (j + 1) / 2 + i : i * (i + 1) / 2 + j;
}

/* Two columns round their common entry differently, and only the mean keeps the quadratic form
 * accurate in the stiff directions. The triangle is NULL on the ranks that do not print. */
static AdabcoStatus average_columns(Probe *probe, double *triangle) {
    for (size_t i = 0; i < probe->dim; i++) {
        memset(probe->target, 0, probe->dim * sizeof *probe->target);
        probe->target[i] = 1;
        solve(probe, probe->target, probe->column);
        for (int step = 0; step < probe->refinements; step++) {
            ADABCO_TRY(refine(probe));
        }
        for (size_t j = 0; triangle && j < probe->dim; j++) {
            triangle[packed(i, j)] += (i == j ? 1 : 0.5) * probe->column[j];
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus print_inverse(Probe *probe) {
    AdabcoContext *context = probe->context;
    double *triangle = context->rank == 0 ? adabco_doubles(context, packed(probe->dim, 0)) : NULL;
    ADABCO_TRY(group_agree(context, adabco_allocated(context)));
    ADABCO_TRY(average_columns(probe, triangle));
    for (size_t i = 0; triangle && i < probe->dim; i++) {
        for (size_t j = 0; j < probe->dim; j++) {
            probe->column[j] = triangle[packed(i, j)];
        }
        ADABCO_TRY(print_piece(probe, i ? ",\n  " : ",\n \"inverse_hessian\": [\n  ",
                               json_vector(probe->dim, probe->column), 0));
    }
    return ADABCO_OK;
}

static json_t *json_facts(const Probe *probe) {
    const Local *local = &probe->local;
    const AdabcoBarrierTraits *traits = &local->barrier->traits;
    /* R is at least its minimum; only rounding or sampling could say otherwise. */
    const double value = fmax(0, probe->height);
    return json_pack(
        "{s:f, s:I, s:b, s:o*, s:o*, s:f, s:o, s:o}", "nu", traits->nu, "intrinsic_dim",
        (json_int_t)probe->context->body->intrinsic_dim, "approximate", traits->approximate,
        "sampling_error", traits->approximate ? json_real(local->sampling_error) : NULL,
        "rounding_error",
        local->factor && !local->factor->cheap ? json_real(probe->rounding_error) : NULL, "value",
        value, "x", json_vector(probe->dim, local->x), "gradient",
        json_vector(probe->dim, local->gradient));
}

static AdabcoStatus probe_run(Invocation *invocation, Problem *problem, AdabcoJob *run) {
    AdabcoContext *context = &problem->context;
    const bool with_hessian = !invocation_option(invocation, OPTION_NO_HESSIAN);
    ADABCO_TRY(
        problem_open(problem, run, invocation->context.group, NULL, job_has_section(run, "loss")));
    const size_t dim = problem->size.dim;
    if (with_hessian && dim > LARGEST_MATRIX) {
        return adabco_reject(context,
                             "the inverse Hessian is printed up to dimension %d, and the domain "
                             "has %zu; use --no-hessian",
                             LARGEST_MATRIX, dim);
    }
    ADABCO_TRY(problem_build_body(problem));
    ADABCO_TRY(problem_build_barrier(problem));
    Probe probe = {.context = context,
                   .dim = dim,
                   .target = adabco_doubles(context, dim),
                   .column = adabco_doubles(context, dim),
                   .correction = adabco_doubles(context, dim)};
    ADABCO_TRY(evaluate(&probe, &problem->barrier, invocation_option(invocation, OPTION_AT)));
    if (with_hessian) {
        ADABCO_TRY(prepare_inverse(&probe));
    }
    ADABCO_TRY(print_piece(&probe, "{", json_facts(&probe), JSON_EMBED));
    if (with_hessian) {
        ADABCO_TRY(print_inverse(&probe));
    }
    if (context->rank == 0) {
        puts(with_hessian ? "]}" : "}");
    }
    return ADABCO_OK;
}

static AdabcoStatus probe_job(Invocation *invocation, AdabcoJob *job) {
    AdabcoContext *context = &invocation->context;
    if (!invocation_option(invocation, OPTION_AT)) {
        return adabco_reject(context, "probe needs a point: --at X1,X2,..., @FILE or center");
    }
    JobSweep sweep;
    ADABCO_TRY(job_sweep(context, job, &sweep));
    for (size_t i = 0; i < sweep.keys.count; i++) {
        const char *key = sweep.keys.words[i];
        if (strstr(key, "domain") == key || strstr(key, "barrier") == key) {
            return adabco_reject(context, "the job sweeps %s; choose one with %s=VALUE", key, key);
        }
    }
    AdabcoJob *run = NULL;
    Problem problem;
    ADABCO_TRY(job_select(context, job, 0, &run));
    const AdabcoStatus status = probe_run(invocation, &problem, run);
    context_report(&problem.context, status, &context->error);
    problem_close(&problem);
    adabco_job_destroy(run);
    return status;
}

static AdabcoStatus run_probe(Invocation *invocation) {
    return invocation_with_job(invocation, OPTION_PLUGIN, probe_job);
}

static const Option options[] = {
    {"at", 0, "POINT",
     "X1,X2,...; @FILE for a file of them; or center, where the barrier is least"},
    {"no-hessian", 0, NULL, "leave out the inverse Hessian"},
    PLUGIN_OPTION,
    {0}};

const Command probe_command = {
    "probe",
    "[JOB.yaml] [KEY=VALUE ...] --at POINT",
    "print a barrier's value, gradient and inverse Hessian at a point, as JSON",
    options,
    true,
    run_probe};
