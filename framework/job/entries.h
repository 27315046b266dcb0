/* A stored job as a flat list of keys and texts. Unlike an AdabcoJob, it loads no plugins. */
#ifndef JOB_ENTRIES_H
#define JOB_ENTRIES_H

#include "core/context.h"
#include "job/value.h"

typedef struct {
    const char *name;  /* such as "domain.dim" */
    const char *value; /* a list reads "[1, 2]" */
} Entry;

/* Start it zeroed. */
typedef struct {
    Entry *items;
    size_t count, capacity;
} Entries;

/* Adds an entry or replaces its value, without copying the texts. */
AdabcoStatus entries_put(AdabcoContext *context, Entries *entries, const char *name,
                         const char *value);

/* Puts a key or, for a section, each of its keys. The texts are copied to the context. */
AdabcoStatus entries_put_tree(AdabcoContext *context, Entries *entries, const char *name,
                              const Value *value);

AdabcoStatus stored_job_parse(AdabcoContext *context, const char *yaml, Value *root);

/* Puts the keys of a job, but for its sweep. */
AdabcoStatus entries_read(AdabcoContext *context, const char *yaml, Entries *entries);

/* As "domain.kind=ball, rounds=100". NULL without memory. */
const char *entries_text(AdabcoContext *context, const Entry *items, size_t count);

/* NULL if there is no such key. */
const char *entries_find(const Entries *entries, const char *name);

/* The first name with this value, or NULL. */
const char *entries_find_value(const Entries *entries, const char *value);

/* Whether `name` is `section` or a key in it. */
bool key_is_within(const char *name, const char *section);

/* Whether the key says how runs are counted, placed or recorded, and so is no part of a result. */
bool key_is_bookkeeping(const char *name);

/* The number that a value spells, else NaN. */
double text_number(const char *text);

/* Equal as texts or as numbers. */
bool texts_agree(const char *first, const char *second);

/* The same for trees. Words agree whatever their directory, which may have been moved. */
bool values_agree(const Value *first, const Value *second);

/* The first key of a stored run, bookkeeping aside, that has another value in the run as it is
 * built now; else NULL. Fractions may differ by a relative `tolerance`, and then lists are not
 * compared. In an `older` run, a key that no longer exists is passed over. */
const Entry *entries_difference(const Entries *stored, const Entries *current, double tolerance,
                                bool older);

#endif
