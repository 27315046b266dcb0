#include "run/fixed_points.h"

#include <adabco/column.h>
#include <adabco/kernel.h>
#include <string.h>

static size_t dimension(const FixedPoints *points) {
    return points->oracle->problem->context.body->dim;
}

static bool loss_is_fixed(const FixedPoints *points) {
    return points->oracle->problem->loss_traits.fixed;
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
    if (points->scored && loss_is_fixed(points)) {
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
    return ADABCO_OK;
}

const double *fixed_points_mean(const FixedPoints *points, uint64_t rounds) {
    adabco_scale(dimension(points), 1 / (double)rounds, points->sum, points->mean);
    return points->mean;
}

AdabcoStatus fixed_points_report(FixedPoints *points, uint64_t round, double comparator_loss) {
    if (points->scored && loss_is_fixed(points)) {
        double loss = 0;
        ADABCO_TRY(oracle_value(points->oracle, fixed_points_mean(points, round), &loss));
        points->simple_regret = loss - comparator_loss;
        points->standing_regret = (double)round * (points->first_loss - comparator_loss);
    }
    return ADABCO_OK;
}

void fixed_points_visit(FixedPoints *points, AdabcoSnapshot *snapshot) {
    ADABCO_KEEP(snapshot, points->first_loss);
    ADABCO_KEEP(snapshot, points->standing_regret);
    adabco_keep(snapshot, points->sum, dimension(points) * sizeof(double));
    if (points->first) {
        adabco_keep(snapshot, points->first, dimension(points) * sizeof(double));
    }
}
