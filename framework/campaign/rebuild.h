/* Writes an archive anew for a job that has its runs and perhaps more, keeping those that still
 * hold. An archive's layout is fixed when it is created, so this is how it grows. */
#ifndef CAMPAIGN_REBUILD_H
#define CAMPAIGN_REBUILD_H

#include "archive/reader.h"
#include "campaign/work.h"
#include "job/union.h"

/* On rank 0: the archive's job joined with the edited one, whose plugins are loaded. */
AdabcoStatus rebuild_join(AdabcoContext *context, Archive *archive, const JobEdit *edit,
                          JobUnion *joined);

/* Collective, once the campaign has its job. `archive` and `joined` are used on rank 0, and the
 * latter only with an edit. Ends with the new archive in place and known to all ranks. */
AdabcoStatus rebuild(Campaign *campaign, Archive *archive, const Continuation *continuation,
                     const JobUnion *joined);

#endif
