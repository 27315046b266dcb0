/* The process and its launcher, if it has one. */
#ifndef CLI_LAUNCH_H
#define CLI_LAUNCH_H

#include "campaign/launcher.h"

/* One BLAS thread, unless OPENBLAS_NUM_THREADS or MKL_NUM_THREADS asks for more. Call it first. */
void launch_limit_threads(void);

/* Under a launcher, starts MPI and moves the context to all ranks. */
AdabcoStatus launch_start(AdabcoContext *context, AdabcoLaunch *launch);

#endif
