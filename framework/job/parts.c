#include "job/parts.h"

#include "core/context.h"

#include <stdlib.h>
#include <string.h>

/* With more levels, the stored job would be nested too deeply to be read again. */
enum { MOST_LEVELS = 5, MOST_PARTS = 10000 };

/* For the key "LIST.INDEX.rest", gives the index and returns the rest. Otherwise NULL. */
static const char *within_part(const char *key, const char *list, size_t *index) {
    const size_t length = strlen(list);
    if (strncmp(key, list, length) != 0 || key[length] != '.') {
        return NULL;
    }
    const char *digits = key + length + 1, *end = digits + strspn(digits, "0123456789");
    *index = strtoul(digits, NULL, 10);
    return end > digits && end[0] == '.' && end[1] ? end + 1 : NULL;
}

bool parts_have_key(const AdabcoParameter *table, const char *name) {
    for (; table && table->name; table++) {
        if (table->type == ADABCO_DOMAINS && within_part(name, table->name, &(size_t){0})) {
            return true;
        }
    }
    return false;
}

/* A part may be just its kind, as in `parts: [ball, box]`. */
static AdabcoStatus put_mapping(AdabcoContext *context, const Value *value, AdabcoJob *job) {
    if (value->type == VALUE_LIST) {
        return value_reject(context, value,
                            "a domain must be a mapping, such as {kind: ball, dim: 3}, not a list");
    }
    if (value->type != VALUE_MAP) {
        return keys_put(context, &job->given,
                        (Key){.section = "domain", .name = "kind", .value = *value});
    }
    for (const Value *item = value->items; item < value->items + value->count; item++) {
        if (keys_find(&job->given, "domain", item->key)) {
            return value_reject(context, item, "duplicate key '%.80s'", item->key);
        }
        ADABCO_TRY(keys_put(context, &job->given,
                            (Key){.section = "domain", .name = item->key, .value = *item}));
    }
    return ADABCO_OK;
}

AdabcoStatus parts_job(AdabcoContext *context, const AdabcoJob *job, const char *section,
                       const char *name, size_t index, AdabcoJob **part) {
    const Value *list = job_value(job, section, name);
    ADABCO_TRY(job_blank(context, job, part));
    (*part)->level = job->level + 1;
    ADABCO_TRY(put_mapping(context, &list->items[index], *part));
    for (size_t i = 0; i < job->given.count; i++) {
        Key key = job->given.keys[i];
        size_t addressed = 0;
        const char *rest =
            strcmp(key.section, section) == 0 ? within_part(key.name, name, &addressed) : NULL;
        if (rest && addressed >= list->count) {
            return value_reject(context, &key.value,
                                "%s.%.80s: the parts are numbered from 0 to %zu", section, key.name,
                                list->count - 1);
        }
        if (rest && addressed == index) {
            key.section = "domain";
            key.name = rest;
            ADABCO_TRY(keys_put(context, &(*part)->given, key));
        }
    }
    return ADABCO_OK;
}

JobSection domain_section(const AdabcoBoundDomain *domain) {
    const AdabcoModule *module = &domain->type->module;
    return (JobSection){"domain", module->name, {{module->parameters, domain->state}}};
}

static AdabcoStatus bind_domain(AdabcoContext *context, const AdabcoJob *job,
                                AdabcoBoundDomain **domain) {
    const char *kind = NULL;
    const AdabcoModule *module = NULL;
    ADABCO_TRY(job_kind(context, job, "domain", "box", &kind));
    ADABCO_TRY(registry_find(context, job->plugins->registry, KIND_DOMAIN, kind, &module));
    ADABCO_TRY(domain_allocate(context, (const AdabcoDomain *)module, domain));
    const JobSection section = domain_section(*domain);
    return job_bind(context, job, &section);
}

AdabcoStatus parts_bind(AdabcoContext *context, const AdabcoJob *job, const char *section,
                        const char *name, AdabcoDomains *field) {
    const Value *list = job_value(job, section, name);
    if (list->type != VALUE_LIST || list->count == 0) {
        return value_reject(context, list,
                            "%s.%s must be a list of domains, such as [{kind: simplex, dim: 3}, "
                            "{kind: ball, dim: 3}]",
                            section, name);
    }
    if (list->count > MOST_PARTS || job->level == MOST_LEVELS) {
        return value_reject(context, list,
                            "%s.%s: the limits are %d parts in a list and %d levels of parts",
                            section, name, MOST_PARTS, MOST_LEVELS);
    }
    AdabcoBoundDomain **items = adabco_allocate(context, list->count, sizeof(AdabcoBoundDomain *));
    *field = (AdabcoDomains){list->count, items};
    for (size_t k = 0; k < list->count; k++) {
        const char *place = context_format(context, "%s.%s.%zu", section, name, k);
        AdabcoJob *part = NULL;
        ADABCO_TRY(parts_job(context, job, section, name, k, &part));
        ADABCO_TRY(domain_locate(context, place, bind_domain(context, part, &items[k])));
        items[k]->place = place;
        adabco_release(context, part);
    }
    return ADABCO_OK;
}

AdabcoStatus adabco_body_create(AdabcoContext *context, const char *yaml, const AdabcoBody **body) {
    static const Source source = {.name = "adabco_body_create", .directory = "."};
    AdabcoJob *job = NULL;
    AdabcoBoundDomain *domain = NULL;
    AdabcoDomainSize size;
    Value root;
    ADABCO_TRY(job_blank(context, context->job, &job));
    ADABCO_TRY(value_parse(context, yaml, strlen(yaml), &source, &root));
    ADABCO_TRY(put_mapping(context, &root, job));
    ADABCO_TRY(bind_domain(context, job, &domain));
    adabco_release(context, job);
    ADABCO_TRY(adabco_domain_measure(context, domain, 0, &size));
    return adabco_domain_build(context, domain, body);
}
