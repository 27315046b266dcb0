#include "geometry/reuse/pacing.h"

/* Wider bands would cost more in the tracker's corrections than they saved in updates. */
static const double LARGEST_DRIFT = 1.25;

/* The next block of draws is so much longer than one that was used up, or than the part that was
 * used of one that ended early. */
static const double BLOCK_GROWTH = 1.06, BLOCK_CUT = 0.8;

/* Moves that change a slack by this share call for a closer anchor. The dual point moves by the
 * anchor's metric, so where a slack has grown since, one more such move could reverse it. */
static const double LONG_MOVE = 0.1;

/* A slack may grow further than it may shrink. An anchor that is too stiff only slows the tracker's
 * corrections, but they diverge once it is half as stiff as the metric. */
static Bands bands_for(double drift) {
    const Range inner = {pow(drift, -1.25), drift * drift};
    return (Bands){inner, {inner.least / drift, inner.greatest * drift}};
}

Pacing pacing_start(double drift) {
    const double usual = fmin(drift, LARGEST_DRIFT);
    return (Pacing){.usual = bands_for(usual),
                    .narrow = bands_for(pow(usual, 0.2)),
                    .close = {pow(usual, -0.6), pow(usual, 0.6)}};
}

void pacing_observe(Pacing *pacing, double move) {
    pacing->squared_move += 0.1 * (move * move - pacing->squared_move);
}

/* Whether the metric has drifted no further than slacks within the band could take it. */
static bool fits(Range drift, Range band) {
    return drift.least * band.greatest * band.greatest >= 1 &&
           drift.greatest * band.least * band.least <= 1;
}

/* An update discards the block of draws. So it waits for the block's end if it can, and blocks are
 * as long as that usually allows. */
bool pacing_follow(const AdabcoContext *context, const Pacing *pacing, Refresh *refresh,
                   const Anchor *anchor, const Objective *objective, double eta) {
    MetricCounts *counts = &objective->metric->kept;
    const Bands bands =
        pacing->squared_move > LONG_MOVE * LONG_MOVE ? pacing->narrow : pacing->usual;
    const Range drift = anchor_slack_drift(anchor, objective, eta);
    const bool late = !fits(drift, bands.outer);
    const double used = (double)(counts->drawn_until - counts->block_start);
    if (!metric_block_is_spent(objective->metric)) {
        if (!late) {
            return true;
        }
        counts->chosen_length = (uint64_t)fmax(1, BLOCK_CUT * used);
    } else if (counts->block_length > 0) {
        counts->chosen_length = (uint64_t)(late ? used : BLOCK_GROWTH * used + 1);
    }
    return fits(drift, bands.inner) ||
           (refresh_rows(context, refresh, bands.inner, objective->metric->round) &&
            fits(anchor_slack_drift(anchor, objective, eta), pacing->usual.outer));
}
