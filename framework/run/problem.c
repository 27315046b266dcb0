#include "run/problem.h"

#include "core/context.h"
#include "core/group.h"
#include "job/barriers.h"

#include <string.h>

enum { DEFAULT_ROUNDS = 10000 };

/* A domain, measured and perhaps built, in memory of its own. */
typedef struct BuiltBody {
    AdabcoContext context;
    const char *key; /* what it was made from */
    AdabcoBoundDomain *domain;
    const AdabcoBody *body; /* NULL until it is built */
} BuiltBody;

void body_cache_clear(BodyCache *cache) {
    BuiltBody *latest = cache->latest;
    if (latest) {
        AdabcoContext context = latest->context; /* it holds the memory that holds it */
        context_close(&context);
    }
    cache->latest = NULL;
}

static AdabcoStatus find_module(Problem *problem, ModuleKind kind, const char *fallback,
                                const AdabcoModule **module) {
    AdabcoContext *context = &problem->context;
    Registry *registry = NULL;
    const char *name = NULL;
    ADABCO_TRY(job_registry(context, problem->job, &registry));
    ADABCO_TRY(job_kind(context, problem->job, module_kind_names[kind], fallback, &name));
    return registry_find(context, registry, kind, name, module);
}

static JobSection *describe(Problem *problem, ModuleKind kind, const AdabcoModule *module,
                            void *state) {
    JobSection *section = &problem->sections[SECTION_MODULES + kind];
    *section = (JobSection){.name = module_kind_names[kind],
                            .kind = module->name,
                            .tables = {{module->parameters, state}}};
    if (kind == KIND_LOSS) {
        section->tables[1].parameters = loss_parameters;
        section->tables[1].values = &problem->loss_settings;
    }
    problem->modules[kind] = module;
    problem->states[kind] = state;
    return section;
}

static AdabcoStatus bind_module(Problem *problem, ModuleKind kind, const char *fallback) {
    const AdabcoModule *module = NULL;
    ADABCO_TRY(find_module(problem, kind, fallback, &module));
    void *state = context_module_state(&problem->context, module);
    ADABCO_TRY(adabco_allocated(&problem->context));
    return job_bind(&problem->context, problem->job, describe(problem, kind, module, state));
}

static AdabcoStatus measure_domain(Problem *problem, BuiltBody *built, const AdabcoModule *module,
                                   const char *key, size_t default_dim) {
    AdabcoContext *context = &built->context;
    const char *own_key = context_format(context, "%s", key);
    ADABCO_TRY(domain_allocate(context, (const AdabcoDomain *)module, &built->domain));
    ADABCO_TRY(job_bind(context, problem->job,
                        describe(problem, KIND_DOMAIN, module, built->domain->state)));
    context->job = problem->job;
    ADABCO_TRY(adabco_domain_measure(context, built->domain, default_dim, &problem->size));
    built->key = own_key;
    return ADABCO_OK;
}

static AdabcoStatus open_domain(Problem *problem, const AdabcoLossHints *hints) {
    AdabcoContext *context = &problem->context;
    const AdabcoModule *module = NULL;
    const char *text = NULL;
    ADABCO_TRY(find_module(problem, KIND_DOMAIN, hints->domain ? hints->domain : "box", &module));
    ADABCO_TRY(job_section_text(context, problem->job, "domain", &text));
    const char *key = context_format(context, "%s %zu %d %s", module->name, (size_t)hints->dim,
                                     context->ranks, text);
    ADABCO_TRY(adabco_allocated(context));
    problem->clears_cache = job_unloads_plugins(problem->job);
    BuiltBody *built = problem->cache->latest;
    if (!built || !built->key || strcmp(built->key, key) != 0) {
        body_cache_clear(problem->cache);
        AdabcoContext own = context_open(context->group);
        built = adabco_allocate(&own, 1, sizeof *built);
        ADABCO_TRY(context_report(&own, adabco_allocated(&own), &context->error));
        *built = (BuiltBody){.context = own};
        problem->cache->latest = built;
        const AdabcoStatus status = measure_domain(problem, built, module, key, hints->dim);
        ADABCO_TRY(context_report(&built->context, status, &context->error));
    }
    describe(problem, KIND_DOMAIN, module, built->domain->state);
    problem->size = built->domain->size;
    return ADABCO_OK;
}

