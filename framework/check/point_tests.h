/* The tests of a barrier about one point. Lengths are in the Hessian's norm there, so that one
 * tolerance serves at any distance from the boundary and at any scale. */
#ifndef CHECK_POINT_TESTS_H
#define CHECK_POINT_TESTS_H

#include "check/local.h"
#include "check/tester.h"

/* Relative errors below this are not reported. */
static const double RESOLUTION = 1e-6;

typedef struct {
    Tester tester;
    const Barrier *barrier;
    Local here;
    Local ahead, behind; /* neighbours on a line through it */

    double noise;        /* the relative error that rounding may cause here */
    double matrix_noise; /* the part that is due to the Hessian's condition */
    double sampling;     /* the further allowance for an approximate barrier */

    double *direction, *dual; /* h of length 1, and H h */
    double *vector, *work;
} PointTests;

/* Derivatives, self-concordance and drift along tests->direction. It leaves a copy of `here`
 * loaded, as `ahead`. */
AdabcoStatus test_along_line(PointTests *tests);

/* The conjugate map against `here`. It leaves another point loaded. */
AdabcoStatus test_conjugate(PointTests *tests);

/* The length of a gradient, in the inverse Hessian's norm. It uses `work`. */
double point_dual_length(PointTests *tests, const double *gradient);

#endif
