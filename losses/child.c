#include "child.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { VARIABLE_SIZE = 48 };

static const double GRACE_SECONDS = 1;

/* With these, a program that uses MPI would take itself for one of the run's ranks. */
static const char *const LAUNCHER_PREFIXES[] = {"ADABCO_SEED=",  "ADABCO_REPLICATE=",
                                                "OMPI_",         "PMIX_",
                                                "PMI_",          "ORTE_",
                                                "PRTE_",         "OPAL_",
                                                "HYDRA_",        "MPIR_",
                                                "SLURM_PROCID",  "SLURM_STEP",
                                                "SLURM_LOCALID", NULL};

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Writes folder/name, from the child's directory, to child->program. Returns whether that exists.
 */
static bool try_folder(const Child *child, const char *folder, size_t length) {
    const bool absolute = *(length ? folder : child->name) == '/';
    const int size =
        snprintf(child->program, PATH_MAX, "%s%s%.*s%s%s", absolute ? "" : child->directory,
                 absolute ? "" : "/", (int)length, folder, length ? "/" : "", child->name);
    struct stat facts;
    return size < PATH_MAX && stat(child->program, &facts) == 0 && S_ISREG(facts.st_mode);
}

static AdabcoStatus find_program(AdabcoContext *context, const Child *child) {
    const char *path = strchr(child->name, '/') ? NULL : getenv("PATH");
    while (path) {
        const size_t length = strcspn(path, ":");
        if (try_folder(child, path, length) && access(child->program, X_OK) == 0) {
            return ADABCO_OK;
        }
        path = path[length] ? path + length + 1 : NULL;
    }
    if (!try_folder(child, "", 0)) {
        return adabco_reject(context, "loss.command: there is no program '%s'%s", child->name,
                             strchr(child->name, ' ')
                                 ? "; no shell splits it, so give a list: [program, argument]"
                                 : "");
    }
    if (access(child->program, X_OK) != 0) {
        return adabco_reject(context,
                             "loss.command: %s is not executable; put its interpreter first",
                             child->program);
    }
    return ADABCO_OK;
}

AdabcoStatus child_prepare(AdabcoContext *context, const AdabcoWords *command, double patience,
                           Child *child) {
    if (command->count == 0) {
        return adabco_reject(context, "loss.command is missing: give [program, argument, ...]");
    }
    char *directory = adabco_allocate(context, PATH_MAX, 1);
    *child = (Child){.name = command->words[0],
                     .directory = directory,
                     .program = adabco_allocate(context, PATH_MAX, 1),
                     .arguments = adabco_allocate(context, command->count + 1, sizeof(char *)),
                     .patience = patience};
    ADABCO_TRY(adabco_allocated(context));
    memcpy(child->arguments, command->words, command->count * sizeof(char *));
    const char *given = command->directory ? command->directory : ".";
    if (!realpath(given, directory)) {
        return adabco_reject(context, "loss.command: cannot run in %s: %s", given, strerror(errno));
    }
    return find_program(context, child);
}

/* The caller's, without the launcher's variables, and with the run's seed and replicate. */
static char **plain_environment(AdabcoContext *context, char added[2][VARIABLE_SIZE]) {
    snprintf(added[0], VARIABLE_SIZE, "ADABCO_SEED=%" PRIu64, context->seed);
    snprintf(added[1], VARIABLE_SIZE, "ADABCO_REPLICATE=%" PRIu32, context->replicate);
    size_t count = 0;
    while (environ[count]) {
        count++;
    }
    char **kept = adabco_allocate(context, count + 3, sizeof *kept);
    if (!kept) {
        return NULL;
    }
    kept[0] = added[0];
    kept[1] = added[1];
    for (size_t i = 0, next = 2; i < count; i++) {
        const char *const *prefix = LAUNCHER_PREFIXES;
        while (*prefix && strncmp(environ[i], *prefix, strlen(*prefix)) != 0) {
            prefix++;
        }
        if (!*prefix || strstr(environ[i], "OMPI_ALLOW_RUN_AS_ROOT") == environ[i]) {
            kept[next++] = environ[i];
        }
    }
    return kept;
}

/* The archive and MPI's sockets are not closed on exec, and clusters' C libraries may be too old
 * for posix_spawn_file_actions_addclosefrom_np. */
static void close_the_rest(posix_spawn_file_actions_t *actions) {
    DIR *descriptors = opendir("/dev/fd");
    for (const struct dirent *entry; descriptors && (entry = readdir(descriptors));) {
        const long descriptor = strtol(entry->d_name, NULL, 10);
        if (descriptor > STDERR_FILENO) {
            posix_spawn_file_actions_addclose(actions, (int)descriptor);
        }
    }
    if (descriptors) {
        closedir(descriptors);
    }
}

/* In a process group of its own, the program is spared the signals that ask a run to stop at its
 * next checkpoint, and can be killed with all that it started. Returns an errno. */
