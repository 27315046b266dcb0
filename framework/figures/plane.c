#include "figures/plane.h"

#include "analysis/text.h"
#include "archive/inputs.h"
#include "archive/relocate.h"
#include "job/programs.h"

#include <math.h>
#include <string.h>

enum { ELLIPSE_SIDES = 72, DEEPEST_SPLIT = 40 };

/* One section of the run's job. With no plugins named, reading that job loads none. */
static AdabcoStatus section_text(AdabcoContext *context, const ArchiveRun *run, const char *section,
                                 const char **text) {
    AdabcoJob *stored = adabco_job_create();
    AdabcoStatus status = stored ? job_read_text(context, stored, run->job, "the stored job")
                                 : adabco_fail(context, "out of memory");
    if (status == ADABCO_OK) {
        status = adabco_job_set(stored, "plugins=[]", &context->error);
    }
    if (status == ADABCO_OK) {
        status = job_section_text(context, stored, section, text);
    }
    adabco_job_destroy(stored);
    return status;
}

static AdabcoStatus copy_section(AdabcoContext *context, const ArchiveRun *run, const char *section,
                                 AdabcoJob *target) {
    const char *text = NULL;
    ADABCO_TRY(section_text(context, run, section, &text));
    return *text ? job_read_text(context, target, text, "the stored job") : ADABCO_OK;
}

/* The files of the domain and, if they are to be loaded, the plugins, which must not have changed.
 */
static AdabcoStatus check_files(AdabcoContext *context, const Archive *archive,
                                const ArchiveRun *run, const AdabcoWords *plugins) {
    const char *text = NULL;
    Entries inputs, files = {0};
    ADABCO_TRY(section_text(context, run, "domain", &text));
    ADABCO_TRY(inputs_read(context, archive_header(archive)->inputs, &inputs));
    if (*text) {
        ADABCO_TRY(inputs_of_run(context, &inputs, text, &files));
    }
    for (size_t i = 0; i < plugins->count; i++) {
        const char *hash = entries_find(&inputs, plugins->words[i]);
        ADABCO_TRY(entries_put(context, &files, plugins->words[i], hash ? hash : ""));
    }
    return inputs_check_entries(context, &files);
}

static AdabcoStatus copy_domain(AdabcoContext *context, Archive *archive, uint64_t index,
                                bool trusted, AdabcoJob *target) {
    ArchiveRun run;
    Programs programs = {0};
    ADABCO_TRY(archive_run(context, archive, index, &run));
    if (trusted) {
        ADABCO_TRY(programs_of_job(context, run.job, &programs));
    }
    ADABCO_TRY(check_files(context, archive, &run, &programs.plugins));
    for (size_t i = 0; i < programs.plugins.count; i++) {
        ADABCO_TRY(job_add_plugin(context, target, programs.plugins.words[i]));
    }
    return copy_section(context, &run, "domain", target);
}

/* The archive is opened again, since finding its files changes what it reads. */
static AdabcoStatus copy_moved_domain(AdabcoContext *context, const char *path, uint64_t index,
                                      bool trusted, AdabcoJob *target) {
    Archive *archive = NULL;
    AdabcoStatus status = archive_open(context, path, &archive);
    if (status == ADABCO_OK) {
        status = archive_relocate(context, archive);
    }
    if (status == ADABCO_OK) {
        status = copy_domain(context, archive, index, trusted, target);
    }
    archive_close(archive);
    return status;
}

/* After a failure to build a module, says which plugins might have supplied it. */
static AdabcoStatus name_plugins(AdabcoContext *context, const ArchiveRun *run, const Plane *plane,
                                 AdabcoStatus status) {
    Entries keys = {0};
    const AdabcoError error = context->error;
    const char *plugins = status != ADABCO_OK && !plane->trusted &&
                                  entries_read(context, run->job, &keys) == ADABCO_OK
                              ? entries_find(&keys, "plugins")
                              : NULL;
    if (plugins && strcmp(plugins, "[]") != 0) {
        adabco_set_message(context, "%s; --trust would load the run's plugins, %s", error.message,
                           single_line(context, plugins));
    }
    return status;
}

static AdabcoStatus build_body(Plane *plane, const ArchiveRun *run) {
    Problem *problem = &plane->problem;
    ADABCO_TRY(problem_open(problem, plane->job, NULL, NULL, false));
    ADABCO_TRY(problem_build_body(problem));
    const AdabcoBody *body = problem->context.body;
    if (body->intrinsic_dim != 2 || body->dim != run->shape.facts.dim) {
        return adabco_reject(&problem->context, "the stored job gives another body than the run's");
    }
    plane->work = adabco_doubles(&problem->context, 2 * body->dim);
    return adabco_allocated(&problem->context);
}

AdabcoStatus plane_open(AdabcoContext *context, Archive *archive, const ArchiveRun *run,
                        const AdabcoWords *plugins, bool trusted, Plane *plane) {
    *plane = (Plane){.job = adabco_job_create(), .trusted = trusted};
    if (!plane->job) {
        return adabco_fail(context, "out of memory");
    }
    for (size_t i = 0; i < plugins->count; i++) {
        ADABCO_TRY(job_add_plugin(context, plane->job, plugins->words[i]));
    }
    if (copy_domain(context, archive, run->index, trusted, plane->job) != ADABCO_OK) {
        ADABCO_TRY(
            copy_moved_domain(context, archive_path(archive), run->index, trusted, plane->job));
    }
    return name_plugins(
        context, run, plane,
        context_report(&plane->problem.context, build_body(plane, run), &context->error));
}

