/* Checks every configuration of a job, and describes what was found. */
#ifndef CHECK_REPORT_H
#define CHECK_REPORT_H

#include "job/job.h"

#include <stdio.h>

/* Collective, and rank 0 writes. It fails with the first property that does not hold. */
AdabcoStatus check_job(AdabcoContext *context, AdabcoJob *job, FILE *stream);

#endif
