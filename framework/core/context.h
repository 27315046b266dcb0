/* The framework's side of a context: its life, and scratch memory. */
#ifndef CORE_CONTEXT_H
#define CORE_CONTEXT_H

#include <adabco/module.h>

/* `group` may be NULL. */
AdabcoContext context_open(AdabcoGroup *group);

/* Frees all of its memory. */
void context_close(AdabcoContext *context);

/* A zeroed state, which context_close passes to the module's `destroy`, the newest first, before it
 * frees anything. NULL without memory. */
void *context_module_state(AdabcoContext *context, const AdabcoModule *module);

/* Lets the system have the pages of a large allocation whose contents no longer matter, until it
 * is next written. */
void context_discard(void *memory);

/* The same run with memory of its own, for a computation's temporaries. context_finish frees them
 * and hands the status, with its message, to the parent. */
AdabcoContext context_scratch(const AdabcoContext *parent);
AdabcoStatus context_finish(AdabcoContext *scratch, AdabcoContext *parent, AdabcoStatus status);

/* Copies the message to a caller's error, which may be NULL, unless the status is success. */
AdabcoStatus context_report(const AdabcoContext *context, AdabcoStatus status, AdabcoError *error);

/* Text in the context's memory; NULL without memory. */
char *context_format(AdabcoContext *context, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The bytes that this rank may use: its share of the machine, within any limit on the process. */
double context_memory_limit(const AdabcoContext *context);

#endif
