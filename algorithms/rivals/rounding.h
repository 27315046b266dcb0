/* The linear map that makes a body round, for a rule that has no barrier to follow its shape. */
#ifndef ALGORITHMS_RIVALS_ROUNDING_H
#define ALGORITHMS_RIVALS_ROUNDING_H

#include <adabco/context.h>

/* Writes the symmetric dim x dim matrix that stretches a ball into the shape of the log barrier's
 * Dikin ellipsoid at the centre, and its inverse. It keeps the shortest axis as it is, and
 * multiplies the longest by *longest. Directions outside the hull are left alone. */
AdabcoStatus rival_rounding(AdabcoContext *context, double *stretch, double *inverse,
                            double *longest);

#endif
