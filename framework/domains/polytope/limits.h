/* The keys domain.lower and domain.upper of a polytope. */
#ifndef DOMAINS_POLYTOPE_LIMITS_H
#define DOMAINS_POLYTOPE_LIMITS_H

#include "io/polytopes/constraints.h"

#include <adabco/module.h>

/* Each vector is absent, or has one entry for all variables or one for each. */
AdabcoStatus add_job_limits(AdabcoContext *context, AdabcoVector lower, AdabcoVector upper,
                            Constraints *constraints);

#endif
