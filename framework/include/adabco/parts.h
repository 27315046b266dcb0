/* The job keys that choose an algorithm's parts. A module keeps an AdabcoParts called `parts` in
 * its state, and lists the keys that make sense for it in its parameter table:
 *
 *     ADABCO_BASELINE_KEY(Mine, "none"), ADABCO_STEP_FACTOR_KEY(Mine), ...
 *
 * <adabco/estimator.h> and <adabco/explorer.h> carry the choices out. */
#ifndef ADABCO_PARTS_H
#define ADABCO_PARTS_H

#include <adabco/module.h>

ADABCO_BEGIN_C

enum { ADABCO_BASELINE_NONE, ADABCO_BASELINE_MEAN, ADABCO_BASELINE_PREVIOUS };
enum { ADABCO_SCALE_WORST_CASE, ADABCO_SCALE_MEASURED };
enum { ADABCO_REACH_DIKIN, ADABCO_REACH_BODY };
enum { ADABCO_DIRECTIONS_SPHERE, ADABCO_DIRECTIONS_SIGNS, ADABCO_DIRECTIONS_AUTO };

/* A choice whose key is not listed stays 0, which is the published rules' choice. The module
 * applies the two factors itself, to the eta and delta that its rule gives. */
typedef struct {
    int baseline, scale, reach, directions;
    double step_factor, radius_factor;
} AdabcoParts;

extern const char *const adabco_baselines[];
extern const char *const adabco_scales[];
extern const char *const adabco_reaches[];
extern const char *const adabco_directions[];

/* clang-format off */
#define ADABCO_BASELINE_KEY(type, fallback)                                                        \
    {"baseline", ADABCO_CHOICE, offsetof(type, parts.baseline), fallback, NULL, adabco_baselines,  \
     "what is subtracted from the feedback: nothing, its running mean, or its previous value"}

#define ADABCO_SCALE_KEY(type, fallback)                                                           \
    {"scale", ADABCO_CHOICE, offsetof(type, parts.scale), fallback, NULL, adabco_scales,           \
     "the size of the feedback in the schedule: the declared bound C, or its measured size"}

#define ADABCO_REACH_KEY(type, fallback)                                                           \
    {"reach", ADABCO_CHOICE, offsetof(type, parts.reach), fallback, NULL, adabco_reaches,          \
     "what limits delta: the Dikin ellipsoid, or the body itself along the direction drawn"}

#define ADABCO_DIRECTIONS_KEY(type, fallback)                                                      \
    {"directions", ADABCO_CHOICE, offsetof(type, parts.directions), fallback, NULL,                \
     adabco_directions, "the law of u; auto takes signs where they are unbiased and reach further"}

#define ADABCO_STEP_FACTOR_KEY(type)                                                               \
    {"step_factor", ADABCO_REAL, offsetof(type, parts.step_factor), "1", "(0, inf)", NULL,         \
     "multiplies the rule's own eta"}

#define ADABCO_RADIUS_FACTOR_KEY(type)                                                             \
    {"radius_factor", ADABCO_REAL, offsetof(type, parts.radius_factor), "1", "(0, inf)", NULL,     \
     "multiplies the rule's own delta, which still never leaves the body"}
/* clang-format on */

/* Declares the column `step_limited_share`: the share of the rounds so far in which a limit, and
 * not the rule's own formula, set eta. AdabcoReport's `clamped` counts such rounds for delta. */
AdabcoStatus adabco_record_step_limited(AdabcoContext *context, const double *share);

ADABCO_END_C

#endif
