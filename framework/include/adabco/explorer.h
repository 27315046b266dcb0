/* Explores around a leader's iterate x. An explorer draws the direction d = F u, plays
 * y = x + t d inside K, and keeps the accounts of the certificate. A round is
 *
 *     adabco_leader_prepare or adabco_mirror_prepare
 *     adabco_explorer_play      with the rule's delta
 *     adabco_explorer_estimate  with the residual r; it gives the weight n r / t
 *     adabco_leader_update or adabco_mirror_update, with that weight
 *
 * With ADABCO_REACH_DIKIN, t = delta is below 1. With ADABCO_REACH_BODY, delta may be as large as
 * the chord of a typical direction, which is often about sqrt(n). A round whose own chord is
 * shorter is *cut* to t < delta, and the certificate pays for the bias of that. */
#ifndef ADABCO_EXPLORER_H
#define ADABCO_EXPLORER_H

#include <adabco/geometry.h>
#include <adabco/parts.h>
#include <adabco/query.h>

ADABCO_BEGIN_C

/* The largest share of a chord, or of the Dikin ellipsoid, that is played. */
#define ADABCO_DELTA_MAX 0.99

/* Which constant bounds a round's bias: c delta^2 with c = E d'Hd, or 2 c delta with c = L E|d|. */
typedef enum { ADABCO_BIAS_SMOOTH, ADABCO_BIAS_LIPSCHITZ, ADABCO_BIAS_UNKNOWN } AdabcoBiasRule;

/* The first of those that the constants allow. */
AdabcoBiasRule adabco_best_bias_rule(const AdabcoConstants *constants);

/* Whether every loss is known to be linear, or at most quadratic with H_t as its Hessian. */
bool adabco_is_linear(const AdabcoConstants *constants);
bool adabco_is_quadratic(const AdabcoConstants *constants);

typedef struct AdabcoExplorer AdabcoExplorer;

typedef struct {
    AdabcoBiasRule rule;
    bool bias_only; /* the owner bounds the estimates' regret itself, and needs only the bias */
} AdabcoExplorerOptions;

/* Call it from `create`, with the run's constants, and visit the explorer in `visit`. Make the
 * leader with `uses_chord` if the reach is the body's. The explorer sets the law of its directions,
 * and writes what `auto` came to into `parts`. */
AdabcoStatus adabco_explorer_create(AdabcoContext *context, AdabcoGeometry *geometry,
                                    AdabcoLeader *leader, const AdabcoConstants *constants,
                                    AdabcoParts *parts, AdabcoExplorerOptions options,
                                    AdabcoExplorer **explorer);
void adabco_explorer_visit(AdabcoExplorer *explorer, AdabcoSnapshot *snapshot);

/* The largest delta for this round. With ADABCO_REACH_BODY a larger one is safe, but is often cut.
 */
double adabco_explorer_max_radius(const AdabcoExplorer *explorer);

/* How far K typically extends along d, in the same units: 1 with ADABCO_REACH_DIKIN. A move
 * eta |weight| of half of this is a long one. */
double adabco_explorer_chord(const AdabcoExplorer *explorer);

/* Discards the chords that were measured, after a sudden change of the metric. */
void adabco_explorer_forget_chords(AdabcoExplorer *explorer);

/* The round's c, from the metric's trace, for a rule that balances it. Call it before `play`, or
 * never: the bias is then estimated from the direction played, which needs no trace. */
AdabcoStatus adabco_explorer_price(AdabcoContext *context, AdabcoExplorer *explorer,
                                   const AdabcoConstants *constants, double *price);

/* Draws u and fills in the query. delta must be finite, and must not depend on u.
 * A rule may instead play x itself and skip all these calls, if it does so at random; `chance` is
 * then the probability that this round had of exploring, and otherwise 1. */
AdabcoStatus adabco_explorer_play(AdabcoContext *context, AdabcoExplorer *explorer, uint64_t round,
                                  const AdabcoConstants *constants, double delta, double chance,
                                  AdabcoQuery *query);

/* After `play`: t, and d'Md for a matrix M, or NULL for I. */
double adabco_explorer_radius(const AdabcoExplorer *explorer);
AdabcoStatus adabco_explorer_form(AdabcoContext *context, AdabcoExplorer *explorer,
                                  const AdabcoMatrix *matrix, double *value);

/* Adds the estimate to the certificate and returns its weight, n r / t. */
double adabco_explorer_estimate(AdabcoExplorer *explorer, double residual);

/* Takes the place of an unbiased estimate in this round, as in a first round with a baseline: the
 * certificate pays the worst case. Call it in `ask`, and give `estimate` a residual of 0. */
AdabcoStatus adabco_explorer_pay_round(AdabcoContext *context, AdabcoExplorer *explorer,
                                       const AdabcoConstants *constants);

/* For a round that plays a point y of K other than x, in the place of x: the certificate pays for
 * the distance. */
void adabco_explorer_pay_distance(const AdabcoContext *context, AdabcoExplorer *explorer,
                                  const AdabcoConstants *constants, const double *y);

/* Whether there is a certificate, and its value, or with `bias_only` the sum of the biases. */
bool adabco_explorer_is_certified(const AdabcoExplorer *explorer);
AdabcoStatus adabco_explorer_bound(AdabcoContext *context, AdabcoExplorer *explorer, double *bound);

ADABCO_END_C

#endif
