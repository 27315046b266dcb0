/* The arguments with which the commands that read archives choose their runs. */
#ifndef CLI_SELECTION_H
#define CLI_SELECTION_H

#include "analysis/selection/selection.h"
#include "cli/command.h"

#include <stdio.h>

/* A command's table starts with RUN_OPTION, or with all of STUDY_OPTIONS. */
enum {
    OPTION_RUN,
    OPTION_WHERE,
    OPTION_BEST,
    OPTION_NO_HOLDOUT,
    OPTION_SEPARATE,
    SELECTION_OPTIONS
};

// clang-format off
#define RUN_OPTION {"run", 0, "N...", "only run N, counted from 0; may be repeated"}
#define STUDY_OPTIONS RUN_OPTION, \
    {"where", 0, "KEY=VALUE...", "only runs with this value, or this status; may be repeated"}, \
    {"best", 0, "KEY,...", "keep the best setting of these keys for each setting of the others"}, \
    {"no-holdout", 0, NULL, "--best chooses on the same replicates that it reports"}, \
    {"separate", 0, NULL, "keep several archives apart instead of pooling their replicates"}
#define LABEL_OPTION {"label", 0, "NAME=TEXT...", "your words for a value, a key or a result; may be repeated"}
// clang-format on

/* The operands, which are one archive unless `several`, and --run. */
AdabcoStatus invocation_runs(Invocation *invocation, bool several, Selection *selection);

/* Opens the study of the operands and STUDY_OPTIONS, does some work with it, and closes it.
 * `labels` may be NULL. */
AdabcoStatus invocation_with_study(Invocation *invocation, const AdabcoWords *labels,
                                   AdabcoStatus (*work)(Invocation *invocation,
                                                        const Study *study));

/* On standard error. */
void print_notes(const Entries *notes);

/* Writes to `path`, which is none of the study's inputs, or to standard output if that is NULL. */
typedef AdabcoStatus TableWriter(AdabcoContext *context, const void *table, FILE *stream);
AdabcoStatus write_output(AdabcoContext *context, const Study *study, const char *path,
                          TableWriter *write, const void *table);

/* The place of an option's value among `names`, which end with NULL. `*choice` is left alone if the
 * option is not given. */
AdabcoStatus invocation_choice(Invocation *invocation, const Option *options, size_t option,
                               const char *const *names, size_t *choice);

/* Likewise for a number in a range such as "[0, 1)". */
AdabcoStatus invocation_number(Invocation *invocation, const Option *options, size_t option,
                               const char *range, double *number);

#endif