static int spawn(Child *child, int input, int output, char **environment) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addchdir_np(&actions, child->directory);
    close_the_rest(&actions);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    pid_t id = 0;
    const int error =
        posix_spawn(&id, child->program, &actions, &attributes, child->arguments, environment);
    child->id = error ? 0 : id;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static AdabcoStatus start(AdabcoContext *context, Child *child) {
    char added[2][VARIABLE_SIZE];
    char **environment = plain_environment(context, added);
    ADABCO_TRY(adabco_allocated(context));
    int input[2] = {-1, -1};
    int output[2] = {-1, -1};
    const bool piped = pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0;
    const int error = piped ? spawn(child, input[0], output[1], environment) : errno;
    adabco_release(context, environment);
    close(input[0]);
    close(output[1]);
    child->input = input[1];
    child->output = output[0];
    if (error) {
        close(child->input);
        close(child->output);
        return adabco_fail(context, "cannot start %s: %s", child->program, strerror(error));
    }
    fcntl(child->input, F_SETFL, O_NONBLOCK);
    fcntl(child->output, F_SETFL, O_NONBLOCK);
    return ADABCO_OK;
}

/* Waits for the program to end, without reaping it, so that its process group stays its own. */
static siginfo_t await_end(const Child *child) {
    siginfo_t end = {0};
    const double deadline = now() + GRACE_SECONDS;
    while (waitid(P_PID, (id_t)child->id, &end, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           end.si_pid == 0 && now() < deadline) {
        poll(NULL, 0, 1);
    }
    return end;
}

void child_stop(Child *child) {
    if (child->id == 0) {
        return;
    }
    close(child->input);
    await_end(child);
    kill(-child->id, SIGKILL);
    while (waitpid(child->id, NULL, 0) < 0 && errno == EINTR) {
    }
    close(child->output);
    child->id = 0;
}

static AdabcoStatus report_end(AdabcoContext *context, const Child *child, const char *stream) {
    const siginfo_t end = await_end(child);
    if (end.si_pid == 0) {
        return adabco_fail(context, "the program %s closed its standard %s", child->name, stream);
    }
    if (end.si_code == CLD_EXITED) {
        return adabco_fail(context, "the program %s exited with status %d before it answered",
                           child->name, end.si_status);
    }
    return adabco_fail(context, "the program %s was ended by signal %d (%s)", child->name,
                       end.si_status, strsignal(end.si_status));
}

static AdabcoStatus await_pipe(AdabcoContext *context, const Child *child, int pipe, short event,
                               double deadline) {
    struct pollfd watched = {.fd = pipe, .events = event};
    while (poll(&watched, 1, (int)fmin(fmax(1e3 * (deadline - now()), 0) + 1, 1e6)) <= 0) {
        if (now() >= deadline) {
            return adabco_fail(context,
                               "the program %s timed out: no answer within loss.timeout, %g s. It "
                               "must flush its output after each line",
                               child->name, child->patience);
        }
    }
    return ADABCO_OK;
}

/* A write that reports a closed pipe by EPIPE alone, whatever the caller does with SIGPIPE. */
static ssize_t write_quietly(int pipe, const char *bytes, size_t length) {
    sigset_t broken;
    sigset_t callers;
    sigemptyset(&broken);
    sigaddset(&broken, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &broken, &callers);
    const ssize_t written = write(pipe, bytes, length);
    const int error = errno;
    if (written != (ssize_t)length) {
        sigtimedwait(&broken, NULL, &(struct timespec){0});
    }
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    errno = error;
    return written;
}

static AdabcoStatus send_line(AdabcoContext *context, const Child *child, const char *line,
                              size_t length, double deadline) {
    while (length > 0) {
        const ssize_t written = write_quietly(child->input, line, length);
        if (written >= 0) {
            line += written;
            length -= (size_t)written;
        } else if (errno == EAGAIN || errno == EINTR) {
            ADABCO_TRY(await_pipe(context, child, child->input, POLLOUT, deadline));
        } else {
            return report_end(context, child, "input");
        }
    }
    return ADABCO_OK;
}

static AdabcoStatus reject_extra(AdabcoContext *context, const Child *child) {
    return adabco_fail(context,
                       "the program %s wrote more than one line for a point; its other output "
                       "belongs on standard error",
                       child->name);
}

static AdabcoStatus receive_line(AdabcoContext *context, const Child *child, double deadline,
                                 char reply[CHILD_REPLY_SIZE]) {
    size_t length = 0;
    while (length + 1 < CHILD_REPLY_SIZE && !memchr(reply, '\n', length)) {
        ADABCO_TRY(await_pipe(context, child, child->output, POLLIN, deadline));
        const ssize_t got = read(child->output, reply + length, CHILD_REPLY_SIZE - 1 - length);
        if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR)) {
            return report_end(context, child, "output");
        }
        length += got > 0 ? (size_t)got : 0;
    }
    const char *end = memchr(reply, '\n', length);
    if (!end || memchr(reply, '\0', length)) {
        return adabco_fail(context, "the program %s answered with %s, not a number", child->name,
                           end ? "binary data" : "a long line");
    }
    reply[end - reply] = '\0';
    return end + 1 == reply + length ? ADABCO_OK : reject_extra(context, child);
}

AdabcoStatus child_ask(AdabcoContext *context, Child *child, const char *line, size_t length,
                       char reply[CHILD_REPLY_SIZE]) {
    if (child->id == 0) {
        ADABCO_TRY(start(context, child));
    } else if (read(child->output, reply, 1) > 0) {
        /* A stray line would be taken for the next point's answer, and so on for ever. */
        return reject_extra(context, child);
    }
    const double deadline = now() + child->patience;
    ADABCO_TRY(send_line(context, child, line, length, deadline));
    return receive_line(context, child, deadline, reply);
}
