/* A barrier module at work on a body, with the framework's fallbacks for what it lacks. */
#ifndef DOMAINS_BARRIER_H
#define DOMAINS_BARRIER_H

#include <adabco/plugin.h>

typedef struct AdabcoBoundBarrier {
    const AdabcoBarrier *type;
    void *state;
    const AdabcoBody *body;
    AdabcoBarrierTraits traits;
    struct Inversion *inversion; /* work space for inverting the conjugate map */
} Barrier;

/* On context->body. `state` holds the module's parameters. */
AdabcoStatus barrier_create(AdabcoContext *context, const AdabcoBarrier *type, void *state,
                            Barrier *barrier);

/* With its body selected: loads x through the module's `load` or, without one, by Newton's method
 * on the conjugate map, during which an approximate barrier resamples. */
AdabcoStatus barrier_load(AdabcoContext *context, Barrier *barrier, const double *x);

/* The module's operations of these names, which it must have, on the barrier's own body. */
AdabcoStatus barrier_resample(AdabcoContext *context, Barrier *barrier, bool settled,
                              bool *changed);
AdabcoStatus barrier_sampling_error(AdabcoContext *context, Barrier *barrier, double *error);

#endif
