#include "core/threads.h"

#include "core/clock.h"
#include "core/sizes.h"

#include <adabco/parallel.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The system counts idle time in hundredths of a second. */
static const double REVIEW_SECONDS = 0.05, MOST_PATIENCE = 30;

/* A core counts as free if no more than this share of it is taken. */
static const double TAKEN_SHARE = 0.25;

enum { SHORTEST_RANGE = 8192 };

/* Of the calling thread: the threads for its loops, and the process in which it first had several.
 * OpenMP's threads do not survive a fork, and would be waited for. */
static _Thread_local int sharing;
static _Thread_local pid_t owner;

/* Every other loop takes its ranges last to first, and so begins with what is still in cache. */
static _Thread_local bool backwards;

/* Not inlined, so that a short loop's call needs no large stack frame. */
__attribute__((noinline)) static size_t split(size_t count, AdabcoRangeFunction *function,
                                              const void *arguments,
                                              double results[ADABCO_MOST_RANGES]) {
    const size_t even = (count - 1) / ADABCO_MOST_RANGES / ADABCO_RANGE_MULTIPLE + 1;
    const size_t length = even * ADABCO_RANGE_MULTIPLE > SHORTEST_RANGE
                              ? even * ADABCO_RANGE_MULTIPLE
                              : SHORTEST_RANGE;
    const size_t ranges = (count - 1) / length + 1;
    const int threads = sharing;
    sharing = 0;
    const size_t shares = threads > 1 ? (size_t)threads : 1;
    const bool reversed = backwards;
#pragma omp parallel for if (shares > 1) num_threads(shares) schedule(static)
    for (size_t share = 0; share < shares; share++) {
        const size_t begin = share * ranges / shares, end = (share + 1) * ranges / shares;
        for (size_t i = begin; i < end; i++) {
            const size_t k = reversed ? begin + end - 1 - i : i;
            results[k] = function(arguments, k, k * length, smaller(length, count - k * length));
        }
    }
    backwards = !reversed;
    sharing = threads;
    return ranges;
}

size_t adabco_parallel_for(size_t count, AdabcoRangeFunction *function, const void *arguments,
                           double results[ADABCO_MOST_RANGES]) {
    if (count >= ADABCO_SHORTEST_SPLIT) {
        return split(count, function, arguments, results);
    }
    results[0] = function(arguments, 0, 0, count);
    return 1;
}

typedef struct {
    AdabcoPairFunction *function;
    const void *arguments;
    double *seconds; /* for each range */
} PairLoop;

static double pair_range(const void *arguments, size_t range, size_t first, size_t count) {
    const PairLoop *loop = arguments;
    const AdabcoPair pair = loop->function(loop->arguments, first, count);
    loop->seconds[range] = pair.second;
    return pair.first;
}

AdabcoPair adabco_parallel_long_pair(size_t count, AdabcoPairFunction *function,
                                     const void *arguments, AdabcoJoin join) {
    double firsts[ADABCO_MOST_RANGES], seconds[ADABCO_MOST_RANGES];
    const size_t ranges =
        adabco_parallel_for(count, pair_range, &(PairLoop){function, arguments, seconds}, firsts);
    AdabcoPair pair = {firsts[0], seconds[0]};
    for (size_t k = 1; k < ranges; k++) {
        pair = join == ADABCO_JOIN_SUM
                   ? (AdabcoPair){pair.first + firsts[k], pair.second + seconds[k]}
                   : (AdabcoPair){fmin(pair.first, firsts[k]), fmin(pair.second, seconds[k])};
    }
    return pair;
}

/* Each line of /proc/stat reads: cpuN user nice system idle iowait ... */
static double idle_seconds(const cpu_set_t *allowed) {
    FILE *file = fopen("/proc/stat", "re");
    double ticks = 0;
    for (char line[512]; file && fgets(line, sizeof line, file) && !strncmp(line, "cpu", 3);) {
        char *rest = line + 3;
        const bool counts = *rest != ' ' && CPU_ISSET(strtoul(rest, &rest, 10), allowed);
        for (int field = 0; counts && field < 5; field++) {
            const double value = (double)strtoull(rest, &rest, 10);
            ticks += field >= 3 ? value : 0;
        }
    }
    if (file) {
        fclose(file);
    }
    return ticks / (double)sysconf(_SC_CLK_TCK);
}

static CpuTimes read_times(void) {
    cpu_set_t allowed = {0};
    struct timespec busy = {0};
    sched_getaffinity(0, sizeof allowed, &allowed);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &busy);
    return (CpuTimes){.wall = clock_seconds(),
                      .busy = (double)busy.tv_sec + 1e-9 * (double)busy.tv_nsec,
                      .idle = idle_seconds(&allowed),
                      .cpus = CPU_COUNT(&allowed)};
}

Threads threads_start(size_t wanted, size_t dim) {
    if (dim < ADABCO_SHORTEST_SPLIT) {
        return (Threads){0};
    }
    if (wanted > 0) {
        return (Threads){.count = (int)smaller(wanted, ADABCO_MOST_RANGES)};
    }
    return (Threads){
        .count = 1, .automatic = true, .reviewed = read_times(), .patience = REVIEW_SECONDS};
}

/* The cores at hand are those that the run kept busy and those that stayed idle, unless the run had
 * to wait although they did, as under a quota. Processes that see the same idle core all take it
 * and then all retreat, so each retreat doubles the wait before the next try. */
void threads_review(Threads *threads, CpuTimes now) {
    const CpuTimes *then = &threads->reviewed;
    const double share = fmax(0, fmin(1, (now.busy - then->busy) / (now.wall - then->wall)));
    const double idle =
        share < 1 - TAKEN_SHARE ? 0 : (now.idle - then->idle) / (now.wall - then->wall);
    const int most = (int)fmin(fmin(now.cpus, ADABCO_MOST_RANGES), 2 * threads->count);
    const int count = (int)fmax(1, fmin(most, share * threads->count + idle + TAKEN_SHARE));
    if (count < threads->count) {
        threads->count = count;
        threads->patience = fmin(MOST_PATIENCE, 2 * threads->patience);
        threads->next_growth = now.wall + threads->patience;
    } else if (now.wall >= threads->next_growth) {
        threads->count = count;
        threads->patience = fmax(REVIEW_SECONDS, 0.9 * threads->patience);
    }
    threads->reviewed = now;
}

int threads_use(Threads *threads) {
    if (threads->automatic && clock_seconds() >= threads->reviewed.wall + REVIEW_SECONDS) {
        threads_review(threads, read_times());
    }
    if (threads->count > 1 && !owner) {
        owner = getpid();
    }
    return threads_set(threads->count > 1 && owner == getpid() ? threads->count : 1);
}

int threads_set(int count) {
    const int previous = sharing;
    sharing = count;
    return previous;
}
