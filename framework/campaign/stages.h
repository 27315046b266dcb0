/* The stages that a new job and a continued one share. All but the first three are collective. */
#ifndef CAMPAIGN_STAGES_H
#define CAMPAIGN_STAGES_H

#include "archive/assemble.h"
#include "campaign/validate.h"
#include "campaign/work.h"

/* On rank 0; elsewhere, and for NULL, it does nothing. */
void campaign_notify(const Campaign *campaign, const char *text);

AdabcoStatus campaign_lock(Campaign *campaign);
AdabcoStatus campaign_allocate_runs(Campaign *campaign, uint64_t runs);

/* Gives all ranks a copy of rank 0's text. */
AdabcoStatus campaign_share_text(AdabcoContext *context, const char **text);

/* Tells all ranks what rank 0 knows of the archive. */
AdabcoStatus campaign_share_archive(Campaign *campaign, uint64_t runs);

/* Leaves out the combinations that do not apply, if the job asks for that, and lists them. */
AdabcoStatus campaign_skip(Campaign *campaign);

/* Plans and builds every run of the job. */
AdabcoStatus campaign_validate(Campaign *campaign, bool hypothetical, Validation *validation);

/* On rank 0 alone: the archive of the validated job, with all its runs new. Refuses an output that
 * is one of its inputs. */
AdabcoStatus campaign_describe(Campaign *campaign, const char *command_line,
                               const Validation *validation, Assembly *assembly);

/* On rank 0 alone: writes that archive, as the user's own. */
AdabcoStatus campaign_create(Campaign *campaign, uint64_t backup, Assembly *assembly);

/* Plays the planned runs. Once all have ended, settles what becomes of a replaced archive. */
AdabcoStatus campaign_play(Campaign *campaign, Outcome *outcome);

void campaign_close(Campaign *campaign);

#endif
