#include "analysis/verification.h"
#include "cli/selection.h"

enum { OPTION_TOLERANCE = OPTION_RUN + 1, OPTION_TRUST };

static const Option options[] = {
    RUN_OPTION,
    {"tolerance", 0, "NUMBER",
     "the relative difference allowed in every run; the default is 0, or "
     "1e-6 on another build, CPU or group size"},
    TRUST_OPTION,
    {0}};

static AdabcoStatus verify(Invocation *invocation) {
    Selection selection;
    VerifyOptions chosen = {.selection = &selection,
                            .tolerance = NAN,
                            .trust = invocation_option(invocation, OPTION_TRUST) != NULL,
                            .report = stdout,
                            .notices = stderr};
    ADABCO_TRY(invocation_runs(invocation, false, &selection));
    ADABCO_TRY(
        invocation_number(invocation, options, OPTION_TOLERANCE, "[0, 1)", &chosen.tolerance));
    return verify_archive(&invocation->context, &chosen);
}

const Command verify_command = {.name = "verify",
                                .operands = "OUT.h5",
                                .summary = "recompute an archive's runs, and report any difference",
                                .options = options,
                                .uses_ranks = true,
                                .run = verify};
