/* Large polytopes with few nonzero coefficients, which are kept sparse throughout. */
#ifndef DOMAINS_POLYTOPE_SPARSE_H
#define DOMAINS_POLYTOPE_SPARSE_H

#include "domains/domain.h"
#include "io/polytopes/constraints.h"
#include "solvers/primal_dual.h"

/* The constraints in standard form. */
typedef struct {
    bool is_sparse; /* a sparse factor is predicted to be the cheaper; else the rest is unusable */
    StandardForm form;
    SparseCost cost;
} SparseReading;

/* It stops reading as soon as the rows prove dense. */
AdabcoStatus read_sparse(AdabcoContext *context, const Constraints *constraints,
                         SparseReading *reading);

/* The same for a polytope that the dense presolve has refused. Here `is_sparse` says that the rows
 * have few enough entries for the sparse one to try, which copes with far worse scaling. */
AdabcoStatus reread_sparse(AdabcoContext *context, const Constraints *constraints,
                           SparseReading *reading);

/* The body is in the owner's memory, and keeps no pointer into the other arguments. */
AdabcoStatus presolve_sparse(AdabcoContext *context, AdabcoContext *owner,
                             const Constraints *constraints, StandardForm *form, AdabcoBody *body);

#endif
