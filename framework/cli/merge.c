#include "archive/merge.h"
#include "archive/layout.h"
#include "cli/command.h"
#include "cli/inspect.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

enum { OPTION_OUTPUT, OPTION_FORCE };

static const Option options[] = {{"output", 'o', "OUT.h5", "the archive to write"},
                                 {"force", 0, NULL, "replace the archive if it exists"},
                                 {0}};

static AdabcoStatus merge(Invocation *invocation) {
    AdabcoContext *context = &invocation->context;
    const char *path = invocation_option(invocation, OPTION_OUTPUT);
    if (!path || invocation->operands.count == 0) {
        return adabco_reject(
            context, "merge takes shards and an output, as in: adabco merge A.h5 B.h5 -o OUT.h5");
    }
    archive_start_library();
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on file size is reported as a full disk is */
    const bool force = invocation_option(invocation, OPTION_FORCE) != NULL;
    MergedRuns merged;
    ADABCO_TRY(archive_merge(context, &invocation->operands, path, force, invocation->command_line,
                             &merged));
    /* No shard knows how many there are, so only the user can miss the first or the last. */
    const uint64_t configurations = merged.runs / merged.replicates;
    printf("Merged replicates %" PRIu64 " to %" PRIu64 " of %" PRIu64 " configuration%s.\n",
           merged.first_replicate, merged.first_replicate + merged.replicates - 1, configurations,
           configurations == 1 ? "" : "s");
    if (merged.first_replicate > 0) {
        printf("No shard has replicate 0, so the first may be missing.\n");
    }
    return print_summary(context, path);
}

const Command merge_command = {.name = "merge",
                               .operands = "A.h5 B.h5 ... -o OUT.h5",
                               .summary = "join the shards of a job into one archive",
                               .options = options,
                               .run = merge};
