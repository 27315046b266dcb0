/* Finds the inputs of an archive whose folder has been moved, copied or sent to someone else. */
#ifndef ARCHIVE_RELOCATE_H
#define ARCHIVE_RELOCATE_H

#include "archive/reader.h"

/* An input that is not at its stored path with its stored hash is sought under each ending of that
 * path, from the archive's directory and from those above it. A program's directory is found with
 * its script. From then on the archive's jobs and inputs are read with the new paths. What is not
 * found keeps its path, for inputs_check to name. */
AdabcoStatus archive_relocate(AdabcoContext *context, Archive *archive);

#endif
