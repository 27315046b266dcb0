#include "campaign/launcher.h"

#include "archive/layout.h"
#include "core/group.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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

static AdabcoStatus reject_launcher(const Launcher *launcher, AdabcoError *error) {
    snprintf(error->message, sizeof error->message,
             "the launcher started several tasks (%s is %d) with no way to connect them; use srun "
             "--mpi=pmix, or the mpirun of the MPI that adabco was built with",
             launcher->size, number_in(launcher->size));
    return ADABCO_BAD_INPUT;
}

AdabcoStatus adabco_launch_start(AdabcoLaunch *launch, AdabcoError *error) {
    archive_start_library();
    const Launcher *launcher = find_launcher();
    *launch = (AdabcoLaunch){.rank = launcher ? number_in(launcher->rank) : 0};
    if (!launcher) {
        return ADABCO_OK;
    }
    if (!launcher->connects) {
        return reject_launcher(launcher, error);
    }
    int started = 0, size = 0;
    MPI_Initialized(&started);
    launch->started_mpi = !started;
    if (!started) {
        MPI_Init(NULL, NULL);
    }
    /* Under a launcher that MPI does not understand, each process is a world of its own. */
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size == 1 && (number_in(launcher->size) > 1 || launch->rank > 0)) {
        adabco_launch_finish(launch);
        return reject_launcher(launcher, error);
    }
    MPI_Comm_rank(MPI_COMM_WORLD, &launch->rank);
    launch->group = adabco_group_create(MPI_COMM_WORLD);
    if (!launch->group) {
        launch_abort(ADABCO_FAILED);
    }
    return ADABCO_OK;
}

void adabco_launch_finish(AdabcoLaunch *launch) {
    int ended = 0;
    MPI_Finalized(&ended);
    if (!ended && launch->group) {
        adabco_group_destroy(launch->group);
    }
    if (!ended && launch->started_mpi) {
        MPI_Finalize();
    }
    *launch = (AdabcoLaunch){.rank = launch->rank};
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
