/* A sequence of convex losses f_1, f_2, ... The framework applies scale, offset and noise. */
#ifndef ADABCO_LOSS_H
#define ADABCO_LOSS_H

#include <adabco/body.h>
#include <adabco/constants.h>
#include <adabco/module.h>
#include <adabco/query.h>

/* Defaults that a loss's file or vectors suggest for the rest of the job; 0 or NULL for none. */
typedef struct {
    uint64_t dim, rounds;
    const char *domain;
    const char *read; /* one line on what was read, which the run prints and archives */
} AdabcoLossHints;

typedef struct {
    AdabcoConstants constants;
    bool fixed;    /* the same function in every round */
    bool reactive; /* depends on past plays, so that the certificate does not apply */
    bool moving;   /* `least` knows each round's minimum, which gives dynamic regret */

    /* For a loss with neither `minimize` nor `total`: regret is measured against `least`. */
    bool regret_by_least;
} AdabcoLossTraits;

/* The total loss F = f_1 + ... + f_T near a point x of K. The derivatives are those of a smooth
 * convex function: F with its kinks rounded off, at a cost of about `smoothing`, which is positive.
 * A smooth loss ignores `smoothing`, and its minorant is its value. */
typedef struct {
    double value;         /* F(x) itself */
    double *gradient;     /* the caller supplies the array */
    AdabcoMatrix hessian; /* valid until the next call */
    double minorant;      /* F(z) >= minorant + gradient . (z - x) for every z in K */

    /* Optional: the diagonal of a Hessian that is too large to factor, as a preconditioner. */
    const double *diagonal;

    /* From the caller: NULL, or a step too short to be added to x accurately. A loss with kinks may
     * then take the gradient and its minorant from the slopes predicted after that step. */
    const double *nudge;
} AdabcoTotal;

typedef struct {
    AdabcoModule module;

    /* Optional: reads the loss's data before the body exists. */
    AdabcoStatus (*open)(AdabcoContext *context, void *state, AdabcoLossHints *hints);

    /* Required. `value` is that of the round last begun. */
    AdabcoStatus (*create)(AdabcoContext *context, void *state, AdabcoLossTraits *traits);
    AdabcoStatus (*value)(AdabcoContext *context, void *state, const double *x, double *value);

    /* Moves to a round, counted from 1, and overwrites the constants that vary. Not called for a
     * fixed loss. Unless the loss is reactive, rounds may come in any order. */
    AdabcoStatus (*begin)(AdabcoContext *context, void *state, uint64_t round,
                          AdabcoConstants *constants);

    /* Optional: a subgradient, for full-information algorithms and for `adabco check`. */
    AdabcoStatus (*gradient)(AdabcoContext *context, void *state, const double *x,
                             double *gradient);

    /* For a reactive loss: the point that was played in this round. */
    void (*observe)(AdabcoContext *context, void *state, const double *y);

    /* For a moving loss: the minimum over K of this round's loss. */
    AdabcoStatus (*least)(AdabcoContext *context, void *state, double *value);

    /* Optional, for the comparator; without either, a run has no regret. `minimize` sets `solved`
     * if it knows the best fixed point and a proven gap; otherwise the framework minimises `total`.
     * A reactive loss is asked after a whole run has been played against it. */
    AdabcoStatus (*minimize)(AdabcoContext *context, void *state, double *x, double *gap,
                             bool *solved);
    AdabcoStatus (*total)(AdabcoContext *context, void *state, const double *x, double smoothing,
                          AdabcoTotal *total);

    /* Optional: sees what was played in each round, to keep the loss's own columns up to date (see
     * <adabco/column.h>). It must not change the losses. */
    AdabcoStatus (*account)(AdabcoContext *context, void *state, const AdabcoQuery *query);
} AdabcoLoss;

#endif
