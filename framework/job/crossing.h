/* Where a sweep varies a module's kind, the other keys of its section are for those kinds that have
 * them. A position is an index into the product of the sweep's lists, the last varying fastest. The
 * job's plugins must be loaded for all but the first three. */
#ifndef JOB_CROSSING_H
#define JOB_CROSSING_H

#include "job/keys.h"

/* Of the product, before the positions that repeat a run are left out. */
enum { JOB_MOST_POSITIONS = 10 * JOB_MOST_RUNS };

double sweep_product(const AdabcoJob *job);
uint64_t sweep_stride(const AdabcoJob *job, const Key *axis);

/* Which item of the list of that axis the position chooses. */
size_t sweep_choice(const AdabcoJob *job, uint64_t position, const Key *axis);

/* Marks the keys and lists that only some of the swept kinds have as `optional`. */
void crossing_mark(AdabcoJob *job);

/* Whether the kind that the position chooses lacks the key of that axis. */
bool crossing_is_idle(const AdabcoJob *job, uint64_t position, const Key *axis);

/* The first position that gives the same run: that with the first item of each idle list. */
uint64_t crossing_first(const AdabcoJob *job, uint64_t position);

#endif
