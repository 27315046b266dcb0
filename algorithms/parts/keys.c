#include <adabco/column.h>
#include <adabco/parts.h>

const char *const adabco_baselines[] = {"none", "mean", "previous", NULL};
const char *const adabco_scales[] = {"worst-case", "measured", NULL};
const char *const adabco_reaches[] = {"dikin", "body", NULL};
const char *const adabco_directions[] = {"sphere", "signs", "auto", NULL};

AdabcoStatus adabco_record_step_limited(AdabcoContext *context, const double *share) {
    return adabco_record(
        context, "step_limited_share",
        "the share of the rounds so far in which a limit, and not the rule, set eta", share);
}
