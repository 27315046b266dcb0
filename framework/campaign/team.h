/* The ranks that take runs together. Its first rank leads: it alone writes to the archive. */
#ifndef CAMPAIGN_TEAM_H
#define CAMPAIGN_TEAM_H

#include "campaign/options.h"
#include "core/group.h"

typedef struct {
    AdabcoContext context; /* of these ranks; holds the message of a failure */
    MPI_Comm control;      /* apart from the run's, where ranks may be stuck when another fails */
    const CampaignOptions *options;
} Team;

/* Collective over all ranks. Those with the same `index` form a team; MPI_UNDEFINED joins none. */
AdabcoStatus team_form(AdabcoContext *world, int index, int neighbours,
                       const CampaignOptions *options, Team *team);
void team_close(Team *team);

enum { TEAM_MOST_VOTES = 4 };

/* After a step that all ranks took: replaces each vote by the team's largest, and returns the
 * status. If the step failed on some ranks only, the job is abandoned. */
AdabcoStatus team_vote(Team *team, AdabcoStatus status, double *votes, size_t count);

#endif
