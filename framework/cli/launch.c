#include "cli/launch.h"

#include "core/context.h"
#include "core/machine.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

static cpu_set_t allowed_cpus;
static bool narrowed;

/* OpenBLAS starts a spinning thread for each CPU as it is loaded, before main and before a change
 * to the environment can take effect. So it is shown one CPU until main starts. */
static void narrow_to_one_cpu(int count, char **arguments, char **environment) {
    (void)count;
    (void)arguments;
    static const char setting[] = "OPENBLAS_NUM_THREADS=";
    for (; *environment; environment++) {
        if (strncmp(*environment, setting, sizeof setting - 1) == 0) {
            return;
        }
    }
    const int current = sched_getcpu();
    if (current >= 0 && sched_getaffinity(0, sizeof allowed_cpus, &allowed_cpus) == 0) {
        cpu_set_t one = {0};
        CPU_SET((size_t)current, &one);
        narrowed = sched_setaffinity(0, sizeof one, &one) == 0;
    }
}

__attribute__((used, section(".preinit_array"))) static void (*before_libraries)(
    int, char **, char **) = narrow_to_one_cpu;

void launch_limit_threads(void) {
    if (narrowed) {
        sched_setaffinity(0, sizeof allowed_cpus, &allowed_cpus);
    }
    setenv("MKL_NUM_THREADS", "1", 0);
    machine_limit_blas_threads();
}

AdabcoStatus launch_start(AdabcoContext *context, AdabcoLaunch *launch) {
    const AdabcoStatus status = adabco_launch_start(launch, &context->error);
    context->rank = launch->rank;
    if (launch->group) {
        const AdabcoContext alone = *context;
        *context = context_open(launch->group);
        context->allocations = alone.allocations;
        context->allocated_bytes = alone.allocated_bytes;
    }
    return status;
}
