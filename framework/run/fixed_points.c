#include "run/fixed_points.h"

#include <adabco/column.h>
#include <adabco/kernel.h>
#include <math.h>
#include <string.h>

static size_t dimension(const FixedPoints *points) {
    return points->oracle->problem->context.body->dim;
}

static bool loss_is_fixed(const FixedPoints *points) {
    return points->oracle->problem->loss_traits.fixed;
}

static bool has_simple_regret(const FixedPoints *points) {
    const Oracle *oracle = points->oracle;
    return points->scored && (loss_is_fixed(points) ||
                              (oracle->loss->total && !oracle->problem->loss_traits.reactive));
}

AdabcoStatus fixed_points_create(Oracle *oracle, bool has_regret, FixedPoints *points) {
    AdabcoContext *context = &oracle->problem->context;
    *points = (FixedPoints){
        .oracle = oracle, .scored = has_regret && (oracle->loss->minimize || oracle->loss->total)};
    points->sum = adabco_doubles(context, dimension(points));
    points->mean = adabco_doubles(context, dimension(points));
    if (points->scored && !loss_is_fixed(points)) {
        points->first = adabco_doubles(context, dimension(points));
    }
    ADABCO_TRY(adabco_allocated(context));
    if (points->scored) {
        ADABCO_TRY(adabco_record(context, "standing_regret",
                                 "the regret so far of playing the first iterate in every round",
                                 &points->standing_regret));
    }
    points->simple_regret = NAN;
    if (has_simple_regret(points)) {
        ADABCO_TRY(adabco_record(context, "simple_regret",
                                 "the loss at the mean of the iterates so far, above the minimum",
                                 &points->simple_regret));
    }
    return ADABCO_OK;
}

AdabcoStatus fixed_points_add(FixedPoints *points, uint64_t round, const double *x,
                              double comparator_loss) {
    adabco_add_scaled(dimension(points), points->sum, 1, x, points->sum);
    if (!points->first) {
        return points->scored && round == 1 ? oracle_value(points->oracle, x, &points->first_loss)
                                            : ADABCO_OK;
    }
    if (round == 1) {
        memcpy(points->first, x, dimension(points) * sizeof *x);
    }
    ADABCO_TRY(oracle_value(points->oracle, points->first, &points->first_loss));
    points->standing_regret += points->first_loss - comparator_loss;
    sum_add(&points->comparator_total, comparator_loss);
    return ADABCO_OK;
}

const double *fixed_points_mean(const FixedPoints *points, uint64_t rounds) {
    adabco_scale(dimension(points), 1 / (double)rounds, points->sum, points->mean);
    return points->mean;
}

/* (F(mean iterate) - F(x*)) / T, where F is the total loss. It costs a pass over the data. */
static AdabcoStatus score_whole_run(FixedPoints *points, uint64_t rounds) {
    Oracle *oracle = points->oracle;
    AdabcoContext *context = &oracle->problem->context;
    AdabcoTotal total = {.gradient = adabco_doubles(context, dimension(points))};
    ADABCO_TRY(adabco_allocated(context));
    ADABCO_TRY(
        oracle->loss->total(context, oracle->state, fixed_points_mean(points, rounds), 1, &total));
    adabco_release(context, total.gradient);
    const double scaled = oracle->problem->loss_settings.scale * total.value;
    points->simple_regret = (scaled - sum_value(points->comparator_total)) / (double)rounds;
    const AdabcoConstants *constants = NULL; /* `total` may have left the loss in another round */
    return oracle_begin(oracle, rounds, &constants);
}

AdabcoStatus fixed_points_report(FixedPoints *points, uint64_t round, double comparator_loss) {
    if (points->scored && loss_is_fixed(points)) {
        double loss = 0;
        ADABCO_TRY(oracle_value(points->oracle, fixed_points_mean(points, round), &loss));
        points->simple_regret = loss - comparator_loss;
        points->standing_regret = (double)round * (points->first_loss - comparator_loss);
    } else if (has_simple_regret(points) && round == points->oracle->problem->context.rounds) {
        return score_whole_run(points, round);
    }
    return ADABCO_OK;
}

void fixed_points_visit(FixedPoints *points, AdabcoSnapshot *snapshot) {
    ADABCO_KEEP(snapshot, points->first_loss);
    ADABCO_KEEP(snapshot, points->standing_regret);
    ADABCO_KEEP(snapshot, points->comparator_total);
    adabco_keep(snapshot, points->sum, dimension(points) * sizeof(double));
    if (points->first) {
        adabco_keep(snapshot, points->first, dimension(points) * sizeof(double));
    }
}
