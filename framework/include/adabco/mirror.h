/* Mirror descent, whose step may rise as well as fall. With the run's barrier R, a fixed shape S
 * and a ridge that may change, the mirror map is
 *
 *     P(x) = R(x) + ridge x' S x / 2,
 *
 * the local metric is its Hessian, and a round moves the dual point:
 *
 *     grad P(x_{t+1}) = keep (grad P(x_t) - step g_t).
 *
 * It is built on a leader, which gives the point, the metric, the chord and the play. `prepare` and
 * `update` here replace the leader's. The framework saves mirrors in checkpoints. */
#ifndef ADABCO_MIRROR_H
#define ADABCO_MIRROR_H

#include <adabco/leader.h>

ADABCO_BEGIN_C

typedef struct AdabcoMirror AdabcoMirror;

/* `shape` is S, whose arrays must not change, or NULL for no ridge. `options` may be NULL, and
 * their `curvature` is not used. */
AdabcoStatus adabco_mirror_create(AdabcoContext *context, AdabcoGeometry *geometry,
                                  const AdabcoMatrix *shape, const AdabcoLeaderOptions *options,
                                  AdabcoMirror **mirror);

AdabcoLeader *adabco_mirror_leader(AdabcoMirror *mirror);

/* Begins a round and readies the metric. A new ridge leaves the iterate where it is. */
AdabcoStatus adabco_mirror_prepare(AdabcoContext *context, AdabcoMirror *mirror, uint64_t round,
                                   double ridge);

/* Ends the round with g_t = weight F^-T u. A `keep` below 1 draws the iterate towards x_1, and
 * multiplies the ridge too. */
AdabcoStatus adabco_mirror_update(AdabcoContext *context, AdabcoMirror *mirror, double weight,
                                  double step, double keep);

/* The same for any g_t, or NULL for 0. It needs no draw. */
AdabcoStatus adabco_mirror_update_gradient(AdabcoContext *context, AdabcoMirror *mirror,
                                           const double *gradient, double step, double keep);

/* Between rounds: the point that the dual point maps to, which the iterate may trail while it waits
 * for small moves to add up. It is valid until the next call on the mirror or its leader. */
const double *adabco_mirror_minimizer(AdabcoMirror *mirror);

/* Minus the dual point, but for a constant. While the ridge is unchanged and `keep` is 1, each
 * round adds step g_t to it. */
const double *adabco_mirror_gradient_sum(const AdabcoMirror *mirror);

ADABCO_END_C

#endif
