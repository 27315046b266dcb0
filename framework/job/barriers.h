/* Finding a body's barrier by name, and binding its keys. */
#ifndef JOB_BARRIERS_H
#define JOB_BARRIERS_H

#include "domains/barrier.h"
#include "job/job.h"

/* Sets the `type` and `state` of the barrier that context->job names, on context->body, and
 * describes its section. On a body with parts, a key is for those parts' barriers that have it. */
AdabcoStatus job_bind_barrier(AdabcoContext *context, Barrier *barrier, JobSection *section);

#endif
