#include "cli/watchdog.h"

#include "cli/command.h"
#include "cli/launch.h"
#include "core/clock.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

/* A step gets this long to end by itself, so that a short one leads to a checkpoint. */
static const double GRACE_SECONDS = 1.5;

/* Rank 0 goes first, since it tidies up and the launcher then ends the others. */
static const double OTHER_RANKS_DELAY = 0.3;

static const long TICK_NANOSECONDS = 50000000;

static Exposure exposure;
static timer_t timer;
static double time_limit, delay;
static _Atomic double signal_time = INFINITY;

static void say(const char *text) {
    (void)!write(STDERR_FILENO, text, strlen(text));
}

static void remove_sibling(const LockName *name, const char *suffix) {
    char path[PATH_MAX + 16];
    stpcpy(stpcpy(path, name->archive), suffix);
    unlink(path);
}

/* Only calls that are safe in a signal handler. */
static void give_up(bool signalled) {
    const LockName *name = exposure.lock;
    if (name) {
        remove_sibling(name, PARTIAL_SUFFIX);
        remove_sibling(name, LOCK_SUFFIX);
    }
    say(signalled ? "adabco: stopped" : "adabco: stopped by the time limit");
    say(exposure.resumable
            ? " in the middle of set-up or of a long round; `adabco resume` repeats that step\n"
            : " during set-up, before anything was written\n");
    _exit(exposure.resumable ? EXIT_RESUMABLE : EXIT_FAILED);
}

/* After a signal, a step is awaited no longer than the work that it would save. */
static void tick(int number) {
    (void)number;
    const double now = clock_seconds() - delay, unsaved = exposure.unsaved_seconds;
    if (now > signal_time + GRACE_SECONDS + unsaved) {
        give_up(true);
    }
    if (now > time_limit && isfinite(unsaved)) {
        give_up(false);
    }
}

static void tick_after(double seconds) {
    const struct itimerspec times = {
        .it_value = {(time_t)seconds, (long)((seconds - floor(seconds)) * 1e9)},
        .it_interval = {0, TICK_NANOSECONDS}};
    timer_settime(timer, 0, &times, NULL);
}

Exposure *watchdog_start(double limit) {
    const double now = clock_seconds();
    time_limit = fmax(limit, now + GRACE_SECONDS);
    delay = launch_rank() > 0 ? OTHER_RANKS_DELAY : 0;
    const struct sigaction action = {.sa_handler = tick, .sa_flags = SA_RESTART};
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMIN + 1};
    sigaction(event.sigev_signo, &action, NULL);
    timer_create(CLOCK_MONOTONIC, &event, &timer);
    if (time_limit - now < INT32_MAX) {
        tick_after(time_limit - now);
    }
    return &exposure;
}

void watchdog_signalled(void) {
    const int cause = errno;
    if (isinf(signal_time)) {
        signal_time = clock_seconds();
        tick_after(fmax(1e-3, fmin(GRACE_SECONDS, time_limit - signal_time)));
    }
    errno = cause;
}
