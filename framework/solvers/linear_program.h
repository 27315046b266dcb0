/* Linear programs over a polytope whose `rough` enclosure is known. */
#ifndef SOLVERS_LINEAR_PROGRAM_H
#define SOLVERS_LINEAR_PROGRAM_H

#include "solvers/interior.h"
#include "solvers/polytope.h"

/* As adabco_body_support. */
AdabcoStatus polytope_support(AdabcoContext *context, const Polytope *polytope,
                              const double *direction, double *bound, double *point);

/* The same for offsets from the centre of a dense polytope, with the caller's solver. It
 * communicates only as the solver's rows do. */
AdabcoStatus polytope_maximize(AdabcoContext *context, const Polytope *polytope, Interior *solver,
                               const double *direction, double *bound, double *offset);

#endif
