/* The revisions of the rules that a run follows, as a JSON object such as {"loss": 1}. A rule that
 * is not named has revision 0, as have all rules of release 0.1, which recorded none. */
#ifndef ARCHIVE_REVISIONS_H
#define ARCHIVE_REVISIONS_H

#include <adabco/context.h>

/* Holds its text, since the shapes of runs are sent between ranks. */
typedef struct {
    char text[320];
} Revisions;

void revisions_add(Revisions *revisions, const char *rule, unsigned revision);

/* False if the text is no such object. */
bool revisions_parse(const char *text, Revisions *revisions);

uint64_t revision_of(const Revisions *revisions, const char *rule);

/* Refuses two runs that follow different rules, with a message that starts "the rule has changed".
 */
AdabcoStatus revisions_check(AdabcoContext *context, const Revisions *first,
                             const Revisions *second);

#endif
