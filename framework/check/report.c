#include "check/report.h"

#include "campaign/skip.h"
#include "check/check.h"
#include "core/context.h"
#include "core/number.h"

#include <inttypes.h>

enum { MOST_COORDINATES_SHOWN = 100 };

static void print_point(FILE *stream, size_t dim, const double *point) {
    fputs("        at x = ", stream);
    for (size_t i = 0; i < dim && i < MOST_COORDINATES_SHOWN; i++) {
        char text[NUMBER_SIZE];
        number_write(point[i], text);
        fprintf(stream, "%s%s", i ? "," : "", text);
    }
    fprintf(stream, "%s\n", dim > MOST_COORDINATES_SHOWN ? ",..." : "");
}

static void print_findings(FILE *stream, const Problem *problem, ModuleKind kind,
                           const Findings *findings) {
    const size_t dim = problem->context.body->dim;
    if (kind != KIND_DOMAIN) {
        fprintf(stream, "%s %s on the ", module_kind_names[kind], problem->modules[kind]->name);
    }
    fprintf(stream, "%s%s of dimension %zu, %s %zu %s\n", kind == KIND_DOMAIN ? "domain " : "",
            problem->modules[KIND_DOMAIN]->name, dim, kind == KIND_DOMAIN ? "in" : "at",
            findings->points, kind == KIND_DOMAIN ? "directions" : "points");
    for (size_t i = 0; i < findings->count; i++) {
        const Property *property = &findings->properties[i];
        if (property->failures) {
            fprintf(stream, "  FAIL  %s (%zu of %zu tests): %s\n", property->name,
                    property->failures, property->tests, property->detail);
            print_point(stream, dim, property->point);
        } else {
            fprintf(stream, "  ok    %s (%zu tests)\n", property->name, property->tests);
        }
    }
    if (findings->unresolved) {
        fprintf(stream,
                "  At %zu of the points rounding hides the derivatives, so those were not "
                "checked.\n",
                findings->unresolved);
    }
    if (kind == KIND_BARRIER && problem->barrier.traits.approximate) {
        fprintf(stream,
                "  The barrier is approximate, so the tests allow for its sampling error.\n");
    }
}

/* `first` keeps the first failure of all, for the closing message. */
static AdabcoStatus check_module(FILE *stream, Problem *problem, ModuleKind kind,
                                 AdabcoError *first) {
    Findings findings;
    if (kind == KIND_DOMAIN) {
        ADABCO_TRY(check_body(problem, &findings));
    } else {
        ADABCO_TRY(kind == KIND_BARRIER ? problem_build_barrier(problem)
                                        : problem_build_loss(problem));
        ADABCO_TRY((kind == KIND_BARRIER ? check_barrier : check_loss)(problem, &findings));
    }
    if (problem->context.rank == 0) {
        print_findings(stream, problem, kind, &findings);
    }
    const Property *failure = findings_failure(&findings);
    if (failure && !first->message[0]) {
        snprintf(first->message, sizeof first->message, "the %s %s fails the check of %s: %s",
                 module_kind_names[kind], problem->modules[kind]->name, failure->name,
                 failure->detail);
    }
    return ADABCO_OK;
}

static AdabcoStatus check_run(FILE *stream, Problem *problem, AdabcoJob *run, AdabcoGroup *group,
                              AdabcoError *first) {
    const bool with_loss = job_has_section(run, "loss");
    ADABCO_TRY(problem_open(problem, run, group, NULL, with_loss));
    ADABCO_TRY(problem_build_body(problem));
    if (!problem->context.body->shape) { /* a classical body is the same in every job */
        ADABCO_TRY(check_module(stream, problem, KIND_DOMAIN, first));
    }
    ADABCO_TRY(check_module(stream, problem, KIND_BARRIER, first));
    return with_loss ? check_module(stream, problem, KIND_LOSS, first) : ADABCO_OK;
}

AdabcoStatus check_job(AdabcoContext *context, AdabcoJob *job, FILE *stream) {
    JobSweep sweep;
    AdabcoError first = {{0}};
    const char *skipped = NULL;
    ADABCO_TRY(skip_inapplicable(context, job, &skipped));
    if (skipped[0] && context->rank == 0) {
        fprintf(stream, "Skipped:\n%s\n\n", skipped);
    }
    ADABCO_TRY(job_sweep(context, job, &sweep));
    for (uint64_t i = 0; i < sweep.configurations; i++) {
        AdabcoJob *run = NULL;
        Problem problem;
        ADABCO_TRY(job_select(context, job, i * sweep.replicates, &run));
        if (sweep.configurations > 1 && context->rank == 0) {
            fprintf(stream, "%sconfiguration %" PRIu64 " of %" PRIu64 "\n", i ? "\n" : "", i + 1,
                    sweep.configurations);
        }
        const AdabcoStatus status = check_run(stream, &problem, run, context->group, &first);
        context_report(&problem.context, status, &context->error);
        problem_close(&problem);
        adabco_job_destroy(run);
        ADABCO_TRY(status);
    }
    return first.message[0] ? adabco_fail(context, "%s", first.message) : ADABCO_OK;
}
