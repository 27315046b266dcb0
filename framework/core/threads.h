/* How many threads a run's loops use. Numbers do not depend on that, so it may change at any time.
 */
#ifndef CORE_THREADS_H
#define CORE_THREADS_H

#include <stdbool.h>
#include <stddef.h>

/* What the process's CPUs have done, in seconds since some fixed time. */
typedef struct {
    double wall, busy; /* `busy` is the calling thread's */
    double idle;       /* of all the CPUs that it may use */
    int cpus;
} CpuTimes;

typedef struct {
    int count; /* 0 for a run with no loop long enough to share */
    bool automatic;

    CpuTimes reviewed;
    double patience, next_growth; /* after a retreat: the wait before growing again, and its end */
} Threads;

/* `wanted` is 0 to use the cores that would otherwise idle. */
Threads threads_start(size_t wanted, size_t dim);

/* Sets the automatic count from the times since the latest review. */
void threads_review(Threads *threads, CpuTimes now);

/* Set the threads for the loops that this thread starts, and return the previous number. */
int threads_use(Threads *threads);
int threads_set(int count);

/* Loops that this thread starts between the two calls are shared. Give `leave` what `enter`
 * returned. Outside them, and within a shared loop, loops run on their own thread. */
static inline int threads_enter(Threads *threads) {
    return threads->count > 0 ? threads_use(threads) : 0;
}

static inline void threads_leave(const Threads *threads, int outer) {
    if (threads->count > 0) {
        threads_set(outer);
    }
}

#endif
