#include "figures/gnuplot.h"

#include "io/output.h"

#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const double PNG_DOTS_PER_INCH = 300, SVG_DOTS_PER_INCH = 96;

AdabcoStatus image_format(AdabcoContext *context, const char *path, ImageFormat *format) {
    static const char *const endings[IMAGE_FORMAT_COUNT] = {".svg", ".png", ".pdf", ".gp"};
    const char *ending = strrchr(path, '.');
    for (*format = 0; ending && *format < IMAGE_FORMAT_COUNT; ++*format) {
        if (strcasecmp(ending, endings[*format]) == 0) {
            return ADABCO_OK;
        }
    }
    return adabco_reject(context, "%s: a figure's name ends in .svg, .png, .pdf or .gp", path);
}

/* The factors make up for each terminal's own units. */
void gnuplot_terminal(FILE *script, ImageFormat format, double width, double height) {
    fputs("set encoding utf8\nset terminal ", script);
    if (format == IMAGE_SVG) {
        fprintf(script, "svg size %.0f,%.0f font 'Helvetica,12' linewidth 1.33 dashlength 0.8",
                SVG_DOTS_PER_INCH * width, SVG_DOTS_PER_INCH * height);
    } else if (format == IMAGE_PNG) {
        fprintf(script,
                "pngcairo size %.0f,%.0f font 'Helvetica,9' fontscale 3.125 linewidth 4.17 "
                "pointscale 4.17 dashlength 2",
                PNG_DOTS_PER_INCH * width, PNG_DOTS_PER_INCH * height);
    } else {
        fprintf(script,
                "pdfcairo size %gin,%gin font 'Helvetica,9' fontscale 0.75 linewidth 2 "
                "dashlength 2",
                width, height);
    }
    fputs(" enhanced background '#ffffff'\n", script);
}

/* Versions of gnuplot disagree on the length of an octal escape that starts with 0; none here does.
 */
void gnuplot_string(FILE *script, const char *text, bool is_format) {
    fputc('"', script);
    for (; *text; text++) {
        const unsigned char byte = (unsigned char)*text;
        if (strchr("`@\\", byte)) {
            fprintf(script, "\\%03o", byte);
        } else if (byte == '"') {
            fputs("\\\"", script);
        } else if (byte == '&' && text[1] == '#') {
            fputs("&\u2060", script); /* an invisible joiner, or SVG would get it as an entity */
        } else if (byte == '%' && is_format) {
            fputs("%%", script);
        } else {
            fputc(byte < ' ' ? ' ' : byte, script);
        }
    }
    fputc('"', script);
}

/* The files become its standard input, output and error. It reads no user's settings. */
static AdabcoStatus run_gnuplot(AdabcoContext *context, FILE *const files[3]) {
    char *const arguments[] = {"gnuplot", "--default-settings", NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int descriptor = 0; descriptor < 3; descriptor++) {
        posix_spawn_file_actions_adddup2(&actions, fileno(files[descriptor]), descriptor);
    }
    pid_t child = 0;
    const int error = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error) {
        return adabco_fail(context,
                           "cannot start gnuplot: %s; install it (the package gnuplot-nox), or "
                           "write its script with -o FIGURE.gp",
                           strerror(error));
    }
    int status = 0;
    if (waitpid(child, &status, 0) == child && WIFEXITED(status) && WEXITSTATUS(status) == 0) {
        return ADABCO_OK;
    }
    char line[ADABCO_MESSAGE_SIZE / 2], last[sizeof line] = "";
    rewind(files[2]);
    while (fgets(line, sizeof line, files[2])) {
        if (line[0] != '\n') {
            snprintf(last, sizeof last, "%.*s", (int)strcspn(line, "\n"), line);
        }
    }
    return adabco_fail(context, "gnuplot failed: %s", last + strspn(last, " "));
}

static AdabcoStatus save(AdabcoContext *context, FILE *source, const char *path) {
    Output target;
    ADABCO_TRY(output_open(context, path, &target));
    rewind(source);
    char block[BUFSIZ];
    for (size_t size; (size = fread(block, 1, sizeof block, source));) {
        fwrite(block, 1, size, target.stream);
    }
    return output_close(context, &target, ADABCO_OK);
}

AdabcoStatus gnuplot_render(AdabcoContext *context, FILE *script, ImageFormat format,
                            const char *path) {
    if (fflush(script) != 0 || ferror(script)) {
        return adabco_fail(context, "cannot write a temporary file: %s", strerror(errno));
    }
    if (format == IMAGE_SCRIPT) {
        return save(context, script, path);
    }
    rewind(script);
    FILE *const files[3] = {script, tmpfile(), tmpfile()};
    AdabcoStatus status =
        files[1] && files[2]
            ? run_gnuplot(context, files)
            : adabco_fail(context, "cannot make a temporary file: %s", strerror(errno));
    if (status == ADABCO_OK) {
        status = save(context, files[1], path);
    }
    for (size_t i = 1; i < 3; i++) {
        if (files[i]) {
            fclose(files[i]);
        }
    }
    return status;
}
