/* The time structure of the shapes. Round t's loss is weight_t * shape(x; point_t), where the point
 * is the shape's centre or vector. It takes finitely many positions, each an anchor or a mixture of
 * two, so the total loss costs one term a position however long the run is. */
#ifndef LOSSES_SEQUENCE_H
#define LOSSES_SEQUENCE_H

#include "common.h"

typedef enum { TIME_FIXED, TIME_INDEPENDENT, TIME_SWITCHING, TIME_DRIFTING, TIME_BURSTS } Time;
typedef enum { POINT_CENTER, POINT_VECTOR } PointKind;

typedef struct {
    uint64_t first, last; /* rounds */
    size_t position;
    double weight;
} Stretch;

/* The first member of a shape's state. */
typedef struct {
    AdabcoVector first; /* anchor 0 */
    int time, declare;
    uint64_t period, points, steps;
    double spread, height, share, signs, decay;

    size_t dim;
    size_t anchors, positions;
    double *later;   /* the anchors after the first */
    double *mixture; /* the latest position between two anchors */
    double *masses;  /* the weight of each position over the run, once sequence_weigh has run */
    double mass;     /* their sum */
    AdabcoRandom random;
    Stretch stretch; /* the latest rounds known to be alike */

    size_t position; /* these three describe the round last begun */
    const double *point;
    double weight;

    bool has_path;     /* the point is the optimum, and moves */
    double *distances; /* between anchors, each 0 until it is needed; NULL if they are too many */
    struct {
        double length;
        size_t position; /* in the last round played, plus 1 */
    } path;

    AdabcoConstants unit;    /* at weight 1 */
    AdabcoMatrix matrix;     /* H_t and Q_t, where the shape has them as one matrix */
    AdabcoMatrix quiet_form; /* that matrix between bursts */
} Sequence;

extern const char *const sequence_times[], *const sequence_declarations[];

/* clang-format off */
#define SEQUENCE_PARAMETERS                                                                        \
    {"time", ADABCO_CHOICE, offsetof(Sequence, time), "fixed", NULL, sequence_times,               \
     "how the loss changes from round to round"},                                                  \
    {"period", ADABCO_COUNT, offsetof(Sequence, period), "auto", "[1, 1e18]", NULL,                \
     "rounds between switches or for one leg of a drift (auto: a quarter of the run), or between " \
     "bursts (auto: a tenth)"},                                                                    \
    {"points", ADABCO_COUNT, offsetof(Sequence, points), "auto", "[2, 1e5]", NULL,                 \
     "how many centres or vectors are drawn from, or visited in turn"},                            \
    {"steps", ADABCO_COUNT, offsetof(Sequence, steps), "auto", "[1, 1e6]", NULL,                   \
     "equal moves in one leg of a drift (auto: 100)"},                                             \
    {"spread", ADABCO_REAL, offsetof(Sequence, spread), "auto", "(0, 1]", NULL,                    \
     "how far later points lie from the first towards fresh ones (auto: 0.5 if independent, "      \
     "else 1)"},                                                                                   \
    {"height", ADABCO_REAL, offsetof(Sequence, height), "auto", "[1, 1e12]", NULL,                 \
     "the loss in a burst over the loss between bursts (auto: 100)"},                              \
    {"share", ADABCO_REAL, offsetof(Sequence, share), "auto", "(0, 1]", NULL,                      \
     "the fraction of each period that its burst takes (auto: 0.05)"},                             \
    {"declare", ADABCO_CHOICE, offsetof(Sequence, declare), "each-round", NULL,                    \
     sequence_declarations, "whether a learner is told each round's constants under bursts"},  \
    {"signs", ADABCO_REAL, offsetof(Sequence, signs), NULL, "(0, inf)", NULL,                      \
     "makes each entry of the centre or vector this size, with a seeded sign"},                    \
    {"decay", ADABCO_REAL, offsetof(Sequence, decay), "0", "[0, 1]", NULL,                         \
     "divides that size by this power of the horizon"}

#define CENTER_PARAMETER                                                                           \
    {"center", ADABCO_VECTOR, offsetof(Sequence, first), "auto", NULL, NULL,                       \
     "c (auto: a seeded point of the body)"}
/* clang-format on */

/* Resolves the keys and draws the anchors. */
AdabcoStatus sequence_create(AdabcoContext *context, Sequence *sequence, PointKind kind);

/* Completes traits whose constants hold at weight 1 for every anchor. Their matrices, if any, are
 * sequence->matrix. */
void sequence_declare(Sequence *sequence, AdabcoLossTraits *traits);

/* Whether the point changes over time, and not just the weight. */
bool sequence_moves(const Sequence *sequence);

/* sequence_declare for a shape that is least, and zero, at its centre, which gives dynamic regret
 * and the length of its path.
 */
AdabcoStatus sequence_declare_centered(AdabcoContext *context, Sequence *sequence,
                                       AdabcoLossTraits *traits);

const double *sequence_anchor(const Sequence *sequence, size_t index);

/* A position is from + fraction * (to - from). */
typedef struct {
    const double *from, *to;
    double fraction;
} Mixture;

Mixture sequence_mixture(const Sequence *sequence, size_t position);

/* Fills `masses` and `mass`. */
AdabcoStatus sequence_weigh(AdabcoContext *context, Sequence *sequence);

/* Makes a position the current one. */
void sequence_move(Sequence *sequence, size_t position);

/* The weighted mean of the run's points. */
AdabcoStatus sequence_mean(AdabcoContext *context, Sequence *sequence, double *mean);

/* Operations that shapes share. */
AdabcoStatus sequence_open(AdabcoContext *context, void *state, AdabcoLossHints *hints);
AdabcoStatus sequence_begin(AdabcoContext *context, void *state, uint64_t round,
                            AdabcoConstants *constants);
AdabcoStatus sequence_account(AdabcoContext *context, void *state, const AdabcoQuery *query);
void sequence_visit(void *state, AdabcoSnapshot *snapshot);
AdabcoStatus sequence_least_is_zero(AdabcoContext *context, void *state, double *value);

#endif
