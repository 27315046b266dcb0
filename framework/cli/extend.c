#include "cli/supervise.h"

enum { OPTION_PLUGIN = CONTINUATION_OPTION_COUNT };

static const Option options[] = {CONTINUATION_OPTIONS, PLUGIN_OPTION, {0}};

static AdabcoStatus extend(Invocation *invocation) {
    if (invocation->operands.count < 2) {
        return adabco_reject(
            &invocation->context,
            "extend takes an archive and what to add, as in: adabco extend OUT.h5 replicates=20");
    }
    JobEdit edit;
    ADABCO_TRY(invocation_edit(invocation, 1, OPTION_PLUGIN, &edit));
    return supervise_continuation(invocation, &edit);
}

const Command extend_command = {
    .name = "extend",
    .operands = "OUT.h5 [JOB.yaml] [KEY=VALUE ...]",
    .summary = "add replicates or sweep values to an archive, and run only what is new",
    .options = options,
    .uses_ranks = true,
    .run = extend};
