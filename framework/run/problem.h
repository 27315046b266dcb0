/* The modules that one run's job names, built in the order in which they depend on each other. */
#ifndef RUN_PROBLEM_H
#define RUN_PROBLEM_H

#include "domains/barrier.h"
#include "domains/domain.h"
#include "job/settings.h"

/* Keeps the latest body, so that the runs of a sweep that share a domain build it once. Start it
 * zeroed. It serves one problem at a time, and one group. */
typedef struct {
    struct BuiltBody *latest;
} BodyCache;

void body_cache_clear(BodyCache *cache);

enum { SECTION_MODULES = SETTINGS_SECTIONS, SECTION_COUNT = SECTION_MODULES + KIND_COUNT };

/* Points into itself, so it must not be moved. */
typedef struct {
    AdabcoContext context;
    AdabcoJob *job;
    Settings settings;
    LossSettings loss_settings;
    const char *loss_read; /* what the loss read from a file, or NULL */
    AdabcoDomainSize size;

    const AdabcoModule *modules[KIND_COUNT]; /* NULL for one that is not in use */
    void *states[KIND_COUNT];
    JobSection sections[SECTION_COUNT];

    Barrier barrier;
    AdabcoLossTraits loss_traits; /* before scale, offset and noise */

    BodyCache *cache, own_cache;
    bool clears_cache; /* the body's code may be in a plugin that goes with the job */
} Problem;

/* The cheap part: binds the settings, domain, algorithm and, if `with_loss`, the loss; reads the
 * loss's data; and measures the domain. Messages go to problem->context. Call problem_close
 * whatever the outcome. `cache` may be NULL. */
AdabcoStatus problem_open(Problem *problem, AdabcoJob *job, AdabcoGroup *group, BodyCache *cache,
                          bool with_loss);

/* The body first; then either of the others. */
AdabcoStatus problem_build_body(Problem *problem);
AdabcoStatus problem_build_barrier(Problem *problem);
AdabcoStatus problem_build_loss(Problem *problem);

/* Instead of building the barrier: checks its keys only. */
AdabcoStatus problem_bind_barrier(Problem *problem);

/* The sections that have been bound, for job_resolved_text, and their number. */
size_t problem_sections(const Problem *problem, JobSection sections[SECTION_COUNT]);

void problem_close(Problem *problem);

#endif
