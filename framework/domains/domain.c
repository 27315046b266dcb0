#include "domains/domain.h"

#include "core/context.h"
#include "domains/derived/derived.h"
#include "domains/keys.h"
#include "linalg/hull.h"

#include <string.h>

/* A normal this close to the others' span is taken to depend on them. */
static const double DEPENDENT = 1e-10;

AdabcoStatus domain_allocate(AdabcoContext *context, const AdabcoDomain *type,
                             AdabcoBoundDomain **domain) {
    *domain = adabco_allocate(context, 1, sizeof **domain);
    void *state = context_module_state(context, &type->module);
    ADABCO_TRY(adabco_allocated(context));
    **domain = (AdabcoBoundDomain){.type = type, .state = state};
    return ADABCO_OK;
}

AdabcoStatus domain_locate(AdabcoContext *context, const char *place, AdabcoStatus status) {
    if (status != ADABCO_OK && place) {
        adabco_set_message(context, "in %s: %s", place, context->error.message);
    }
    return status;
}

AdabcoStatus adabco_domain_measure(AdabcoContext *context, AdabcoBoundDomain *domain,
                                   size_t default_dim, AdabcoDomainSize *size) {
    const AdabcoModule *module = &domain->type->module;
    if (domain->unmeasured) {
        if (module->destroy) {
            module->destroy(domain->state);
        }
        memcpy(domain->state, domain->unmeasured, module->state_size);
    } else {
        domain->unmeasured = adabco_allocate(context, 1, module->state_size);
        ADABCO_TRY(adabco_allocated(context));
        memcpy(domain->unmeasured, domain->state, module->state_size);
    }
    *size = (AdabcoDomainSize){0};
    AdabcoStatus status = domain->type->measure(context, domain->state, default_dim, size);
    if (status == ADABCO_OK && (size->dim == 0 || size->dim > MAX_DIM)) {
        status =
            adabco_reject(context, "domain.kind: the %s has %zu coordinates, and needs 1 to %d",
                          module->name, size->dim, MAX_DIM);
    }
    domain->size = *size;
    return domain_locate(context, domain->place, status);
}

AdabcoStatus adabco_body_set_equalities(AdabcoContext *context, AdabcoBody *body, size_t count,
                                        const double *normals) {
    double *copy = adabco_doubles(context, count * body->dim);
    ADABCO_TRY(adabco_allocated(context));
    memcpy(copy, normals, count * body->dim * sizeof *copy);
    ADABCO_TRY(hull_create(context, body->dim, count, copy, DEPENDENT, &body->hull));
    adabco_release(context, copy);
    return ADABCO_OK;
}

static AdabcoStatus create(AdabcoContext *context, const AdabcoBoundDomain *domain, Body *whole) {
    static const AdabcoBodyOperations none = {0};
    const char *name = domain->type->module.name;
    AdabcoBody *body = &whole->body;
    *body = (AdabcoBody){.kind = name, .dim = domain->size.dim, .details = domain->state};
    ADABCO_TRY(domain->type->create(context, domain->state, body));
    body->kind = body->kind ? body->kind : name;
    body->operations = body->operations ? body->operations : &none;
    body->intrinsic_dim = body->dim - hull_codimension(body->hull);
    if (!body->center) {
        return adabco_reject(context, "domain.kind: the %s gives no interior point as its `center`",
                             name);
    }
    if (body->intrinsic_dim == 0) {
        return adabco_reject(context, "domain: the equalities of the %s leave a single point",
                             name);
    }
    return derived_create(context, whole);
}

AdabcoStatus adabco_domain_build(AdabcoContext *context, AdabcoBoundDomain *domain,
                                 const AdabcoBody **body) {
    Body *whole = adabco_allocate(context, 1, sizeof *whole);
    ADABCO_TRY(adabco_allocated(context));
    *body = &whole->body;
    const AdabcoBody *previous = adabco_body_select(context, *body);
    const AdabcoStatus status = create(context, domain, whole);
    adabco_body_select(context, previous);
    return domain_locate(context, domain->place, status);
}
