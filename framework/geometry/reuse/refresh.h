/* Partial updating (Karmarkar). A log barrier's metric is the sum of a_i a_i' / s_i^2, plus
 * curvature, and its anchor may take each slack s_i from a different round. Refreshing k of them
 * changes the factor by rank k. */
#ifndef GEOMETRY_REUSE_REFRESH_H
#define GEOMETRY_REUSE_REFRESH_H

#include "geometry/reuse/anchor.h"

typedef struct Refresh Refresh;

AdabcoStatus refresh_create(AdabcoContext *context, Anchor *anchor, Refresh **refresh);

/* To be called when the anchor has been renewed. */
void refresh_restart(Refresh *refresh, uint64_t round);

/* Whether any row has been refreshed since then. */
bool refresh_has_begun(const Refresh *refresh);

/* Refreshes the rows whose slack, over the anchor's, has left the band. Returns false if the
 * anchor must be renewed instead. */
bool refresh_rows(const AdabcoContext *context, Refresh *refresh, Range band, uint64_t round);

/* A checkpoint holds the list of refreshments, which refresh_reload repeats after anchor_reload. */
void refresh_visit(Refresh *refresh, AdabcoSnapshot *snapshot);
AdabcoStatus refresh_reload(AdabcoContext *context, Refresh *refresh);

#endif
