#include "cli/command.h"

#include "check/report.h"

static AdabcoStatus print_findings(Invocation *invocation, AdabcoJob *job) {
    return check_job(&invocation->context, job, stdout);
}

static AdabcoStatus check(Invocation *invocation) {
    return invocation_with_job(invocation, 0, print_findings);
}

static const Option options[] = {PLUGIN_OPTION, {0}};

const Command check_command = {
    "check",
    "[JOB.yaml] [KEY=VALUE ...]",
    "test a job's body, its barrier, and its loss if it names one, against what they promise",
    options,
    true,
    check};
