/* The files that a job reads, its plugins and its programs' scripts, as entries from path to hash.
 * The header's `inputs` holds them as JSON. */
#ifndef ARCHIVE_INPUTS_H
#define ARCHIVE_INPUTS_H

#include "job/entries.h"

#include <adabco/module.h>

/* Adds the files that are not there yet, with their present hashes. */
AdabcoStatus inputs_add(AdabcoContext *context, const AdabcoWords *paths, Entries *inputs);

AdabcoStatus inputs_write(AdabcoContext *context, const Entries *inputs, const char **text);
AdabcoStatus inputs_read(AdabcoContext *context, const char *text, Entries *inputs);

/* Whether the path leads to a regular file with that hash. */
bool input_matches(const char *path, const char *hash);

/* Refuses an input that is missing or has changed. */
AdabcoStatus inputs_check(AdabcoContext *context, const char *text);
AdabcoStatus inputs_check_entries(AdabcoContext *context, const Entries *inputs);

/* Those of the inputs that a run's job names. */
AdabcoStatus inputs_of_run(AdabcoContext *context, const Entries *inputs, const char *job,
                           Entries *used);

/* The path of the first input whose contents are not among the others, or NULL. */
const char *inputs_missing(const Entries *inputs, const Entries *others);

#endif