AdabcoStatus plane_add_barrier(AdabcoContext *context, const ArchiveRun *run, Plane *plane) {
    ADABCO_TRY(copy_section(context, run, "barrier", plane->job));
    const AdabcoStatus status = problem_build_barrier(&plane->problem);
    plane->has_barrier = status == ADABCO_OK;
    return name_plugins(context, run, plane,
                        context_report(&plane->problem.context, status, &context->error));
}

void plane_close(Plane *plane) {
    problem_close(&plane->problem);
    adabco_job_destroy(plane->job);
}

void plane_project(const Plane *plane, const double *x, double point[2]) {
    const AdabcoBody *body = plane->problem.context.body;
    for (size_t i = 0; i < body->dim; i++) {
        plane->work[i] = x[i] - (body->dim > 2 ? body->center[i] : 0);
    }
    adabco_body_reduce(body, plane->work, point);
}

/* Moves a point, given about the centre, out to the boundary, and tells by what factor. */
static double reach_boundary(const Plane *plane, double point[2]) {
    const AdabcoContext *context = &plane->problem.context;
    adabco_body_expand(context->body, point, plane->work);
    const double factor = adabco_body_chord(context, context->body->center, plane->work);
    point[0] *= factor;
    point[1] *= factor;
    return factor;
}

/* A chord of a convex body whose midpoint is on the boundary lies in it. Splitting the others finds
 * the corners too, however long and thin the body is. */
static void write_arc(const Plane *plane, const double *center, const double *from,
                      const double *to, int depth, FILE *stream) {
    double middle[2] = {(from[0] + to[0]) / 2, (from[1] + to[1]) / 2};
    if (reach_boundary(plane, middle) > 1 + 2e-4 && depth < DEEPEST_SPLIT) {
        write_arc(plane, center, from, middle, depth + 1, stream);
        write_arc(plane, center, middle, to, depth + 1, stream);
    } else {
        fprintf(stream, "%.10g %.10g\n", center[0] + to[0], center[1] + to[1]);
    }
}

void plane_write_outline(const Plane *plane, FILE *stream) {
    double center[2], ends[5][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 0}};
    plane_project(plane, plane->problem.context.body->center, center);
    reach_boundary(plane, ends[0]);
    write_arc(plane, center, ends[0], ends[0], 0, stream);
    for (size_t i = 1; i < 5; i++) {
        reach_boundary(plane, ends[i]);
        write_arc(plane, center, ends[i - 1], ends[i], 0, stream);
    }
}

static AdabcoStatus barrier_metric(Plane *plane, const double *x, double metric[2][2]) {
    AdabcoContext *context = &plane->problem.context;
    Barrier *barrier = &plane->problem.barrier;
    const size_t dim = context->body->dim;
    AdabcoMatrix hessian = {0};
    const AdabcoStatus status = barrier_load(context, barrier, x);
    ADABCO_TRY(status == ADABCO_OUTSIDE ? adabco_reject(context, "an iterate is outside the body")
                                        : status);
    ADABCO_TRY(barrier->type->hessian(context, barrier->state, &hessian));
    for (size_t k = 0; k < 2; k++) {
        const double axis[2] = {k == 0, k == 1};
        adabco_body_expand(context->body, axis, plane->work);
        ADABCO_TRY(adabco_matrix_apply(context, &hessian, dim, plane->work, plane->work + dim));
        adabco_body_reduce(context->body, plane->work + dim, metric[k]);
    }
    return ADABCO_OK;
}

/* The metric is the barrier's Hessian H plus eta Q, and the archive does not hold Q. But y lies on
 * the ellipse, so where eta Q = s I the equation (y - x)' (H + s I) (y - x) = delta^2 gives s. An
 * older factor can make s negative, and then H is scaled instead. */
AdabcoStatus plane_write_ellipse(Plane *plane, const double *x, const double *y, double delta,
                                 double round, FILE *stream) {
    double center[2], played[2], h[2][2] = {{0}};
    plane_project(plane, x, center);
    plane_project(plane, y, played);
    const double u = played[0] - center[0], v = played[1] - center[1];
    if (u == 0 && v == 0) {
        return ADABCO_OK;
    }
    if (plane->has_barrier) {
        ADABCO_TRY(barrier_metric(plane, x, h));
    }
    const double reached = h[0][0] * u * u + 2 * h[0][1] * u * v + h[1][1] * v * v;
    const double shift = fmax(0, (delta * delta - reached) / (u * u + v * v));
    const double radius = sqrt(fmax(delta * delta, reached));

    /* With the metric L L', the ellipse is radius L^-T times the unit circle. */
    const double first = sqrt(h[0][0] + shift), mixed = h[0][1] / first;
    const double second = sqrt(h[1][1] + shift - mixed * mixed);
    for (int side = 0; side <= ELLIPSE_SIDES; side++) {
        const double angle = 2 * M_PI * side / ELLIPSE_SIDES, along = radius * sin(angle) / second;
        fprintf(stream, "%.10g %.10g %.0f\n",
                center[0] + (radius * cos(angle) - mixed * along) / first, center[1] + along,
                round);
    }
    fputc('\n', stream);
    return ADABCO_OK;
}
