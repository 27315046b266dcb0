/* Reads the configurations of a study's archives, and then their runs. */
#ifndef ANALYSIS_SOURCE_H
#define ANALYSIS_SOURCE_H

#include "analysis/study.h"

/* Opens the archives, and lists every configuration of each, as yet without runs. */
AdabcoStatus source_open(AdabcoContext *context, const AdabcoWords *paths, Study *study);

/* Appends the run of that number in the configuration's archive. */
AdabcoStatus source_add_run(AdabcoContext *context, const Study *study, uint64_t index,
                            Configuration *configuration);

#endif
