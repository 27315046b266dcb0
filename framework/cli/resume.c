#include "cli/supervise.h"

static const Option options[] = {CONTINUATION_OPTIONS, {0}};

static AdabcoStatus resume(Invocation *invocation) {
    if (invocation->operands.count != 1) {
        return adabco_reject(&invocation->context, "resume takes one archive and no keys: adabco "
                                                   "resume OUT.h5; `adabco extend` adds runs");
    }
    return supervise_continuation(invocation, NULL);
}

const Command resume_command = {.name = "resume",
                                .operands = "OUT.h5",
                                .summary = "finish a job that was stopped or killed",
                                .options = options,
                                .uses_ranks = true,
                                .run = resume};
