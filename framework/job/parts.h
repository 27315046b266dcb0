/* Domains within a domain. Each is bound as the `domain` section of a job of its own, which has the
 * keys of its mapping and those that address it from outside, such as `parts.0.dim`. */
#ifndef JOB_PARTS_H
#define JOB_PARTS_H

#include "domains/domain.h"
#include "job/keys.h"

/* Whether a key, such as `parts.0.dim`, addresses a part of one of the table's lists of domains. */
bool parts_have_key(const AdabcoParameter *table, const char *name);

/* The job of item `index` of the list `section.name`, in the context's memory. */
AdabcoStatus parts_job(AdabcoContext *context, const AdabcoJob *job, const char *section,
                       const char *name, size_t index, AdabcoJob **part);

AdabcoStatus parts_bind(AdabcoContext *context, const AdabcoJob *job, const char *section,
                        const char *name, AdabcoDomains *field);

/* The section that a bound domain fills. */
JobSection domain_section(const AdabcoBoundDomain *domain);

#endif
