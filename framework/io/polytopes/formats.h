/* The readers of polytope files. What they return lives in the context's memory. */
#ifndef IO_POLYTOPES_FORMATS_H
#define IO_POLYTOPES_FORMATS_H

#include "io/polytopes/constraints.h"

/* Both may overwrite `contents`, which ends with a NUL. `path` is for messages. */
AdabcoStatus parse_ine(AdabcoContext *context, const char *path, char *contents,
                       Constraints *constraints);
AdabcoStatus parse_mps(AdabcoContext *context, const char *path, char *contents,
                       Constraints *constraints);

#endif
