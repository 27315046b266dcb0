/* The files that a study was made from, which no table or figure may replace. */
#ifndef ANALYSIS_INPUTS_H
#define ANALYSIS_INPUTS_H

#include "analysis/study.h"

/* Refuses a path that leads to any HDF5 or YAML file, or to a job file, data file, plugin or
 * program of the study's archives, even if their folder has been moved or copied. */
AdabcoStatus study_check_output(AdabcoContext *context, const Study *study, const char *path);

#endif
