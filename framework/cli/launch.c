#include "cli/launch.h"

#include "archive/layout.h"
#include "core/context.h"
#include "core/group.h"

#include <dlfcn.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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
    void (*set_threads)(int) = (void (*)(int))dlsym(RTLD_DEFAULT, "openblas_set_num_threads");
    if (set_threads && !getenv("OPENBLAS_NUM_THREADS")) {
        set_threads(1);
    }
}

static int number_in(const char *variable) {
    const char *text = getenv(variable);
    return text ? (int)strtol(text, NULL, 10) : -1;
}

typedef struct {
    const char *rank, *size; /* the names of its variables */
    bool connects;           /* it offers its processes a way to find each other */
} Launcher;

/* An inner launcher comes first, since it inherits the variables of an outer one. */
static const Launcher launchers[] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", true},
                                     {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", true},
                                     {"PMI_RANK", "PMI_SIZE", true},
                                     {"PMIX_RANK", "SLURM_STEP_NUM_TASKS", true},
                                     {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", false},
                                     {0}};

/* `srun --pty bash` makes the shell the first task of a step, and a command typed there inherits
 * the step's variables. An srun typed there passes them on too, but its tasks read from pipes. */
static bool typed_in_srun_shell(void) {
    const int task = number_in("SLURM_TASK_PID");
    if (!getenv("SLURM_PTY_PORT") || number_in("SLURM_PROCID") > 0 || task == getpid()) {
        return false;
    }
    char path[32];
    struct stat input;
    snprintf(path, sizeof path, "/proc/%d/fd/0", task);
    return stat(path, &input) != 0 || !S_ISFIFO(input.st_mode);
}

/* NULL for a process that was started alone. */
static const Launcher *find_launcher(void) {
    for (const Launcher *launcher = launchers; launcher->rank; launcher++) {
        const int rank = number_in(launcher->rank);
        if (rank >= 0 && (launcher->connects || number_in(launcher->size) > 1)) {
            return launcher != launchers && rank == 0 && typed_in_srun_shell() ? NULL : launcher;
        }
    }
    return NULL;
}

int launch_rank(void) {
    const Launcher *launcher = find_launcher();
    return launcher ? number_in(launcher->rank) : -1;
}

static AdabcoStatus reject_launcher(AdabcoContext *context, const Launcher *launcher) {
    context->rank = number_in(launcher->rank);
    return adabco_reject(context,
                         "the launcher started several tasks (%s is %d) with no way to connect "
                         "them; use srun --mpi=pmix, or the mpirun of the MPI that adabco was "
                         "built with",
                         launcher->size, number_in(launcher->size));
}

AdabcoStatus launch_start(AdabcoContext *context) {
    archive_start_library();
    const Launcher *launcher = find_launcher();
    if (!launcher) {
        return ADABCO_OK;
    }
    if (!launcher->connects) {
        return reject_launcher(context, launcher);
    }
    MPI_Init(NULL, NULL);
    /* Under a launcher that MPI does not understand, each process is a world of its own. */
    int size = 0;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size == 1 && (number_in(launcher->size) > 1 || number_in(launcher->rank) > 0)) {
        MPI_Finalize();
        return reject_launcher(context, launcher);
    }
    AdabcoGroup *group = adabco_group_create(MPI_COMM_WORLD);
    if (!group) {
        launch_abort(ADABCO_FAILED);
    }
    const AdabcoContext alone = *context;
    *context = context_open(group);
    context->allocations = alone.allocations;
    context->allocated_bytes = alone.allocated_bytes;
    return ADABCO_OK;
}

bool launch_meet(const AdabcoContext *context, bool failed) {
    if (context->ranks == 1) {
        return true;
    }
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    return group_await(context, &request, failed);
}

void launch_abort(int exit_status) {
    MPI_Abort(MPI_COMM_WORLD, exit_status);
}

void launch_finish(AdabcoContext *context) {
    context_close(context);
    if (context->group) {
        adabco_group_destroy(context->group);
        MPI_Finalize();
    }
}
