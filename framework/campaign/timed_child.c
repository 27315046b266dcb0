#include "campaign/timed_child.h"

#include "core/clock.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void do_work(AdabcoContext *context, ChildWork *work, void *argument, int output,
                    AdabcoError *error) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    FILE *out = fdopen(output, "w");
    AdabcoStatus status = out ? work(context, argument, out) : ADABCO_FAILED;
    if (!out || fclose(out) != 0) {
        status = adabco_fail(context, "out of memory");
    }
    *error = context->error;
    fflush(stdout);
    _exit((int)status);
}

static AdabcoStatus await(AdabcoContext *context, pid_t child, double deadline,
                          const AdabcoError *error) {
    int ending = 0;
    while (waitpid(child, &ending, WNOHANG) == 0) {
        if (clock_seconds() > deadline) {
            kill(child, SIGKILL);
            waitpid(child, NULL, 0);
            return ADABCO_OK;
        }
        usleep(1000);
    }
    if (WIFSIGNALED(ending)) {
        return adabco_fail(context, "building a run crashed: %s", strsignal(WTERMSIG(ending)));
    }
    context->error = *error;
    const int status = WEXITSTATUS(ending);
    return status == ADABCO_OK || status == ADABCO_BAD_INPUT ? (AdabcoStatus)status : ADABCO_FAILED;
}

static AdabcoStatus read_output(AdabcoContext *context, int output, char **bytes, size_t *size) {
    *size = (size_t)lseek(output, 0, SEEK_END);
    *bytes = adabco_allocate(context, *size, 1);
    ADABCO_TRY(adabco_allocated(context));
    const ssize_t got = pread(output, *bytes, *size, 0);
    *size = got < 0 ? 0 : (size_t)got;
    return ADABCO_OK;
}

AdabcoStatus timed_child(AdabcoContext *context, ChildWork *work, void *argument, double deadline,
                         char **bytes, size_t *size) {
    AdabcoError *error =
        mmap(NULL, sizeof *error, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (error == MAP_FAILED) {
        return adabco_fail(context, "out of memory");
    }
    fflush(stdout); /* or both processes would print what is waiting */
    const int output = memfd_create("adabco", MFD_CLOEXEC);
    const pid_t child = output < 0 ? -1 : fork();
    if (child == 0) {
        do_work(context, work, argument, output, error);
    }
    AdabcoStatus status = child < 0
                              ? adabco_fail(context, "cannot start a process: %s", strerror(errno))
                              : await(context, child, deadline, error);
    if (status == ADABCO_OK) {
        status = read_output(context, output, bytes, size);
    }
    if (output >= 0) {
        close(output);
    }
    munmap(error, sizeof *error);
    return status;
}
