/* Work that may be cut off at any moment, because a child process does it. */
#ifndef CAMPAIGN_TIMED_CHILD_H
#define CAMPAIGN_TIMED_CHILD_H

#include <adabco/context.h>
#include <stdio.h>

/* It must call no MPI. Only its status, its message and what it writes to `out` have an effect. */
typedef AdabcoStatus ChildWork(AdabcoContext *context, void *argument, FILE *out);

/* Gives what the work had flushed when it ended, or by `deadline` on clock_seconds. Being cut off
 * is no failure. The bytes are in the context's memory. */
AdabcoStatus timed_child(AdabcoContext *context, ChildWork *work, void *argument, double deadline,
                         char **bytes, size_t *size);

#endif
