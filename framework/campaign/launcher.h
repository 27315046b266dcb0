/* The launcher that started this process, if it has one. <adabco/campaign.h> has the rest. */
#ifndef CAMPAIGN_LAUNCHER_H
#define CAMPAIGN_LAUNCHER_H

#include <adabco/campaign.h>

/* The rank that mpirun or srun gave this process, or -1 without a launcher. It needs no MPI. */
int launch_rank(void);

/* Whether all ranks have come to this call. One that has failed waits only a few seconds, since the
 * others may be waiting for it elsewhere; it must then call launch_abort. */
bool launch_meet(const AdabcoContext *context, bool failed);
void launch_abort(int exit_status);

#endif
