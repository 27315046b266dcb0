/* Tuning on a grid: of the configurations that differ only in the tuned keys, the best is kept. */
#ifndef ANALYSIS_BEST_H
#define ANALYSIS_BEST_H

#include "analysis/study.h"

/* The best has the fewest runs that did not finish, and then the least mean regret. With
 * `hold_out`, every second draw serves for the choice and is then dropped from every configuration,
 * so that the winner's luck does not flatter it. The study's notes say what was done. */
AdabcoStatus study_keep_best(AdabcoContext *context, const Entries *keys, bool hold_out,
                             Study *study);

#endif
