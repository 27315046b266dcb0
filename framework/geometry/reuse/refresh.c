#include "geometry/reuse/refresh.h"

/* In rows for each dimension. A renewal costs about half as much as refreshing FEW. One is made
 * after MANY, which bounds the time to resume; and after FEW if the run has doubled in length
 * since, which keeps the recorded spectrum recent. */
enum { FEW = 4, MANY = 16 };

/* The factor's rounding errors can grow with the square of a slack's change since the renewal. */
static const double LARGEST_CHANGE = 100;

struct Refresh {
    Anchor *anchor;
    size_t order;

    /* At the renewal. */
    double *first_inverses;
    Range first_share;

    /* The refreshments since then: a row, its new slack, and whether it ends an update. */
    uint32_t *rows;
    double *slacks;
    bool *ends;
    struct {
        uint64_t count, renewal_round;
    } kept;

    double *weights, *changes; /* of all rows, and of those in an update */
    AdabcoMatrix curvature;    /* as factored */
};

AdabcoStatus refresh_create(AdabcoContext *context, Anchor *anchor, Refresh **refresh) {
    const size_t order = context->body->intrinsic_dim, count = anchor->facets.count;
    Refresh *self = *refresh = adabco_allocate(context, 1, sizeof *self);
    ADABCO_TRY(adabco_allocated(context));
    *self = (Refresh){.anchor = anchor,
                      .order = order,
                      .first_inverses = adabco_doubles(context, count),
                      .rows = adabco_allocate(context, MANY * order, sizeof *self->rows),
                      .slacks = adabco_doubles(context, MANY * order),
                      .ends = adabco_allocate(context, MANY * order, sizeof *self->ends),
                      .weights = adabco_doubles(context, count),
                      .changes = adabco_doubles(context, MANY * order)};
    return adabco_allocated(context);
}

void refresh_restart(Refresh *refresh, uint64_t round) {
    refresh->kept.count = 0;
    refresh->kept.renewal_round = round;
}

bool refresh_has_begun(const Refresh *refresh) {
    return refresh->kept.count > 0;
}

static void begin(Refresh *self) {
    const Anchor *anchor = self->anchor;
    for (size_t i = 0; i < anchor->facets.count; i++) {
        self->first_inverses[i] = anchor->inverse_slacks[i];
        self->weights[i] = anchor->inverse_slacks[i] * anchor->inverse_slacks[i];
    }
    self->first_share = anchor->share;
    self->curvature = anchor->objective.curvature.total;
    self->curvature.scale = anchor->kept.weight;
}

/* The metric is within the squares of the slacks' changes of the one that was factored in full. */
static void widen_share(Refresh *self) {
    Anchor *anchor = self->anchor;
    Range change = {1, 1};
    for (size_t i = 0; i < anchor->facets.count; i++) {
        const double ratio = self->first_inverses[i] / anchor->inverse_slacks[i];
        change = (Range){fmin(change.least, ratio), fmax(change.greatest, ratio)};
    }
    anchor->share = (Range){self->first_share.least * change.least * change.least,
                            fmin(self->first_share.greatest * change.greatest * change.greatest,
                                 1 / anchor->kept.weight)};
}

/* Carries out the refreshments of the list from `first` to before `end`. */
static bool apply(const AdabcoContext *context, Refresh *self, size_t first, size_t end) {
    Anchor *anchor = self->anchor;
    if (first == 0) {
        begin(self);
    }
    for (size_t k = first; k < end; k++) {
        const size_t row = self->rows[k];
        const double inverse = anchor->inverse_slacks[row] = 1 / self->slacks[k];
        self->changes[k - first] = inverse * inverse - self->weights[row];
        self->weights[row] = inverse * inverse;
    }
    if (anchor->objective.curvature.form != CURVATURE_NONE) {
        widen_share(self);
    }
    const RowChanges changes = {.count = end - first,
                                .indices = self->rows + first,
                                .changes = self->changes,
                                .weights = self->weights,
                                .rest = &self->curvature};
    return metric_update_rows(context, anchor->objective.metric, &changes);
}

bool refresh_rows(const AdabcoContext *context, Refresh *refresh, Range band, uint64_t round) {
    Anchor *anchor = refresh->anchor;
    const size_t first = refresh->kept.count;
    const bool doubled = round >= 2 * refresh->kept.renewal_round;
    const size_t most = (doubled ? FEW : MANY) * refresh->order;
    const double *first_inverses = first ? refresh->first_inverses : anchor->inverse_slacks;
    size_t end = first;
    for (size_t i = 0; i < anchor->facets.count; i++) {
        const double ratio = anchor->slacks[i] * anchor->inverse_slacks[i];
        if (ratio >= band.least && ratio <= band.greatest) {
            continue;
        }
        const double change = anchor->slacks[i] * first_inverses[i];
        if (end >= most || !(change <= LARGEST_CHANGE && change * LARGEST_CHANGE >= 1)) {
            return false;
        }
        refresh->rows[end] = (uint32_t)i;
        refresh->slacks[end] = anchor->slacks[i];
        refresh->ends[end++] = false;
    }
    if (end == first) {
        return true;
    }
    refresh->ends[end - 1] = true;
    refresh->kept.count = end;
    const bool done = apply(context, refresh, first, end);
    anchor_compare_slacks(anchor);
    return done;
}

void refresh_visit(Refresh *refresh, AdabcoSnapshot *snapshot) {
    const size_t capacity = MANY * refresh->order;
    ADABCO_KEEP(snapshot, refresh->kept);
    adabco_keep(snapshot, refresh->rows, capacity * sizeof *refresh->rows);
    adabco_keep(snapshot, refresh->slacks, capacity * sizeof *refresh->slacks);
    adabco_keep(snapshot, refresh->ends, capacity * sizeof *refresh->ends);
}

AdabcoStatus refresh_reload(AdabcoContext *context, Refresh *refresh) {
    for (size_t first = 0, end = 1; end <= refresh->kept.count; end++) {
        if (refresh->ends[end - 1]) {
            if (!apply(context, refresh, first, end)) {
                return adabco_fail(context, "the checkpoint's factor cannot be computed again");
            }
            first = end;
        }
    }
    return ADABCO_OK;
}
