/* What every algorithm that follows a regularised leader shares: the parts, the round and the
 * certificate. A module adds only its schedule for eta and delta. */
#ifndef ALGORITHMS_ENGINE_H
#define ALGORITHMS_ENGINE_H

#include "compare.h"

#include <adabco/plugin.h>

/* The first member of a module's state, so the job's keys can be given as those of an Engine. */
typedef struct {
    AdabcoParts parts;
    AdabcoLeader *leader;
    AdabcoExplorer *explorer;
    AdabcoBiasRule rule;
    bool published;    /* the parts are the paper's, and so is the form of the certificate */
    double n;          /* the intrinsic dimension */
    double beta;       /* nu log T */
    double loss_bound; /* C */
    double price;      /* the round's c_t */

    struct {
        AdabcoEstimator estimator;
        double eta; /* the rule's own, before step_factor */
        double radius;
        uint64_t clamped;
    } kept;
} Engine;

/* `uses` joins ADABCO_USE_ flags. */
AdabcoStatus engine_start(AdabcoContext *context, Engine *engine, AdabcoGeometry *geometry,
                          const AdabcoConstants *constants, unsigned uses, AdabcoBiasRule rule,
                          AdabcoReport *reported);

/* Readies the leader's metric with the latest eta, and finds `price`. */
AdabcoStatus engine_prepare(AdabcoContext *context, Engine *engine, uint64_t round,
                            const AdabcoConstants *constants);

/* Plays at the wanted radius, brought between `least` and the reach, times radius_factor. */
AdabcoStatus engine_play(AdabcoContext *context, Engine *engine, uint64_t round,
                         const AdabcoConstants *constants, double wanted, double least,
                         AdabcoQuery *query);

/* The two halves of engine_tell: the weight of the round's estimate, and the move. */
double engine_estimate(Engine *engine, double feedback);
AdabcoStatus engine_update(AdabcoContext *context, const Engine *engine, double weight);

/* Operations for modules that need no others. */
AdabcoStatus engine_tell(AdabcoContext *context, void *state, const double *feedback);
AdabcoStatus engine_report(AdabcoContext *context, void *state, AdabcoReport *report);
void engine_visit(void *state, AdabcoSnapshot *snapshot);

#endif
