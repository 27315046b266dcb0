/* An algorithm at work on a problem: the checks and the round count around its ask and tell. */
#ifndef RUN_LEARNER_H
#define RUN_LEARNER_H

#include "core/threads.h"
#include "geometry/geometry.h"
#include "run/problem.h"

struct AdabcoLearner {
    Problem *problem; /* holds the memory and the messages */
    const AdabcoAlgorithm *algorithm;
    void *state;
    AdabcoGeometry *geometry; /* NULL for an algorithm without a barrier */

    AdabcoConstants constants;
    AdabcoMatrix smoothness, curvature; /* copies of those that the constants point to */
    AdabcoReport reported;              /* NaN where the algorithm has no such number */
    Threads threads;

    uint64_t inputs; /* of a caller's learner: a hash of the files that it was made from */

    uint64_t round; /* rounds finished */
    size_t points;  /* of the latest query */
    bool asked;     /* the next one has begun */
    bool broken;    /* a round failed half way */
};

/* The problem's body must be built. `teller` names the source of the constants in messages. */
AdabcoStatus learner_create(Problem *problem, const AdabcoConstants *constants, const char *teller,
                            AdabcoLearner *learner);

AdabcoStatus learner_visit(AdabcoLearner *learner, AdabcoSnapshot *snapshot);

#endif
