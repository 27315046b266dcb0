/* Conditions KEY=VALUE on configurations. Several for one key are alternatives. */
#ifndef ANALYSIS_CONDITIONS_H
#define ANALYSIS_CONDITIONS_H

#include "analysis/study.h"

typedef struct {
    const char *option; /* that gave them, for messages */
    size_t count;
    Entry *items;
} Conditions;

/* A word without = is a value of `default_key`, unless that is NULL. */
AdabcoStatus conditions_read(AdabcoContext *context, const char *option, const AdabcoWords *words,
                             const char *default_key, Conditions *conditions);

/* Moves the conditions on one key into `taken`. */
AdabcoStatus conditions_take(AdabcoContext *context, Conditions *conditions, const char *key,
                             Conditions *taken);

/* Which configurations meet the conditions. A value is the job's own, or what a table prints for
 * it. A condition does not bind a kind that has no such key, and one that nothing meets is refused.
 */
AdabcoStatus conditions_test(AdabcoContext *context, const Conditions *conditions,
                             const Study *study, bool **met);

#endif
