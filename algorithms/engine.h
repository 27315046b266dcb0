/* What every algorithm that follows a regularised leader shares: the one-point estimate and the
 * certificate. A module adds only its schedule for eta and delta. */
#ifndef ALGORITHMS_ENGINE_H
#define ALGORITHMS_ENGINE_H

#include <adabco/plugin.h>

#define DELTA_MAX 0.99

/* Which of the loss's constants bounds the price of exploring. */
typedef enum { BIAS_SMOOTH, BIAS_LIPSCHITZ, BIAS_UNKNOWN } BiasRule;

/* The first member of a module's state. */
typedef struct {
    AdabcoGeometry *geometry;
    BiasRule rule;
    double n;          /* the intrinsic dimension */
    double beta;       /* nu log T */
    double loss_bound; /* C */
    bool certified;

    /* Of the current round. */
    double spread;      /* c_t: the bias is c delta^2 if smooth, and 2 c delta if Lipschitz */
    double delta_limit; /* delta_max, or less where the factor requires it */

    struct {
        double eta, delta;
        double bias; /* summed over the rounds */
        uint64_t clamped;
    } kept;
} Engine;

/* The smooth rule if the loss allows it, else the Lipschitz one. */
BiasRule engine_best_rule(const AdabcoConstants *constants);

/* Starts the geometry as a regularised leader, and attaches it. */
AdabcoStatus engine_start(AdabcoContext *context, Engine *engine, AdabcoGeometry *geometry,
                          const AdabcoConstants *constants, unsigned uses, BiasRule rule,
                          AdabcoReport *reported);

void engine_attach(const AdabcoContext *context, Engine *engine, AdabcoGeometry *geometry,
                   BiasRule rule, AdabcoReport *reported);

/* Finds `spread` and `delta_limit` for a metric that is ready. */
AdabcoStatus engine_price(AdabcoContext *context, Engine *engine, const AdabcoConstants *constants,
                          double max_radius);

/* Readies the leader's metric with the latest eta, and prices it. */
AdabcoStatus engine_prepare(AdabcoContext *context, Engine *engine, uint64_t round,
                            const AdabcoConstants *constants);

/* Plays at the wanted radius, brought within [least, delta_limit]. */
AdabcoStatus engine_play(AdabcoContext *context, Engine *engine, double wanted, double least,
                         AdabcoQuery *query);

/* All of a report but the certificate. */
void engine_describe(const Engine *engine, AdabcoReport *report);

/* Operations for modules that need no others. */
AdabcoStatus engine_tell(AdabcoContext *context, void *state, const double *feedback);
AdabcoStatus engine_report(AdabcoContext *context, void *state, AdabcoReport *report);
void engine_visit(void *state, AdabcoSnapshot *snapshot);

/* fmin and fmax are library calls, which show in a round of a few hundred nanoseconds. */
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

#endif
