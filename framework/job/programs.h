/* The code that a stored job would run, found without loading or starting any of it. */
#ifndef JOB_PROGRAMS_H
#define JOB_PROGRAMS_H

#include <adabco/module.h>

/* In the context's memory. */
typedef struct {
    AdabcoWords *commands; /* the different values of keys named `command` */
    size_t command_count;
    AdabcoWords plugins;
} Programs;

AdabcoStatus programs_of_job(AdabcoContext *context, const char *job, Programs *programs);

/* Whether word `index` of a command, whose path is given, is the user's own program or script.
 * Other files that a command names may be its outputs, which change. */
bool word_is_script(const AdabcoWords *command, size_t index, const char *path);

/* The paths that the commands' words would be, or just those of their scripts. */
AdabcoStatus programs_files(AdabcoContext *context, const Programs *programs, bool scripts_only,
                            AdabcoWords *paths);

#endif
