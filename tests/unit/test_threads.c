/* Shared loops, and the choice of a number of threads. */
#include "core/threads.h"
#include "support/suite.h"

#include <adabco/kernel.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LENGTH = 1000003 };

static unsigned char visits[LENGTH];

/* Returns 1 on another thread than the caller's. */
static double visit(const void *caller, size_t range, size_t first, size_t count) {
    (void)range;
    for (size_t i = first; i < first + count; i++) {
        visits[i]++;
    }
    return !pthread_equal(*(const pthread_t *)caller, pthread_self());
}

static double ranges_elsewhere(size_t wanted) {
    Threads threads = threads_start(wanted, LENGTH);
    const pthread_t caller = pthread_self();
    const int outer = threads_enter(&threads);
    const double count = adabco_parallel_sum(LENGTH, visit, &caller);
    threads_leave(&threads, outer);
    return count;
}

static void each_index_is_handled_once_and_a_forked_child_works_alone(void) {
    CU_ASSERT(ranges_elsewhere(1) == 0);
#ifdef _OPENMP
    CU_ASSERT(ranges_elsewhere(2) >= 30);
#else
    CU_ASSERT(ranges_elsewhere(2) == 0);
#endif
    size_t twice = 0;
    for (size_t i = 0; i < LENGTH; i++) {
        twice += visits[i] == 2;
    }
    CU_ASSERT(twice == LENGTH);
    int status = -1;
    const pid_t child = fork();
    if (child == 0) {
        alarm(20);
        _exit(ranges_elsewhere(2) != 0);
    }
    CU_ASSERT(waitpid(child, &status, 0) == child && status == 0);
}

/* Plays `reviews` intervals on 8 CPUs of which others take `taken`, with a limit on the process's
 * CPU time. Returns the share of them that had more threads than cores. */
static double simulate(Threads *threads, int reviews, int taken, double quota) {
    double crowded = 0;
    for (int k = 0; k < reviews; k++) {
        CpuTimes now = threads->reviewed;
        const double share = fmin(fmin(1, 8.0 / (taken + threads->count)), quota / threads->count);
        crowded += share < 1;
        now.cpus = 8;
        now.wall += 0.05;
        now.busy += 0.05 * share;
        now.idle += 0.05 * fmax(0, 8 - taken - share * threads->count);
        threads_review(threads, now);
    }
    return crowded / reviews;
}

static void only_idle_cores_are_taken(void) {
    Threads threads = threads_start(0, LENGTH);
    CU_ASSERT(simulate(&threads, 20, 7, 8) == 0 && threads.count == 1);
    CU_ASSERT(simulate(&threads, 20, 3, 8) == 0 && threads.count == 5);
    CU_ASSERT(simulate(&threads, 20, 0, 8) == 0 && threads.count == 8);
    CU_ASSERT(simulate(&threads, 100, 6, 8) < 0.1 && threads.count == 2);
    threads = threads_start(0, LENGTH);
    CU_ASSERT(simulate(&threads, 2000, 0, 2) < 0.05);
}

CU_TestInfo tests[] = {TEST(each_index_is_handled_once_and_a_forked_child_works_alone),
                       TEST(only_idle_cores_are_taken), CU_TEST_INFO_NULL};
