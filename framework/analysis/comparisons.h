/* What takes several configurations: growth along a key, and differences from a reference. */
#ifndef ANALYSIS_COMPARISONS_H
#define ANALYSIS_COMPARISONS_H

#include "analysis/summary.h"

/* Fits p in regret ~ key^p over the configurations that differ only in that key and have every run
 * finished. The key `n` stands for the dimension that `domain.dim` gives. */
AdabcoStatus summaries_fit_exponents(AdabcoContext *context, const Study *study, const char *key,
                                     Summary *summaries);

/* Each configuration's regret minus its reference's, draw by draw. The reference has the values of
 * `against` (KEY=VALUE, or an algorithm's kind), and meets the same problem. */
AdabcoStatus summaries_subtract(AdabcoContext *context, const Study *study,
                                const AdabcoWords *against, Summary *summaries);

#endif
