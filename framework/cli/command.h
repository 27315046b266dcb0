/* What the commands share: their arguments, and how they end. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "job/job.h"

#include <adabco/campaign.h>

enum { EXIT_DONE = 0, EXIT_FAILED = 1, EXIT_BAD_INPUT = 2, EXIT_RESUMABLE = 75 };

typedef struct {
    const char *name; /* as in --name; NULL ends a table */
    char letter;      /* as in -o, or 0 */
    const char
        *placeholder; /* NULL for an option without a value; ends in ... if it may be repeated */
    const char *help;
} Option;

typedef struct {
    AdabcoContext context; /* on all ranks; holds the message of a failure */
    AdabcoLaunch launch;
    const char *command_line;
    AdabcoWords operands;
    const AdabcoWords *options; /* for each of the command's options, the values given */
    bool resumable;             /* set by a command that stopped early */
} Invocation;

typedef struct {
    const char *name, *operands, *summary;
    const Option *options;

    /* Under a launcher, a command that uses ranks runs on all of them, and prints on rank 0 only.
     * Any other runs on rank 0 alone. Without a launcher MPI is not started, and the context has
     * no group. The message of a failure is printed for it, by rank 0, unless it is empty. */
    bool uses_ranks;
    AdabcoStatus (*run)(Invocation *invocation);
} Command;

/* Sorts the words after the command's name into options and operands, and notes a --help. */
AdabcoStatus invocation_parse(Invocation *invocation, const Command *command, char *const *words,
                              bool *wants_help);

/* The value of an option ("" if it takes none), or NULL if it was not given. */
const char *invocation_option(const Invocation *invocation, size_t option);

/* What the operands from number `first` on, and the option number `plugin_option`, say of a job. */
AdabcoStatus invocation_edit(Invocation *invocation, size_t first, size_t plugin_option,
                             JobEdit *edit);

/* The job of operands [JOB.yaml] [KEY=VALUE ...], with the plugins of option number `plugin_option`
 * added. Collective. The caller destroys it, whatever the outcome. */
AdabcoStatus invocation_job(Invocation *invocation, size_t plugin_option, AdabcoJob **job);

/* Does some work with that job, then destroys it. */
AdabcoStatus invocation_with_job(Invocation *invocation, size_t plugin_option,
                                 AdabcoStatus (*work)(Invocation *invocation, AdabcoJob *job));

#define TRUST_OPTION                                                                               \
    { "trust", 0, NULL, "run the programs and plugins of an archive from elsewhere" }

#define PLUGIN_OPTION                                                                              \
    { "plugin", 0, "FILE...", "load domains, barriers, losses and algorithms from a plugin" }

#endif
