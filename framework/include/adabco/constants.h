/* What a learner is told about the losses: once for the whole run, as the worst case over its
 * rounds, and then, if they vary, before each round. */
#ifndef ADABCO_CONSTANTS_H
#define ADABCO_CONSTANTS_H

#include <adabco/matrix.h>

enum {
    ADABCO_LOSS_BOUND = 1,
    ADABCO_LIPSCHITZ = 2,
    ADABCO_SMOOTHNESS = 4, /* never declared by a loss with kinks */
    ADABCO_CURVATURE = 8
};

/* What may be known of every round's loss, beside its constants. Each lets a learner explore more
 * widely and keep its certificate. */
enum {
    ADABCO_QUADRATIC = 1, /* it is a polynomial of degree 2 at most, and H_t is its Hessian */
    ADABCO_SEPARABLE = 2, /* it is a sum of functions of one coordinate each */
    ADABCO_EXTENDS = 4    /* H_t holds for a convex extension of it to the whole space */
};

/* C must hold on K. The others must hold, for the loss or a convex extension of it, on
 * K + (K - K)/2, which contains every smoothing ellipsoid; without curvature, L on K is enough. */
typedef struct {
    unsigned declared; /* which of the four are given, joined by | */
    unsigned varying;  /* which of those change from round to round */

    double loss_bound;       /* C: no feedback is larger in size */
    double lipschitz;        /* L_t */
    double smoothness;       /* H_t is at most this multiple of I */
    double strong_convexity; /* Q_t is at least this multiple of I */

    /* H_t and Q_t themselves; NULL means those multiples of I. The run's constants must show a
     * matrix with the parts that the rounds' matrices have. */
    const AdabcoMatrix *smoothness_matrix;
    const AdabcoMatrix *curvature_matrix;

    unsigned properties; /* those of the second list, joined by |; only the run's are read */
} AdabcoConstants;

#endif
