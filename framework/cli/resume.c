#include "cli/supervise.h"

static const Option options[] = {SUPERVISION_OPTIONS, {0}};

static AdabcoStatus resume(Invocation *invocation) {
    if (invocation->operands.count != 1) {
        return adabco_reject(&invocation->context,
                             "resume takes one archive and no keys: adabco resume OUT.h5");
    }
    Supervision supervision;
    Outcome outcome;
    ADABCO_TRY(supervise_start(invocation, invocation->operands.words[0], false, &supervision));
    supervise_signals();
    const AdabcoStatus status =
        campaign_resume(&invocation->context, &supervision.options, &outcome);
    return supervise_finish(invocation, &supervision, status, &outcome);
}

const Command resume_command = {.name = "resume",
                                .operands = "OUT.h5",
                                .summary = "finish a job that was stopped or killed",
                                .options = options,
                                .uses_ranks = true,
                                .run = resume};
