/* A section of a sweep may have a grid of its own, as in {kind: fkm, sweep: {step: [0.1, 1]}}. */
#ifndef JOB_GRID_H
#define JOB_GRID_H

#include "job/value.h"

/* Refuses anything but a list of one or more values. `path` names the list after "sweep.". */
AdabcoStatus grid_check_list(AdabcoContext *context, const char *path, const Value *list);

/* In a list of sections, replaces each that has a grid by one section for each of its points. The
 * grid's first key varies slowest. */
AdabcoStatus grid_expand(AdabcoContext *context, const char *section, Value *sections);

#endif
