/* Joins the replicates that several archives hold of one configuration. */
#ifndef ANALYSIS_POOL_H
#define ANALYSIS_POOL_H

#include "analysis/study.h"

/* Refuses to join runs of different rules or inputs, and the same run twice. */
AdabcoStatus study_pool(AdabcoContext *context, Study *study);

/* Instead, gives each configuration the key `archive`. */
AdabcoStatus study_separate(AdabcoContext *context, Study *study);

/* Numbers the different pairs of a seed and a replicate, and sorts each configuration's runs. */
AdabcoStatus study_number_draws(AdabcoContext *context, Study *study);

#endif
