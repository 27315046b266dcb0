#include "run/regret_split.h"

#include "core/sizes.h"

#include <adabco/column.h>

/* On a fixed loss the iterate's value changes slowly. So after this much work, in coordinates, one
 * value stands for several rounds: at most LONGEST_STRIDE, and a small share of those so far. */
enum { EXACT_WORK = 1 << 22, LONGEST_STRIDE = 32, ROUNDS_PER_STRIDE = 256 };

AdabcoStatus regret_split_create(Oracle *oracle, bool applies, RegretSplit *split) {
    *split = (RegretSplit){.oracle = applies ? oracle : NULL};
    if (!applies) {
        return ADABCO_OK;
    }
    AdabcoContext *context = &oracle->problem->context;
    ADABCO_TRY(adabco_record(context, "iterate_regret",
                             "the regret so far, had the iterates themselves been played",
                             &split->kept.iterate_regret));
    return adabco_record(context, "exploring_regret",
                         "the rest of the regret: the cost of playing beside the iterates",
                         &split->exploring_regret);
}

static uint64_t stride(const Problem *problem, uint64_t round) {
    if (!problem->loss_traits.fixed) {
        return 1;
    }
    const size_t exact_rounds = EXACT_WORK / problem->context.body->dim;
    const size_t spacing = exact_rounds > ROUNDS_PER_STRIDE ? exact_rounds : ROUNDS_PER_STRIDE;
    return smaller(1 + round / spacing, LONGEST_STRIDE);
}

AdabcoStatus regret_split_add(RegretSplit *split, uint64_t round, const double *x,
                              double comparator_loss, double regret) {
    if (!split->oracle) {
        return ADABCO_OK;
    }
    if (round >= split->kept.next) {
        ADABCO_TRY(oracle_value(split->oracle, x, &split->kept.iterate_loss));
        split->kept.next = round + stride(split->oracle->problem, round);
    }
    split->kept.iterate_regret += split->kept.iterate_loss - comparator_loss;
    split->exploring_regret = regret - split->kept.iterate_regret;
    return ADABCO_OK;
}
