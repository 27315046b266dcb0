/* Lists of texts, one a line. */
#ifndef CORE_LINES_H
#define CORE_LINES_H

#include <adabco/module.h>

/* NULL without memory. */
const char *lines_join(AdabcoContext *context, const AdabcoWords *lines);

/* Empty lines are left out. The text may be NULL. */
AdabcoStatus lines_split(AdabcoContext *context, const char *text, AdabcoWords *lines);

#endif
