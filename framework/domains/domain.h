/* A domain module turns the `domain` section of a job into a body. */
#ifndef DOMAINS_DOMAIN_H
#define DOMAINS_DOMAIN_H

#include <adabco/plugin.h>

/* Known before the body is built, for estimates of memory and time. */
typedef struct {
    size_t dim;
    size_t facets;    /* of a polytope */
    double entries;   /* stored numbers of its rows */
    bool dense;       /* barriers on it have no structured Hessian */
    const char *read; /* one line on what was read from a file, or NULL */
} DomainSize;

typedef struct Domain {
    AdabcoModule module;

    /* Checks the parameters and sizes, reading no more than it must. `default_dim`, unless 0,
     * stands in for a missing `dim`. */
    AdabcoStatus (*measure)(AdabcoContext *context, void *state, size_t default_dim,
                            DomainSize *size);

    /* Called after `measure`, with context->body == body. The context lives as long as the body,
     * which may serve many runs: nothing that it caches may change a later answer. */
    AdabcoStatus (*create)(AdabcoContext *context, void *state, AdabcoBody *body);
} Domain;

/* Ends with NULL. */
extern const Domain *const builtin_domains[];

#endif
