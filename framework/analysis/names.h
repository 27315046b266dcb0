/* Entries that serve as ordered sets of names, such as keys or notes. */
#ifndef ANALYSIS_NAMES_H
#define ANALYSIS_NAMES_H

#include "job/entries.h"

#include <adabco/module.h>

AdabcoStatus entries_add(AdabcoContext *context, Entries *entries, const char *name);
AdabcoStatus entries_add_all(AdabcoContext *context, Entries *entries, const Entries *others);

/* Adds the names of lists such as "a,b". */
AdabcoStatus entries_add_lists(AdabcoContext *context, Entries *entries, const AdabcoWords *lists);

/* Adds the text of a printf format. */
#define entries_note(context, entries, ...)                                                        \
    entries_add(context, entries, context_format(context, __VA_ARGS__))

/* Whether the key chooses a module, as "loss.kind" does. */
bool key_is_kind(const char *name);

bool keys_share_section(const char *first, const char *second);

#endif
