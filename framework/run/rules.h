/* Which rules a run follows: those of its modules, and those of the framework's own numerics. */
#ifndef RUN_RULES_H
#define RUN_RULES_H

#include "archive/revisions.h"
#include "run/problem.h"

/* Of a problem whose experiment has been created. */
Revisions problem_revisions(const Problem *problem);

#endif
