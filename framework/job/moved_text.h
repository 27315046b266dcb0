/* A stored job whose files are now elsewhere. */
#ifndef JOB_MOVED_TEXT_H
#define JOB_MOVED_TEXT_H

#include "job/entries.h"

/* Replaces `*text` by the same YAML in which each value that is the name of one of the moves has
 * become that move's value. */
AdabcoStatus job_text_move(AdabcoContext *context, const Entries *moves, const char **text);

#endif
