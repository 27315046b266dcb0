/* The columns that a run's modules have declared. */
#ifndef CORE_COLUMN_H
#define CORE_COLUMN_H

#include <adabco/column.h>

bool column_name_is_valid(const char *name);

/* NULL if no module has declared it. */
const AdabcoColumn *column_find(const AdabcoContext *context, const char *name);

#endif
