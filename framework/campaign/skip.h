/* skip_inapplicable: leaves out the configurations of a sweep that are refused as bad input. */
#ifndef CAMPAIGN_SKIP_H
#define CAMPAIGN_SKIP_H

#include "job/job.h"

/* Collective. `skipped` gets a line for each, with the reason. A swept value that applies nowhere
 * is a mistake and not a combination, so it is still refused. */
AdabcoStatus skip_inapplicable(AdabcoContext *context, AdabcoJob *job, const char **skipped);

#endif
