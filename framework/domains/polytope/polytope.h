/* The body of a presolved polytope. Its `details` is a Polytope. */
#ifndef DOMAINS_POLYTOPE_POLYTOPE_H
#define DOMAINS_POLYTOPE_POLYTOPE_H

#include "domains/domain.h"
#include "solvers/polytope.h"

/* A body whose bounds, lengths, centre and slacks remain to be written. */
AdabcoStatus polytope_allocate(AdabcoContext *context, Region region, AdabcoBody *body);

#endif
