/* When a factor's rows are refreshed, which of them, and how many draws are made in between. */
#ifndef GEOMETRY_REUSE_PACING_H
#define GEOMETRY_REUSE_PACING_H

#include "geometry/reuse/refresh.h"

/* Ratios of a slack to the anchor's. An update refreshes the rows outside `inner`, and cannot wait
 * once one is outside `outer`. */
typedef struct {
    Range inner, outer;
} Bands;

typedef struct {
    Bands usual, narrow; /* the second are for long moves */
    Range close;         /* for a correction that has gained too little */
    double squared_move; /* the recent mean of a move's squared local length, over n */
} Pacing;

Pacing pacing_start(double drift);

/* Takes note of a move's local length, over sqrt(n). */
void pacing_observe(Pacing *pacing, double move);

/* Refreshes the rows that are due. Returns false if the anchor must be renewed instead. */
bool pacing_follow(const AdabcoContext *context, const Pacing *pacing, Refresh *refresh,
                   const Anchor *anchor, const Objective *objective, double eta);

#endif
