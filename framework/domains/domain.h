/* The framework's side of a domain module. */
#ifndef DOMAINS_DOMAIN_H
#define DOMAINS_DOMAIN_H

#include <adabco/plugin.h>

struct AdabcoBoundDomain {
    const AdabcoDomain *type;
    void *state;
    void *unmeasured;  /* a copy of the state, from which each measurement starts */
    const char *place; /* such as "domain.parts.0", for messages; NULL for a job's own domain */
    AdabcoDomainSize size;
};

/* Leaves the state zeroed, for the caller to bind. */
AdabcoStatus domain_allocate(AdabcoContext *context, const AdabcoDomain *type,
                             AdabcoBoundDomain **domain);

/* Puts the domain's place before the message of a failure. */
AdabcoStatus domain_locate(AdabcoContext *context, const char *place, AdabcoStatus status);

/* Ends with NULL. */
extern const AdabcoDomain *const builtin_domains[];

#endif
