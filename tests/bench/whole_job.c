/* What the commands run, extend, verify and check do, through the shared library.
 *
 *     whole_job run ARCHIVE JOB_FILE | extend ARCHIVE KEY=VALUE | verify ARCHIVE | check JOB_FILE
 */
#include <adabco/campaign.h>

#include <stdio.h>
#include <string.h>

static AdabcoStatus read_and_call(const char *path, const AdabcoCampaign *campaign,
                                  AdabcoOutcome *outcome, AdabcoError *error) {
    AdabcoJob *job = adabco_job_create();
    AdabcoStatus status = job ? adabco_job_read(job, path, error) : ADABCO_FAILED;
    if (status == ADABCO_OK) {
        status = campaign->archive ? adabco_run(job, campaign, outcome, error)
                                   : adabco_check(job, campaign, error);
    }
    adabco_job_destroy(job);
    return status;
}

int main(int count, char **words) {
    AdabcoError error = {"bad usage, or out of memory"};
    AdabcoOutcome outcome = {0};
    AdabcoStatus status = ADABCO_BAD_INPUT;
    const char *verb = count > 2 ? words[1] : "";
    const AdabcoCampaign campaign = {.archive = *verb ? words[2] : NULL, .force = true};
    if (strcmp(verb, "run") == 0 && count == 4) {
        status = read_and_call(words[3], &campaign, &outcome, &error);
    } else if (strcmp(verb, "extend") == 0) {
        status = adabco_resume(NULL, (const char *const *)words + 3, &campaign, &outcome, &error);
    } else if (strcmp(verb, "verify") == 0) {
        status = adabco_verify(NULL, &campaign, &error);
    } else if (strcmp(verb, "check") == 0) {
        status = read_and_call(words[2], &(AdabcoCampaign){0}, &outcome, &error);
    }
    if (status != ADABCO_OK || outcome.failed > 0) {
        fprintf(stderr, "%s\n", status ? error.message : outcome.failure.message);
        return 1;
    }
    return 0;
}
