#include "job/barriers.h"

#include "core/context.h"
#include "domains/sum_barrier.h"
#include "job/keys.h"

#include <string.h>

typedef struct {
    const char *kind;
    const Registry *registry;
    const AdabcoJob *keys; /* a job whose keys of the barrier are all optional */
    JobSection section;    /* the parameter tables that were met */
} Request;

static AdabcoStatus bind_single(AdabcoContext *context, Request *request, const AdabcoBody *body,
                                Barrier *barrier) {
    ADABCO_TRY(
        registry_find_barrier(context, request->registry, request->kind, body, &barrier->type));
    const AdabcoModule *module = &barrier->type->module;
    barrier->state = context_module_state(context, module);
    void *values = adabco_allocate(context, 1, module->state_size);
    ADABCO_TRY(adabco_allocated(context));
    const AdabcoParameter *first = request->section.tables[0].parameters;
    if (module->parameters && module->parameters != first) {
        request->section.tables[first != NULL].parameters = module->parameters;
        request->section.tables[first != NULL].values = values;
    }
    const JobSection own = {"barrier", module->name, {{module->parameters, barrier->state}}};
    return job_bind(context, request->keys, &own);
}

static AdabcoStatus bind_any(AdabcoContext *context, Request *request, const AdabcoBody *body,
                             Barrier *barrier) {
    /* A sum of entropic or universal barriers is not that of the intersection. */
    const bool own =
        body->intersects || registry_domain_barrier(request->registry, request->kind, body);
    if (body->part_count == 0 || (own && strcmp(request->kind, "log") != 0)) {
        return bind_single(context, request, body, barrier);
    }
    SumBarrier *sum = NULL;
    ADABCO_TRY(sum_barrier_allocate(context, body, &sum));
    for (size_t k = 0; k < body->part_count; k++) {
        ADABCO_TRY(bind_any(context, request, body->parts[k].body, &sum->parts[k]));
    }
    sum_barrier_describe(sum, context_format(context, "%s", request->kind));
    barrier->type = &sum->type;
    barrier->state = sum;
    return adabco_allocated(context);
}

/* For the kind NULL, the job's barrier and keys. */
static AdabcoStatus bind(AdabcoContext *context, Request *request, Barrier *barrier) {
    const AdabcoJob *job = context->job;
    AdabcoJob *keys = NULL;
    ADABCO_TRY(job_blank(context, job, &keys));
    for (size_t i = 0; !request->kind && i < job->given.count; i++) {
        Key key = job->given.keys[i];
        key.optional = true;
        keys->given.keys[keys->given.count++] = key;
    }
    if (!request->kind) {
        ADABCO_TRY(job_kind(context, job, "barrier", "log", &request->kind));
    }
    request->keys = keys;
    request->registry = job->plugins->registry;
    ADABCO_TRY(bind_any(context, request, context->body, barrier));
    adabco_release(context, keys);
    return ADABCO_OK;
}

AdabcoStatus job_bind_barrier(AdabcoContext *context, Barrier *barrier, JobSection *section) {
    Request request = {0};
    ADABCO_TRY(bind(context, &request, barrier));
    const AdabcoModule *module = &barrier->type->module;
    *section = request.section;
    section->name = "barrier";
    section->kind = module->name;
    if (module->parameters) { /* a single barrier, which may write derived values back */
        section->tables[0].values = barrier->state;
    }
    return job_bind(context, context->job, section);
}

AdabcoStatus adabco_barrier_create(AdabcoContext *context, const AdabcoBody *body, const char *kind,
                                   AdabcoBoundBarrier **barrier) {
    Barrier *made = *barrier = adabco_allocate(context, 1, sizeof *made);
    ADABCO_TRY(adabco_allocated(context));
    const AdabcoBody *previous = adabco_body_select(context, body);
    AdabcoStatus status = bind(context, &(Request){.kind = kind}, made);
    if (status == ADABCO_OK) {
        status = barrier_create(context, made->type, made->state, made);
    }
    adabco_body_select(context, previous);
    return status;
}
