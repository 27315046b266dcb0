/* What the rivals share: their schedules, their first point, and the radius of those that explore
 * on a Euclidean sphere. docs/rivals.md gives every rule. */
#ifndef ALGORITHMS_RIVALS_COMMON_H
#define ALGORITHMS_RIVALS_COMMON_H

#include "../compare.h"

#include <adabco/plugin.h>

/* A practical schedule measures the size of the feedback. The others take it from the loss's
 * declared constants: `printed` as the authors do, and `textbook` as the usual regret bound does.
 */
enum { SCHEDULE_PRACTICAL, SCHEDULE_DECLARED };
extern const char *const rival_printed_schedules[], *const rival_textbook_schedules[];

enum { BASELINE_AUTO = ADABCO_BASELINE_PREVIOUS + 1 };
extern const char *const rival_baselines[];

/* clang-format off */
#define PRINTED_SCHEDULE_KEY(type)                                                                 \
    {"schedule", ADABCO_CHOICE, offsetof(type, schedule), "practical", NULL,                       \
     rival_printed_schedules, "practical measures the feedback; printed has the authors' constants"}

#define TEXTBOOK_SCHEDULE_KEY(type)                                                                \
    {"schedule", ADABCO_CHOICE, offsetof(type, schedule), "practical", NULL,                       \
     rival_textbook_schedules,                                                                     \
     "practical adapts to the feedback; textbook has the constants of the usual regret bound"}

#define RIVAL_BASELINE_KEY(type)                                                                   \
    {"baseline", ADABCO_CHOICE, offsetof(type, parts.baseline), "auto", NULL, rival_baselines,     \
     "what is subtracted from the feedback (auto: mean, or the authors' choice if printed)"}
/* clang-format on */

/* Settles an `auto` baseline, for which `printed` is the authors' choice. */
AdabcoEstimator rival_estimator(AdabcoParts *parts, int schedule, int printed);

/* Settles `auto` directions, and gives the greatest length of a draw u. */
double rival_longest_direction(const AdabcoBody *body, AdabcoParts *parts);

/* The job's start, or else the centre. */
const double *rival_first_point(const AdabcoContext *context);

/* C or L, as `flag` says. It is 0 if the loss declares none. */
double rival_constant(const AdabcoConstants *constants, unsigned flag);

/* The same, but a job without it is refused in the name of `key`. */
AdabcoStatus rival_need(AdabcoContext *context, const AdabcoConstants *constants, unsigned flag,
                        const char *key, double *value);

/* out_i = exp(exponents_i) / (their sum). `out` may be `exponents`. */
void rival_softmax(size_t count, const double *exponents, double *out);

/* The radius delta at which a rule explores, and the share of K, about its centre, from which it
 * can do so without leaving K. */
typedef struct {
    double inner, outer; /* the radii r and R of K about its centre */
    double longest;      /* a play is at most this many deltas from the iterate */
    double factor;       /* the job's radius_factor */
    double size;         /* an estimate has length size * |residual| / delta */
    double lipschitz;    /* 0 if unknown */
    double delta, shrink;
    bool limited;     /* the body's size, and not the rule, set delta */
    uint64_t clamped; /* rounds played so */
} Exploration;

/* Starts at the practical radius of the first round. */
AdabcoStatus exploration_create(AdabcoContext *context, const AdabcoConstants *constants,
                                double size, double longest, double factor, Exploration *self);

/* Takes a rule's own delta, which the factor multiplies. */
void exploration_set(Exploration *self, double delta);

/* The practical rule, for a round and the mean square of the residuals before it. */
void exploration_follow(Exploration *self, uint64_t round, double variance);

/* The delta of a round that is about to be played. */
static inline double exploration_play(Exploration *self) {
    self->clamped += self->limited;
    return self->delta;
}

/* Refuses a job's `radius` that leaves the iterate no room. NaN stands for none. */
AdabcoStatus exploration_check(AdabcoContext *context, const Exploration *self, double given);

#endif