static AdabcoStatus open_loss(Problem *problem, AdabcoLossHints *hints) {
    ADABCO_TRY(bind_module(problem, KIND_LOSS, "quadratic"));
    const AdabcoLoss *loss = (const AdabcoLoss *)problem->modules[KIND_LOSS];
    return loss->open ? loss->open(&problem->context, problem->states[KIND_LOSS], hints)
                      : ADABCO_OK;
}

AdabcoStatus problem_open(Problem *problem, AdabcoJob *job, AdabcoGroup *group, BodyCache *cache,
                          bool with_loss) {
    *problem = (Problem){.context = context_open(group), .job = job};
    problem->cache = cache ? cache : &problem->own_cache;
    AdabcoContext *context = &problem->context;
    if (group && group->unlike.message[0]) {
        return adabco_reject(context, "%s", group->unlike.message);
    }
    context->job = job;
    context->data_cache = job_data_cache(job);
    Settings *settings = &problem->settings;
    settings_sections(settings, problem->sections);
    for (size_t k = 0; k < SETTINGS_SECTIONS; k++) {
        ADABCO_TRY(job_bind(context, job, &problem->sections[k]));
    }
    context->seed = settings->seed;
    context->replicate = (uint32_t)settings->replicate;

    const AdabcoModule *barrier = NULL; /* a misspelt name should not wait for the body */
    ADABCO_TRY(find_module(problem, KIND_BARRIER, "log", &barrier));
    ADABCO_TRY(bind_module(problem, KIND_ALGORITHM, "adabco-auto"));
    AdabcoLossHints hints = {0};
    if (with_loss) {
        ADABCO_TRY(open_loss(problem, &hints));
    }
    problem->loss_read = hints.read;
    if (settings->rounds == 0) {
        settings->rounds = hints.rounds ? hints.rounds : DEFAULT_ROUNDS;
    }
    context->rounds = settings->rounds;
    return open_domain(problem, &hints);
}

AdabcoStatus problem_build_body(Problem *problem) {
    BuiltBody *built = problem->cache->latest;
    if (!built->body) {
        built->context.job = problem->job; /* the body may outlive it */
        const AdabcoStatus status =
            adabco_domain_build(&built->context, built->domain, &built->body);
        built->context.job = NULL;
        if (status != ADABCO_OK) {
            built->key = NULL;
            return context_report(&built->context, status, &problem->context.error);
        }
    }
    problem->context.body = built->body;
    return ADABCO_OK;
}

AdabcoStatus problem_bind_barrier(Problem *problem) {
    Barrier *barrier = &problem->barrier;
    ADABCO_TRY(job_bind_barrier(&problem->context, barrier,
                                &problem->sections[SECTION_MODULES + KIND_BARRIER]));
    problem->modules[KIND_BARRIER] = &barrier->type->module;
    problem->states[KIND_BARRIER] = barrier->state;
    return ADABCO_OK;
}

AdabcoStatus problem_build_barrier(Problem *problem) {
    Barrier *barrier = &problem->barrier;
    ADABCO_TRY(problem_bind_barrier(problem));
    return barrier_create(&problem->context, barrier->type, barrier->state, barrier);
}

AdabcoStatus problem_build_loss(Problem *problem) {
    const AdabcoLoss *loss = (const AdabcoLoss *)problem->modules[KIND_LOSS];
    return loss->create(&problem->context, problem->states[KIND_LOSS], &problem->loss_traits);
}

size_t problem_sections(const Problem *problem, JobSection sections[SECTION_COUNT]) {
    size_t count = 0;
    for (size_t k = 0; k < SECTION_COUNT; k++) {
        if (k < SECTION_MODULES || problem->modules[k - SECTION_MODULES]) {
            sections[count++] = problem->sections[k];
        }
    }
    return count;
}

void problem_close(Problem *problem) {
    context_close(&problem->context);
    body_cache_clear(&problem->own_cache);
    if (problem->clears_cache) {
        body_cache_clear(problem->cache);
    }
}
