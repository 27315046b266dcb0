/* Gaussian elimination on sparse equations whose variables have given scales. It finds the
 * equations that depend on others, and rewrites those that nearly do, as Peters and Wilkinson's
 * method does for least squares. Afterwards the scaled rows are far from dependent, however much
 * the scales differ, so that their normal equations can be solved accurately. */
#ifndef LINALG_SPARSE_ELIMINATION_H
#define LINALG_SPARSE_ELIMINATION_H

#include "linalg/sparse/matrix.h"

typedef struct {
    /* Independent, with the same solutions as those given, and without the fixed variables. */
    Equations equations;
    bool consistent; /* the dependent equations agree with the rest */

    /* Optional arrays of the caller's. For each variable: its value if the equations determine it,
     * and otherwise NaN; and, if so, the size of the terms that the value was computed from. */
    double *values, *sizes;
} Elimination;

/* A variable of scale 0 is fixed at point[j], or at 0 if `point` is NULL. */
AdabcoStatus eliminate(AdabcoContext *context, const Equations *given, const double *scales,
                       const double *point, Elimination *result);

#endif
