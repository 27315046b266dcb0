#include "cli/progress.h"

#include "core/clock.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

static const double TERMINAL_DELAY = 0.3;

/* In a log the lines grow further apart. */
static const double LOG_FIRST_SECONDS = 5, LOG_LONGEST_SECONDS = 600;

Duration duration_text(double seconds) {
    static const struct {
        double seconds, below;
        const char *name;
    } units[] = {{1, 99.5, "s"}, {60, 99.5, "min"}, {3600, 48, "h"}, {86400, INFINITY, "days"}};
    size_t k = 0;
    while (k + 1 < sizeof units / sizeof *units && seconds / units[k].seconds >= units[k].below) {
        k++;
    }
    const double count = seconds / units[k].seconds;
    Duration duration;
    snprintf(duration.text, sizeof duration.text, count < 10 ? "%.2g %s" : "%.0f %s", count,
             units[k].name);
    return duration;
}

void progress_show(void *line, const AdabcoProgress *progress) {
    ProgressLine *shown = line;
    const double now = clock_seconds();
    if (shown->start == 0) {
        const bool terminal = isatty(STDERR_FILENO);
        *shown = (ProgressLine){now, now + (terminal ? TERMINAL_DELAY : LOG_FIRST_SECONDS),
                                terminal, false};
    }
    if (now < shown->next || progress->earned <= 0) {
        return;
    }
    const double elapsed = now - shown->start, rate = progress->rounds / elapsed;
    const double left = elapsed * fmax(0, 1 - progress->done) / progress->earned;
    fprintf(stderr,
            "%s%.0f%% done, %" PRIu64 " of %" PRIu64 " runs ended, %.*f rounds/s, %s left%s",
            shown->terminal ? "\r" : "", floor(100 * progress->done), progress->runs_ended,
            progress->runs, rate < 10 ? 2 : 0, rate, duration_text(ceil(left)).text,
            shown->terminal ? "\033[K" : "\n");
    shown->on_screen = shown->terminal;
    shown->next = shown->terminal ? now : now + fmin(elapsed, LOG_LONGEST_SECONDS);
}

void progress_clear(ProgressLine *line) {
    if (line->on_screen) {
        fputs("\r\033[K", stderr);
    }
    line->on_screen = false;
}

void progress_notice(void *line, const char *text) {
    progress_clear(line);
    fprintf(stderr, "adabco: %s\n", text);
}
