/* The fixed matrix S in whose norm adabco-auto measures its radius, and which is its ridge. */
#ifndef ALGORITHMS_AUTO_SHAPE_H
#define ALGORITHMS_AUTO_SHAPE_H

#include <adabco/plugin.h>

/* The loss's Hessian if that is known and keeps its shape, and otherwise a diagonal matrix that
 * makes the body equally wide in every coordinate. Neither depends on the coordinates' units. */
AdabcoStatus shape_choose(AdabcoContext *context, const AdabcoConstants *constants,
                          AdabcoMatrix *shape);

/* The squared length, in that norm, from the centre to the boundary along random signs. It is
 * infinite if the direction happens to have no length. */
AdabcoStatus shape_measure_body(AdabcoContext *context, const AdabcoMatrix *shape, double *size);

#endif
