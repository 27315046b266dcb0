/* For callers who share one learner among MPI ranks. */
#ifndef ADABCO_RANKS_H
#define ADABCO_RANKS_H

#include <adabco/context.h>
#include <mpi.h>

ADABCO_BEGIN_C

/* Both are collective. The group must outlive its learners. NULL without memory. */
AdabcoGroup *adabco_group_create(MPI_Comm communicator);
void adabco_group_destroy(AdabcoGroup *group);

ADABCO_END_C

#endif
